import type { Diagnostic } from '../../core/check/diagnostic';
import type { Judged } from '../../core/claims/model';
import { isRecord } from '../../core/data';
import { shortHash } from '../../core/text/hash';
import { ago, HOUR } from '../../core/text/words';
import { gitAsker } from '../../io/evidence/answers';
import { type Basis, stillHolds } from '../../io/evidence/basis';
import { readKept, verdictsKey, writeKept } from '../../io/evidence/kept';
import type { Project } from '../../io/project';
import { ageLimit } from '../freshness/age';

const NAME = 'verdicts';

/** How many claims got each verdict. Those that git gave no answer for are `late` as well as unknown. */
export type Tally = Readonly<Record<Judged['verdict']['kind'] | 'late', number>>;

export function tallyOf(claims: readonly Judged[]): Tally {
  const of = (kind: string) => claims.filter(({ verdict }) => verdict.kind === kind).length;
  const late = claims.filter(({ verdict }) => verdict.kind === 'unknown' && verdict.late).length;
  return { match: of('match'), mismatch: of('mismatch'), unknown: of('unknown'), late };
}

export interface Result {
  readonly diagnostics: readonly Diagnostic[];
  readonly tally: Tally;
}

interface Entry extends Result {
  readonly hash: string;
  /** When the file was last updated, if it can drift, and how that read at the time. */
  readonly updated?: number;
  readonly age: string;
}

/** What the last `check` said of each context file, for as long as nothing that it rests on has changed. */
export class Remembered {
  private isChanged = false;

  private constructor(
    private readonly project: Project,
    private readonly key: string | undefined,
    private readonly basis: Basis = { stamps: [], answers: {} },
    private readonly entries = new Map<string, Entry>(),
  ) {}

  static async open(project: Project): Promise<Remembered> {
    const key = verdictsKey(project);
    const stored = key === undefined ? undefined : readKept(project, NAME);
    if (!isRecord(stored) || stored.key !== key || !isRecord(stored.entries)) return new Remembered(project, key);
    if (!(await stillHolds(stored.basis, project.root, gitAsker(project)))) return new Remembered(project, key);
    const entries = Object.entries(stored.entries).filter((pair): pair is [string, Entry] => isEntry(pair[1]));
    return new Remembered(project, key, stored.basis as Basis, new Map(entries));
  }

  get(path: string, text: string): Result | undefined {
    const entry = this.entries.get(path);
    return entry?.hash === shortHash(text) && entry.age === this.ageOf(entry.updated) ? entry : undefined;
  }

  set(path: string, text: string, { diagnostics, tally }: Result, updated: number | undefined): void {
    if (tally.late > 0) return;
    this.entries.set(path, { diagnostics, tally, hash: shortHash(text), updated, age: this.ageOf(updated) });
    this.isChanged = true;
  }

  /** `fresh` is what the results that were set rest on. */
  save(fresh: Basis): void {
    if (!this.isChanged || this.key === undefined) return;
    const stamps = [...new Map([...this.basis.stamps, ...fresh.stamps])];
    const basis = { stamps, answers: { ...this.basis.answers, ...fresh.answers } };
    writeKept(this.project, NAME, { key: this.key, basis, entries: Object.fromEntries(this.entries) });
  }

  /** All that the passing of time can change in a note about drift. */
  private ageOf(updated: number | undefined): string {
    if (updated === undefined) return '';
    const age = this.project.environment.now().getTime() - updated;
    return `${ago(age)} ${String(age > ageLimit(this.project.config, 'crew').hours * HOUR)}`;
  }
}

function isEntry(value: unknown): value is Entry {
  const isDiagnostic = (it: unknown) => isRecord(it) && typeof it.message === 'string' && isRecord(it.excerpt);
  return (
    isRecord(value) &&
    isRecord(value.tally) &&
    Array.isArray(value.diagnostics) &&
    value.diagnostics.every(isDiagnostic)
  );
}
