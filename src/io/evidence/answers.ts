import { NoAnswer } from '../../core/claims/evidence';
import { git, type GitOptions } from '../git';
import type { Project } from '../project';

/** Git's output; rejects with `NoAnswer` when there is none. */
export type AskGit = (args: readonly string[], options?: GitOptions) => Promise<string>;

/** Milliseconds. Only a git that hangs takes this long, so that a busy machine changes no verdict. */
export const PATIENCE = 3_600_000;

/** With `until`, a time on the monotonic clock, no process outlives it. */
export function gitAsker(project: Project, until?: number): AskGit {
  return async (args, options) => {
    const timeout = until === undefined ? PATIENCE : Math.floor(until - performance.now());
    const output = timeout > 0 ? await git(project, args, { ...options, timeout }) : undefined;
    if (output === undefined) throw new NoAnswer();
    return output;
  };
}

const MOST_KEPT = 50_000;

/** Remembers answers, and gathers the keys that are asked in one turn into one call, so that they cost one process. */
export class Answers<T> {
  private readonly asked = new Map<string, Promise<T | undefined>>();
  private readonly failed = new Set<string>();
  private gathering: { keys: string[]; answers: Promise<ReadonlyMap<string, T>> } | undefined;
  private last: Promise<unknown> = Promise.resolve();
  /** What has been found so far; null where there was nothing to find. */
  readonly answered: Map<string, T | null>;
  isChanged = false;

  constructor(
    private readonly find: (keys: readonly string[]) => Promise<ReadonlyMap<string, T>>,
    stored: Iterable<readonly [string, T | null]> = [],
  ) {
    this.answered = new Map(stored);
  }

  get(key: string): Promise<T | undefined> {
    if (this.answered.has(key)) return Promise.resolve(this.answered.get(key) ?? undefined);
    const answer = this.asked.get(key) ?? this.ask(key);
    this.asked.set(key, answer);
    return answer;
  }

  /** Lets the questions that got no answer be asked again. */
  retry(): void {
    for (const key of this.failed) this.asked.delete(key);
    this.failed.clear();
  }

  private async ask(key: string): Promise<T | undefined> {
    if (!this.gathering) {
      const keys: string[] = [];
      const turn = this.last.then(() => new Promise((resolve) => setImmediate(resolve)));
      const answers = turn.then(() => {
        if (this.gathering?.keys === keys) this.gathering = undefined;
        return this.find(keys);
      });
      this.gathering = { keys, answers };
      this.last = answers.catch(() => undefined);
    }
    this.gathering.keys.push(key);
    try {
      const answer = (await this.gathering.answers).get(key);
      if (this.answered.size >= MOST_KEPT) this.answered.clear();
      this.answered.set(key, answer ?? null);
      this.asked.delete(key);
      this.isChanged = true;
      return answer;
    } catch (error) {
      this.failed.add(key);
      throw error;
    }
  }
}

/** Finds each key by itself, one after the other. */
export function oneByOne<T>(find: (key: string) => Promise<T | undefined>) {
  return async (keys: readonly string[]): Promise<Map<string, T>> => {
    const answers = new Map<string, T>();
    for (const key of keys) {
      const answer = await find(key);
      if (answer !== undefined) answers.set(key, answer);
    }
    return answers;
  };
}

/** Computes on first use. */
export function once<T>(compute: () => T): () => T {
  let box: { value: T } | undefined;
  return () => (box ??= { value: compute() }).value;
}

/** A list in parts of at most `size`. */
export function slicesOf<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
