import { readFileSync } from 'node:fs';
import { parseJson, records } from '../../core/data';
import { shortHash } from '../../core/text/hash';
import type { LineChange } from '../../core/why/changes';
import { type Store, unwritten } from '../record/log';
import { viewFile } from '../record/views';

/** All changes lie in a few files of JSON lines, divided by session: a turn rewrites one, and `why` searches them all. */
const SHARDS = Array.from({ length: 16 }, (_, digit) => `changes-${digit.toString(16)}.jsonl`);
const shardOf = (session: string) => `changes-${shortHash(session).slice(-1)}.jsonl`;
const decisionsName = (path: string) => `decisions/${shortHash(path)}.json`;

/** Searches every change without parsing any but those that are found. */
export function changeFinder(store: Store) {
  const shards = SHARDS.map((name) => read(store, name));
  const holding = (needles: readonly string[]) => {
    const lines = new Set(shards.flatMap((bytes) => needles.flatMap((needle) => linesHolding(bytes, needle))));
    return records([...lines].map(parseJson)) as unknown as LineChange[];
  };
  return {
    ofPaths: (paths: readonly string[]) => holding(paths.map((path) => `{"path":${JSON.stringify(path)},`)),
    withMarks: (marks: readonly string[]) => holding(marks.map((mark) => `${mark}"`)),
  };
}

/** The latest changes of a file that an edit could undo. One small file, since a hook reads it before each edit. */
export function decisionsOn(store: Store, path: string): LineChange[] {
  return records(parseJson(read(store, decisionsName(path)).toString())) as unknown as LineChange[];
}

/** Collects a batch of sessions, and writes each file once. Needs the view's lock. */
export class ChangeWriter {
  private readonly shards = new Map<string, string[]>();
  private readonly decisions = new Map<string, LineChange[]>();
  private readonly dirty = new Set<string>();

  /** `keep` chooses a file's decisions from its changes. */
  constructor(
    private readonly store: Store,
    private readonly keep: (changes: readonly LineChange[]) => LineChange[],
  ) {}

  replace(session: string, changes: readonly LineChange[]): void {
    const name = shardOf(session);
    const all = this.shards.get(name) ?? read(this.store, name).toString().split('\n').filter(Boolean);
    const needle = `,"session":${JSON.stringify(session)},`;
    const before = new Set(all.filter((line) => line.includes(needle)));
    const after = new Set(changes.map((change) => JSON.stringify(change)));
    const differing = [...before, ...after].filter((line) => before.has(line) !== after.has(line));
    this.shards.set(name, [...all.filter((line) => !before.has(line)), ...after]);
    if (differing.length > 0) this.dirty.add(name);
    for (const path of new Set(records(differing.map(parseJson)).map((change) => String(change.path)))) {
      const others = (this.decisions.get(path) ?? decisionsOn(this.store, path)).filter((it) => it.session !== session);
      this.decisions.set(path, this.keep([...others, ...changes.filter((change) => change.path === path)]));
    }
  }

  /** The shards come last, since they tell a run after a kill what is still to be written. */
  save(): void {
    for (const [path, kept] of this.decisions)
      write(this.store, decisionsName(path), kept.length > 0 ? JSON.stringify(kept) : '');
    for (const name of this.dirty) write(this.store, name, this.shards.get(name)?.join('\n') ?? '');
  }
}

function linesHolding(bytes: Buffer, needle: string): string[] {
  const lines: string[] = [];
  for (let at = bytes.indexOf(needle); at >= 0;) {
    const end = bytes.indexOf(10, at) + 1 || bytes.length;
    lines.push(bytes.toString('utf8', bytes.lastIndexOf(10, at) + 1, end));
    at = bytes.indexOf(needle, end);
  }
  return lines;
}

function read(store: Store, name: string): Buffer {
  const kept = unwritten(store).get(name);
  const path = kept === undefined ? viewFile(store, 'lines', name).path() : undefined;
  return path ? readFileSync(path) : Buffer.from(kept ?? '');
}

function write(store: Store, name: string, text: string): void {
  if (store.preview) unwritten(store).set(name, text);
  else if (text) viewFile(store, 'lines', name).write(text);
  else viewFile(store, 'lines', name).remove();
}
