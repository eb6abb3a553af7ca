import * as fs from 'node:fs';
import { join } from 'node:path';
import { field, parseJson } from '../core/data';
import { listEntries, readSmallFile } from './files';
import { listJournals } from './journal';
import type { Location } from './location';
import { isOwnLocal } from './store/local';

/**
 * Blanks the requests and reports that an earlier release journalled, and gives their sessions. Others hold byte offsets
 * into a journal, so each is overwritten with spaces where it stands. Call it under the lock.
 */
export function blankExcerpts(location: Location, isMeant: (session: string) => boolean): string[] {
  const sessions = new Set<string>();
  for (const { path } of listJournals(location)) {
    const text = fs.readFileSync(path, 'latin1');
    const blanked = text.replace(/^.*"type":"turn".*$/gm, (line) => {
      const session = field(parseJson(Buffer.from(line, 'latin1').toString()), 'session') ?? '';
      return line.replace(/,"(?:request|report)":"(?:[^"\\]|\\.)*"/g, (excerpt) => {
        if (!isMeant(session)) return excerpt;
        sessions.add(session);
        return ' '.repeat(excerpt.length);
      });
    });
    if (blanked === text) continue;
    fs.writeFileSync(path, blanked, { encoding: 'latin1', flag: 'r+' });
    fs.rmSync(`${path}.sum`, { force: true });
  }
  return [...sessions];
}

/** Removes the continuation notes of every worktree, waiting or read, that quote one of these sessions. */
export function removeQuotingNotes(location: Location, isMeant: (session: string) => boolean): void {
  const notes = join(location.store, 'notes');
  const paths = listEntries(notes)
    .filter((folder) => folder.isDirectory())
    .flatMap(({ name }) => listEntries(join(notes, name)).map((file) => join(notes, name, file.name)))
    .filter((path) => location.repository !== undefined || isOwnLocal(location, path));
  for (const path of paths) {
    const head = /^---\nhandshake: continuation\n[^]*?\n---\n/.exec(readSmallFile(path) ?? '')?.[0] ?? '';
    const quoted = parseJson(/^quotes: (.+)/m.exec(head)?.[1] ?? '');
    if (Array.isArray(quoted) && quoted.map(String).some(isMeant)) fs.rmSync(path, { force: true });
  }
}
