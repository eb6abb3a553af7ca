/** The version in each record's `v`. An added field or kind of record does not raise it. */
export const JOURNAL_FORMAT = 1;

export const NOTE_KINDS = [
  'task',
  'done',
  'blocked',
  'next',
  'park',
  'decision',
  'question',
  'critical',
  'event',
] as const;
export type NoteKind = (typeof NOTE_KINDS)[number];

/** Where something happened. `file` is the crew handshake, relative to the project's root. */
export interface Place {
  readonly at: string;
  readonly file: string;
  readonly branch?: string;
  /** Its branch had no handshake, so it goes to the next checkout that has one. */
  readonly anyBranch?: true;
}

export interface InSession extends Place {
  readonly session: string;
  /** Who acted: "user", or an assistant's name. */
  readonly by: string;
}

export interface OpenRecord extends InSession {
  readonly type: 'open';
  /** HEAD at boot; empty before the first commit. */
  readonly head?: string;
  /** This boot took delivery of the report on sessions that ended unfinished. */
  readonly claims: boolean;
}

export interface NoteRecord extends InSession {
  readonly type: 'note';
  readonly id: string;
  readonly kind: NoteKind;
  readonly text: string;
  /** False for history that stays out of the file. */
  readonly write: boolean;
  /** The kind of note that would put its task back where it stood. */
  readonly from?: NoteKind;
}

/** A task gets other words, or without `to` is deleted. */
export interface TaskRecord extends Place {
  readonly type: 'task';
  readonly id: string;
  readonly text: string;
  readonly to?: string;
}

/** An assistant was at work. */
export interface TurnRecord extends InSession {
  readonly type: 'turn';
}

/** What a close and a refresh share. */
export interface Update extends Place {
  readonly id: string;
  readonly head?: string;
  /** The lines of the generated part of Current State. */
  readonly state?: readonly string[];
  /** Whether it makes the handshake fresh. */
  readonly renews: boolean;
  /** Whether it goes into the file, or stays local. */
  readonly write: boolean;
  /** The file's own date at the time. A local renewal lapses when that changes. */
  readonly stamp?: string;
}

export interface CloseRecord extends Update, InSession {
  readonly type: 'close';
  /** Absent when nothing happened. */
  readonly summary?: string;
  /** The start of the id of each commit that its summary tells of. */
  readonly commits?: readonly string[];
  /** It was closed for being idle, after doing something. */
  readonly unfinished?: boolean;
}

export interface RefreshRecord extends Update {
  readonly type: 'refresh';
}

/** An edit of a file that has begun. Its paths are relative to the project's root. */
export interface Attempt {
  readonly ids: readonly string[];
  readonly temp: string;
  readonly file?: string;
  /** Digests of some lines that it adds or removes, with how often each stands in the file afterwards. */
  readonly marks?: Readonly<Record<string, number>>;
  /** The archive file that it creates. */
  readonly archive?: string;
}

/** The steps of writing changes to a file. */
export type WriteRecord =
  | ({ readonly type: 'begin' } & Attempt)
  | { readonly type: 'done'; readonly ids: readonly string[] }
  | { readonly type: 'abort' };

/** Ends the records that were taken over from a spool. */
export interface AbsorbRecord {
  readonly type: 'absorb';
  readonly digest: string;
  /** In characters. The spool may have grown since. */
  readonly length?: number;
}

/** A record that changes a handshake. */
export type Change = NoteRecord | TaskRecord | CloseRecord | RefreshRecord;
export type JournalRecord = OpenRecord | TurnRecord | Change | WriteRecord | AbsorbRecord;
