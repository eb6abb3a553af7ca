import type { Ran } from '../record/observed';
import type { TurnEnding } from '../record/model';
import type { Agent } from './names';

export type Payload = Readonly<Record<string, unknown>>;

/** What happened, in the same words for every assistant. */
export type Happening =
  | { readonly kind: 'start'; readonly source: 'new' | 'resume' | 'compact' }
  | { readonly kind: 'prompt'; readonly text: string }
  /** `ran` is a shell command's outcome, for the assistants whose transcripts lack it or are written late. */
  | { readonly kind: 'tool'; readonly files: readonly string[]; readonly ran?: Ran }
  | { readonly kind: 'turn-end'; readonly request?: string; readonly report?: string; readonly ending?: TurnEnding }
  | { readonly kind: 'compaction' }
  | { readonly kind: 'end' };

export type HookEvent = Happening & {
  readonly agent: Agent;
  readonly session: string;
  /** The turn's id or the event's time, where the assistant gives one. */
  readonly stamp?: string;
  /** Tells apart two registrations of one hook, whose stamps may differ. */
  readonly route: string;
  readonly transcript?: string;
  /** Where the assistant says that it works. Relative paths count from here. */
  readonly folder?: string;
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
  /** Whether text that is printed for this event reaches the model. */
  injects(happening: Happening, payload: Payload): boolean;
  /** The name of the event that comes before a tool runs. */
  readonly beforeTool: string;
  /** The event that brings the model what was said before a tool, where that event itself cannot. */
  readonly tellsLateOn?: string;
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
