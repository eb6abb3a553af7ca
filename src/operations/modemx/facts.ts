import type { Known } from '../../core/claims/known';
import type { Judged, JudgedMessage } from '../../core/claims/model';
import type { HandshakeError } from '../../core/errors';
import { type Judgement, toJudgement } from '../../core/modemx/content';
import type { Member } from '../../core/modemx/roster';
import type { Environment } from '../../io/environment';
import { openProject } from '../../io/project';
import { ClaimJudge, type Limits } from '../claims/judge';

/** What the protocol asks of a project. */
export interface ProjectFacts {
  readonly roster: readonly Member[];
  readonly strict: boolean;
  readonly tokens: boolean;
  readonly fault: HandshakeError | undefined;
  judge(text: string): Promise<Judgement>;
}

/** Milliseconds. A claim that is still open then is unverified. */
const JUDGING_BUDGET = 5000;
const GIT_ANSWER_LIFETIME = 1000;

/** A project's facts for a process that stays: read once, and again when its config or handshake has changed. */
export class LiveFacts {
  private checker: ClaimJudge | undefined;
  private latest: { known: Known; facts: ProjectFacts } | undefined;

  constructor(
    private readonly root: string,
    private readonly environment: Environment,
  ) {}

  /** The same object for as long as nothing has changed. */
  readonly current = oncePerTurn(async (): Promise<ProjectFacts> => {
    const checker = (this.checker ??= new BusyChecker(await this.open()));
    const known = await checker.known();
    if (this.latest?.known !== known) {
      const { config, configError: fault } = await this.open();
      const { strict = false, tokens = false } = config.modemx ?? {};
      const judge = async (text: string) => toJudgement(await checker.judgeMessage(text, { budget: JUDGING_BUDGET }));
      this.latest = { known, facts: { roster: known.roster, strict, tokens, fault, judge } };
    }
    return this.latest.facts;
  });

  private open() {
    return openProject(this.root, this.environment, true);
  }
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
  return verdict.kind !== 'match' || ['branch', 'tag', 'commit'].includes(kind);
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
