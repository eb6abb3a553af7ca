import { type Stats, statSync } from 'node:fs';

/** Changes when a file does, or when a path comes or goes. Empty when there is nothing. */
export function stampOf(path: string): string {
  try {
    return toStamp(statSync(path, { throwIfNoEntry: false }));
  } catch {
    return '';
  }
}

function toStamp(stats: Stats | undefined): string {
  if (!stats) return '';
  return stats.isDirectory() ? 'folder' : `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}
