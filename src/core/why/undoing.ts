import { markOf } from '../record/marks';
import type { Edit } from '../record/observed';
import type { LineChange } from './changes';

/** What an edit would do to a file: the lines, by their marks, that the file would gain and lose. */
export interface Difference {
  readonly gained: ReadonlyMap<string, string>;
  readonly lost: ReadonlyMap<string, string>;
}

/** An edit that runs against an earlier change. */
export interface Undoing {
  readonly change: LineChange;
  readonly kind: 'puts-back' | 'takes-out';
  readonly lines: readonly string[];
  /** The lines come back in the place of those that had replaced them. */
  readonly swaps?: boolean;
}

/** `fix`: a larger change is a piece of work, whose lines come and go for many reasons. */
const MOST = { decisions: 40, marks: 120, fix: 12 };

/** Of a file's changes, the latest that an edit could undo, with only the marks that show it. */
export function decisionsAmong(changes: readonly LineChange[]): LineChange[] {
  return changes
    .map((change) => ({
      ...change,
      added: change.whole ? [] : change.added.slice(0, MOST.marks),
      removed: change.removed.slice(0, MOST.marks),
    }))
    .filter((change) => change.aim !== 'merge' && (change.removed.length > 0 || isSmallFix(change)))
    .sort((a, b) => (a.at < b.at ? 1 : -1))
    .slice(0, MOST.decisions);
}

/** `text` is the file before the edits. They may replace a part of a line, or with nothing before them the whole file. */
export function differenceOf(text: string, edits: readonly Edit[]): Difference {
  const old = text.replaceAll('\r\n', '\n');
  const now = edits.reduce((done, { before, after }) => {
    if (before === '') return edits.length === 1 ? after : `${done}\n${after}`;
    return done.includes(before) ? done.replace(before, () => after) : `${done}\n${after}`;
  }, old);
  const [oldLines, newLines] = [new Set(old.split('\n')), new Set(now.split('\n'))];
  const only = (own: Set<string>, other: Set<string>) =>
    new Map(
      [...own].flatMap((line) => {
        const mark = other.has(line) ? undefined : markOf(line);
        return mark ? [[mark, line.trim()] as const] : [];
      }),
    );
  const [gained, lost] = [only(newLines, oldLines), only(oldLines, newLines)];
  for (const mark of gained.keys()) if (lost.delete(mark)) gained.delete(mark);
  return { gained, lost };
}

/** The decisions whose marks the edit runs against, the latest first. Whether that is worth a word is judged later. */
export function undoingsOf({ gained, lost }: Difference, decisions: readonly LineChange[]): Undoing[] {
  return decisions.flatMap((change): Undoing[] => {
    const back = change.removed.flatMap((mark) => gained.get(mark) ?? []);
    const out = change.added.flatMap((mark) => lost.get(mark) ?? []);
    const isFixGone = isSmallFix(change) && out.length > change.added.length / 2;
    return [
      ...(back.length > 0 ? [{ change, kind: 'puts-back', lines: back, swaps: out.length > 0 } as const] : []),
      ...(isFixGone ? [{ change, kind: 'takes-out', lines: out } as const] : []),
    ];
  });
}

function isSmallFix({ aim, added }: LineChange): boolean {
  return aim === 'fix' && added.length > 0 && added.length <= MOST.fix;
}
