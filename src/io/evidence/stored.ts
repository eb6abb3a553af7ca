import type { Removal } from '../../core/claims/evidence';
import { isRecord } from '../../core/data';

export const CACHE_VERSION = 1;

/** Questions with their answers; null where there was nothing to find. */
export type Entries<T> = readonly (readonly [string, T | null])[];

/** What a cache holds. Anything in it that is damaged, or of another version or depth of clone, is asked again. */
export function readStored(cache: unknown, edge: string) {
  const usable = isRecord(cache) && cache.version === CACHE_VERSION && cache.edge === edge ? cache : {};
  const entries = <T>(list: unknown, isAnswer: (value: unknown) => value is T): Entries<T> =>
    (Array.isArray(list) ? list : []).filter(
      (entry: unknown): entry is [string, T | null] =>
        Array.isArray(entry) && isText(entry[0]) && (entry[1] === null || isAnswer(entry[1])),
    );
  return {
    head: isId(usable.head) ? usable.head : undefined,
    named: entries(usable.named, listOf(isText)),
    deleted: entries(usable.deleted, listOf(isRemoval)),
    renamed: entries(usable.renamed, isText),
    holder: entries(usable.holder, isText),
    removal: entries(usable.removal, isRemoval),
    before: entries(usable.before, isVersion),
  };
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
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

function isVersion(value: unknown): value is { commit: string; text: string } {
  return isRecord(value) && isId(value.commit) && isText(value.text);
}

function listOf<T>(isItem: (value: unknown) => value is T) {
  return (value: unknown): value is T[] => Array.isArray(value) && value.every(isItem);
}
