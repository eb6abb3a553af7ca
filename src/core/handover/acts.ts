import type { PlanStep, TurnEnding } from './model';

/** One thing that happened in a session, in the same words for every assistant. Its kind says who spoke. */
export type Act = Stamp &
  (
    | {
        readonly kind: 'said';
        readonly text: string;
        readonly midTurn?: boolean;
        readonly answers?: string;
        readonly fromHook?: boolean;
      }
    | { readonly kind: 'replied'; readonly text: string }
    | { readonly kind: 'asked'; readonly text: string }
    | ({ readonly kind: 'ran' } & Ran)
    | { readonly kind: 'edited'; readonly files: readonly string[] }
    | { readonly kind: 'read'; readonly file: string }
    /** A change that was seen apart from the transcript, by a hook or by git. It says nothing of the order of acts. */
    | { readonly kind: 'changed'; readonly files: readonly string[]; readonly changedAt?: string }
    | { readonly kind: 'planned'; readonly text: string; readonly file?: string }
    /** With `merge`, the steps change those of the same id, and a step without text keeps its own. */
    | { readonly kind: 'listed'; readonly steps: readonly PlanStep[]; readonly merge?: boolean }
    | { readonly kind: 'compacted'; readonly text: string }
    | { readonly kind: 'ended'; readonly ending: TurnEnding }
  );

export interface Ran {
  readonly command: string;
  readonly output: string;
  readonly exitCode?: number;
}

export interface Stamp {
  readonly at?: string;
  readonly branch?: string;
}

/** What a reader finds in a row. A call and its result may lie in different readings, so they are joined later. */
export type Recorded =
  | Act
  | (Stamp &
      (
        | { readonly kind: 'call'; readonly id: string; readonly tool: string; readonly input: unknown }
        | ToolResult
        /** Where the session started. One that an agent started has no user. */
        | { readonly kind: 'header'; readonly session?: string; readonly cwd?: string; readonly isSubagent?: boolean }
      ));

export interface ToolResult {
  readonly kind: 'result';
  readonly id: string;
  readonly output: string;
  readonly exitCode?: number;
  readonly failed?: boolean;
}

export type Row = Readonly<Record<string, unknown>>;

/** The formats are internal to their clients, so a reader passes over whatever it does not know. */
export type Reader = (row: Row) => Recorded[];
