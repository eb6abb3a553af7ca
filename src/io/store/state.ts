import * as fs from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { isRecord, parseJson } from '../../core/data';
import { HandshakeError, quietly } from '../../core/errors';
import { shortHash } from '../../core/text/hash';
import { appendLines, listFolder, makeFolder, readSmallFile, replaceFile } from '../files';
import { isDenied, LOCAL_FOLDER, type Location } from '../location';
import { withLock } from '../lock';
import { isOwnLocal, prepareLocal, standIn } from './local';
import { type Kind, type KindName, LOCATIONS } from './locations';

export type { StateFile };

export type Stored = Record<string, unknown>;

/** A project for the scopes `git` and `local`; the folder itself for `home` and `editor`. */
export type Owner<K extends KindName> = OwnerOf<(typeof LOCATIONS)[K]['scope']>;
type OwnerOf<S> = S extends 'git' | 'local' ? Location : string;

interface Place {
  readonly path: string;
  readonly exposed?: Location;
}

const OWNER_ONLY = 0o600;

const templates = new WeakMap<Location, Map<Kind, Place[]>>();

/** The file of a kind of state. `key` fills the `{key}` or `{name}` in its path. Touches nothing yet. */
export function stateFile<K extends KindName>(owner: Owner<K>, kind: K, key = ''): StateFile {
  const row: Kind = LOCATIONS[kind];
  return new StateFile(owner, row, row.path.includes('{key}') ? shortHash(key) : key);
}

/** A file of a kind that has a `{key}`, by the digest that `StateFile.name` gives. */
export function namedState<K extends KindName>(owner: Owner<K>, kind: K, name: string): StateFile {
  return new StateFile(owner, LOCATIONS[kind], name);
}

/** The files of a kind that has a `{key}` or `{name}`, sorted by name. */
export function listState<K extends KindName>(owner: Owner<K>, kind: K): StateFile[] {
  const row: Kind = LOCATIONS[kind];
  const names = candidates(owner, row, '\0').flatMap(({ path }) => {
    const [before = '', after = ''] = basename(path).split('\0');
    return listFolder(dirname(path))
      .filter((name) => !name.startsWith('.') && name.startsWith(before) && name.endsWith(after))
      .map((name) => name.slice(before.length, name.length - after.length));
  });
  return [...new Set(names)]
    .sort()
    .map((name) => new StateFile(owner, row, name))
    .filter((file) => file.copies().length > 0);
}

/** The paths whose time changes when a kind of state does: its file, or the folder of its files. They may not exist. */
export function placesOfState<K extends KindName>(owner: Owner<K>, kind: K): string[] {
  return candidates(owner, LOCATIONS[kind], '\0').map(({ path }) => (path.includes('\0') ? dirname(path) : path));
}

/** The mapping under a key, or an empty one. */
export function mappingAt(stored: Stored, key: string): Stored {
  const value = Object.hasOwn(stored, key) ? stored[key] : undefined;
  return isRecord(value) ? value : {};
}

export function refuseNewer(name: string, version: unknown, known: number): void {
  if (!(Number(version) > known)) return;
  throw new HandshakeError('newer-format', {
    problem: `${name} is in format ${String(version)}, and this version of Handshake knows format ${known}.`,
    remedy: 'Update Handshake; nothing was changed.',
  });
}

/** One file of Handshake's own. What a repository put in its place is never read, changed or removed. */
class StateFile {
  constructor(
    private readonly owner: Location | string,
    private readonly kind: Kind,
    readonly name: string,
  ) {}

  /** Its fields. One that is missing or damaged reads as empty; one from a later release is refused. */
  read(): Stored {
    return this.checked(parseJson(this.text() ?? '')) ?? {};
  }

  /** Sets some fields in one step and keeps the others, known or not. `undefined` removes a field. Takes no lock. */
  update(fields: object): void {
    const before = this.read();
    this.save(JSON.stringify(before), { ...before, ...fields });
  }

  /** Lets `work` change the fields in place, under the file's lock. */
  change<T>(work: (stored: Stored) => T, patience?: number): Promise<T> {
    return this.locked(() => {
      const stored = this.read();
      const before = JSON.stringify(stored);
      const result = work(stored);
      this.save(before, stored);
      return result;
    }, patience);
  }

  /** Runs synchronous work under the file's lock. */
  async locked<T>(work: () => T, patience?: number): Promise<T> {
    return withLock(`${this.prepare().replace(/\.json$/, '')}.lock`, work, patience);
  }

  /** Adds one line of JSON for each row. Needs no lock. */
  append(rows: readonly object[], sync = !this.kind.unsynced): void {
    const lines = rows.map((row) => `${JSON.stringify({ ...this.stamp(), ...row })}\n`).join('');
    if (lines !== '') this.writing((path) => appendLines(path, lines, sync));
  }

