import { toCodeSpan, toInline, toQuoted } from '../text/inline';
import { ago, count, DAY, dayOf, HOUR, listSome, shorten } from '../text/words';
import { fits, REPLY_CUES } from './cues';
import type { CheckRun, Handover, Remark, Request } from './model';
import type { Thread } from './state';
import type { Round } from './work';

/** The headings of a handover, in their order. */
export const HEADINGS = {
  request: 'Latest request',
  questions: 'Waiting for the user',
  checks: 'Checks and commands',
  goal: 'Goal',
  said: 'Earlier requests, oldest first (outcomes unverified)',
  since: 'The assistant since the latest request (unverified)',
  plan: 'Plan',
  earlier: 'The assistant before that (unverified)',
  lasting: 'Decisions and dead ends (unverified)',
  summary: "The client's summary at compaction (unverified)",
  files: 'Files in play, newest first',
} as const;

/** Characters. A longer outcome is a line of its own, if there is room. */
const LENGTH = { asked: 1000, earlier: 240, outcome: 200 };

/** A line that the handover may show. With too little room, the lightest are left out. */
export interface Line {
  readonly heading: keyof typeof HEADINGS;
  readonly text: string;
  readonly weight: number;
  /** Its words are the assistant's, so the repository may contradict them. */
  readonly isClaim?: boolean;
}

export function linesOf(handover: Handover, thread: Thread, now: Date): Line[] {
  const { goal, requests, exchanges, remarks, summary, action, running, files, published } = handover;
  const isOver =
    thread.state === 'done' ? thread.done === true : thread.state === 'merged' || thread.state === 'discarded';
  const questions = isOver ? [] : handover.questions;
  const latest = requests.find(({ age }) => age === 0);
  const unchanged = handover.ending === 'finished' ? [] : handover.read.filter((path) => !files.includes(path));
  const line = (heading: Line['heading'], weight: number, text: string | false | undefined): Line[] =>
    text ? [{ heading, weight, text: `- ${text}` }] : [];
  const earlier = requests
    .filter(({ age, text }) => age > 0 && text !== goal && text !== handover.replacedGoal)
    // People interrupt, and send the same words again with more after them.
    .filter(({ age, text }) => !requests.some((next) => next.age === age - 1 && next.text.startsWith(text)))
    .map((request) => {
      const outcome = exchanges.find(({ age }) => age === request.age)?.outcome;
      return { request, outcome: outcome && outcome.length <= LENGTH.outcome ? outcome : undefined };
    });
  const told = remarks.filter(
    ({ text }) => !handover.questions.includes(text) && !earlier.some(({ outcome }) => outcome === text),
  );
  const first = requests.find(({ text }) => text === goal) ?? { text: goal ?? '' };
  return [
    ...line('goal', 3, goal !== latest?.text && goal && quote(first, LENGTH.asked)),
    ...line('request', 3.1, latest && quote(latest, LENGTH.asked)),
    ...earlier.flatMap(({ request, outcome }) =>
      line(
        'said',
        request.weight,
        `${quote(request, LENGTH.earlier)}${dated(request.at, handover)}${outcome ? ` → ${inlinePassage(outcome)}` : ''}`,
      ),
    ),
    ...told.map((remark) => remarkLine(remark, handover)),
    ...line('summary', 0.62, summary && toInline(shorten(summary, 900))),
    ...questions.flatMap((text) => line('questions', 2, toInline(text))),
    ...(isOver ? [] : planLines(handover, thread)),
    ...checkLines(handover, now).map((each) => (isOver ? { ...each, weight: 0.5 } : each)),
    ...line(
      'checks',
      1.2,
      !isOver && running.length > 0 && `Started, with no end seen: ${running.map(commandSpan).join(', ')}`,
    ),
    ...line('checks', 1.1, !isOver && action && `Last action: ${action}`),
    ...line('files', 1.5, files.length > 0 && listSome(files.map(toCodeSpan), files.join().length > 400 ? 6 : 10)),
    ...line('files', 0.6, unchanged.length > 0 && `Only read: ${unchanged.slice(0, 3).map(toCodeSpan).join(', ')}`),
    ...line(
      'files',
      0.7,
      published.length > 0 && `Committed or opened: ${published.slice(0, 2).map(toInline).join('; ')}`,
    ),
  ];
}

/** A check is told among the checks. */
export function describeAction(action: Round['action']): string | undefined {
  if (!action || (action.kind === 'ran' && (action.runs ?? action.running))) return undefined;
  if (action.kind === 'edited') return `edited ${toCodeSpan(action.path)}.`;
  if (action.kind === 'refused') return `the user refused ${commandSpan(action.text)}.`;
  const { command, status, errors = [] } = action;
  const result = status === undefined ? 'no result seen' : `exit status ${status}`;
  return `${commandSpan(command)}, ${result}${errors.length > 0 ? `: ${errors.slice(0, 2).map(toCodeSpan).join(' ')}` : '.'}`;
}

function commandSpan(command: string): string {
  return toCodeSpan(shorten(command, 120));
}

function remarkLine({ text, kind, age, at, weight }: Remark, handover: Handover): Line {
  const heading = age === 0 ? 'since' : kind === 'decision' || kind === 'failed' ? 'lasting' : 'earlier';
  return {
    heading,
    weight,
    text: `- ${inlinePassage(text)}${heading === 'lasting' ? dated(at, handover) : ''}`,
    isClaim: !fits(REPLY_CUES.removal, text),
  };
}

