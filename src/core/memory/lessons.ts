import { shortHash } from '../text/hash';
import { toCodeSpan } from '../text/inline';
import { DAY, quotesName } from '../text/words';
import type { Stumble } from './lesson-evidence';
import type { Need, Remedy } from './lesson-remedy';

/** A failure for a reason of the machine, the tools or the project's set-up, with what worked instead. */
export interface Lesson {
  readonly id: string;
  /** Of the failure that it answers. */
  readonly key: string;
  /** A word without which an output cannot be that failure. */
  readonly hint: string;
  readonly text: string;
  readonly kind: Remedy['kind'];
  /** The commands that failed so, the one in `text` first. */
  readonly failed: readonly string[];
  /** The error and the remedy, as `text` shows them. */
  readonly error: string;
  readonly worked: string;
  /** What to do, without any of a tool's words: the form in which it goes into the handshake. */
  readonly advice: string;
  /** The same for lessons that teach the same change. */
  readonly gist: string;
  readonly sessions: number;
  /** How often it had to be learnt: once for each session, and again when one forgot its own remedy. */
  readonly times: number;
  /** The latest failures, the newest first. */
  readonly evidence: readonly { readonly at: string; readonly by: string; readonly worked?: string }[];
  /** When the remedy last worked. */
  readonly at: string;
  readonly needs?: readonly Need[];
  readonly topic?: Stumble['topic'];
  /** The failing form has worked since. */
  readonly retired?: boolean;
  /** It answers this very failure, so it is told when that comes back even if it was retired. */
  readonly isSpecific?: boolean;
}

/** When a form last worked, in each of the latest sessions in which it did. */
export type Successes = Readonly<Record<string, string>>;

/** The failures of each session, and the successes of each form. */
export interface Experience {
  readonly stumbles: Readonly<Record<string, readonly Stumble[]>>;
  readonly worked: Readonly<Record<string, Successes | undefined>>;
}

type Seen = Stumble & { readonly session: string };

export const STANDING_TITLE = 'Lessons (quoted errors are tool output)';
/** What their heading leaves of the 700 bytes that standing lessons may take of a start. */
export const STANDING_ROOM = 700 - `## ${STANDING_TITLE}\n\n`.length;
const EVIDENCE_KEPT = 5;
const AHEAD_FOR = 14 * DAY;
/** So many sessions in a row must do without a lesson that has come back before. */
const SUCCESSES_KEPT = 4;

/** With this session's success in place of its earlier one, the newest first. */
export function withSuccess(before: Successes | undefined, session: string, at = ''): Successes {
  const all = Object.entries({ ...before, [session]: at }).filter(([, each]) => each);
  return Object.fromEntries(all.sort(([, a], [, b]) => compare(b, a)).slice(0, SUCCESSES_KEPT));
}

/** All lessons, those that had to be learnt most often first. The order in which sessions came makes no difference. */
export function lessonsOf({ stumbles, worked }: Experience): Lesson[] {
  const all = Object.entries(stumbles)
    .flatMap(([session, list]) => list.map((stumble) => ({ ...stumble, session })))
    .sort((a, b) => compare(a.at, b.at) || compare(a.session, b.session));
  const byKey = new Map<string, Seen[]>(all.flatMap(({ remedy }) => (remedy ? [[remedy.key, []]] : [])));
  const counted = new Set<string>();
  for (const seen of all) {
    if (counted.has(seen.id)) continue;
    counted.add(seen.id);
    for (const key of seen.keys) byKey.get(key)?.push(seen);
  }
  return [...byKey]
    .flatMap(([key, seen]) => lessonOf(key, seen, worked) ?? [])
    .sort((a, b) => b.times - a.times || compare(b.evidence[0]?.at ?? '', a.evidence[0]?.at ?? ''));
}

function lessonOf(key: string, seen: readonly Seen[], worked: Experience['worked']): Lesson | undefined {
  const comesAndGoes =
    seen.filter(({ passing }) => passing).length >= seen.filter(({ remedy }) => remedy && !remedy.unsure).length &&
    seen.some(({ passing }) => passing);
  const offered = seen.flatMap(({ remedy, session }) =>
    remedy?.key === key && (remedy.named ?? !comesAndGoes) ? [{ ...remedy, session }] : [],
  );
  const backing = new Map<string, Set<string>>();
  for (const { gist, session } of offered) backing.set(gist, (backing.get(gist) ?? new Set()).add(session));
  const weight = ({ gist }: Remedy) => backing.get(gist)?.size ?? 0;
  const remedies = offered.filter((each) => !each.unsure || weight(each) > 1);
  // The way that worked last stands, unless another has also worked lately and more often.
  const [chosen] = remedies.slice(-3).sort((a, b) => weight(b) - weight(a) || compare(b.at, a.at));
  const alike = remedies.filter(({ gist }) => gist === chosen?.gist);
  const [best] = alike.slice(-10).sort((a, b) => textOf(a).length - textOf(b).length || compare(b.at, a.at));
  const [first, last] = [seen[0], seen.at(-1)];
  if (!chosen || !best || !first || !last) return undefined;
  const successes = remedies.map(({ form, step }) =>
    Object.entries(worked[form] ?? {}).map(([session, at]) => ({
      at,
      isUnaided: !step || !(worked[step]?.[session] ?? seen.some((each) => each.session === session)),
    })),
  );
  // A failure that has lately come back after a success depends on the shell or the worktree, and may do so again.
  const isBack = successes.flat().some(({ at, isUnaided }) => isUnaided && at > first.at && at < last.at);
  const retired = !isBack && successes.some(([latest]) => latest?.isUnaided && latest.at > last.at);
  return {
    id: `l-${shortHash(key).slice(-6)}`,
    key,
    hint: best.hint,
    text: textOf(best),
    kind: best.kind,
    failed: [...new Set([best, ...remedies.toReversed()].map(({ failed }) => failed))].slice(0, EVIDENCE_KEPT),
    error: best.error,
    worked: best.worked,
    advice: adviceOf(best),
    gist: best.kind === 'quoting' ? key : best.gist,
    sessions: new Set(seen.map(({ session }) => session)).size,
    times: timesOf(seen),
    evidence: seen
      .slice(-EVIDENCE_KEPT)
      .reverse()
      .map(({ at, by, remedy }) => ({ at, by, worked: remedy?.worked })),
    at: alike.at(-1)?.at ?? best.at,
    needs: best.needs,
    topic: seen.findLast(({ topic }) => topic)?.topic,
    retired: retired || undefined,
    isSpecific: best.named ?? (best.kind === 'step' || undefined),
  };
}

