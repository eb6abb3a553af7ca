import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { AgeEvidence } from '../../core/check/age';
import type { Product } from '../../core/check/customer';
import { diagnose, type Subject, withSeverities } from '../../core/check/diagnose';
import type { Finding } from '../../core/check/finding';
import { isConfigPath } from '../../core/config/model';
import { classify } from '../../core/document/classify';
import type { Document, DocumentKind } from '../../core/document/model';
import { readStamp } from '../../core/document/stamp';
import { emptyState, type JournalState } from '../../core/journal/state';
import { findSecrets } from '../../core/text/secrets';
import { readJournal } from '../../io/journal';
import type { Project } from '../../io/project';
import { ClaimJudge } from '../claims/judge';
import { type Age, ageLimit, ageOf } from '../freshness/age';

export interface Examined extends Subject {
  readonly findings: readonly Finding[];
}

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

  /** `path` is from the project's root. Claims that take longer than `budget` milliseconds are left unknown. */
  async examine(path: string, document: Document, budget?: number): Promise<Examined> {
    const kind = classify(path, document);
    const hasClaims = kind !== 'other' && kind !== 'convention';
    // Git starts first, and works while the text is searched.
    const [age, claims, subject] = await Promise.all([
      hasClaims && !isDatedRecord(path, kind) ? this.ageEvidence(path, document, kind) : undefined,
      hasClaims ? this.facts.judgeDocument(path, document, { budget }) : [],
      this.textSubject(document, kind),
    ]);
    return { ...subject, age, claims, findings: await this.findings(path, { ...subject, age, claims }) };
  }

  /** The findings that need neither the file's history nor a verdict, for a version that is not the current one. */
  async examineText(path: string, document: Document): Promise<Finding[]> {
    return this.findings(path, await this.textSubject(document, classify(path, document)));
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
      const stats = statSync(join(this.project.root, path), { throwIfNoEntry: false });
      const scope = scopeOf(this.project, path);
      const file = { path: scope.path, document, modified: stats?.mtime ?? this.project.environment.now() };
      known = { stamp, age: ageOf(scope.project, file, (this.journal ??= journalOf(this.project))) };
      this.ages.set(path, known);
    }
    const { freshness, commits } = await known.age;
    const limit = LIMITS[kind];
    return { freshness, commits: commits.length, limit: limit && ageLimit(this.project.config, limit) };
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

/** A journal entry named by its day tells of that day, however much has happened since. */
function isDatedRecord(path: string, kind: DocumentKind): boolean {
  return kind === 'context' && /\/20\d\d[-_.]?[01]\d[-_.]?[0-3]\d[^/]*$/.test(path);
}

/** Assistants apply a nested AGENTS.md to its own folder, so only that folder's commits can leave it behind. */
function scopeOf(project: Project, path: string): { project: Project; path: string } {
  const [, folder, name] = /^([^.].*)\/((?:agents|claude|gemini)\.md)$/i.exec(path) ?? [];
  return folder && name ? { project: { ...project, root: join(project.root, folder) }, path: name } : { project, path };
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
