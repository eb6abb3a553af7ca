import { MINUTE } from '../text/words';

/** A session that sends no event for this long has left. */
export const IDLE = 30 * MINUTE;
const MOST_CHANGES = 200;

/** What the other sessions of a repository can know of one. Only its own hooks write it. */
export interface Presence {
  assistant: string;
  session: string;
  /** The project's root in the worktree of its latest event. */
  worktree: string;
  branch?: string;
  lastActive: string;
  ended?: boolean;
  goal?: string;
  /** The commit at which it was given its goal. */
  goalAt?: string;
  /** Newest first. */
  changes: Change[];
  /** The keys of what it has been told, so that it hears each thing once. */
  told: string[];
  /** Names the waiting messages that it has been told of. */
  announced?: string;
}

export interface Change {
  /** The project's root in the worktree that holds the file. */
  readonly worktree: string;
  readonly path: string;
  readonly at: string;
  /** The tool has not run yet, or has not said that it did. */
  readonly planned?: boolean;
  /** It has been held against the unmerged branches. */
  readonly compared?: boolean;
}

export function isLive({ ended, lastActive }: Presence, now: Date): boolean {
  return !ended && now.getTime() - Date.parse(lastActive) < IDLE;
}

export function isSameFile(one: Change, other: Change): boolean {
  return one.path === other.path && one.worktree === other.worktree;
}

/** A plan to change a file again does not undo the change that is known. */
export function withChanges(known: readonly Change[], latest: readonly Change[]): Change[] {
  const fresh = latest.map((change) =>
    known.some((old) => isSameFile(old, change) && !old.planned) ? { ...change, planned: undefined } : change,
  );
  return [...fresh, ...known.filter((old) => !latest.some((change) => isSameFile(old, change)))].slice(0, MOST_CHANGES);
}

/** The goal is the request with which the uncommitted work began. A vague one gives way to the first that says more. */
export function isNewGoal({ goal, goalAt }: Presence, request: string, head: string | undefined): boolean {
  if (request === '' || goal === undefined) return request !== '';
  return saysWhatIsWanted(request) && (!saysWhatIsWanted(goal) || head !== goalAt);
}

const FOLLOWS_ON =
  /^(?:yes|yeah|ok(?:ay)?|no|sure|thanks?|great|good|looks|go (?:on|ahead)|carry on|keep going|continue|proceed|also|and|commit|push)\b/i;

function saysWhatIsWanted(request: string): boolean {
  const isShort = request.length < 60;
  return (
    request.length >= 10 && !(isShort && (FOLLOWS_ON.test(request) || /\b(?:that|this|it)\b.{0,10}$/.test(request)))
  );
}
