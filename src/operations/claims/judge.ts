import type { Subject } from '../../core/claims/candidate';
import { type Evidence, folderOf, isBankLog, isSample } from '../../core/claims/evidence';
import { type Known, readKnown } from '../../core/claims/known';
import type { Judged, JudgedMessage } from '../../core/claims/model';
import { type Passage, passagesOf, passagesOfMessage } from '../../core/claims/passages';
import { findCandidates, judge, sumUp } from '../../core/claims/verdicts';
import { CONFIG_PATH } from '../../core/config/model';
import { assistantFileKind, classify, isFiledAsRecord, isHandoff } from '../../core/document/classify';
import type { Document } from '../../core/document/model';
import { parseDocument } from '../../core/document/parse';
import { HandshakeError } from '../../core/errors';
import { type AskGit, gitAsker, once } from '../../io/evidence/answers';
import { type Basis, noting } from '../../io/evidence/basis';
import { committedEvidence } from '../../io/evidence/committed';
import { Disk, Remembered } from '../../io/evidence/disk';
import { History } from '../../io/evidence/history';
import { readKept, writeKept } from '../../io/evidence/kept';
import { plainSource } from '../../io/evidence/plain';
import { refEvidence } from '../../io/evidence/refs';
import type { Source } from '../../io/evidence/source';
import { stampOf } from '../../io/evidence/stamps';
import { type Setting, workingSource } from '../../io/evidence/working';
import { relativePath } from '../../io/files';
import { onDisk } from '../../io/private';
import { configPath, openProject, type Project, tryLoadDocument } from '../../io/project';
import { currentHead, shallowEdge } from '../../io/repository';

export interface Limits {
  /** Milliseconds after which open claims are unknown. */
  readonly budget?: number;
}

/** Milliseconds. The sender of a message is waiting; a document is judged to the end unless its caller says otherwise. */
const MESSAGE_BUDGET = 20_000;
const CACHE = 'history';
/** Commits. */
const LEFT_BEHIND = 50;

/** Judges claims against one project, and keeps what git has said, so that judging again is fast. */
export class ClaimJudge {
  private readonly ask: AskGit;
  private readonly remembered = new Remembered();
  private readonly answers: Basis['answers'] = {};
  private readonly bases = new Map<string, Promise<Evidence>>();
  private disk: Disk | undefined;
  private history: History | undefined;
  private source: Source | undefined;
  private declared: { stamps: string[]; known: Known } | undefined;
  private frozen: { evidence?: Evidence; known?: Promise<Known> } | undefined;
  private configStamp: string;

  /** With a `lifetime` in milliseconds it serves one quick look, and no process of its own outlives that time. */
  constructor(
    private project: Project,
    private readonly lifetime?: number,
  ) {
    const until = lifetime === undefined ? undefined : performance.now() + lifetime;
    this.ask = noting(gitAsker(project, until), this.answers);
    this.configStamp = this.stampOfConfig();
  }

  /** `path` counts from the project's root; the document need not be saved. */
  async judgeDocument(path: string, document: Document, limits: Limits = {}): Promise<Judged[]> {
    const subject = await this.subjectOf(path, document);
    return this.judge(passagesOf(document), subject, () => this.evidence(), limits);
  }

  /** Against the project as it is at this moment. */
  async judgeMessage(text: string, limits: Limits = {}): Promise<JudgedMessage> {
    const subject = { path: '', folder: '', genre: 'message', known: await this.known() } as const;
    const passages = passagesOfMessage(text);
    const budget = limits.budget ?? this.lifetime ?? MESSAGE_BUDGET;
    const look = () => this.judge(passages, subject, () => this.evidence(), { budget });
    const isKept = this.source !== undefined;
    const claims = await look();
    if (!isKept || !claims.some(mayBeOutdated)) return sumUp(claims);
    this.invalidate();
    return sumUp(await look());
  }

