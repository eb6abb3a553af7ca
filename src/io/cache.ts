import { parseJson } from '../core/data';
import { quietly } from '../core/errors';
import type { Project } from './project';
import { hasLocalFolder } from './store/local';
import { stateFile } from './store/state';

const ENTRIES = 16;

/**
 * A JSON value kept in `.handshake/local/` under a key that must name all it depends on. An undefined result is not
 * kept. Nothing is written in a preview or where the project has no local folder yet, and no failure here is an error.
 */
export async function cached<T>(
  project: Project,
  name: string,
  key: string,
  compute: () => Promise<T | undefined>,
): Promise<T | undefined> {
  const stored = readCache(project, name);
  const entries = Array.isArray(stored) ? (stored as [string, T][]).filter((entry) => Array.isArray(entry)) : [];
  const hit = entries.find(([known]) => known === key);
  if (hit) return hit[1];
  const value = await compute();
  if (value !== undefined) writeCache(project, name, [...entries.slice(1 - ENTRIES), [key, value]]);
  return value;
}

export function readCache(project: Project, name: string): unknown {
  return quietly(() => parseJson(stateFile(project, 'cache', name).text() ?? ''));
}

export function writeCache(project: Project, name: string, value: unknown): void {
  quietly(
    () => !project.preview && hasLocalFolder(project) && stateFile(project, 'cache', name).write(JSON.stringify(value)),
  );
}
