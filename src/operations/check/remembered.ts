import type { Judged } from '../../core/claims/model';
import { isRecord } from '../../core/data';
import { gitAsker } from '../../io/evidence/answers';
import { type Basis, stillHolds } from '../../io/evidence/basis';
import { readKept, verdictsKey, writeKept } from '../../io/evidence/kept';
import { shortHash } from '../../io/files';
import type { Project } from '../../io/project';

const NAME = 'verdicts';

/** A file's mismatches, and how many of its claims got each other verdict. */
export interface Tally {
  readonly mismatches: readonly Judged[];
  readonly match: number;
  readonly unknown: number;
  readonly late: number;
}

export function tallyOf(claims: readonly Judged[]): Tally {
  const of = (kind: string) => claims.filter(({ verdict }) => verdict.kind === kind);
  const late = claims.filter(({ verdict }) => verdict.kind === 'unknown' && verdict.late).length;
  return { mismatches: of('mismatch'), match: of('match').length, unknown: of('unknown').length, late };
}

/** The verdicts of the last `check`, for as long as nothing that they rest on has changed. */
export class Remembered {
  private isChanged = false;

  private constructor(
    private readonly project: Project,
    private readonly key: string | undefined,
    private readonly basis: Basis = { stamps: [], answers: {} },
    private readonly tallies = new Map<string, Tally>(),
  ) {}

  static async open(project: Project): Promise<Remembered> {
    const key = verdictsKey(project);
    const stored = key === undefined ? undefined : readKept(project, NAME);
    if (!isRecord(stored) || stored.key !== key || !isRecord(stored.tallies)) return new Remembered(project, key);
    if (!(await stillHolds(stored.basis, project.root, gitAsker(project)))) return new Remembered(project, key);
    const tallies = Object.entries(stored.tallies).filter((entry): entry is [string, Tally] => isTally(entry[1]));
    return new Remembered(project, key, stored.basis as Basis, new Map(tallies));
  }

  get(path: string, text: string): Tally | undefined {
    return this.tallies.get(idOf(path, text));
  }

  set(path: string, text: string, tally: Tally): void {
    if (tally.late === 0) this.tallies.set(idOf(path, text), tally);
    this.isChanged = true;
  }

  /** `fresh` is what the verdicts that were set rest on. */
  save(fresh: Basis): void {
    if (!this.isChanged || this.key === undefined) return;
    const stamps = [...new Map([...this.basis.stamps, ...fresh.stamps])];
    const basis = { stamps, answers: { ...this.basis.answers, ...fresh.answers } };
    writeKept(this.project, NAME, { key: this.key, basis, tallies: Object.fromEntries(this.tallies) });
  }
}

function idOf(path: string, text: string): string {
  return `${shortHash(text)} ${path}`;
}

function isTally(value: unknown): value is Tally {
  const isJudged = (it: unknown) =>
    isRecord(it) && isRecord(it.verdict) && isRecord(it.claim) && isRecord(it.claim.span);
  return isRecord(value) && Array.isArray(value.mismatches) && value.mismatches.every(isJudged);
}
