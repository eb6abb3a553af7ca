import type { Command, FileEdit, Where } from '../record/acts';
import type { Run, TurnEnding } from '../record/model';
import type { Plan } from './model';
import type { Passage } from './passages';

/** One session's part of a thread, folded from its acts. */
export interface Work {
  readonly session: string;
  readonly by: string;
  readonly isClosed: boolean;
  readonly imported?: boolean;
  /** The time of its latest act. */
  at: string;
  rounds: Round[];
  /** `isBegun`: the round that wrote it went on to change files. */
  plan?: Plan & { readonly round: number; readonly isBegun?: boolean };
  runs: DatedRun[];
  /** Oldest first. */
  files: TouchedFile[];
  published: string[];
  /** Whether a push has gone through since its last commit. Absent if it has neither committed nor pushed. */
  isPushed?: boolean;
  /** The mark of the plan that the assistant has written for the latest task. */
  offered?: string;
  summary?: { readonly text: string; readonly at: string; readonly round: number };
  /** When a command last changed the code without naming a file, as a merge does. */
  changedAt?: string;
  /** The commands whose end has not been seen. */
  running: string[];
}

export type DatedRun = Run & {
  readonly at: string;
  readonly session: string;
  readonly where: Where;
  /** The commit on which its turn began. */
  readonly commit?: string;
};

export interface TouchedFile extends Required<Omit<FileEdit, 'whole'>> {
  readonly at: string;
  /** Git saw it differ from the last commit. */
  readonly wasDirty?: boolean;
}

/** What is told of a turn. */
export interface Round {
  readonly number: number;
  readonly at: string;
  where: Where;
  readonly commit?: string;
  /** Empty where the record began in the middle of a turn, or no person wrote it. */
  readonly request: string;
  readonly answers?: string;
  /** Earlier questions of the assistant's that this request, a chore, has left open. */
  readonly unanswered?: readonly string[];
  readonly kind: 'assent' | 'go-on' | 'routine' | 'complaint' | 'task';
  /** The sentences of the request that say how the work is to be done. */
  readonly directions?: string;
  /** It came while the assistant was at work. */
  readonly midTurn?: boolean;
  replies: Reply[];
  ending: TurnEnding;
  edits?: boolean;
  /** When it last made a commit. */
  commits?: string;
  /** The checkboxes that it ticked in a file. They may be steps of an earlier session's plan. */
  ticked?: string[];
  /** The files that it read last, newest first. */
  read?: string[];
  /** The last thing that it did. */
  action?:
    Command | { readonly kind: 'edited'; readonly path: string } | { readonly kind: 'refused'; readonly text: string };
}

export interface Reply {
  readonly at: string;
  readonly text: string;
  readonly passages: readonly Passage[];
}
