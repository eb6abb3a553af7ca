import { closest, distance } from 'fastest-levenshtein';
import { HandshakeError } from '../core/errors';
import type { Command } from '../operations/arguments';
import { paramUsage, usage } from '../operations/input';

const GLOBAL_OPTIONS = [
  ['-C DIR', 'Run as if started in DIR.'],
  ['--json', 'Print the result as JSON.'],
  ['--help', 'Show what a command takes.'],
] as const;

/** What most people ever need. */
const EVERYDAY = {
  Install: ['connect', 'doctor'],
  Work: ['resume', 'rule add', 'review'],
  Look: ['threads', 'recall', 'why', 'lessons', 'told', 'check'],
  Correct: ['thread done', 'thread rename', 'lesson drop', 'forget', 'pause', 'uninstall'],
};
const WIDTH = 116;

/** The everyday commands with what they do, and the others by name. */
export function overview(all: readonly Command[]): string {
  const everyday = Object.values(EVERYDAY).flat();
  const width = Math.max(...everyday.map((name) => name.length));
  const sections = Object.entries(EVERYDAY).map(([title, names]) => {
    const commands = names.flatMap((wanted) => all.filter(({ name }) => name === wanted));
    return `${title}\n${listing(commands, width)}`;
  });
  const others = [...new Set(all.filter(({ name }) => !everyday.includes(name)).map(({ name }) => name.split(' ')[0]))];
  return [
    'Usage: handshake COMMAND [OPTIONS]',
    'Connect your assistants once, and work as usual: each session is saved, and the next is told what it needs.',
    ...sections,
    `More; \`handshake COMMAND --help\` explains each\n${others
      .join(', ')
      .replace(new RegExp(`(.{1,${WIDTH}})(?: |$)`, 'g'), '  $1\n')
      .trimEnd()}`,
    `Options\n${table([...GLOBAL_OPTIONS, ['--version', 'Print the version.']], width)}`,
  ].join('\n\n');
}

/** The commands that start with one word. */
export function familyHelp(members: readonly Command[]): string {
  return `Usage: handshake COMMAND [OPTIONS]\n\n${listing(members)}`;
}

function listing(commands: readonly Command[], width?: number): string {
  return table(
    commands.map(({ name, summary }) => [name, summary]),
    width,
  );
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
