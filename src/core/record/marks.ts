import { shortHash } from '../text/hash';
import type { FileEdit } from './acts';

const MOST_MARKS = 400;
/** A shorter line, such as `return x;`, is found in any file. */
const LEAST_LETTERS = 8;

/** A line's mark, which a formatter's spaces, quotes, commas and semicolons do not change. Undefined for a slight line. */
export function markOf(line: string): string | undefined {
  const bare = line.replace(/[\s"'`,;]+/g, '');
  return bare.replace(/[!-/:-@[-^{-~]/g, '').length < LEAST_LETTERS ? undefined : shortHash(bare).slice(-8);
}

export function marksOf(text: string): Set<string> {
  return new Set(text.split('\n').flatMap((line) => markOf(line) ?? []));
}

/** The lines that an edit added and removed. */
export function markEdit(path: string, before: string, after: string): FileEdit {
  const [old, now] = [marksOf(before), marksOf(after)];
  const only = (own: Set<string>, other: Set<string>) => {
    const marks = [...own].filter((mark) => !other.has(mark));
    return marks.length > 0 ? marks.slice(0, MOST_MARKS) : undefined;
  };
  return { path, added: only(now, old), removed: only(old, now) };
}