  /** The rows that were appended. A line that a crash cut short is passed over. */
  rows(): Stored[] {
    const lines = this.copies().flatMap(({ path }) => readSmallFile(path)?.split('\n') ?? []);
    return lines.map((line) => this.checked(parseJson(line))).filter((row) => row !== undefined);
  }

  text(): string | undefined {
    const path = this.path();
    return path && readSmallFile(path);
  }

  /** Replaces the whole file in one step, and returns its path. */
  write(text: string | Buffer): string {
    const written = this.writing((path) => replaceFile(path, text, OWNER_ONLY, !this.kind.unsynced));
    for (const { path } of this.copies()) if (path !== written) quietly(() => fs.unlinkSync(path));
    return written;
  }

  remove(): void {
    for (const { path } of this.copies()) fs.rmSync(path, { force: true });
  }

  /** Where it is; undefined when there is none. */
  path(): string | undefined {
    return this.newest()?.path;
  }

  /** When it was last written, in milliseconds; undefined when there is none. */
  modified(): number | undefined {
    return this.newest()?.modified;
  }

  /** Where it exists, its usual place first. A sandbox can leave a second copy in the local folder. */
  copies(): { path: string; modified: number }[] {
    return candidates(this.owner, this.kind, this.name).flatMap(({ path, exposed }) => {
      // Most of them do not exist, which is quicker to ask.
      const stats = fs.existsSync(path) ? quietly(() => fs.statSync(path)) : undefined;
      const isOwn = stats?.isFile() && (!exposed || isOwnLocal(exposed, path));
      return stats && isOwn ? [{ path, modified: stats.mtimeMs }] : [];
    });
  }

  /** Makes the folder that it would be written to, and returns its path there. */
  prepare(): string {
    return this.writing((path) => fs.accessSync(dirname(path), fs.constants.W_OK));
  }

  private newest() {
    return this.copies().sort((a, b) => b.modified - a.modified)[0];
  }

  private writing(write: (path: string) => void): string {
    const { owner, kind, name } = this;
    const at = (path: string) => {
      makeFolder(dirname(path), typeof owner === 'string' ? 0o700 : undefined);
      write(path);
      return path;
    };
    if (typeof owner === 'string') return at(join(owner, fill(kind.path, name)));
    if (kind.scope === 'local' || !owner.repository) return at(prepareLocal(owner, fill(kind.path, name, owner)));
    try {
      return at(join(owner.store, fill(kind.path, name, owner)));
    } catch (error) {
      if (!isDenied(error)) throw error;
      return at(prepareLocal(owner, fill(kind.fallback ?? kind.path, name, owner)));
    }
  }

  private save(before: string, after: Stored): void {
    if (JSON.stringify(after) !== before) this.write(`${JSON.stringify({ ...after, ...this.stamp() })}\n`);
  }

  private stamp(): Stored {
    return { [this.kind.versionField ?? 'version']: this.kind.version ?? 1 };
  }

  private checked(stored: unknown): Stored | undefined {
    if (!isRecord(stored)) return undefined;
    const { path, versionField = 'version', version = 1 } = this.kind;
    if (Number(stored[versionField]) > version)
      refuseNewer(basename(this.path() ?? path), stored[versionField], version);
    return stored;
  }
}

/** Where a file may be. `exposed` is set for a place that a clone can write to. */
function candidates(owner: Location | string, kind: Kind, name: string): Place[] {
  if (typeof owner === 'string') return [{ path: join(owner, fill(kind.path, name)) }];
  const kinds = templates.get(owner) ?? new Map<Kind, Place[]>();
  const places = kinds.get(kind) ?? templatesOf(owner, kind);
  templates.set(owner, kinds.set(kind, places));
  const filling = name.replaceAll('/', sep);
  return places.map(({ path, exposed }) => ({ path: path.replace('\0', () => filling), exposed }));
}

/** With NUL for the name. */
function templatesOf(owner: Location, kind: Kind): Place[] {
  // Node's `join` looks at each character, and a hook needs a dozen of these.
  const at = (folder: string, path: string) =>
    (folder.endsWith(sep) ? folder : folder + sep) + fill(path, '\0', owner).replaceAll('/', sep);
  const local = (path: string) => ({ path: at(owner.root, `${LOCAL_FOLDER}/${path}`), exposed: owner });
  if (!owner.repository) return [local(kind.path)];
  const spare = kind.fallback ?? kind.path;
  const usual = kind.scope === 'git' ? [{ path: at(owner.store, kind.path) }] : [];
  return [...usual, local(spare), { path: at(standIn(owner), spare) }];
}

function fill(path: string, name: string, { id }: Pick<Location, 'id'> = { id: '' }): string {
  const project = id.slice(id.lastIndexOf('.') + 1);
  return path.replace(/\{(\w+)\}/g, (_, part) => (part === 'worktree' ? id : part === 'project' ? project : name));
}