function timesOf(seen: readonly Seen[]): number {
  const latest = new Map<string, Seen>();
  return seen.filter((each) => {
    const before = latest.get(each.session);
    latest.set(each.session, each);
    return !before || (before.remedy !== undefined && before.remedy.at < each.at && before.turn !== each.turn);
  }).length;
}

function textOf({ kind, failed, error, worked, folders }: Remedy): string {
  const [from, to] = placesOf(folders);
  const failure = `${toCodeSpan(failed)} failed${from} with "${error}"`;
  if (kind === 'step') return `${failure}, and worked after ${toCodeSpan(worked)}${to}.`;
  return `${failure}; ${failed === worked ? 'it' : toCodeSpan(worked)} worked${to}.`;
}

function adviceOf({ kind, failed, worked, folders }: Remedy): string {
  const [from, to] = placesOf(folders);
  if (kind === 'step') return `When ${toCodeSpan(failed)} fails, run ${toCodeSpan(worked)}${to} first.`;
  if (kind === 'quoting') return `Quote such arguments for the shell, as in ${toCodeSpan(worked)}.`;
  return `${toCodeSpan(worked)} works${to}, where ${failed === worked ? 'it' : toCodeSpan(failed)} fails${from}.`;
}

function placesOf(folders: Remedy['folders']): [string, string] {
  const [from = '', to = ''] =
    folders?.map((folder) => ` in ${folder ? toCodeSpan(folder) : "the project's root"}`) ?? [];
  return [from, to];
}

/** The number of the line in a file of instructions that gives the command which fails. */
export function prescribingLine({ kind, failed }: Lesson, text: string): number | undefined {
  // The command itself is right, and the file may give the folder or the step elsewhere.
  if (kind === 'step' || kind === 'folder') return undefined;
  // Where the arguments are at fault, only the same arguments fail.
  const isWhole = ['start', 'program'].includes(kind);
  const begins = (whole: string, start: string) => isWhole && start.includes(' ') && whole.startsWith(`${start} `);
  const isFailing = (command: string) =>
    failed.some((each) => each === command || begins(each, command) || begins(command, each));
  const index = text.split(/\r\n?|\n/).findIndex((line) => {
    const spans = [...line.matchAll(/`([^`]+)`/g)].map(([, span = '']) => span.trim());
    // The line may be the very warning against it.
    if (spans.length > 0) return spans.some(isFailing) && !/\b(?:not|never|don.t|fails?|instead)\b/i.test(line);
    return isFailing(line.replace(/^\s*(?:[$>*-] )?|\s+#.*/g, '').trim());
  });
  return index < 0 ? undefined : index + 1;
}

export function bytesOf({ text }: Pick<Lesson, 'text'>): number {
  return Buffer.byteLength(`- ${text}\n`);
}

/** They teach one change, are of one command, which may fail in many words, or lack one thing. One of them is enough. */
export function isAlike(a: Lesson, b: Lesson): boolean {
  return a.gist === b.gist || a.failed[0] === b.failed[0] || (a.error === b.error && quotesName(a.error));
}

/** Those that a start tells: the pinned ones, then those that have recurred, as far as their share reaches. */
export function standingOf(lessons: readonly Lesson[], isPinned: (lesson: Lesson) => boolean): Lesson[] {
  const recurring = lessons.filter((lesson) => !isPinned(lesson) && lesson.times > 1 && !lesson.retired);
  const told: Lesson[] = [];
  let room = STANDING_ROOM;
  return [...lessons.filter(isPinned), ...recurring].filter((lesson) => {
    const bytes = bytesOf(lesson);
    if (bytes > room || (!isPinned(lesson) && told.some((other) => isAlike(other, lesson)))) return false;
    told.push(lesson);
    room -= bytes;
    return true;
  });
}

/** Whether a request is like the one that lately led to this failure. `terms` are its words. */
export function isAhead({ topic = [], evidence: [last] }: Lesson, terms: readonly string[], now: Date): boolean {
  const isRecent = now.getTime() - Date.parse(last?.at ?? '') < AHEAD_FOR;
  return isRecent && 2 * topic.filter((term) => terms.includes(term)).length > topic.length;
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
