import { fits, REPLY_CUES, REQUEST_CUES } from './cues';
import type { CheckRun, Handover, Plan } from './model';
import { mergeSteps, tickByWords } from './plans';
import { proposalIn, questionsIn } from './requests';
import { withRun } from '../record/runs/standing';
import { LEAST_WEIGHT, type Placed, weighReplies, weighRequest } from './weigh';
import { branchOf, endOf, type OfTurn, type DatedRun, type Turn, type Work } from './work';

/** A goal further back than this many requests has given way to later ones, if something was committed since. */
const GOAL_REACH = 10;

export interface Viewpoint {
  readonly branch: string | undefined;
  /** On the default branch one task follows another, while a side branch has one goal. */
  readonly isTrunk: boolean;
  /** A session that goes on, and so wants its own work before that of one beside it. */
  readonly lead?: string;
  /** When an uncommitted file was last changed, by anybody. */
  readonly changedAt?: string;
}

/** Where the work on a branch stands, from the sessions that worked on it. Undefined when none did. */
export function handoverOf(
  all: readonly Work[],
  { branch, isTrunk, lead, changedAt = '' }: Viewpoint,
): Handover | undefined {
  const here = <T>(work: Work, pieces: readonly OfTurn<T>[]) =>
    pieces.filter(({ turn }) => branchOf(work, turn) === (branch ?? ''));
  const sessions = all
    .map((work) => ({ work, last: work.turns.findLast(({ number }) => branchOf(work, number) === (branch ?? '')) }))
    .flatMap(({ work, last }) => (last && hasSubstance(work) ? [{ work, last, at: endOf(work, last) }] : []))
    .sort((a, b) => Number(a.work.session === lead) - Number(b.work.session === lead) || (a.at < b.at ? -1 : 1));
  const latest = sessions.at(-1);
  if (!latest) return undefined;

  const placed = place(sessions, branch ?? '', latest.at);
  const files = sessions.flatMap(({ work }) => here(work, work.files)).sort((a, b) => (a.at < b.at ? 1 : -1));
  const lastChange = files.find(({ path }) => !/\.mdx?$/i.test(path))?.at ?? '';
  const checks = sessions
    .flatMap(({ work }) => here(work, work.runs))
    .sort((a, b) => (a.at < b.at ? -1 : 1))
    .reduce<OfTurn<DatedRun>[]>(withRun, [])
    .map(({ scope, turn, ...run }): CheckRun => ({ ...run, changedSince: lastChange > run.at || changedAt > run.at }));
  const present = new Set(placed.filter(({ isAside }) => !isAside).map(({ session }) => session));
  const current = sessions.filter(({ work }) => present.has(work.session));
  const [plan] = sessions.flatMap(({ work }) => here(work, work.plans)).slice(-1);
  const report = latest.last.replies.at(-1)?.passages;
  const { summary } = latest.work;
  const goal = goalOf(placed, isTrunk);
  const isSummaryNews = summary && latest.last.number - summary.turn <= 1 && !checks.some(({ at }) => at > summary.at);
  return {
    branch,
    by: latest.work.by,
    session: latest.work.session,
    at: latest.at,
    ending: latest.last.ending,
    goal: goal?.turn.request,
    requests: placed
      .flatMap(weighRequest)
      .filter(({ text, weight }) => weight >= LEAST_WEIGHT || text === goal?.turn.request),
    plan: plan && describePlan(plan, placed),
    questions: sessions
      .flatMap(({ work, last }) => (isAnswered(work, last, placed) ? [] : questionsIn(last)))
      .slice(-4),
    report: report?.map(({ text }) => text).join('\n'),
    failure: latest.last.ending === 'finished' ? undefined : latest.last.failure?.text,
    read: latest.last.read ?? [],
    remarks: placed.flatMap((turn) => weighReplies(turn, checks)).filter(({ weight }) => weight >= LEAST_WEIGHT),
    actedOn: placed.some(({ turn, distance }) => distance < 1 && (turn.edits ?? turn.commits)),
    checks,
    files: [...new Set(files.map(({ path }) => path))],
    published: current.flatMap(({ work }) => here(work, work.published).map(({ text }) => text)).reverse(),
    summary: isSummaryNews ? summary.text : undefined,
  };
}

/** A session that was only told to go on, and has done nothing yet, must not displace the one before it. */
function hasSubstance({ turns, runs }: Work): boolean {
  return runs.length > 0 || turns.some(({ kind, replies, edits }) => kind !== 'go-on' || replies.length > 0 || edits);
}

