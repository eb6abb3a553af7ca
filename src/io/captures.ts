import type { Observed } from '../core/record/observed';
import type { Location } from './location';
import { listState, stateFile } from './store/state';

/** The small record of a captured session, which the prompt hook can afford to write. Its work is kept apart. */
export interface Capture extends Source {
  /** The project's root in the worktree where it was last seen. */
  root: string;
  /** When it was last seen. */
  at: string;
  /** The transcript's size when it was last read. */
  size?: number;
  /** What hooks have brought since then, redacted. */
  held?: Observed[];
  /** The user's words that came by no prompt hook, redacted, until they have been heard for rules. */
  unheard?: { readonly text: string; readonly at: string }[];
  /** For each branch that it worked on: when it last did. */
  branches?: Record<string, string>;
  /** A turn has begun and not ended. */
  busy?: boolean;
  closed?: boolean;
  /** It was read from disk, and no hook has seen it. */
  adopted?: boolean;
  /** Its transcript has grown and held nothing that the reader knows. */
  unreadable?: boolean;
}

export interface Source {
  readonly session: string;
  readonly by: string;
  readonly transcript?: string;
}

const MOST_HELD = 200;

/** Keeps acts for the session's next capture, so that a kill before that loses nothing. */
export function holdActs(location: Location, source: Source, acts: readonly Observed[], now: Date): Promise<void> {
  return changeCapture(location, source, now, (capture) => {
    capture.held = [...(capture.held ?? []), ...acts].slice(-MOST_HELD);
    Object.assign(capture, { busy: true, closed: undefined });
  });
}

/** Lets `change` alter a session's record in place, under its lock. The session counts as seen here and now. */
export function changeCapture<T>(
  location: Location,
  { session, by, transcript }: Source,
  now: Date,
  change: (capture: Capture) => T,
): Promise<T> {
  return stateFile(location, 'captures', session).change((stored) => {
    const seen = {
      session,
      by,
      root: location.root,
      at: now.toISOString(),
      adopted: undefined,
      ...(transcript && { transcript }),
    };
    return change(Object.assign(stored, seen));
  }, 5000);
}

export function readCapture(location: Location, session: string): Capture | undefined {
  return asCapture(stateFile(location, 'captures', session).read());
}

/** The captured sessions of all worktrees, the one seen last at the end. */
export function listCaptures(location: Location): Capture[] {
  return listState(location, 'captures')
    .flatMap((file) => asCapture(file.read()) ?? [])
    .sort((a, b) => (a.at < b.at ? -1 : 1));
}

export function asCapture(stored: Record<string, unknown>): Capture | undefined {
  const isWhole = [stored.session, stored.by, stored.root, stored.at].every((value) => typeof value === 'string');
  return isWhole ? (stored as unknown as Capture) : undefined;
}

/** Whether the user lets Handshake keep what is said in sessions. */
export function capturesSessions({ HANDSHAKE_CAPTURE }: Readonly<Record<string, string | undefined>>): boolean {
  return !/^(?:off|0|false|no)$/i.test(HANDSHAKE_CAPTURE ?? '');
}
