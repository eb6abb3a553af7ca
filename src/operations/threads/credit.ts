import type { Command, Turn } from '../../core/record/acts';
import type { Session } from '../../core/record/weave';
import { simpleCommands } from '../../core/shell/commands';
import { isLook, stepsOf } from '../../core/shell/steps';
import { HOUR, MINUTE } from '../../core/text/words';
import type { Commit } from '../../io/git';
import type { Location } from '../../io/location';
import type { Project } from '../../io/project';
import { liveLogs, logOf } from '../../io/record/log';
import { sessionIn } from '../../io/record/session';
import { readTail } from '../../io/transcripts/read';
import { catchUp } from '../record/catch-up';

/** Git counts in whole seconds. */
const SLACK = 1000;

/**
 * Whether a file that changed during a turn is the turn's work. A script names no file, so one that no other session
 * can have changed is. The user's own edit during a turn that only looked and answered is not.
 */
export function ownership(project: Project, session: Session, since: string): (path: string) => boolean {
  const own = reachOf(session, project, since);
  const rivals = liveLogs(project)
    .filter(({ head }) => {
      const wasAtWork =
        head.at >= since || (head.busy && !head.retired && Date.parse(since) - Date.parse(head.at) < 10 * MINUTE);
      return head.session !== session.head.session && head.worktree === project.root && head.asked && wasAtWork;
    })
    .map((log) => {
      const { busy, off, reading } = log.head;
      // What a turn has run is known only once its transcript has been read to its end.
      const isKnown = own.isWide && !busy && !off && reading.count && !reading.away;
      return isKnown ? reachOf(sessionIn(log), project, since) : undefined;
    });
  return (path) =>
    own.names(path) || (own.isWide && rivals.every((rival) => rival && !rival.isWide && !rival.names(path)));
}

/** What a session can have changed since a time: the files that it named, or with `isWide` any file. */
function reachOf({ head, turns }: Session, { root }: Location, since: string) {
  const commands = turns.flatMap(({ acts }) =>
    acts.flatMap((act) => (act.kind === 'ran' && act.at >= since ? act : [])),
  );
  const named = [
    ...head.changes.filter(({ worktree, at }) => worktree === root && at >= since).map(({ path }) => path),
    ...commands.flatMap(({ writes = [] }) => writes),
  ];
  return {
    isWide: commands.some(mayChangeFiles) || (!head.reading.count && head.transcript === undefined),
    names: (path: string) => named.some((each) => each === path || (path.endsWith('/') && each.startsWith(path))),
  };
}

/** They leave the files alone, unless the record says that they changed the code, as a merge does. */
const LEAVE_FILES = ['', 'cd', 'export', 'git', 'gh', 'curl', 'ssh'];

function mayChangeFiles({ command, changes, stash }: Command): boolean {
  return (
    (changes ?? stash) !== undefined ||
    stepsOf(command).some((step) => !LEAVE_FILES.includes(step.program) && !isLook(step)) ||
    simpleCommands(command, { folder: '/', home: '/' }).some(
      ({ writes, rewrites }) => writes.length + rewrites.length > 0,
    )
  );
}

/** The commits that are a session's: those that it made, and those that no other session did. */
export function commitsOfSession(project: Project, id: string, commits: readonly Commit[]): Commit[] {
  if (commits.length === 0) return [];
  catchUp(project);
  const earliest = Math.min(...commits.map(({ at }) => Date.parse(at))) - 12 * HOUR;
  const others = liveLogs(project).filter(({ head }) => head.session !== id && Date.parse(head.at) >= earliest);
  const [own, ...rivals] = [logOf(project, id), ...others].map((log) => sessionIn(log));
  const strength = (commit: Commit, session: Session | undefined) => (session ? claimOn(commit, session, project) : 0);
  return commits.filter((commit) => rivals.every((rival) => strength(commit, rival) <= strength(commit, own)));
}

/** 3: its output named the commit; 2: it ran `git commit` in that turn; 1: it was at work in this folder then. */
function claimOn({ id, at, subject }: Commit, { head, turns }: Session, { root }: Location): number {
  const commands = (turn: Turn) => turn.acts.filter((act) => act.kind === 'ran');
  const published = turns.flatMap(commands).flatMap((act) => act.published ?? []);
  if (published.some((text) => id.startsWith(text.split(' ')[0] ?? '') || text.endsWith(` ${subject}`))) return 3;
  const time = Date.parse(at);
  const turn = turns.findLast((each) => Date.parse(each.at) - SLACK <= time);
  if (!turn || head.worktree !== root) return 0;
  const end = Date.parse(turn.acts.at(-1)?.at ?? turn.at) + (turn === turns.at(-1) && head.busy ? HOUR / 2 : 0);
  return time > end ? 0 : commands(turn).some(({ commits }) => commits) ? 2 : 1;
}

/**
 * The session that is calling a tool, and the folder where it works now. No client tells a tool, so it is the session
 * in mid-turn whose transcript has the call's text, or else the one of that assistant that was active last.
 */
export function callingSession(
  location: Location,
  actor: string,
  text: string,
  now: Date,
): { session: string; folder: string } | undefined {
  const tails = liveLogs(location)
    .map(({ head }) => head)
    .filter(
      ({ busy, by, at }) => busy && (by === actor || actor === 'user') && now.getTime() - Date.parse(at) < 6 * HOUR,
    )
    .map((head) => ({ head, tail: readTail(head.transcript) }));
  // Quotation marks and backslashes are escaped in a transcript, once or twice.
  const [words = ''] = text.split(/["'\\\n]/).sort((a, b) => b.length - a.length);
  // The call is at the very end of its transcript. Another session may have the same words further back.
  const [writer] = tails
    .filter(({ tail }) => words.length > 3 && tail.includes(words))
    .reverse()
    .sort((a, b) => a.tail.length - a.tail.lastIndexOf(words) - (b.tail.length - b.tail.lastIndexOf(words)));
  const caller = writer ?? (actor === 'user' ? undefined : tails.at(-1));
  if (!caller) return undefined;
  const moved = [...caller.tail.matchAll(/"cwd":"((?:[^"\\]|\\\\)+)"/g)].at(-1)?.[1]?.replaceAll('\\\\', '\\');
  return { session: caller.head.session, folder: moved ?? caller.head.worktree };
}
