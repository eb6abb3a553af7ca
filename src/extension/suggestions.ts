import { basename } from 'node:path';
import { agentNamed } from '../core/assistants/names';
import type { HandshakeError } from '../core/errors';
import { paletteEntries } from './entries';

export interface Suggestion {
  readonly title: string;
  readonly command: string;
  readonly argument: Readonly<Record<string, unknown>>;
}

/** The editor's commands for the file that a failure is in, and for the command lines, in backticks, that it suggests. */
export function suggestionsFor(
  { message, place }: Pick<HandshakeError, 'message' | 'place'>,
  folder?: string,
): Suggestion[] {
  const lines = new Set([...message.matchAll(/`(handshake [^`]+)`/g)].map(([, line = '']) => line));
  const open = place ? [{ title: `Open ${basename(place.path)}`, command: 'handshake.open', argument: place }] : [];
  return [...open, ...[...lines].flatMap((line) => suggestionFor(line, folder) ?? [])];
}

/** The editor's command that does what a command line does, if there is one. */
export function suggestionFor(line: string, folder?: string): Suggestion | undefined {
  const words = /^handshake (.+?)(?: --yes)?$/.exec(line)?.[1] ?? '';
  const argument = { folder };
  if (words === 'check --fix') return { title: 'Fix…', command: 'handshake.fix', argument };
  if (words === 'modemx inbox') return { title: 'Show Messages', command: 'handshake.showModemx', argument };
  const [, type] = /^new (crew|convention)$/.exec(words) ?? [];
  if (type) {
    const title = type === 'crew' ? 'New Handshake…' : 'New Instance…';
    return { title, command: 'handshake.new', argument: { folder, input: { type } } };
  }
  const [, change, name = '', user] = /^(connect|disconnect)(?: (\w+))?( --user)?$/.exec(words) ?? [];
  if (change) {
    const [title, agent] = [change === 'connect' ? 'Connect' : 'Disconnect', agentNamed(name)];
    if (user) return { title: `${title} (All Projects)…`, command: `handshake.${change}User`, argument };
    const input = agent && { agents: [agent] };
    return { title: agent ? title : `${title}…`, command: `handshake.${change}`, argument: { folder, input } };
  }
  const entry = paletteEntries().find(({ operation }) => operation.name === words);
  return entry && { title: entry.title.replace(/:.*/, ''), command: entry.id, argument };
}
