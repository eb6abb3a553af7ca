import { bareOf, markOf } from '../record/marks';
import type { LineChange } from './changes';

/** The commit that `git blame` names for a line. */
export interface Blamed {
  readonly id: string;
  readonly author: string;
  readonly subject: string;
  readonly at: string;
  /** In seconds. An amended commit keeps its author's date, so only this one bounds when its lines were written. */
  readonly committed: number;
  /** The names that the file had in that commit and before it. */
  readonly paths: string[];
}

/** `line`: these very words. `rewrapped`: a formatter has split or joined it. `around`: too slight to know by itself. */
export interface Writer {
  readonly change: LineChange;
  readonly wrote: 'line' | 'rewrapped' | 'part' | 'around';
}

const MOST = { neighbours: 6, wrapped: 14, tokens: 80, gap: 4 };

/** Finds the change that wrote each line of a file. Indexes count from 0. */
export class Writers {
  private readonly marks: (string | undefined)[];
  private readonly places = new Map<string, number[]>();
  private readonly adders = new Map<string, LineChange[]>();

  /** `changes` are those of this file, under any of its names. A line that is not committed has no blame. */
  constructor(
    private readonly lines: readonly string[],
    private readonly blame: readonly (Blamed | undefined)[],
    changes: readonly LineChange[],
  ) {
    this.marks = lines.map(markOf);
    for (const [index, mark] of this.marks.entries()) if (mark) push(this.places, mark, index);
    for (const change of changes.toSorted((a, b) => (a.at < b.at ? -1 : 1)))
      for (const mark of change.added) push(this.adders, mark, change);
  }

  of(index: number): Writer | undefined {
    const change = this.exactly(index);
    return change ? { change, wrote: 'line' } : (this.split(index) ?? this.joined(index) ?? this.around(index));
  }

  exactly(index: number): LineChange | undefined {
    const mark = this.marks[index] ?? '';
    const twins = (this.places.get(mark) ?? []).filter((other) => other !== index);
    const scored = this.addersOf(mark, index).flatMap((change) => {
      const score = twins.length > 0 ? this.company(change, index) : 0;
      // Of equal lines, it wrote the one that stands among its others. Without those, nothing tells them apart.
      const isRival = (twin: number) =>
        this.mayHaveWritten(change, twin) && (score === 0 || (score < 2 && this.company(change, twin) > score));
      return twins.some(isRival) ? [] : [{ change, score }];
    });
    const edits = scored.filter(({ change }, position) => position === 0 || !change.whole);
    return edits.sort((a, b) => a.score - b.score).at(-1)?.change;
  }

  private addersOf(mark: string | undefined, index: number): LineChange[] {
    return (this.adders.get(mark ?? '') ?? []).filter((change) => this.mayHaveWritten(change, index));
  }

  /** A line that was committed before a turn began is not its work. */
  private mayHaveWritten({ at, base }: LineChange, index: number): boolean {
    const commit = this.blame[index];
    return !commit || (commit.id !== base && commit.committed >= Math.floor(Date.parse(at) / 1000));
  }

  /** How many marked lines next to this one the change added too. */
  private company(change: LineChange, index: number): number {
    const run = (step: number) => {
      const near = this.neighbours(index, step);
      const end = near.findIndex((other) => !this.addersOf(this.marks[other], other).includes(change));
      return end < 0 ? near.length : end;
    };
    return run(-1) + run(1);
  }

  private neighbours(index: number, step: number): number[] {
    const near = Array.from({ length: MOST.neighbours }, (_, distance) => index + step * (distance + 1));
    return near.filter((other) => this.marks[other] !== undefined);
  }

  private split(index: number): Writer | undefined {
    if (!this.lines[index]?.trim()) return undefined;
    for (let start = index; start >= 0 && start > index - MOST.wrapped; start--)
      for (let end = index + 1; end <= Math.min(this.lines.length, start + MOST.wrapped); end++) {
        const mark = markOf(this.lines.slice(start, end).join(''));
        const change = this.places.has(mark ?? '') ? undefined : this.addersOf(mark, index).at(-1);
        if (change) return { change, wrote: 'rewrapped' };
      }
    return undefined;
  }

  /** The line holds what were lines of one change, or what it put in the place of a part of a line. */
  private joined(index: number): Writer | undefined {
    const line = this.lines[index] ?? '';
    const tokens = line.match(/\w+|[^\w\s"'`,;]/g) ?? [];
    if (tokens.length > MOST.tokens) return undefined;
    const found = new Map<LineChange, { pieces: number; length: number }>();
    for (let start = 0; start < tokens.length; start++)
      for (let end = tokens.length; end > start; end--) {
        const piece = tokens.slice(start, end).join('');
        const mark = markOf(piece);
        const change = this.places.has(mark ?? '') ? undefined : this.addersOf(mark, index).at(-1);
        if (!change) continue;
        const { pieces = 0, length = 0 } = found.get(change) ?? {};
        found.set(change, { pieces: pieces + 1, length: length + piece.length });
        start = end - 1;
        break;
      }
    const [change, { pieces = 0, length = 0 } = {}] = [...found].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
    const share = length / bareOf(line).length;
    return change && share >= 0.5 ? { change, wrote: pieces > 1 && share > 0.9 ? 'rewrapped' : 'part' } : undefined;
  }

  private around(index: number): Writer | undefined {
    if (this.marks[index] !== undefined) return undefined;
    const [above, below] = [-1, 1].map((step) => {
      const [other] = this.neighbours(index, step);
      const isNear = other !== undefined && Math.abs(other - index) <= MOST.gap;
      return isNear && this.blame[other]?.id === this.blame[index]?.id ? this.exactly(other) : undefined;
    });
    const isLast = this.marks.slice(index).every((mark) => mark === undefined);
    return above && (above === below || (isLast && above.whole)) ? { change: above, wrote: 'around' } : undefined;
  }
}

function push<T>(map: Map<string, T[]>, key: string, value: T): void {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}
