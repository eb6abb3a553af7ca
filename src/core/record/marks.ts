import { shortHash } from '../text/hash';
import type { FileEdit } from './acts';

const MOST_MARKS = 2000;
/** A shorter line, such as `return x;`, is found in any file. */
const LEAST_LETTERS = 8;

/** A line's mark, which a formatter's spaces, quotes, commas and semicolons do not change. Undefined for a slight line. */
export function markOf(line: string): string | undefined {
  const bare = bareOf(line);
  return bare.replace(/[!-/:-@[-^{-~]/g, '').length < LEAST_LETTERS ? undefined : shortHash(bare).slice(-8);
}

/** A line without what formatters disagree on. */
export function bareOf(line: string): string {
  return line.replace(/[\s"'`,;]+/g, '').replace(/\((\w+)\)=>/g, '$1=>');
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
  const added = only(now, old);
  return { path, added, removed: only(old, now), ...(added && before.trim() === '' && { whole: true }) };
}
