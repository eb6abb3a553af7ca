import type { PlanStep, TurnEnding } from './model';

/**
 * One thing that a transcript or a hook shows, in the same words for every assistant. It is whole and not redacted, so
 * it is never stored: `admit` makes an act of it.
 */
export type Observed = Stamp &
  (
    | Plain
    | ({ readonly kind: 'ran' } & Ran)
    | { readonly kind: 'edited'; readonly files: readonly string[]; readonly edits?: readonly Edit[] }
  );

/** Those that have the same shape in the record. */
export type Plain =
  | Said
  | { readonly kind: 'replied'; readonly text: string }
  | { readonly kind: 'asked'; readonly text: string }
  | { readonly kind: 'read'; readonly file: string }
  /** A change that was seen apart from the transcript, by a hook or by git. It says nothing of the order of acts. */
  | { readonly kind: 'changed'; readonly files: readonly string[]; readonly changedAt?: string }
  | { readonly kind: 'planned'; readonly text: string; readonly file?: string }
  /** With `merge`, the steps change those of the same id, and a step without text keeps its own. */
  | { readonly kind: 'listed'; readonly steps: readonly PlanStep[]; readonly merge?: boolean }
  /** The user turned a call down. Their reason, if they gave one, follows as something said. */
  | { readonly kind: 'refused'; readonly what: 'plan' | 'command' | 'edit' | 'other'; readonly text?: string }
  | { readonly kind: 'compacted'; readonly text: string }
  | { readonly kind: 'ended'; readonly ending: TurnEnding }
  /** The user took back the last `turns` requests, or the row whose `id` is `from` and all that followed it. */
  | { readonly kind: 'rewound'; readonly from?: string; readonly turns?: number };

export interface Said {
  readonly kind: 'said';
  /**
   * Without what the client added. A paste that the client marks stands in a code fence. In the record it is
   * empty where the words are not this project's to keep.
   */
  readonly text: string;
  readonly midTurn?: boolean;
  /** The assistant's question, where a tool put one. */
  readonly answers?: string;
  /** The client or a timer wrote it, and no person. It begins a turn, and is no request. */
  readonly byClient?: boolean;
  /** The row that it follows, where rows form a tree. A later prompt with the same parent takes this one back. */
  readonly parent?: string;
}

export interface Ran {
  readonly command: string;
  readonly output: string;
  /** Absent when its end was not seen: it timed out, was killed, or went to the background. */
  readonly exitCode?: number;
  /** Where it ran, if the call says so. A relative path counts from `cwd`. */
  readonly folder?: string;
  /** It had not ended when this was written. */
  readonly running?: boolean;
  /** Files were edited while it ran in the background. */
  readonly overtaken?: boolean;
  /** The user ran it from the client's prompt, as with `!npm test`. It is no step of the assistant's turn. */
  readonly byUser?: true;
}

/** The text that an edit replaced, and the text that took its place. Lines that are in both did not change. */
export interface Edit {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

export interface Stamp {
  readonly at?: string;
  readonly branch?: string;
  /** The client's own name for the row or the call. A fork and a second reading repeat it. */
  readonly id?: string;
  /** The folder that the assistant was in. A row without one has that of the row before it. */
  readonly cwd?: string;
  readonly subagent?: boolean;
}

/** What a reader finds in a row. A call and its result may lie in different readings, so they are joined later. */
export type Recorded =
  | Observed
  | (Stamp &
      (
        | ({ readonly kind: 'call'; readonly id: string; readonly tool: string; readonly input: unknown } & Pick<
            Ran,
            'byUser'
          >)
        | ToolResult
        | Header
      ));

/** What a transcript says of its whole session. Any row may add to it. */
export interface Header {
  readonly kind: 'header';
  readonly session?: string;
  /** An agent started it, so it has no user. */
  readonly isSubagent?: boolean;
  /** It was started with its prompt as an argument, as by `claude -p` or `codex exec`. */
  readonly isHeadless?: boolean;
}

export interface ToolResult {
  readonly kind: 'result';
  readonly id: string;
  readonly output: string;
  readonly exitCode?: number;
  readonly failed?: boolean;
  /** The command has not ended. This is the client's name for it, or empty; word of its end has the id `job NAME`. */
  readonly job?: string;
  /** Where the result knows more of an edit than the call did. */
  readonly edits?: readonly Edit[];
}

export type Row = Readonly<Record<string, unknown>>;
