import { isDeepStrictEqual } from 'node:util';
import { HandshakeError, quietly } from '../../core/errors';
import { splitWords } from '../../core/text/quoting';
import { parseArguments } from '../../operations/arguments';
import type { Format } from '../../operations/format';
import type { Operation } from '../../operations/operation';
import { operationNamed, OPERATIONS } from '../../operations/registry';

export interface Asked {
  readonly operation: Operation;
  readonly input: Record<string, unknown>;
}

/** What a slash command asks for. The command line's options work after it, unless it takes free text. */
export function readSlash(name: string, typed: string): Asked {
  const owner = OPERATIONS.find(({ chat }) => chat?.some(({ command }) => command === name));
  const command = owner?.chat?.find((candidate) => candidate.command === name);
  if (!owner || !command)
    throw new HandshakeError('usage', {
      problem: `There is no command /${name}.`,
      remedy: 'Type / to see the commands.',
    });
  const other = command.redirect?.(typed);
  if (other) return { operation: operationNamed(other.name), input: other.input };
  const hasOptions = /(?:^|\s)--[a-z]/.test(typed) && !Object.values(owner.params).some(({ rest }) => rest);
  const parsed = hasOptions
    ? quietly(() => parseArguments([...owner.name.split(' '), ...splitWords(typed)], [owner]))
    : undefined;
  const isPlain = parsed && !parsed.help && !parsed.json && parsed.directory === undefined;
  return { operation: owner, input: isPlain ? parsed.input : command.input(typed) };
}

/** The slash command that is read as the same request as a command line. Without one, the line as it is. */
export function toSlash(line: string): string {
  const [program, ...words] = line.split(' ');
  if (program !== 'handshake') return line;
  if (words[0] === 'profile') return `/${words.join(' ')}`;
  const { command, input, json } = quietly(() => parseArguments(words, OPERATIONS)) ?? {};
  // Chat gives no JSON, and its boot takes only a name.
  if (!command || !input || json || input.peek) return line;
  const given = (values: object) =>
    Object.entries(values)
      .filter(([, value]) => Boolean(value))
      .sort();
  const first = command.name.split(' ')[0] ?? '';
  const own = command.chat?.map((each) => [each.command, words.slice(command.name.split(' ').length)] as const) ?? [];
  const shared = [first, `${first}s`].map((name) => [name, words.slice(1)] as const);
  const [name, rest] =
    [...own, ...shared].find(([slash, typed]) => {
      const asked = quietly(() => readSlash(slash, typed.join(' ')));
      return asked?.operation === command && isDeepStrictEqual(given(asked.input), given(input));
    }) ?? [];
  return name && rest ? [`/${name}`, ...rest].join(' ') : line;
}

/** Handshake's own sentences, with the command lines that they name as slash commands. */
export function withSlashes(text: string): string {
  return text.replace(/`(handshake [^`\n]+)`/g, (_, line: string) => `\`${toSlash(line)}\``);
}

/** Their results are Handshake's own sentences. Other results quote people, whose words must stay as they are. */
const OWN_WORDS = /^(?:check|brief|profile|convention)\b/;

/** An operation's result as chat shows it, and Handshake's own words in it, which may name command lines. */
export function renderInChat(
  operation: Operation,
  { input, result }: { input: Parameters<Operation['render']>[2]; result: unknown },
  format: Format,
): { markdown: string; said: string } {
  let said = '';
  const own = (text: string) => {
    if (!OWN_WORDS.test(operation.name)) return text;
    said += `${text}\n`;
    return withSlashes(text);
  };
  const inChat: Format = {
    ...format,
    code(value) {
      said += `\`${value}\`\n`;
      return format.code(toSlash(value));
    },
    text: (value) => format.text(own(value)),
    outline: (value) => format.outline(own(value)),
  };
  return { markdown: operation.render(result, inChat, input), said };
}
