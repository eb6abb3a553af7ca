import { closest, distance } from 'fastest-levenshtein';
import { HandshakeError } from '../core/errors';
import type { Command } from '../operations/arguments';
import { paramUsage, usage } from '../operations/input';

const GLOBAL_OPTIONS = [
  ['-C DIR', 'Run as if started in DIR.'],
  ['--json', 'Print the result as JSON.'],
  ['--help', 'Show what a command takes.'],
] as const;

export function overview(groups: Readonly<Record<string, readonly Command[]>>): string {
  const width = Math.max(
    ...Object.values(groups)
      .flat()
      .map(({ name }) => name.length),
  );
  const sections = Object.entries(groups)
    .filter(([, commands]) => commands.length > 0)
    .map(
      ([title, commands]) =>
        `${title}\n${table(
          commands.map(({ name, summary }) => [name, summary]),
          width,
        )}`,
    );
  const options = table([...GLOBAL_OPTIONS, ['--version', 'Print the version.']], width);
  return ['Usage: handshake COMMAND [OPTIONS]', ...sections, `Options\n${options}`].join('\n\n');
}

export function commandHelp(command: Command): string {
  const rows = Object.entries(command.params).map(([name, param]) => {
    const choices = param.choices ? ` One of ${param.choices.join(', ')}.` : '';
    return [paramUsage(name, param), param.description + choices] as const;
  });
  return [`Usage: ${usage(command)}`, command.summary, table([...rows, ...GLOBAL_OPTIONS])].join('\n\n');
}

/** The commands that start with a word, such as "profile". */
export function family(word: string | undefined, commands: readonly Command[]): Command[] {
  return commands.filter(({ name }) => name.startsWith(`${word} `));
}

export function unknownCommand([first = '', second]: readonly string[], commands: readonly Command[]): HandshakeError {
  const members = family(first, commands).map(({ name }) => name.slice(first.length + 1));
  if (members.length > 0) {
    const problem =
      second === undefined ? `"${first}" needs a second word.` : `There is no command "${first} ${second}".`;
    return new HandshakeError('usage', { problem, remedy: `Use ${first} with one of ${members.join(', ')}.` });
  }
  const nearest = closest(
    first,
    commands.map(({ name }) => name.split(' ')[0] ?? name),
  );
  const hint = distance(first, nearest) <= 2 ? `Did you mean "${nearest}"? ` : '';
  return new HandshakeError('usage', {
    problem: `There is no command "${first}".`,
    remedy: `${hint}Run \`handshake --help\` for the commands.`,
  });
}

function table(
  rows: readonly (readonly [string, string])[],
  width = Math.max(...rows.map(([name]) => name.length)),
): string {
  return rows.map(([name, text]) => `  ${name.padEnd(width)}  ${text}`).join('\n');
}
