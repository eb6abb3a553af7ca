import { statSync } from 'node:fs';
import type { AgeEvidence } from '../../core/check/age';
import type { Product } from '../../core/check/customer';
import { diagnose, type Subject } from '../../core/check/diagnose';
import type { Finding } from '../../core/check/finding';
import { withSeverities } from '../../core/check/shown';
import { folderOf } from '../../core/claims/evidence';
import { isConfigPath } from '../../core/config/model';
import { classify, kindByName } from '../../core/document/classify';
import type { Document, DocumentKind } from '../../core/document/model';
import { readStamp } from '../../core/document/stamp';
import { judgeFreshness, MOST_COMMITS } from '../../core/freshness/freshness';
import { emptyState, type JournalState } from '../../core/journal/state';
import { findSecrets } from '../../core/text/secrets';
import { readJournal } from '../../io/journal';
import { onDisk } from '../../io/private';
import type { Loaded, Project } from '../../io/project';
import { shallowEdge } from '../../io/repository';
import { ClaimJudge } from '../claims/judge';
import { ageLimit, ageOf } from '../freshness/age';

export interface Examined extends Subject {
  readonly findings: readonly Finding[];
}

export interface Examining {
  /** Milliseconds after which open claims are left unknown. */
  readonly budget?: number;
  /** The user named the file, or another imports it, so it is a context file if it is nothing else. */
  readonly isWanted?: boolean;
}

type DatedFile = Pick<Loaded, 'path' | 'document' | 'modified'>;
type Age = Pick<AgeEvidence, 'freshness' | 'commits'>;

/** The staleness limit of each kind that ages with time. */
const LIMITS: Partial<Record<DocumentKind, 'crew' | 'brief'>> = {
  crew: 'crew',
  context: 'crew',
  continuation: 'crew',
  captain: 'brief',
};

/** Checks the files of one project, saved or not. It keeps what git said, so that an edit starts no process. */
export class FileExaminer {
  readonly facts: ClaimJudge;
  private readonly ages = new Map<string, { stamp: string | undefined; age: Promise<Age> }>();
  private journal: JournalState | undefined;
  private product: Promise<Product> | undefined;
  private isIgnored: ((path: string) => boolean) | undefined;

  constructor(readonly project: Project) {
    this.facts = new ClaimJudge(project);
  }

  /** `path` is from the project's root. */
  async examine(path: string, document: Document, { budget, isWanted }: Examining = {}): Promise<Examined> {
    const kind = kindOf(path, document, isWanted);
    const hasClaims = kind !== 'other' && kind !== 'convention';
    // Git starts first, and works while the text is searched.
    const [age, claims, subject] = await Promise.all([
      hasClaims && canDrift(path, kind) ? this.ageEvidence(path, document, kind) : undefined,
      hasClaims ? this.facts.judgeDocument(path, document, { budget }) : [],
      this.textSubject(document, kind),
    ]);
    return { ...subject, age, claims, findings: await this.findings(path, { ...subject, age, claims }) };
  }

  /** The findings that need neither the file's history nor a verdict, for a version that is not the current one. */
  async examineText(path: string, document: Document, isWanted?: boolean): Promise<Finding[]> {
    return this.findings(path, await this.textSubject(document, kindOf(path, document, isWanted)));
  }

  /** Whether the config leaves this file, or a folder above it, out. The archive and local state always are. */
  async ignores(path: string): Promise<boolean> {
    if (/(?:^|\/)\.handshake\/(?:archive|local)\//.test(path)) return true;
    const globs = this.project.config.check?.ignore?.map((glob) => glob.replace(/^\.?\/|\/$/g, '')).filter(Boolean);
    if (!globs?.length) return false;
    const { default: picomatch } = await import('picomatch');
    this.isIgnored ??= picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true });
    return this.isIgnored(path);
  }

  /** Forgets what may have changed on disk. */
  invalidate(): void {
    this.facts.invalidate();
    this.ages.clear();
    this.journal = undefined;
    this.product = undefined;
  }

  private async ageEvidence(path: string, document: Document, kind: DocumentKind): Promise<AgeEvidence> {
    const stamp = readStamp(document)?.text;
    let known = this.ages.get(path);
    if (!known || known.stamp !== stamp) {
      const stats = statSync(onDisk(this.project.root, path), { throwIfNoEntry: false });
      const file = { path, document, modified: stats?.mtime ?? this.project.environment.now() };
      known = { stamp, age: kind === 'context' ? this.driftOf(file) : this.handshakeAge(file) };
      this.ages.set(path, known);
    }
    const limit = LIMITS[kind];
    return { ...(await known.age), limit: limit && ageLimit(this.project.config, limit) };
  }

  private async handshakeAge(file: DatedFile): Promise<Age> {
    const { freshness, commits } = await ageOf(this.project, file, (this.journal ??= journalOf(this.project)));
    return { freshness, commits: commits.length };
  }

  /** A project may have hundreds of context files, so they share one reading of the log. */
  private async driftOf({ path, document, modified }: DatedFile): Promise<Age> {
    const { repository, environment } = this.project;
    const history = this.facts.commits();
    const last = await history?.lastChange.get(path).catch(() => undefined);
    const shallow = last !== undefined && repository !== undefined && shallowEdge(repository).includes(last.id);
    const commit = last && { id: last.id, time: new Date(last.time), shallow };
    const freshness = judgeFreshness({ stamp: readStamp(document), modified, commit }, environment.now());
    const since = `${freshness.head ?? freshness.updated.getTime()}\n${scopeOf(path)}`;
    const commits = (await history?.commitsAfter.get(since).catch(() => 0)) ?? 0;
    return { freshness, commits: Math.min(commits, MOST_COMMITS) };
  }

  private async textSubject(document: Document, kind: DocumentKind): Promise<Subject> {
    const { config, environment } = this.project;
    const secrets = kind === 'other' ? [] : findSecrets(document.text);
    const product = kind === 'customer' ? await (this.product ??= productOf(this.project)) : undefined;
    return { document, kind, config, now: environment.now(), secrets, product, claims: [], age: undefined };
  }

  private async findings(path: string, subject: Subject): Promise<Finding[]> {
    if (!isConfigPath(path)) return diagnose(subject);
    const { configFindings } = await import('../../core/check/config');
    return withSeverities(configFindings(subject.document.text), subject.config);
  }
}

function kindOf(path: string, document: Document, isWanted = false): DocumentKind {
  const kind = classify(path, document);
  return kind === 'other' && isWanted && !isConfigPath(path) ? 'context' : kind;
}

/** A journal entry named by its day tells of that day, and a skill does not age with the code. */
function canDrift(path: string, kind: DocumentKind): boolean {
  if (kind !== 'context') return true;
  return kindByName(path) === 'context' && !/\/20\d\d[-_.]?[01]\d[-_.]?[0-3]\d[^/]*$/.test(path);
}

/** Assistants apply a nested AGENTS.md to its own folder, so only that folder's commits can leave it behind. */
function scopeOf(path: string): string {
  return /^[^.].*\/(?:agents|claude|gemini)\.md$/i.test(path) ? folderOf(path) : '';
}

async function productOf(project: Project): Promise<Product> {
  const { internalOf, productVersion } = await import('../customer/internal');
  return { version: productVersion(project), internal: internalOf(project) };
}

/** The journal only makes a date more exact, so a file is checked without one that cannot be read. */
function journalOf(project: Project): JournalState {
  try {
    return readJournal(project);
  } catch {
    return emptyState();
  }
}
