import { agentNamed } from '../core/assistants/names';
import { paletteEntries } from './entries';

export interface Suggestion {
  readonly title: string;
  readonly command: string;
  readonly argument: { readonly folder?: string; readonly input?: Readonly<Record<string, unknown>> };
}

/** The editor's commands for the command lines, in backticks, that a message suggests. */
export function suggestionsIn(text: string, folder?: string): Suggestion[] {
  const lines = new Set([...text.matchAll(/`(handshake [^`]+)`/g)].map(([, line = '']) => line));
  return [...lines].flatMap((line) => suggestionFor(line, folder) ?? []);
}

/** The editor's command that does what a command line does, if there is one. */
export function suggestionFor(line: string, folder?: string): Suggestion | undefined {
  const words = /^handshake (.+?)(?: --yes)?$/.exec(line)?.[1] ?? '';
  const argument = { folder };
  if (words === 'check --fix') return { title: 'Fix…', command: 'handshake.fix', argument };
  if (words === 'connect') return { title: 'Connect…', command: 'handshake.connect', argument };
  const agent = words.startsWith('connect ') ? agentNamed(words.slice('connect '.length)) : undefined;
  if (agent)
    return { title: 'Connect', command: 'handshake.connect', argument: { folder, input: { agents: [agent] } } };
  const entry = paletteEntries().find(({ operation }) => operation.name === words);
  return entry && { title: entry.title.replace(/:.*/, ''), command: entry.id, argument };
}
