import type { PlanStep, Run, TurnEnding } from '../record/model';

/** Where a thread stands, by its conversations. It is worked out from the record each time that it is read. */
export interface Handover {
  readonly thread: string;
  /** As it was called then. Absent outside git, and on a detached HEAD. */
  readonly branch?: string;
  readonly worktree: string;
  /** The assistant that worked last, its session, and when. */
  readonly by: string;
  readonly session: string;
  readonly isClosed: boolean;
  readonly at: string;
  readonly ending: TurnEnding;
  /** The request that the work began with, in the user's words. */
  readonly goal?: string;
  /** The request that the user's correction of the goal has replaced. */
  readonly replacedGoal?: string;
  /** Oldest first. */
  readonly requests: readonly Request[];
  /** How each earlier request turned out, oldest first. Unverified. */
  readonly exchanges: readonly Exchange[];
  /** `unknown`: nobody ticks it. `reported`: nobody ticks it, and work on it has been reported as finished. */
  readonly plan?: Plan & { readonly requestsSince: number; readonly progress: 'tracked' | 'unknown' | 'reported' };
  /** What the assistant asked last, and nobody has answered. */
  readonly questions: readonly string[];
  /** The assistant's last words about the latest request. Unverified. */
  readonly report?: string;
  /** The last thing that an unfinished turn did, and its result. */
  readonly action?: string;
  /** Commands whose end has not been seen. */
  readonly running: readonly string[];
  /** What the assistant has said, and which may still matter; oldest first. Unverified. */
  readonly remarks: readonly Remark[];
  /** The latest task led to a change, and not only to talk. */
  readonly actedOn: boolean;
  /** The last run of each check, oldest first. */
  readonly checks: readonly CheckRun[];
  /** Newest first, from the project's root. */
  readonly files: readonly string[];
  /** The files that were read last, for the latest request; newest first. */
  readonly read: readonly string[];
  /** Hash and subject of each commit, and each pull request's address; newest first. */
  readonly published: readonly string[];
  /** Whether a push has gone through since its last commit. Absent if it has neither committed nor pushed. */
  readonly isPushed?: boolean;
  /** What the client wrote when it compacted the conversation. */
  readonly summary?: string;
}

export interface Request extends Weighed {
  readonly text: string;
  /** Its sentences that say how the work is to be done. */
  readonly directions?: string;
  /** The assistant's proposal or question, where the request means nothing without it. */
  readonly answers?: string;
}

interface Weighed {
  readonly at: string;
  readonly session: string;
  /** How many requests came after it. */
  readonly age: number;
  /** From 0 to 1: how likely it is to matter still. */
  readonly weight: number;
}

export interface Exchange {
  readonly age: number;
  readonly outcome: string;
}

export interface Remark extends Weighed {
  readonly text: string;
  readonly kind: 'finding' | 'decision' | 'failed' | 'remaining' | 'question' | 'other';
}

export interface Plan {
  /** A to-do list is ticked as the work goes; the others say only what was intended. */
  readonly source: 'todo' | 'plan' | 'reply';
  readonly title?: string;
  readonly file?: string;
  readonly steps: readonly PlanStep[];
  /** The client logged a refusal. Some do that too when the user accepts the plan, to begin it in a fresh context. */
  readonly isUnapproved?: boolean;
  readonly at: string;
  readonly session: string;
}

export interface CheckRun extends Run {
  readonly at: string;
  readonly session: string;
  /** The commit on which its turn began. */
  readonly commit?: string;
  readonly changedSince: boolean;
}
