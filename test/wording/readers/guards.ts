import { resolve } from 'node:path';
import { discardOf, MAY_DISCARD } from '../../../src/core/crew/discards';
import { deriveGuard } from '../../../src/core/rules/derive';
import { describeGuard } from '../../../src/core/rules/guard';
import { programOf, reaches, stopsCommand } from '../../../src/core/rules/match';
import { simpleCommands } from '../../../src/core/shell/commands';
import { wildcardSource } from '../../../src/core/shell/wildcards';
import { mayWrite } from '../../../src/core/shell/writes';

const commandsOf = (line) => simpleCommands(line, { folder: resolve('/shop'), home: resolve('/home') });

export function guard(text) {
  const derived = deriveGuard(text, () => false);
  return derived && describeGuard(derived, String);
}

/** Whether the guard forbids the program that ends the sentence. */
export const forbidsLast = (text) => guard(text) === `denies ${text.split(' ').at(-1)}`;

export const stops = (line, run) => stopsCommand({ run }, line);
export const program = programOf;
export const pushesMain = (line) => reaches('main', commandsOf(line)[0], 'main');
export const discards = (line) => MAY_DISCARD.test(line) && commandsOf(line).some(discardOf);
export const fits = (name, pattern) => new RegExp(`^${wildcardSource(pattern)}$`).test(name);

export const isParsed = mayWrite;
export const written = (line) =>
  (mayWrite(line) ? commandsOf(line) : [])
    .flatMap(({ writes, rewrites }) => [...writes, ...rewrites])
    .map((path) => path.slice(resolve('/shop').length + 1).replaceAll('\\', '/'))
    .join(' ');
