import { parse as parseToml } from 'smol-toml';
import { isRecord, parseJson } from '../data';
import { flatten } from '../text/words';

/** A folder of a project: the names in it, and what is below it by its path. */
export interface Folder {
  readonly names: readonly string[];
  read(path: string): string | undefined;
  list(path: string): readonly string[];
}

export function folderAt(parent: Folder, path: string): Folder {
  return {
    names: parent.list(path),
    read: (inner) => parent.read(`${path}/${inner}`),
    list: (inner) => parent.list(`${path}/${inner}`),
  };
}

/** The table in a JSON or TOML file; empty where there is none or it is broken. */
export function readTable(folder: Pick<Folder, 'read'>, path: string): Record<string, unknown> {
  return record(parseTable(folder, path));
}

/** The manifests that are there and cannot be parsed. */
export function brokenManifests(folder: Folder): string[] {
  return ['package.json', 'composer.json', 'Cargo.toml', 'pyproject.toml'].filter(
    (path) => folder.names.includes(path) && !isRecord(parseTable(folder, path)),
  );
}

function parseTable(folder: Pick<Folder, 'read'>, path: string): unknown {
  try {
    const source = folder.read(path) ?? '';
    return path.endsWith('.toml') ? parseToml(source) : parseJson(source);
  } catch {
    return undefined;
  }
}

export function record(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? flatten(value) : undefined;
}
