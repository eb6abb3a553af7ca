import type { CodeLine, Departure, Gone, Removal, Usage } from '../../core/claims/evidence';
import { isRecord } from '../../core/data';

export const CACHE_VERSION = 10;

/** The tables of `History`, with what each answers. */
export interface Answer {
  named: string[];
  deleted: Gone[];
  renamed: string;
  usage: Usage;
  similar: string;
  subcommands: CodeLine[];
  lines: string[];
  removal: Removal;
  recent: Removal;
  departed: Departure[];
  before: { commit: string; text: string };
  lastChange: { id: string; time: number };
  commitsAfter: number;
}
export type Table = keyof Answer;

/** For each table, the commit that it was asked at, and its answers; null where there was nothing to find. */
export type Stored = {
  readonly [Name in Table]: { head: string | undefined; entries: ReadonlyMap<string, Answer[Name] | null> };
};

/** What a cache holds. Anything in it that is damaged, or of another version or depth of clone, is asked again. */
export function readStored(cache: unknown, edge: string): Stored {
  const usable = isRecord(cache) && cache.version === CACHE_VERSION && cache.edge === edge ? cache : {};
  const table = <T>(name: Table, isAnswer: (value: unknown) => value is T) => {
    const [head, list] = [isRecord(usable.heads) ? usable.heads[name] : undefined, usable[name]];
    const entries = (Array.isArray(list) ? list : []).filter(
      (entry: unknown): entry is [string, T | null] =>
        Array.isArray(entry) && isText(entry[0]) && (entry[1] === null || isAnswer(entry[1])),
    );
    return { head: isId(head) ? head : undefined, entries: new Map(entries) };
  };
  return {
    named: table('named', listOf(isText)),
    deleted: table('deleted', listOf(isRemoval)),
    renamed: table('renamed', isText),
    usage: table('usage', isUsage),
    similar: table('similar', isText),
    subcommands: table('subcommands', listOf(isLine)),
    lines: table('lines', listOf(isText)),
    removal: table('removal', isRemoval),
    recent: table('recent', isRemoval),
    departed: table('departed', listOf(isDeparture)),
    before: table('before', isVersion),
    lastChange: table('lastChange', isChange),
    commitsAfter: table('commitsAfter', isNumber),
  };
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}

function isNumber(value: unknown): value is number {
  return typeof value === 'number';
}

function isId(value: unknown): value is string {
  return isText(value) && /^[\da-f]{40,64}$/.test(value);
}

function isRemoval(value: unknown): value is Removal {
  return (
    isRecord(value) &&
    isText(value.path) &&
    isId(value.commit) &&
    /^\w*$/.test(isText(value.successor) ? value.successor : '')
  );
}

function isLine(value: unknown): value is CodeLine {
  return isRecord(value) && isText(value.path) && isText(value.text);
}

function isUsage(value: unknown): value is Usage {
  return isRecord(value) && isText(value.path) && isText(value.as) && listOf(isLine)(value.definitions);
}

function isDeparture(value: unknown): value is Departure {
  return isRecord(value) && isText(value.name) && isText(value.sort) && isText(value.path) && isId(value.commit);
}

function isVersion(value: unknown): value is Answer['before'] {
  return isRecord(value) && isId(value.commit) && isText(value.text);
}

function isChange(value: unknown): value is Answer['lastChange'] {
  return isRecord(value) && isId(value.id) && isNumber(value.time);
}

function listOf<T>(isItem: (value: unknown) => value is T) {
  return (value: unknown): value is T[] => Array.isArray(value) && value.every(isItem);
}
