import * as fs from 'node:fs';
import { Sandbox } from './sandbox';

export const START = '2026-03-02T15:00:00Z';

/** A project whose clock stands at `START`, with its files committed at that time. */
export function project(files = {}, { config = '', git = true, name = 'project', at = START } = {}) {
  const sandbox = new Sandbox({}, { git: false, name });
  sandbox.clock = new Date(at);
  sandbox.write({ ...files, ...(config && { '.handshake/config.yaml': config }) });
  if (git) {
    sandbox.git('init', '-q', '-b', 'main');
    sandbox.commit('Start');
  }
  return sandbox;
}

/** One whole session. Each note is "kind text". */
export async function session(sandbox, notes: string[], { summary = undefined, ...overrides } = {}) {
  await sandbox.call('boot', {}, overrides);
  for (const note of notes) {
    const [kind, ...words] = note.split(' ');
    await sandbox.call('note', { kind, text: words.join(' ') }, overrides);
  }
  return sandbox.call('close', { summary }, overrides);
}

export function archiveFiles(sandbox): string[] {
  return sandbox.exists('.handshake/archive') ? fs.readdirSync(sandbox.path('.handshake/archive')) : [];
}

export function archiveOf(sandbox) {
  return archiveFiles(sandbox)
    .map((name) => sandbox.read(`.handshake/archive/${name}`))
    .join('');
}

export function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, '').split(/\r?\n/);
}

/** The lines of `before` that are neither in `after` nor in the archive. */
export function lostLines(before: string, after: string, archive: string) {
  const kept = new Set([...linesOf(after), ...linesOf(archive)]);
  return linesOf(before).filter((line) => line.trim() !== '' && !kept.has(line));
}

export const texts = (entries) => entries.map(({ text }) => text);
