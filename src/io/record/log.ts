import { statSync } from 'node:fs';
import { isRecord, parseJson } from '../../core/data';
import { quietly } from '../../core/errors';
import { scrub } from '../../core/record/barrier';
import type { Entry } from '../../core/record/entries';
import { emptyHead, foldHead, type Head } from '../../core/record/head';
import { shortHash } from '../../core/text/hash';
import { appendLines, readLines } from '../files';
import { isDenied, type Location } from '../location';
import { listState, namedState, refuseNewer, type StateFile } from '../store/state';
import { readBarrier } from './barrier';

/** A project's record. In a preview, what would be written is kept in memory, for as long as this object lives. */
export type Store = Location & { readonly preview?: boolean };

const FORMAT = 1;
/** The head is saved again once this much of the log lies past it. */
const UNSAVED_BYTES = 4 * 1024;

const previews = new WeakMap<Store, Map<string, string>>();

/** What a preview would have written, by name. */
export function unwritten(store: Store): Map<string, string> {
  return previews.get(store) ?? previews.set(store, new Map()).get(store) ?? new Map<string, string>();
}

export function logOf(store: Store, session: string): SessionLog {
  return new SessionLog(store, keyOf(session));
}

/** What names a session's files. */
export function keyOf(session: string): string {
  return shortHash(session);
}

/** The sessions that are at work or were so lately, the one seen last at the end. `own` is open already. */
export function liveLogs(store: Store, own?: SessionLog): SessionLog[] {
  const previewed = [...unwritten(store).keys()].filter((name) => /^[\da-f]+$/.test(name));
  return [...new Set([...listState(store, 'live').map(({ name }) => name), ...previewed])]
    .map((key) => (key === own?.key ? own : new SessionLog(store, key)))
    .filter(({ head }) => head.session !== '')
    .sort((a, b) => (a.head.at < b.head.at ? -1 : 1));
}

/** The key of every session's log, the one written last at the end. */
export function allKeys(store: Store): string[] {
  return listState(store, 'record')
    .map((file) => ({ key: file.name, time: file.modified() ?? 0 }))
    .sort((a, b) => a.time - b.time)
    .map(({ key }) => key);
}

/** One session's log. Lines are only added, each in one write, and the order of the lines settles every race. */
export class SessionLog {
  private readonly file: StateFile;
  private readonly cache: StateFile;
  /** Something was added through this object. */
  hasAppended = false;
  private path: string | undefined;
  private folded: { head: Head; offset: number; saved: number | undefined } | undefined;

  constructor(
    private readonly store: Store,
    readonly key: string,
  ) {
    this.file = namedState(store, 'record', key);
    this.cache = namedState(store, 'live', key);
    this.path = this.file.path();
  }

  get exists(): boolean {
    return this.path !== undefined || unwritten(this.store).has(this.key);
  }

  /** False where what was added could only be kept in memory. */
  get isKept(): boolean {
    return !unwritten(this.store).has(this.key);
  }

  /** As it stood when it was first asked for, or after this object's last `append`. */
  get head(): Head {
    return this.fold().head;
  }

  text(): string {
    return (this.path ? readLines(this.path).text : '') + (unwritten(this.store).get(this.key) ?? '');
  }

  entries(): Entry[] {
    return entriesIn(this.text());
  }

  /** Adds an entry without any text that was forgotten, and gives the head as it found it; undefined if it does not count. */
  append(entry: Entry): Head | undefined {
    const line = JSON.stringify({ version: FORMAT, ...scrub(entry, readBarrier(this.store).texts) });
    this.hasAppended = true;
    const folded = this.fold();
    const isKept = !this.store.preview && this.write(line);
    if (!isKept) unwritten(this.store).set(this.key, `${unwritten(this.store).get(this.key) ?? ''}${line}\n`);
    let before: Head | undefined;
    for (const each of isKept ? this.unfolded() : [line]) {
      const found = each === line && !before ? { ...folded.head } : undefined;
      const parsed = parseEntry(each);
      if (parsed && foldHead(folded.head, parsed)) before ??= found;
    }
    if (folded.offset - (folded.saved ?? 0) > UNSAVED_BYTES) this.save();
    return before;
  }

  /** Saves the head, so that the next event need not read the log. It also lists the session as live. */
  save(): void {
    const folded = this.fold();
    if (this.store.preview || !this.isKept || folded.saved === folded.offset) return;
    const { head, offset } = folded;
    this.cache.write(JSON.stringify({ version: FORMAT, offset, inode: this.inode(), head }));
    folded.saved = offset;
  }

  /** Takes the session off the list of live ones. */
  rest(): void {
    this.cache.remove();
    if (this.folded) this.folded.saved = undefined;
  }

  /** Replaces the whole log, or with no entries removes it. Only forgetting does this, and the views must be rebuilt. */
  rewrite(entries: readonly Entry[]): void {
    const isLive = this.cache.path() !== undefined;
    this.cache.remove();
    if (entries.length === 0) this.file.remove();
    else this.file.write(entries.map((entry) => `${JSON.stringify({ version: FORMAT, ...entry })}\n`).join(''));
    [this.path, this.folded] = [this.file.path(), undefined];
    if (isLive && entries.length > 0) this.save();
  }

  /** False where a sandbox keeps us from writing. */
  private write(line: string): boolean {
    try {
      // Listed first, so that no kill leaves a log which nobody looks at.
      if (this.fold().saved === undefined) this.save();
      appendLines((this.path ??= this.file.prepare()), `${line}\n`, false);
      return true;
    } catch (error) {
      if (!isDenied(error)) throw error;
      return false;
    }
  }

  private fold() {
    if (this.folded) return this.folded;
    const { offset, inode, head } = this.cache.read();
    const isUsable = typeof offset === 'number' && isHead(head) && (offset === 0 || this.holds(inode, offset));
    this.folded = isUsable ? { head, offset, saved: offset } : { head: emptyHead(), offset: 0, saved: undefined };
    for (const line of [...this.unfolded(), ...(unwritten(this.store).get(this.key)?.split('\n') ?? [])]) {
      const entry = parseEntry(line);
      if (entry) foldHead(this.folded.head, entry);
    }
    return this.folded;
  }

  private unfolded(): string[] {
    if (!this.path || !this.folded) return [];
    const { text, offset } = readLines(this.path, this.folded.offset);
    this.folded.offset = offset;
    return text.split('\n');
  }

  private holds(inode: unknown, offset: number): boolean {
    const stats = quietly(() => statSync(this.path ?? ''));
    return stats !== undefined && stats.ino === inode && stats.size >= offset;
  }

  private inode(): number | undefined {
    return this.path === undefined ? undefined : quietly(() => statSync(this.path ?? '').ino);
  }
}

function isHead(value: unknown): value is Head {
  return (
    isRecord(value) &&
    Object.entries(emptyHead()).every(
      ([name, empty]) => typeof value[name] === typeof empty && Array.isArray(value[name]) === Array.isArray(empty),
    )
  );
}

export function entriesIn(text: string): Entry[] {
  return text.split('\n').flatMap((line) => parseEntry(line) ?? []);
}

/** A line that a crash cut short is passed over, and so is a kind of entry from a later release. */
function parseEntry(line: string): Entry | undefined {
  const entry = line === '' ? undefined : parseJson(line);
  if (!isRecord(entry) || typeof entry.type !== 'string' || typeof entry.at !== 'string') return undefined;
  refuseNewer("A session's record", entry.version, FORMAT);
  return entry as unknown as Entry;
}
