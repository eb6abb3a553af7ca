import { toCodeSpan, toInline } from '../text/inline';
import { ago, count, DAY, dayOf, HOUR, listSome, shorten } from '../text/words';
import type { CheckRun, Handover, Remark, Request } from './model';

/** The headings of a handover, in their order. */
export const HEADINGS = {
  goal: 'Goal',
  earlier: 'Earlier, oldest first (assistant unverified)',
  lasting: 'Decisions and dead ends (assistant, unverified)',
  summary: "The client's summary at compaction (unverified)",
  request: 'Latest request',
  since: 'The assistant since then, oldest first (unverified)',
  questions: 'Waiting for the user',
  plan: 'Plan',
  checks: 'Checks',
  files: 'Files in play, newest first',
} as const;

/** A line that the handover may show. With too little room, the lightest are left out. */
export interface Line {
  readonly heading: keyof typeof HEADINGS;
  readonly text: string;
  readonly weight: number;
  /** Its words are the assistant's, so the repository may contradict them. */
  readonly isClaim?: boolean;
}

export function linesOf(handover: Handover, now: Date): Line[] {
  const { goal, requests, remarks, questions, summary, failure, files, published } = handover;
  const latest = requests.find(({ age }) => age === 0);
  const unchanged = handover.read.filter((path) => !files.includes(path));
  const line = (heading: Line['heading'], weight: number, text: string | false | undefined): Line[] =>
    text ? [{ heading, weight, text: `- ${text}` }] : [];
  const told = [...requests.filter(({ age }) => age > 0), ...remarks.filter(({ text }) => !questions.includes(text))]
    .sort((a, b) => b.age - a.age)
    .flatMap((piece): Line[] => {
      if ('kind' in piece) return [remarkLine(piece, handover)];
      return piece.text === goal
        ? []
        : line('earlier', piece.weight, `User${dated(piece.at, handover)}: ${quote(piece, 260)}`);
    });
  return [
    ...line(
      'goal',
      3,
      goal !== latest?.text && goal && quote(requests.find(({ text }) => text === goal) ?? { text: goal }, 450),
    ),
    ...line('request', 3.1, latest && quote(latest, 1000)),
    ...told,
    ...line('summary', 0.62, summary && toInline(shorten(summary, 900))),
    ...questions.flatMap((text) => line('questions', 2, toInline(text))),
    ...planLines(handover),
    ...checkLines(handover, now),
    ...line('checks', 0.9, failure && `A command failed in the last turn: ${toCodeSpan(failure)}`),
    ...line('files', 1.5, files.length > 0 && listSome(files.map(toCodeSpan), 10)),
    ...line('files', 0.6, unchanged.length > 0 && `Only read: ${unchanged.map(toCodeSpan).join(', ')}`),
    ...line(
      'files',
      0.7,
      published.length > 0 && `Committed or opened: ${published.slice(0, 3).map(toInline).join('; ')}`,
    ),
  ];
}

function remarkLine({ text, kind, age, at, weight }: Remark, handover: Handover): Line {
  const heading = age === 0 ? 'since' : kind === 'decision' || kind === 'failed' ? 'lasting' : 'earlier';
  return {
    heading,
    weight,
    text: `- ${toInline(text)}${heading === 'lasting' ? dated(at, handover) : ''}`,
    isClaim: true,
  };
}

function quote(
  { text, directions, answers }: Pick<Request, 'text' | 'directions' | 'answers'>,
  length: number,
): string {
  const head = shorten(text, length);
  const further = directions?.split(' … ').filter((sentence) => !head.includes(sentence.slice(0, 40))) ?? [];
  const quoted = `"${toInline([head, ...further].join(' '))}"`;
  return answers ? `${quoted}, in answer to the assistant's: "${toInline(answers)}"` : quoted;
}

/** What was said on another day gets its date. */
function dated(at: string, handover: Handover): string {
  return Date.parse(handover.at) - Date.parse(at) > DAY / 2 ? ` (${dayOf(new Date(at))})` : '';
}

function planLines(handover: Handover): Line[] {
  if (!handover.plan) return [];
  const { source, title, file, steps, at, requestsSince } = handover.plan;
  const open = steps.filter(({ state }) => state !== 'done');
  const done = steps.filter(({ state }) => state === 'done');
  // A list that nobody ticks is soon out of date.
  const weight =
    (open.length === 0 ? 0.6 : source === 'todo' ? 1.6 : 1.1) * (source === 'todo' ? 0.85 : 0.75) ** requestsSince;
  const named = { todo: 'To-do list', plan: 'Written plan', reply: "Left to do, in the assistant's words" }[source];
  const facts = [
    [named, title && `"${toInline(title)}"`, file && `in ${toCodeSpan(file)}`].filter(Boolean).join(' ') +
      dated(at, handover),
    source === 'todo' || done.length > 0
      ? `${done.length} of ${steps.length} done`
      : source === 'plan' && 'progress not recorded',
    requestsSince > 0 && open.length > 0 && `not updated for ${count(requestsSince, 'request')}`,
  ];
  const lines = [
    { text: `${facts.filter(Boolean).join('; ')}.`, weight: weight + 0.01 },
    ...done
      .slice(-4)
      .map(({ text }) => ({ text: `- [x] ${toInline(shorten(text, 110))}`, weight: Math.min(weight, 0.62) })),
    ...open.map(({ text, state }, index) => ({
      text: `- [ ] ${toInline(text)}${state === 'active' ? ' (in progress)' : ''}`,
      weight: weight * 0.97 ** index,
    })),
  ];
  return lines.map((line) => ({ heading: 'plan', ...line }));
}

function checkLines({ checks, at }: Handover, now: Date): Line[] {
  const red = checks.filter(({ passed }) => passed === false).slice(-3);
  const others = (['test', 'build', 'lint'] as const).flatMap(
    (kind) => checks.findLast((run) => run.kind === kind && run.passed !== false) ?? [],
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
  { command, passed, tally, failing, errors, at, changedSince }: CheckRun,
  now: Date,
): string {
  const outcome = passed === undefined ? 'ran, with no result seen,' : passed ? 'passed' : 'FAILED';
  return [
    `${toCodeSpan(command)} ${outcome} ${ago(now.getTime() - Date.parse(at))}${tally ? ` (${tally})` : ''}${changedSince ? '; files have changed since' : ''}.`,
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
