export const DEFAULT_PORT = 9014;
export const STATE_VERSION = 1;

/** The person at the keyboard, who is on every roster. */
export const USER = 'user';
/** Starts the callsign of a party from outside the crew. Guests talk only to guests. */
export const GUEST = 'guest:';

/** Sizes of text are in characters. */
export const LIMITS = {
  bodyBytes: 2 ** 20,
  name: 100,
  state: { size: 2 ** 16, depth: 16 },
  inbox: { count: 10_000, size: 2 ** 24 },
  history: { count: 12_000, size: 2 ** 23 },
  bus: { count: 1000, size: 2 ** 21 },
  /** How many of a sender's latest frames are recognised when they come again. */
  repeats: 4096,
  guestSessions: 200,
  findings: 20,
  /** One inbox reply, unless more is asked for. It always holds a frame if one waits. */
  page: { count: 100, size: 2 ** 21 },
  waitSeconds: 300,
} as const;

export const TOOLS = ['gloss', 'nexus'] as const;
export type Tool = (typeof TOOLS)[number];
export type VerdictKind = 'match' | 'mismatch' | 'unknown';

/** The verdict on one claim of a message. */
export interface FrameClaim {
  readonly claim: string;
  readonly verdict: VerdictKind;
  readonly tool: Tool;
  /** What the project says instead. */
  readonly known?: string;
  /** Where it says so. */
  readonly source?: string;
  /** The facts engine's sentence. For a false claim it quotes the claim and holds the correction. */
  readonly reason: string;
}

/** `none`: the text claims nothing. `skipped`: the sender declined a check that was optional. */
export type Content = 'verified' | 'unverified' | 'contradicted' | 'none' | 'skipped';

export const CONTENT_LABELS: Readonly<Record<Content, string>> = {
  verified: 'verified',
  unverified: 'unverified',
  contradicted: 'contradicted',
  none: 'no checkable claim',
  skipped: 'not checked',
};

export type State = Readonly<Record<string, unknown>>;

export interface Mismatch {
  readonly key: string;
  readonly sender: unknown;
  readonly receiver: unknown;
}

export type RefusalCode =
  | 'unknown-callsign'
  | 'bad-token'
  | 'no-common-register'
  | 'bad-checksum'
  | 'no-session'
  | 'bad-seq'
  | 'contradiction'
  | 'unconfirmed'
  | 'inbox-full'
  | 'not-in-slot';

export interface Refusal<Code = RefusalCode> {
  readonly error: Code;
  readonly message: string;
  readonly remedy: string;
}

interface Stamp {
  /** Counts a project's events from 1. */
  readonly id: number;
  readonly at: string;
}

interface Route {
  readonly from: string;
  readonly to: string;
}

export interface Handshake extends Stamp, Route {
  readonly kind: 'handshake';
  readonly state?: State;
  readonly registers?: readonly string[];
  readonly register?: string;
  readonly mismatches: readonly Mismatch[];
  readonly refusal?: Refusal;
}

/** Accepted, unless it has a refusal. */
export interface Frame extends Stamp, Route {
  readonly kind: 'frame';
  readonly seq: number;
  readonly payload: string;
  /** The right one, whatever was sent. */
  readonly checksum: string;
  readonly content: Content;
  readonly findings: readonly FrameClaim[];
  /** Where its sender works, in a repository with several worktrees. */
  readonly branch?: string;
  readonly topic?: string;
  readonly phase?: string;
  /** The sender's own time. */
  readonly timestamp?: string;
  /** Tells two sends of the same words apart. */
  readonly nonce?: string;
  /** The id of the refused frame that this one corrects, by its sender's word. */
  readonly resends?: number;
  /** A guest's payload that is `held` in memory for its receiver, and `dropped` from all that is stored or shown. */
  readonly transient?: 'held' | 'dropped';
  readonly refusal?: Refusal;
}

/** A receiver's acknowledgment. */
export interface Receipt extends Stamp {
  readonly kind: 'receipt';
  readonly by: string;
  /** The reader's branch, when some of the frames were addressed to it there. */
  readonly branch?: string;
  readonly frames: readonly number[];
  /** The id up to which it has read the bus. */
  readonly bus?: number;
}

export interface Broadcast extends Stamp {
  readonly kind: 'broadcast';
  readonly from: string;
  readonly payload: string;
}

export interface SlotChange extends Stamp {
  readonly kind: 'slot';
  readonly brain: string;
  readonly slot: 'entering' | 'exiting';
  readonly operation?: string;
  readonly state?: State;
  /** Who had worked since the last change, by the handover. */
  readonly after?: string;
}

/** Every change of state is one of these. They are also the log's records, and what the view shows. */
export type ProtocolEvent = Handshake | Frame | Receipt | Broadcast | SlotChange;

export interface FrameReply extends Partial<Refusal> {
  readonly ack: boolean;
  readonly seq: number;
  readonly checksum_valid: boolean;
  /** True only when the payload claims something, and all of it is confirmed. */
  readonly gloss_verified: boolean;
  readonly content: Content;
  readonly findings: readonly FrameClaim[];
  readonly id?: number;
  readonly duplicate?: true;
  readonly expected_checksum?: string;
  readonly expected_seq?: number;
}

export interface HandshakeReply extends Partial<Refusal> {
  readonly ack: boolean;
  readonly synced: boolean;
  readonly receiver_state: State;
  readonly mismatches: readonly Mismatch[];
  /** Null when neither side has a list. */
  readonly register?: string | null;
  readonly next_seq?: number;
  readonly sender_registers?: readonly string[];
  readonly receiver_registers?: readonly string[];
}

/** `none`: the tool found no claim of its kind. */
export interface VerifyReply extends Partial<Record<Tool, VerdictKind | 'none'>> {
  readonly verified: boolean;
  readonly content: Content;
  readonly findings: readonly FrameClaim[];
}

export interface InboxReply {
  readonly frames: readonly Frame[];
  readonly broadcasts: readonly Broadcast[];
  /** How many more wait behind these. */
  readonly more: number;
}

export interface SessionStatus {
  readonly between: readonly [string, string];
  readonly register: string | null;
  readonly opened: string;
  readonly active: string;
  /** Accepted frames, both ways. */
  readonly frames: number;
}

export interface StatusReply {
  readonly active_sessions: number;
  /** Accepted frames that their receiver has not acknowledged. */
  readonly pending_frames: number;
  /** The directions of sessions in which the latest frame was refused. */
  readonly unacked: number;
  readonly slot_occupant: string | null;
  readonly sessions: readonly SessionStatus[];
  /** Pending frames by receiver. */
  readonly waiting: Readonly<Record<string, number>>;
  readonly broadcasts: number;
  readonly roster: readonly string[];
  /** Those of the repository's worktrees. A callsign followed by @ and one of them means its sessions there. */
  readonly branches?: readonly string[];
}

export interface WatchReply {
  /** Changes when the state is started afresh, and ids with it. */
  readonly created: string;
  readonly events: readonly ProtocolEvent[];
  readonly status: StatusReply;
}