/** All turns up to the branch's last, oldest first. A session that opens with a new task sets the earlier ones aside. */
function place(sessions: readonly { work: Work; last: Turn }[], branch: string, end: string): Placed[] {
  const placed: Placed[] = [];
  let [distance, isOver, isActedOn] = [0, false, false];
  for (const { work, last } of sessions.toReversed()) {
    const turns = work.turns.filter(({ number }) => number <= last.number);
    for (const [index, turn] of [...turns.entries()].reverse()) {
      const isAside = isOver || branchOf(work, turn.number) !== branch;
      const gap = Date.parse(end) - Date.parse(turn.at);
      const earlier = turns[index - 1] ?? sessions[sessions.findIndex((each) => each.work === work) - 1]?.last;
      const answers = turn.answers ?? (turn.kind === 'assent' ? proposalIn(earlier, turn.request) : undefined);
      placed.unshift({
        turn: { ...turn, answers },
        session: work.session,
        age: placed.length,
        isAside,
        gap,
        distance,
        isActedOn,
      });
      isActedOn ||= turn.edits === true && turn.ending === 'finished';
      distance += isTask(turn) && !turn.midTurn ? 1 : 0.4;
    }
    isOver ||= turns[0] !== undefined && isTask(turns[0]);
  }
  return placed;
}

function isTask({ kind }: Turn): boolean {
  return kind === 'task' || kind === 'complaint';
}

/** The first request that says what is wanted. In a long line of work, the first since work was last committed. */
function goalOf(placed: readonly Placed[], isTrunk: boolean): Placed | undefined {
  // A fault that was reported a while ago, and worked on since, is probably mended.
  const tasks = placed.filter(
    ({ turn, distance, isActedOn }) => isTask(turn) && (turn.kind === 'task' || distance <= 4 || !isActedOn),
  );
  const start = isTrunk ? tasks.findLast((task) => changesSubject(task, placed)) : undefined;
  const own = tasks.filter(({ isAside, age }) => !isAside && age <= (start?.age ?? Infinity));
  const telling = own.filter(({ turn: { request } }) => request.length >= 30 && !fits(REQUEST_CUES.reaction, request));
  const [first] = telling;
  if (first && first.distance <= GOAL_REACH) return first;
  const committed = placed.findLast(({ turn, age }) => turn.commits && age > (telling.at(-1)?.age ?? 0));
  return telling.find(({ age }) => age < (committed?.age ?? Infinity)) ?? telling.at(-1) ?? own[0] ?? tasks.at(-1);
}

/** Whether a request follows finished work, and shares no word with the exchanges before it. */
function changesSubject({ turn, age }: Placed, placed: readonly Placed[]): boolean {
  const before = placed.filter((other) => other.age > age && other.age <= age + 2).map((other) => other.turn);
  if (turn.request.length < 25 || !before.some(({ edits }) => edits) || before.at(-1)?.ending !== 'finished')
    return false;
  const known = stems(
    before
      .flatMap(({ request, replies }) => [request, ...(replies.at(-1)?.passages.map(({ text }) => text) ?? [])])
      .join(' '),
  );
  return (
    turn.directions === undefined &&
    !/\b(?:it|that|also|too|again)\b|\b(?:this|these|those|other|else)\b.*\?$/i.test(turn.request) &&
    [...stems(turn.request)].every((stem) => !known.has(stem))
  );
}

function stems(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? [];
  return new Set(words.filter((word) => !COMMON.test(word)).map((word) => word.replace(/s$/, '').slice(0, 5)));
}

const COMMON =
  /^(?:should|would|could|which|what|when|there|about|with|this|that|from|have|want|like|make|please|into|them|then|also|your|will|need|keep)$/;

/** A later session has no tool that ticks this plan, so its words and its edits of a plan file do. */
function describePlan({ turn, ...plan }: OfTurn<Plan>, placed: readonly Placed[]): Handover['plan'] {
  let written = placed.find((each) => each.session === plan.session && each.turn.number === turn);
  let { steps } = plan;
  for (const later of placed.filter(({ session, turn: { at } }) => session !== plan.session && at > plan.at)) {
    const words = later.turn.replies.flatMap(({ passages }) => passages.map(({ text }) => text)).join(' ');
    const ticked = later.turn.ticked?.map((text) => ({ text, state: 'done' as const })) ?? [];
    const next = tickByWords(mergeSteps(steps, ticked), words);
    if (next.some(({ state }, index) => state !== steps[index]?.state)) [steps, written] = [next, later];
  }
  return { ...plan, steps, requestsSince: Math.floor(written?.distance ?? placed.length) };
}

/** A later session answers a question by saying yes or no at once, or by speaking of the same things. */
function isAnswered(work: Work, last: Turn, placed: readonly Placed[]): boolean {
  if (last !== work.turns.at(-1)) return true;
  const later = placed.slice(placed.findLastIndex(({ session }) => session === work.session) + 1);
  const asked = [...stems(questionsIn(last).join(' '))];
  const isOffer = questionsIn(last).every((text) => fits(REPLY_CUES.offer, text));
  return later.some(({ turn }, index) => {
    const said = stems(turn.request);
    const shared = asked.filter((word) => said.has(word)).length;
    return (
      (index === 0 && turn.answers !== undefined) ||
      (isOffer && turn.edits === true) ||
      shared >= Math.min(2, asked.length || 1)
    );
  });
}
