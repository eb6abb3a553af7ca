import { endOf, type Work } from '../../core/threads/work';
import { HOUR } from '../../core/text/words';
import { type Capture, listCaptures } from '../../io/captures';
import type { Commit } from '../../io/git';
import { workOf } from '../../io/handovers';
import type { Location } from '../../io/location';
import type { Project } from '../../io/project';
import { readTail } from '../../io/transcripts/read';
import { catchUp } from './catch-up';

/** Git counts in whole seconds. */
const SLACK = 1000;

/** The commits that are a session's: those that it made, and those that no other session did. */
export async function commitsOfSession(
  project: Project,
  session: string,
  commits: readonly Commit[],
): Promise<Commit[]> {
  if (commits.length === 0) return [];
  const captured = await catchUp(project);
  const earliest = Math.min(...commits.map(({ at }) => Date.parse(at))) - 12 * HOUR;
  const rivals = captured.captures.filter(({ at }) => Date.parse(at) >= earliest);
  const claims = (commit: Commit) =>
    rivals.map((capture) => ({
      capture,
      strength: claimOn(commit, capture, workOf(project, capture.session, captured), project),
    }));
  return commits.filter((commit) => {
    const all = claims(commit);
    const strongest = Math.max(0, ...all.map(({ strength }) => strength));
    return (
      strongest === 0 || all.some(({ capture, strength }) => capture.session === session && strength === strongest)
    );
  });
}

/** 3: its output named the commit; 2: it ran `git commit` in that turn; 1: it was at work in this folder then. */
function claimOn({ id, at, subject }: Commit, capture: Capture, work: Work | undefined, { root }: Location): number {
  if (!work) return 0;
  if (work.published.some(({ text }) => id.startsWith(text.split(' ')[0] ?? '') || text.endsWith(` ${subject}`)))
    return 3;
  const time = Date.parse(at);
  const turn = work.turns.findLast((each) => Date.parse(each.at) - SLACK <= time);
  if (!turn || capture.root !== root) return 0;
  const end = Date.parse(endOf(work, turn)) + (turn.ending === 'open' && capture.busy ? HOUR / 2 : 0);
  return time > end ? 0 : turn.commits ? 2 : 1;
}

/**
 * The session that is calling a tool, and the folder where it works now. No client tells a tool, so it is the session
 * in mid-turn whose transcript has the call's text, or else the assistant's latest in mid-turn.
 */
export function callingSession(
  location: Location,
  actor: string,
  text: string,
  now: Date,
): { session: string; folder: string } | undefined {
  const busy = listCaptures(location).filter(
    ({ busy: isBusy, adopted, by, at }) =>
      isBusy && !adopted && (by === actor || actor === 'user') && now.getTime() - Date.parse(at) < 6 * HOUR,
  );
  const tails = busy.map((capture) => ({ capture, tail: readTail(capture.transcript) }));
  // Quotation marks and backslashes are escaped in a transcript, once or twice.
  const [words = ''] = text.split(/["'\\\n]/).sort((a, b) => b.length - a.length);
  const caller =
    tails.findLast(({ tail }) => words.length > 3 && tail.includes(words)) ??
    (actor === 'user' ? undefined : tails.at(-1));
  if (!caller) return undefined;
  const moved = [...caller.tail.matchAll(/"cwd":"((?:[^"\\]|\\\\)+)"/g)].at(-1)?.[1]?.replaceAll('\\\\', '\\');
  return { session: caller.capture.session, folder: moved ?? caller.capture.root };
}
