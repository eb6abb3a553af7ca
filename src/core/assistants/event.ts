import type { Edit, Observed, Ran } from '../record/observed';
import type { ToolCall } from '../record/tool-call';
import type { TurnEnding } from '../record/model';
import type { Agent } from './names';

export type Payload = Readonly<Record<string, unknown>>;

/** What happened, in the same words for every assistant. */
export type Happening =
  | { readonly kind: 'start'; readonly source: 'new' | 'resume' | 'compact' }
  /** `byClient`: a timer or the client itself wrote it, and no person. */
  | { readonly kind: 'prompt'; readonly text: string; readonly byClient?: boolean }
  | { readonly kind: 'before-tool'; readonly call: ToolCall }
  | {
      readonly kind: 'tool';
      readonly files: readonly string[];
      readonly edits?: readonly Edit[];
      /** A shell command's outcome. */
      readonly ran?: Ran;
      /** The transcript lacks that outcome, or is written late, so the record takes it from here. */
      readonly keepsRun?: boolean;
      /** What the user told a tool that asked. The transcript brings the words, but a command may use them before that. */
      readonly answer?: Observed;
      /** What a host without a transcript has seen itself. */
      readonly observed?: readonly Observed[];
    }
  | { readonly kind: 'subagent' }
  | {
      readonly kind: 'turn-end';
      readonly request?: string;
      readonly report?: string;
      readonly ending?: TurnEnding;
      /** The prompts that the client's timers will send. */
      readonly wakeups?: readonly string[];
    }
  | { readonly kind: 'compaction' }
  | { readonly kind: 'end' };

/** A hook's event, or a step of a chat's turn. */
export type SessionEvent = Happening & {
  readonly agent: string;
  /** Empty only before a tool, where the guards hold without one. */
  readonly session: string;
  /** The turn's id or the event's time, where the assistant gives one. */
  readonly stamp?: string;
  /** Tells apart two registrations of one hook, whose stamps may differ. A chat has none. */
  readonly route?: string;
  readonly transcript?: string;
  /** Where the assistant says that it works. Relative paths count from here. */
  readonly folder?: string;
  /** It was started with its prompt as an argument. */
  readonly headless?: boolean;
};

/** What a hook has to say, in the same words for every assistant. */
export interface Reply {
  /** For the model. */
  readonly text?: string;
  /** For the user alone, where the assistant `showsUserLine`. */
  readonly userLine?: string;
  /** Before a tool only. The model is given the reason of a denial, and the user that of a question. */
  readonly stop?: { readonly action: 'deny' | 'ask'; readonly reason: string };
  /** Records the delivery, once the assistant has the text. A hook that dies before that has delivered nothing. */
  readonly onSent?: () => Promise<void>;
}

/** All that differs between the assistants' hooks. */
export interface Adapter {
  readonly agent: Agent;
  /** Undefined for an event that means nothing to us. */
  read(payload: Payload): Happening | undefined;
  /** Whether this event can bring the model a boot context. */
  injects(happening: Happening, payload: Payload): boolean;
  /** The name of the event that comes before a tool runs. */
  readonly beforeTool: string;
  /** The event that brings the model what was said before a tool, where that event itself cannot. */
  readonly tellsLateOn?: string;
  /** Its transcript lacks a command's result, or is written late. */
  readonly lacksResults?: true;
  /** A subagent's event has its parent's session, but its own transcript, which is not that session's. */
  readonly namesSubagentsTranscript?: boolean;
  /** Whether a hook can make it ask the user before a tool runs. */
  readonly asks: boolean;
  /** Run without a user, it waits for ever on such a question, where the others take it as a denial. */
  readonly waitsUnattended?: true;
  readonly showsUserLine: boolean;
  /** What to print. Called for an empty reply too. */
  answer(reply: Reply, payload: Payload, variables: NodeJS.ProcessEnv): object | undefined;
}

/** What a context may take, which leaves room for JSON's escapes. */
export const CONTEXT_BYTES = 8000;
