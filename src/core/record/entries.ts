import type { StoredAct, Where } from './acts';
import type { Exchange } from './exchange';
import type { Waiting } from './tools';

/** One line of a session's log. A line is written whole or not at all, and never changed, so no writer takes a lock. */
export type Entry = { readonly at: string } & (
  | EventEntry
  | ReadEntry
  | ToldEntry
  /** Text that waits for an event which can carry it to the model. */
  | { readonly type: 'held'; readonly offers: readonly Offer[] }
  /** From this turn on, the session's work is part of that thread. `byView`: no hook had chosen one when the log was read. */
  | { readonly type: 'took'; readonly turn: string; readonly thread: string; readonly byView?: true }
  /** The user closed a thread, corrected its goal, or ticked or dropped the step or question with that mark. */
  | {
      readonly type: 'steered';
      readonly thread: string;
      readonly done?: boolean;
      readonly goal?: string;
      readonly ticked?: string;
      readonly dropped?: string;
    }
  /** A standing instruction that format version 1 kept, without the request that it stood in. */
  | { readonly type: 'heard'; readonly session: string; readonly text: string; readonly firm: boolean }
  /** Another session has taken its work over. */
  | { readonly type: 'retired' }
);

export interface Source {
  readonly session: string;
  /** The assistant. */
  readonly by: string;
  readonly transcript?: string;
}

export type Moment = 'start' | 'prompt' | 'before-tool' | 'tool' | 'subagent' | 'turn-end' | 'compaction' | 'end';

/** A hook's event or a step of a chat's turn, with what it brought itself. */
export interface EventEntry extends Source, Where {
  readonly type: 'event';
  readonly moment: Moment;
  /** Names this line, so that its writer can find out how it was taken. */
  readonly id: string;
  readonly acts?: readonly StoredAct[];
  readonly exchange?: Exchange;
  /** A start that follows a resume or a compaction. */
  readonly source?: 'resume' | 'compact';
  /** Tells a repeat: what happened, the client's own stamp, and the registration that brought it. */
  readonly echo?: { readonly key: string; readonly stamp?: string; readonly route: string };
  /** The process that can give the model a boot context with this event. */
  readonly pid?: number;
  readonly commit?: string;
  /** The files that a tool has written or is about to. */
  readonly touches?: readonly (Omit<Change, 'at'> & Partial<Change>)[];
  readonly headless?: boolean;
  /** At a turn's end: marks of the prompts that the client's timers will send. */
  readonly wakeups?: readonly string[];
  /** Capture is off, so no words of the session are kept. */
  readonly off?: boolean;
  /** The latest time in the project's record, where the clock has been set back behind it. */
  readonly after?: string;
}

/** A piece of the transcript. Its acts and its cursor are one line, so a kill neither loses nor doubles a row. */
export interface ReadEntry extends Source, Where {
  readonly type: 'read';
  /** How many readings came before it. Of two that started from the same place, only the first counts. */
  readonly serial: number;
  readonly acts: readonly StoredAct[];
  readonly reading: ReadingState;
  /** Its acts take the place of those that were read from this transcript before. */
  readonly restarted?: boolean;
}

/** All that the next reading of a transcript must know. */
export interface ReadingState extends Exchange {
  transcript?: string;
  cursor?: { readonly offset: number; readonly size: number };
  waiting?: Record<string, Waiting>;
  cwd?: string;
  /** What is older than this was forgotten before requests had digests. */
  since?: string;
  /** How many things have been read, which names those that have no time. */
  count?: number;
  /** One of its requests has been this project's. */
  began?: boolean;
  /** The turn that is being read is not kept: it is another project's or another session's, or is not to be stored at all. */
  away?: 'foreign' | 'replayed' | 'barred';
  /** Some turn was not kept, so a summary of the conversation is not either. */
  partial?: boolean;
  /** A mark of each recent to-do step, and whether the turn in which it first stood was kept. */
  steps?: [mark: string, isKept: boolean][];
  headless?: boolean;
  /** It ran in another clone. */
  imported?: boolean;
  /** An agent started the session, so it has no user. */
  subagent?: boolean;
  /** The transcript has grown and held nothing that the reader knows. */
  unreadable?: boolean;
}

/** Something that a feature has to say to the model. */
export interface Offer {
  readonly text: string;
  /** Why, in a few words, for `told`. */
  readonly reason: string;
  /** Names what it says. It is dropped if the session has had all of them. Without any it is always told. */
  readonly keys?: readonly string[];
  /** Several lines with a heading of their own, and not one line of a list. */
  readonly block?: boolean;
}

export interface ToldEntry {
  readonly type: 'told';
  readonly moment: Moment | 'asked';
  readonly told: readonly Offer[];
  /** Keys of what was looked at and needs no telling. */
  readonly passed?: readonly string[];
  readonly booted?: { readonly file: string; readonly shown?: readonly string[] };
}

export interface Change {
  /** The project's root in the worktree that holds the file. */
  readonly worktree: string;
  readonly path: string;
  readonly at: string;
  /** The tool has not run yet, or has not said that it did. */
  readonly planned?: boolean;
}
