import { posix } from 'node:path';
import { toCodeSpan, toInline, toQuoted } from '../text/inline';
import { ago, count, listSome, shorten } from '../text/words';
import { fitLines } from './fit';
import { type Line, linesOf } from './lines';
import type { Handover } from './model';
import { describeFate, isOpen, type Thread } from './state';
import { subjectOf, tellingIn } from './subjects';
import { LEAST_WEIGHT } from './weigh';

/** `show` writes the command for its reader. */
export function describeRed(
  { command, isOutdated }: NonNullable<Thread['red']>,
  show: (command: string) => string,
): string {
  return `${show(command)} failed${isOutdated ? ' before later changes' : ''}`;
}

/** What is unfinished, in a few words each. */
export function openWork(thread: Thread): string[] {
  const { ending, red, question, next, fate } = thread;
  const failed = red && describeRed(red, toCodeSpan);
  if (!isOpen(thread)) return failed && thread.state === 'committed' ? [failed] : [];
  const failing = red?.failing.length ? ` (${listSome(red.failing.map(toCodeSpan), 2)})` : '';
  return [
    ending !== 'finished' && 'the last turn did not finish',
    question && `asked ${toQuoted(shorten(question, 120))}`,
    failed && failed + failing,
    next && `${count(next.steps, 'open step')}, next ${toQuoted(next.text)}`,
    (fate.is === 'uncommitted' || fate.is === 'stashed') && describeFate(fate),
  ].flatMap((text) => text || []);
}

/** What a thread has made, in Markdown, where the first `length` characters of its goal do not tell: "fix this", a link, a paste, a form. */
export function madeBy({ goal, subject, files }: Thread, length: number): string | undefined {
  const named = new Set(tellingIn(shorten(goal, length)));
  const shared = (text: string) => tellingIn(text).filter((term) => named.has(term)).length;
  if (subject) return shared(subject) < 2 ? `made the commit ${toQuoted(subject)}` : undefined;
  const names = [...new Set(files.map(({ path }) => posix.basename(path)))];
  const isNamed = names.some((name) => shared(posix.parse(name).name) > 0);
  return names.length === 0 || isNamed ? undefined : `edited ${listSome(names.map(toCodeSpan), 2)}`;
}

/** One line: the id, the goal, how it stands, who worked last and when. With `detail`, also what is open. */
export function oneLine(thread: Thread, now: Date, { detail = false, length = 110 } = {}): string {
  const { id, goal, state } = thread;
  const open = detail ? openWork(thread) : [];
  const made = madeBy(thread, length);
  const what = goal ? ` ${toQuoted(shorten(goal, made ? length * 0.6 : length))}` : '';
  return `${id}${what}${made ? `, which ${made}` : ''} (${state}; ${whoAndWhen(thread, now)})${open.length > 0 ? `: ${open.join('; ')}` : ''}.`;
}

const ENDINGS = {
  finished: '',
  open: ' Its last turn did not finish.',
  interrupted: ' The user interrupted its last turn.',
  error: ' Its last turn was cut off by an error, such as a rate limit.',
};

/** The opening sentences, and the lines that fit into `bytes` beside them. With `about`, those that bear on that request. */
export function tell(
  handover: Handover,
  thread: Thread,
  now: Date,
  { bytes, about, least = LEAST_WEIGHT }: { bytes: number; about?: string; least?: number },
): { lead: string; lines: Line[] } {
  const branch = thread.branchNow ?? handover.branch;
  const fate = describeFate(thread.fate);
  const lead = [
    `Thread ${thread.id}${branch ? ` on ${toCodeSpan(branch)}` : ''}.`,
    thread.done && 'The user has closed it.',
    fate && `Git shows its edits as ${fate}.`,
    `Last at work: ${whoAndWhen(handover, now)}.${ENDINGS[handover.ending]}`,
  ];
  const all = linesOf(handover, thread, now);
  const text = lead.filter(Boolean).join(' ');
  return {
    lead: text,
    lines: fitLines(about === undefined ? all : bearingOn(about, all), bytes - Buffer.byteLength(text), least),
  };
}

/** A line weighs more for each word that it has in common with the request, and most for one that few lines have. */
function bearingOn(request: string, lines: readonly Line[]): Line[] {
  const wanted = new Set(subjectOf(request));
  const shared = lines.map(({ text }) => tellingIn(text).filter((term) => wanted.has(term)));
  const having = (term: string) => shared.filter((terms) => terms.includes(term)).length;
  const scores = shared.map((terms) => terms.reduce((sum, term) => sum + 1 / Math.sqrt(having(term)), 0));
  const best = Math.max(1, ...scores);
  return lines.map((line, index) => {
    // The goal and what is open come in any case. The last request is often a chore, and a check's result old news.
    const own = line.heading === 'goal' || line.heading === 'questions' ? line.weight : Math.min(line.weight, 1) / 3;
    return { ...line, weight: own + (scores[index] ?? 0) / best };
  });
}

function whoAndWhen({ by, at }: { by: string; at: string }, now: Date): string {
  return `${toInline(by)}, ${ago(now.getTime() - Date.parse(at))}`;
}