/** What a colon led to may be left out, and the next line would then pass for it. */
function inlinePassage(passage: string): string {
  return toInline(passage.replace(/:$/, ' …'));
}

function quote(
  { text, directions, answers }: Pick<Request, 'text' | 'directions' | 'answers'>,
  length: number,
): string {
  // A long request often ends with what is wanted.
  const end = text.length > length ? text.slice(-length / 4).replace(/^.*?[.!?] (?=.{20})|^\S* /, '') : '';
  const start = shorten(text, length - end.length);
  const isQuoted = (sentence: string) => start.includes(sentence.slice(0, 40)) || end.includes(sentence.slice(-25));
  const between = directions?.split(' … ').filter((sentence) => !isQuoted(sentence)) ?? [];
  // Two parts that stood apart must not read as one sentence.
  const parts = [...between, end].filter(Boolean);
  const quoted = toQuoted(parts.reduce((all, part) => `${all}${all.endsWith('…') ? '' : ' …'} ${part}`, start));
  return answers ? `${quoted}, in answer to the assistant's: ${toQuoted(answers)}` : quoted;
}

/** What was said on another day gets its date. */
function dated(at: string, handover: Handover): string {
  return Date.parse(handover.at) - Date.parse(at) > DAY / 2 ? ` (${dayOf(new Date(at))})` : '';
}

function planLines(handover: Handover, { state }: Thread): Line[] {
  if (!handover.plan) return [];
  const { source, title, file, steps, at, requestsSince, progress, isUnapproved } = handover.plan;
  const open = steps.filter((step) => step.state !== 'done');
  const done = steps.filter((step) => step.state === 'done');
  const isSpent = progress === 'reported' || (progress === 'unknown' && state === 'committed');
  if (isSpent && source === 'reply') return [];
  // A list that nobody ticks is soon out of date.
  const weight =
    (open.length === 0 || isSpent ? 0.6 : source === 'todo' ? 1.6 : 1.1) *
    (source === 'todo' ? 0.85 : 0.75) ** requestsSince;
  const named = { todo: 'To-do list', plan: 'Written plan', reply: "Left to do, in the assistant's words" }[source];
  const facts = [
    [named, title && toQuoted(title), file && `in ${toCodeSpan(file)}`].filter(Boolean).join(' ') + dated(at, handover),
    isUnapproved && 'no approval of it is recorded',
    isSpent && 'it has been worked on',
    progress === 'unknown' && !isSpent && !isUnapproved && 'which steps are done is not recorded',
    (source === 'todo' || done.length > 0) && `${done.length} of ${steps.length} done`,
    requestsSince > 0 && open.length > 0 && !isSpent && `not updated for ${count(requestsSince, 'request')}`,
  ];
  const listed = isSpent || isUnapproved ? [] : open;
  const lines = [
    { text: `${facts.filter(Boolean).join('; ')}.`, weight: weight + 0.01 },
    ...(open.length > 0 ? done.slice(-2) : []).map(({ text }) => ({
      text: `- [x] ${toInline(shorten(text, 110))}`,
      weight: Math.min(weight, 0.55),
    })),
    ...listed.map(({ text, state: now }, index) => ({
      text: `- ${progress === 'tracked' ? '[ ] ' : ''}${toInline(text)}${now === 'active' ? ' (in progress)' : ''}`,
      weight: weight * 0.97 ** index,
    })),
  ];
  return lines.map((line) => ({ heading: 'plan', ...line }));
}

function checkLines({ checks, at }: Handover, now: Date): Line[] {
  const red = checks.filter(({ passed }) => passed === false).slice(-3);
  // A run without a result says nothing once the code has moved on.
  const told = checks.filter(({ passed, changedSince }) => passed ?? !changedSince);
  const others = (['test', 'build', 'lint'] as const).flatMap(
    (kind) => told.findLast((run) => run.kind === kind) ?? [],
  );
  return checks
    .filter((run) => red.includes(run) || others.includes(run))
    .toReversed()
    .map((run) => {
      const isOld = Date.parse(at) - Date.parse(run.at) > 6 * HOUR;
      const weight = run.passed === false ? (isOld ? 1 : 2.5) : run.kind === 'test' ? 0.95 : 0.6;
      return { heading: 'checks', weight, text: `- ${describeRun(run, now)}` };
    });
}

export function describeRun(
  { command, folder, passed, tally, failing, errors, at, changedSince }: CheckRun,
  now: Date,
): string {
  const outcome = passed === undefined ? 'ran, with no result seen,' : passed ? 'passed' : 'FAILED';
  return [
    `${toCodeSpan(command)} ${outcome} ${ago(now.getTime() - Date.parse(at))}${folder ? ` in ${toCodeSpan(folder)}` : ''}${tally ? ` (${tally})` : ''}${changedSince ? '; files have changed since' : ''}.`,
    failing.length > 0 && `Failing: ${listSome(failing.map(toCodeSpan), 5)}.`,
    errors.length > 0 &&
      `Output: ${errors
        .slice(0, failing.length > 0 ? 2 : 4)
        .map(toCodeSpan)
        .join(' ')}`,
  ]
    .filter(Boolean)
    .join(' ');
}