  /** The mismatches that the file did not have where this branch left `ref`. */
  async causedSince(ref: string, path: string, judged: readonly Judged[]): Promise<Judged[]> {
    const base = await this.mergeBase(ref);
    const mismatches = judged.filter(({ verdict }) => verdict.kind === 'mismatch');
    if (mismatches.length === 0) return [];
    const evidence = await this.evidenceAt(base);
    const document = parseDocument((await evidence.read(path)) ?? '');
    const subject = { ...(await this.subjectOf(path, document)), known: await this.knownIn(evidence) };
    const earlier = await this.judge(passagesOf(document), subject, () => evidence, {});
    const keyOf = ({ claim }: Judged) => `${claim.kind} ${claim.text}`;
    const old = new Set(earlier.filter(({ verdict }) => verdict.kind === 'mismatch').map(keyOf));
    return mismatches.filter((mismatch) => !old.has(keyOf(mismatch)));
  }

  /** Tracked and untracked, without the ignored. */
  files(): Promise<string[]> {
    const walked = () => plainSource(this.project.root).files();
    return this.current().files().catch(walked);
  }

  /** Starts on what nearly every text needs from git. */
  prepare(): void {
    this.current().prepare?.();
  }

  /** From now until `invalidate`, all texts are judged on one look at the disk. */
  freeze(): void {
    this.frozen = {};
  }

  /** What the checked-out commit and its ancestors say; undefined without git. */
  commits(): Pick<History, 'lastChange' | 'commitsAfter'> | undefined {
    if (!this.frozen || !this.source) this.current();
    return this.history;
  }

  known(): Promise<Known> {
    return this.frozen ? (this.frozen.known ??= this.readKnown()) : this.readKnown();
  }

  private async readKnown(): Promise<Known> {
    const stamps = [await this.followConfig(), this.stampOf(this.project.file)];
    if (!this.declared?.stamps.every((stamp, index) => stamp === stamps[index])) {
      const { config, file } = this.project;
      this.declared = { stamps, known: readKnown(config, tryLoadDocument(this.project, file).loaded) };
    }
    return this.declared.known;
  }

  /** Forgets the working tree and the refs. What is known of the commit stays. */
  invalidate(): void {
    this.source = undefined;
    this.frozen &&= {};
    this.history?.retry();
  }

  /** What keeps claims from being proved here, if anything that the user can change. */
  caveat(): string | undefined {
    const { repository } = this.project;
    if (!repository || shallowEdge(repository).length === 0) return undefined;
    return 'This is a shallow clone, so what only history can prove stays unknown. Run `git fetch --unshallow`.';
  }

  /** What the last judging rested on. */
  basis(): Basis {
    return { stamps: this.disk?.seen() ?? [], answers: this.answers };
  }

  save(): void {
    if (this.history?.isChanged) writeKept(this.project, CACHE, this.history.toStored());
  }

  private async judge(passages: readonly Passage[], subject: Subject, evidence: () => Evidence, limits: Limits) {
    let timer: NodeJS.Timeout | undefined;
    const until = performance.now() + (limits.budget ?? this.lifetime ?? Infinity);
    const deadline = () =>
      new Promise((resolve) => {
        if (until < Infinity) timer = setTimeout(resolve, until - performance.now());
      });
    try {
      return await judge(findCandidates(passages, subject), subject, once(evidence), deadline);
    } finally {
      clearTimeout(timer);
    }
  }

  private async subjectOf(path: string, document: Document): Promise<Subject> {
    if (!this.frozen) await this.followConfig();
    const isOwn = path === this.project.file;
    const known = isOwn ? readKnown(this.project.config, { path, document }) : await this.known();
    const isHandshake = isOwn || ['crew', 'captain', 'continuation', 'dock'].includes(classify(path, document));
    // Assistants load `CLAUDE.md`. A `claude.md` in some folder is as likely a page about Claude.
    const isGuide =
      assistantFileKind(path) === 'guide' || isSample(path) || /(?:^|\/)skills?\/|\/(?:claude|gemini)\.md$/.test(path);
    return {
      path,
      folder: folderOf(path),
      genre: isHandshake ? 'handshake' : isGuide ? 'guide' : 'context',
      mayBeBorrowed:
        !isHandshake && (isGuide || assistantFileKind(path) === 'rules' || path.endsWith('.instructions.md')),
      isRecord: isFiledAsRecord(path) || isBankLog(path) || (!isHandshake && (await this.isLeftBehind(path))),
      known,
    };
  }

