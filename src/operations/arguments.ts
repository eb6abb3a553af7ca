import { parseArgs, type ParseArgsConfig } from 'node:util';
import { HandshakeError } from '../core/errors';
import { flagName, usage } from './input';
import type { Operation } from './operation';

export type Command = Pick<Operation, 'name' | 'summary' | 'params'>;

export interface Invocation<C extends Command> {
  /** Undefined when the words name no command. */
  readonly command: C | undefined;
  readonly words: readonly string[];
  readonly input: Record<string, unknown>;
  readonly directory: string | undefined;
  readonly json: boolean;
  readonly help: boolean;
  readonly version: boolean;
}

const GLOBAL: NonNullable<ParseArgsConfig['options']> = {
  directory: { type: 'string', short: 'C' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'V' },
};

export function parseArguments<C extends Command>(args: readonly string[], commands: readonly C[]): Invocation<C> {
  // No flag starts like this, so it is text: a note may well begin with "- " or "---".
  const shielded = args.map((arg) =>
    /^-(?!-?[a-z][\w-]*(?:=|$)|-$|C\S)/i.test(arg) && arg !== '-' ? `\0${arg}` : arg,
  );
  const restore = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(restore) : typeof value === 'string' ? value.replace(/^\0/, '') : value;
  const scan = (options: typeof GLOBAL) =>
    parseArgs({ args: shielded, options, strict: false, allowPositionals: true, tokens: true });
  const words = scan(GLOBAL).positionals;
  const command = [2, 1]
    .map((length) => commands.find(({ name }) => name === words.slice(0, length).join(' ')))
    .find(Boolean);

  const params = Object.entries(command?.params ?? {});
  const flags = params.filter(([, param]) => !param.positional);
  const options = { ...GLOBAL };
  for (const [name, { type }] of flags) {
    options[name] = options[flagName(name)] = {
      type: type === 'boolean' ? type : 'string',
      multiple: type === 'strings',
    };
  }
  const { values, positionals, tokens } = scan(options);
  const help = values.help === true;
  const refuse = (problem: string) =>
    new HandshakeError('usage', {
      problem,
      remedy: command ? `Usage: ${usage(command)}` : 'Run `handshake --help` for the commands.',
    });
  for (const token of help || (!command && words.length > 0) ? [] : tokens) {
    if (token.kind !== 'option') continue;
    const type = Object.hasOwn(options, token.name) ? options[token.name]?.type : undefined;
    if (!type) throw refuse(`There is no option ${token.rawName}.`);
    if (type === 'boolean' && token.value !== undefined) throw refuse(`${token.rawName} takes no value.`);
    if (type === 'string' && (token.value === undefined || (!token.inlineValue && token.value.startsWith('--'))))
      throw refuse(`${token.rawName} needs a value.`);
  }

  const input = Object.fromEntries(flags.map(([name]) => [name, restore(values[flagName(name)] ?? values[name])]));
  const left = positionals.slice(command?.name.split(' ').length).map((word) => String(restore(word)));
  for (const [name, param] of params) {
    if (!param.positional || left.length === 0) continue;
    input[name] = param.type === 'strings' ? left.splice(0) : param.rest ? left.splice(0).join(' ') : left.shift();
  }
  if (command && !help && left.length > 0) throw refuse(`"${left.join(' ')}" is more than the command takes.`);
  const directory = typeof values.directory === 'string' ? String(restore(values.directory)) : undefined;
  return { command, words, input, directory, json: values.json === true, help, version: values.version === true };
}
