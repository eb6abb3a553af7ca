import type { Known } from '../../core/claims/known';
import type { Judged, JudgedMessage } from '../../core/claims/model';
import { type HandshakeError, quietly } from '../../core/errors';
import { type Judgement, toJudgement } from '../../core/modemx/content';
import type { Worked } from '../../core/modemx/identity';
import type { FrameClaim } from '../../core/modemx/model';
import { type Member, rosterWith } from '../../core/modemx/roster';
import { withoutQuestions } from '../../core/language/questions';
import { connectedAssistants } from '../../io/crew/connected';
import { branchOrFolder, sharedRoot, worktreesOf } from '../../io/crew/worktrees';
import type { Environment } from '../../io/environment';
import { isFolder } from '../../io/files';
import { openProject, type Project } from '../../io/project';
import { liveLogs } from '../../io/record/log';
import { ClaimJudge, type Limits } from '../claims/judge';
import { judgeStatement } from '../threads/completion';
import { lastWorked } from './worked';

/** What the protocol asks of a project. */
export interface ProjectFacts {
  readonly roster: readonly Member[];
  /** This worktree's branch, and those of all worktrees. */
  readonly branch: string | undefined;
  readonly branches: readonly string[];
  readonly strict: boolean;
  readonly tokens: boolean;
  readonly fault: HandshakeError | undefined;
  judge(text: string): Promise<Judgement>;
  worked(): Worked | undefined;
}

/** Milliseconds. A claim that is still open then is unverified. */
const JUDGING_BUDGET = 5000;
const GIT_ANSWER_LIFETIME = 1000;

/** What one worktree's config and handshake say. */
interface Written {
  readonly known: Known;
  readonly project: Project;
  readonly checker: ClaimJudge;
}

/**
 * A worktree's facts for a process that stays: read once, and again when its config or handshake has changed. A config
 * that git does not track is in the main worktree only, so the roster and the settings are looked for there too.
 */
export class LiveFacts {
  private checker: ClaimJudge | undefined;
  private written: Written | undefined;
  private main: LiveFacts | undefined;
  private latest: { basis: readonly unknown[]; facts: ProjectFacts } | undefined;

  constructor(
    private readonly root: string,
    private readonly environment: Environment,
  ) {}

  /** The same object for as long as nothing has changed. */
  readonly current = oncePerTurn(async (): Promise<ProjectFacts> => {
    const own = await this.read();
    const main = await this.main?.read();
    const { roster: written } = own.known.roster.length > 0 || !main ? own.known : main.known;
    const roster = rosterWith(written, () => assistantsAt(own.project));
    const { repository } = own.project;
    const branch = repository && branchOrFolder(repository);
    const branches = repository ? worktreesOf(repository).map(branchOrFolder) : [];
    const basis = [own, main, [branch, ...branches, ...roster.map(({ callsign }) => callsign)].join('\n')];
    if (!this.latest?.basis.every((part, index) => part === basis[index])) {
      const isSet = (key: 'strict' | 'tokens') => [own, main].some((place) => place?.project.config.modemx?.[key]);
      const judge = (text: string) => judgeText(withoutQuestions(text), own);
      const worked = () => quietly(() => lastWorked(own.project));
      const facts = {
        roster,
        branch,
        branches,
        strict: isSet('strict'),
        tokens: isSet('tokens'),
        fault: own.project.configError,
        judge,
        worked,
      };
      this.latest = { basis, facts };
    }
    return this.latest.facts;
  });

  private async read(): Promise<Written> {
    const checker = (this.checker ??= new BusyChecker(await this.open()));
    const known = await checker.known();
    if (this.written?.known !== known) {
      const project = await this.open();
      const shared = sharedRoot(project.root);
      if (shared !== project.root && isFolder(shared)) this.main ??= new LiveFacts(shared, this.environment);
      this.written = { known, project, checker };
    }
    return this.written;
  }

  private open() {
    return openProject(this.root, this.environment, true);
  }
}

async function judgeText(text: string, { checker, project }: Written): Promise<Judgement> {
  const [facts, completions] = await Promise.all([
    checker.judgeMessage(text, { budget: JUDGING_BUDGET }),
    judgeStatement(project, text),
  ]);
  const { mandatory, findings } = toJudgement(facts, text);
  const done = completions.map(({ claim, verdict, reason }): FrameClaim => ({
    claim,
    verdict: VERDICTS[verdict],
    tool: 'nexus',
    reason,
  }));
  return { mandatory, findings: [...findings, ...done] };
}

const VERDICTS = { confirmed: 'match', contradicted: 'mismatch', unverified: 'unknown' } as const;

/** An assistant whose hooks have run here is connected, wherever its settings are. */
function assistantsAt(project: Project): string[] {
  const seen = liveLogs(project).flatMap(({ head }) => (head.hooked ? head.by : []));
  return [...new Set([...connectedAssistants(project), ...seen.sort()])];
}

/** Starts no git process for a run of sound messages. The disk itself is read anew for each. */
class BusyChecker extends ClaimJudge {
  private askedGit = -Infinity;

  override readonly known = oncePerTurn(() => super.known());

  /** What git said a moment ago may lead to a file that is then found on disk. It never decides against a claim. */
  override async judgeMessage(text: string, limits?: Limits): Promise<JudgedMessage> {
    const mayBeOld = this.remembersGit();
    const judged = await super.judgeMessage(text, limits);
    if (!mayBeOld || !judged.claims.some(restsOnGit)) return judged;
    this.askedGit = -Infinity;
    return super.judgeMessage(text, limits);
  }

  override invalidate(): void {
    if (this.remembersGit()) return;
    this.askedGit = performance.now();
    super.invalidate();
  }

  private remembersGit(): boolean {
    return performance.now() - this.askedGit < GIT_ANSWER_LIFETIME;
  }
}

function restsOnGit({ claim: { kind }, verdict }: Judged): boolean {
  if (['port', 'constant', 'callsign', 'arithmetic'].includes(kind)) return false;
  return verdict.kind !== 'match' || (kind === 'path' && !verdict.path) || ['branch', 'tag', 'commit'].includes(kind);
}

/** The requests of one turn of the event loop can share one look at the files: all of them had arrived before it. */
function oncePerTurn<T>(look: () => Promise<T>): () => Promise<T> {
  let shared: Promise<T> | undefined;
  return () => {
    if (shared) return shared;
    setImmediate(() => (shared = undefined));
    return (shared = look());
  };
}
