import type { Phrase } from '../dimensions';

/** What a message can show besides a phrase. */
export type Cue =
  'status' | 'why' | 'done' | 'skip' | 'park' | 'show-all' | 'resume' | 'which-terminal' | 'already-known';

export type Kind = Cue | 'phrase' | 'abuse';

/**
 * The words of one language, as alternatives of a regular expression over folded text (see `fold`). They are kept as
 * strings so that only the few which a message needs are ever compiled.
 */
export interface Language {
  /** Plain words that may stand anywhere around a phrase without changing whom it is about. */
  readonly filler: string;
  /** Words after a phrase that start a new thought, for those who type without commas. */
  readonly breaks: string;
  /** Words that show a phrase to be about the assistant's manner, whatever else the message is about. */
  readonly anchors: string;
  /** Words that make the rest of their sentence negated, supposed or reported. */
  readonly distancing: string;
  /** Words of a neighbouring clause that is about the conversation. */
  readonly manner: string;
  /** Words of a neighbouring clause that is about what software does. */
  readonly software: string;
  /** More such words, which a request to make software faster has. After "too much" they are just the next request. */
  readonly speed: string;
  /** Subjects that point at something the message shows. */
  readonly pointers: string;
  readonly forms: readonly Form[];
  /** Each is a whole clause, apart from filler. */
  readonly cues: Readonly<Record<Cue, string>>;
  /** Abuse aimed at the assistant, anywhere in a clause. */
  readonly abuse: string;
}

/** One way to say a phrase. Its clause may hold nothing but `before`, `core`, `after` and filler. */
export interface Form {
  readonly phrase: Phrase;
  readonly core: string;
  readonly before?: string;
  readonly after?: string;
  /** It can only be about the assistant, so what the clauses around it are about does not matter. */
  readonly addressed?: true;
}

/**
 * What a text must hold for each kind's pattern to match, so that an ordinary message compiles no pattern. It is worked
 * out from the patterns. `;` separates alternatives, `&` what is all needed, and `|` texts of which one will do.
 */
export type Hints = Readonly<Record<Kind, string>>;

export function patternsOf({ forms, cues, abuse }: Language): Record<Kind, string> {
  return { phrase: forms.map(({ core }) => core).join('|'), ...cues, abuse };
}