  /** A handoff in some folder is for one piece of work. Once the project has gone far past it, nobody starts from it. */
  private async isLeftBehind(path: string): Promise<boolean> {
    const commits = isHandoff(path) && path.includes('/') ? this.commits() : undefined;
    const last = await commits?.lastChange.get(path).catch(() => undefined);
    return last !== undefined && ((await commits?.commitsAfter.get(`${last.id}\n`).catch(() => 0)) ?? 0) > LEFT_BEHIND;
  }

  /** Each judging sees the disk afresh, unless the judge is frozen. */
  private evidence(): Evidence {
    if (this.frozen?.evidence) return this.frozen.evidence;
    this.disk = new Disk(this.project.root, this.remembered);
    const evidence = this.current().evidence(this.disk);
    if (this.frozen) this.frozen.evidence = evidence;
    return evidence;
  }

  private current(): Source {
    const { root, repository, environment } = this.project;
    const head = repository && environment.trusted ? currentHead(repository) : undefined;
    if (!repository || !head || !/^[\da-f]+$/.test(head)) return (this.source ??= plainSource(root));
    const edge = shallowEdge(repository).slice(0, 3).join();
    if (this.history?.head !== head || this.history.edge !== edge) {
      this.history = new History(this.ask, head, edge, this.history?.toStored() ?? readKept(this.project, CACHE));
      this.source = undefined;
    }
    return (this.source ??= workingSource(this.settingOf(this.history), this.lifetime !== undefined));
  }

  private settingOf(history: History): Setting {
    const { root, repository = { root, gitDir: root, commonDir: root } } = this.project;
    const prefix = root === repository.root ? '' : `${relativePath(repository.root, root)}/`;
    return { root, prefix, ask: this.ask, history, refs: refEvidence(this.ask, repository) };
  }

  private evidenceAt(commit: string): Promise<Evidence> {
    const today = this.evidence();
    const evidence =
      this.bases.get(commit) ??
      committedEvidence(this.settingOf(new History(this.ask, commit, this.history?.edge ?? '')), today);
    this.bases.set(commit, evidence);
    return evidence;
  }

  private async mergeBase(ref: string): Promise<string> {
    try {
      return (await this.ask(['merge-base', '--end-of-options', ref, 'HEAD'])).trim();
    } catch {
      throw new HandshakeError('usage', {
        problem: `Git finds no commit that "${ref}" and this branch share.`,
        remedy: 'Name a branch, tag or commit that is fetched, such as origin/main.',
      });
    }
  }

  private async knownIn(evidence: Evidence): Promise<Known> {
    const { parseConfig } = await import('../../core/config/parse');
    const path = this.project.file;
    const [config = '', handshake = ''] = await Promise.all([
      evidence.read(configPath(this.project.root)),
      evidence.read(path),
    ]);
    return readKnown(parseConfig(config).config, { path, document: parseDocument(handshake) });
  }

  /** Reads the config again if it has changed, and gives its stamp. */
  private async followConfig(): Promise<string> {
    const stamp = this.stampOfConfig();
    if (stamp !== this.configStamp) {
      this.project = await openProject(this.project.root, this.project.environment, this.project.preview);
      this.configStamp = stamp;
    }
    return stamp;
  }

  /** Taken for every message, so the folder is listed only when the usual name is not there. */
  private stampOfConfig(): string {
    return this.stampOf(CONFIG_PATH) || this.stampOf(configPath(this.project.root));
  }

  private stampOf(path: string): string {
    return stampOf(onDisk(this.project.root, path));
  }
}

/** A file that bears a claim out has just been seen on disk. Any other verdict may rest on what git said earlier. */
function mayBeOutdated({ claim, verdict, verifiers }: Judged): boolean {
  if (verifiers.includes('gloss') || claim.kind === 'arithmetic') return false;
  return verdict.kind !== 'match' || verdict.path === undefined;
}
