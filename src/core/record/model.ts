/** `open`: the turn has not ended, so its session is at work or was killed. `error`: a rate limit, for one. */
export type TurnEnding = 'finished' | 'open' | 'interrupted' | 'error';

export interface PlanStep {
  readonly text: string;
  readonly state: 'open' | 'active' | 'done';
  /** The client's own, by which it changes one step. */
  readonly id?: string;
}

export type CheckKind = 'test' | 'build' | 'lint';

/** One run of a test, a build or a linter. It speaks for one folder, scope and state of the code. */
export interface Run {
  readonly kind: CheckKind;
  readonly command: string;
  /** The words that choose some tests, files or packages; none when it covers all of its folder. */
  readonly scope: readonly string[];
  /** Which of a project's checks of this kind it is, such as `e2e` or `types`; absent for the usual one. */
  readonly suite?: string;
  /** Where it ran. In the record that is from the project's root, and absent for the root itself. */
  readonly folder?: string;
  /** Undefined when neither the output nor the status tells. */
  readonly passed: boolean | undefined;
  /** The runner's own count, such as "3 failed, 40 passed". */
  readonly tally?: string;
  /** The names of the tests that failed. */
  readonly failing: readonly string[];
  /** The first lines that say why. */
  readonly errors: readonly string[];
}
