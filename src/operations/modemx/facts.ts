import { statSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_PATH } from '../../core/config/model';
import type { HandshakeError } from '../../core/errors';
import { type Judgement, toJudgement } from '../../core/modemx/content';
import type { Member } from '../../core/modemx/roster';
import type { Environment } from '../../io/environment';
import { openProject, type Project } from '../../io/project';
import { FactChecker } from '../facts/judge';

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

/** A project's facts for a process that stays: read once, and again when its config or handshake has changed. */
export class LiveFacts {
  private loaded: { project: Project; checker: FactChecker; stamp: string } | undefined;
  private facts: ProjectFacts | undefined;
  private thisTurn: Promise<ProjectFacts> | undefined;

  constructor(
    private readonly root: string,
    private readonly environment: Environment,
  ) {}

  /**
   * The same object for as long as nothing has changed. The requests of one turn of the event loop share one look at
   * the files: all of them had arrived before it.
   */
  current(): Promise<ProjectFacts> {
    if (this.thisTurn) return this.thisTurn;
    setImmediate(() => (this.thisTurn = undefined));
    return (this.thisTurn = this.refresh());
  }

  private async refresh(): Promise<ProjectFacts> {
    const stamp = stampOf(join(this.root, CONFIG_PATH));
    if (this.loaded?.stamp !== stamp) {
      const project = await openProject(this.root, this.environment, true);
      this.loaded = { project, checker: new FactChecker(project), stamp };
      this.facts = undefined;
    }
    const { project, checker } = this.loaded;
    const { roster } = await checker.known();
    if (this.facts?.roster === roster) return this.facts;
    const { strict = false, tokens = false } = project.config.modemx ?? {};
    const judge = async (text: string) => toJudgement(await checker.judgeMessage(text, { budget: JUDGING_BUDGET }));
    return (this.facts = { roster, strict, tokens, fault: project.configError, judge });
  }
}

function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
  } catch {
    return '';
  }
}
