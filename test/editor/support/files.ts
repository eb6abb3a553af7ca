import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Each file under a folder whose path `isWanted`, with its bytes. A running editor removes locks and temporary files meanwhile. */
export function filesUnder(folder: string, isWanted: (path: string) => boolean): [path: string, bytes: string][] {
  return unlessGone(() => readdirSync(folder, { withFileTypes: true })).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesUnder(path, isWanted);
    return entry.isFile() && isWanted(path) ? unlessGone(() => [[path, readFileSync(path, 'latin1')]]) : [];
  });
}

/** The files of the clone, the user and the editor that hold a text. Assistants' transcripts and the editor's chats are not Handshake's. */
export function filesHolding({ folder }: { folder: string }, text: RegExp): string[] {
  return filesUnder(folder, (path) => !/\.claude.projects|chat\w*Sessions|editor-\w+.extensions/.test(path))
    .filter(([, bytes]) => text.test(bytes))
    .map(([path]) => path);
}

function unlessGone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if (error.code === 'ENOENT') return [];
    throw error;
  }
}
