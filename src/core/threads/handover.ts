import { termsOf } from '../language/terms';
import { withRun } from '../record/runs/standing';
import { type Cue, fits, REPLY_CUES, REQUEST_CUES } from './cues';
import { describeAction } from './lines';
import type { CheckRun, Handover } from './model';
import { type Dismissed, dismissedIn } from './overruled';
import { mergeSteps, tickByWords } from './plans';
import { isApprovedPlan, proposalIn, questionsIn } from './requests';
import { type Settled, withoutSettled } from './settled';
import { exchangeOf, LEAST_WEIGHT, type Placed, weighReplies, weighRequest } from './weigh';
import type { DatedRun, Round, Work } from './work';

/** A goal further back than this many requests has given way to later ones, if something was committed since. */
const GOAL_REACH = 10;

export interface Viewpoint {
  /** A session that goes on, and so wants its own work before that of one beside it. */
  readonly lead?: string;
  /** The goal as the user has corrected it. */
  readonly goal?: string;
  readonly settled?: readonly Settled[];
}

/** Where a thread stands, from the sessions that worked on it. Undefined when none did. */
export function handoverOf(
  thread: string,
  all: readonly Work[],
  { lead, goal: named, settled = [] }: Viewpoint = {},
): Handover | undefined {
  const works = all
    .filter(hasSubstance)
    .sort((a, b) => Number(a.session === lead) - Number(b.session === lead) || (a.at < b.at ? -1 : 1));
  const latest = works.at(-1);
  const last = latest?.rounds.at(-1);
  if (!latest || !last) return undefined;

  const placed = place(works, latest.at);
  const files = works.flatMap((work) => work.files).sort((a, b) => (a.at < b.at ? 1 : -1));
  const changes = [files.find(({ path }) => !/\.mdx?$/i.test(path))?.at, ...works.map(({ changedAt }) => changedAt)];
  const checks = works
    .flatMap(({ runs }) => runs)
    .sort((a, b) => (a.at < b.at ? -1 : 1))
    .reduce<DatedRun[]>(withRun, [])
    .map(({ kind, command, scope, suite, folder, passed, tally, failing, errors, at, session, commit }): CheckRun => {
      const changedSince = changes.some((time = '') => time > at);
      return { kind, command, scope, suite, folder, passed, tally, failing, errors, at, session, commit, changedSince };
    });
  const planned = works.findLast(({ plan }) => plan)?.plan;
  const { summary } = latest;
  const { origin, current = origin } = goalsOf(placed);
  const goal = current?.turn.request;
  const isSummaryNews = summary && last.number - summary.round <= 1 && !checks.some(({ at }) => at > summary.at);
  const questions = works
    .flatMap((work) => (isAnswered(work, placed) ? [] : questionsIn(work.rounds.at(-1))))
    .slice(-4);
  const isOver = last.ending === 'finished';
  const handover: Handover = {
    thread,
    branch: last.where.branch || undefined,
    worktree: last.where.worktree,
    by: latest.by,
    session: latest.session,
    isClosed: latest.isClosed,
    at: latest.at,
    ending: last.ending,
    goal: named ?? goal,
    replacedGoal: named && goal,
    requests: placed.flatMap((turn) => weighRequest(turn, turn === origin)),
    exchanges: placed.flatMap(exchangeOf),
    plan: planned && describePlan(planned, placed),
    questions,
    report: last.replies
      .at(-1)
      ?.passages.map(({ text }) => text)
      .join('\n'),
    action: isOver ? undefined : describeAction(last.action),
    running: latest.isClosed ? [] : latest.running,
    read: last.read ?? [],
    remarks: placed.flatMap((turn) => weighReplies(turn, checks)),
    actedOn: placed.some(({ turn, distance }) => distance < 1 && (turn.edits ?? turn.commits)),
    checks,
    files: [...new Set(files.map(({ path }) => path))],
    published: works.flatMap(({ published }) => published).reverse(),
    isPushed: works.findLast(({ isPushed }) => isPushed !== undefined)?.isPushed,
    summary: isSummaryNews ? summary.text : undefined,
  };
  const ended = placed.findLast(({ turn }) => fits(REQUEST_CUES.endsPlan, turn.request));
  return withoutSettled(handover, settled, ended?.turn.at);
}

/** Without the requests and remarks that weigh less than `least`. The goal stays. */
export function weighty(handover: Handover, least = LEAST_WEIGHT): Handover {
  const { goal, replacedGoal = goal, requests, remarks } = handover;
  return {
    ...handover,
    requests: requests.filter(({ text, weight }) => weight >= least || text === replacedGoal),
    remarks: remarks.filter(({ weight }) => weight >= least),
  };
}

/** A session that was only told to go on, and has done nothing yet, must not displace the one before it. */
function hasSubstance({ rounds, runs }: Work): boolean {
  return runs.length > 0 || rounds.some(({ kind, replies, edits }) => kind !== 'go-on' || replies.length > 0 || edits);
}

/** All turns, oldest first, as seen from the last. */
function place(works: readonly Work[], end: string): Placed[] {
  const all = works.flatMap(({ session, rounds }) => rounds.map((turn) => ({ session, turn })));
  const placed: Placed[] = [];
  let [distance, isActedOn] = [0, false];
  let dismissed: Dismissed[] = [];
  for (const [index, { session, turn }] of [...all.entries()].reverse()) {
    // A session's first words may answer the session before it.
    const answers =
      turn.answers ??
      (turn.kind === 'assent' && turn.number === 0 ? proposalIn(all[index - 1]?.turn, turn.request) : undefined);
    const gap = Date.parse(end) - Date.parse(turn.at);
    const isAgreed = placed[0]?.turn.kind === 'assent';
    const age = placed.length;
    placed.unshift({ turn: { ...turn, answers }, session, age, gap, distance, isActedOn, isAgreed, dismissed });
    dismissed = [...dismissed, ...dismissedIn(turn.request)];
    isActedOn ||= turn.edits === true && turn.ending === 'finished';
    distance += isTask(turn) && !turn.midTurn ? 1 : 0.4;
  }
  return placed;
}

function isTask({ kind }: Round): boolean {
  return kind === 'task' || kind === 'complaint';
}

/**
 * The first request that says what is wanted, and is no answer. Also a plan that has been approved since or, in a
 * long line of work, the first such request since the last commit.
 */
function goalsOf(placed: readonly Placed[]): { origin?: Placed; current?: Placed } {
  const tasks = placed.filter(({ turn }) => isTask(turn) && !turn.midTurn);
  const { reaction, correction, resumes, pointsBack, wrapsUp } = REQUEST_CUES;
  const isApart = (cues: readonly Cue[], { turn: { request } }: Placed) => !cues.some((cue) => fits(cue, request));
  const answers = ({ age }: Placed) =>
    questionsIn(placed[placed.length - age - 2]?.turn).some((text) => !fits(REPLY_CUES.offer, text));
  // Whether a request answers takes the reply before it apart, so that is asked last, and of few.
  const tells = (task: Placed) =>
    termsOf(task.turn.request).length >= 3 && isApart([reaction, correction, resumes], task) && !answers(task);
  const wants = (task: Placed) =>
    (task.turn.request.length > 150 || isApart([pointsBack, wrapsUp], task)) && tells(task);
  const orders = (task: Placed) => {
    const { kind, edits, request } = task.turn;
    return kind === 'task' && edits && !request.endsWith('?') && termsOf(request).length >= 8 && wants(task);
  };
  const [telling, wanted] = [tasks.find(tells), tasks.find(wants)];
  const first = wanted && wanted.distance >= (telling?.distance ?? 0) - 3 ? wanted : telling;
  if (!first) return { origin: tasks.find(({ turn }) => termsOf(turn.request).length > 1) ?? tasks[0] };
  const planned = tasks.findLast(({ turn, distance }) => isApprovedPlan(turn.request) && distance <= GOAL_REACH);
  if (planned) return { origin: first, current: planned };
  if (first.distance <= GOAL_REACH) return { origin: first };
  const latest = tasks.findLast(orders)?.age ?? Infinity;
  const committed = placed.findLast(({ turn, age }) => turn.commits && age > latest);
  return { origin: first, current: committed && tasks.find((task) => task.age < committed.age && orders(task)) };
}

/** A later session has no tool that ticks this plan, so its words and its edits of a plan file do. */
function describePlan(
  { round, isBegun, ...plan }: NonNullable<Work['plan']>,
  placed: readonly Placed[],
): Handover['plan'] {
  let written = placed.find(({ session, turn }) => session === plan.session && turn.number === round);
  let { steps } = plan;
  for (const later of placed.filter(({ session, turn: { at } }) => session !== plan.session && at > plan.at)) {
    const ticked = later.turn.ticked?.map((text) => ({ text, state: 'done' as const })) ?? [];
    const next = tickByWords(mergeSteps(steps, ticked), later.turn.replies.map(({ text }) => text).join('\n'));
    if (next.some(({ state }, index) => state !== steps[index]?.state)) [steps, written] = [next, later];
  }
  const work = placed.filter((each) =>
    each === written ? isBegun : each.age < (written?.age ?? Infinity) && each.turn.edits,
  );
  // Nobody ticks a written plan or a reply's list, so once work has gone on, which of its steps are open is not known.
  const isUntracked =
    steps.every(({ state }) => state === 'open') &&
    (plan.source === 'plan' || (plan.source === 'reply' && work.length > 0));
  // A later request may take up one item of a list, or none.
  const isReported = work.some(
    (each) => each.turn.ending === 'finished' && (plan.source === 'plan' || each === written),
  );
  const progress = !isUntracked ? 'tracked' : isReported && !plan.isUnapproved ? 'reported' : 'unknown';
  return { ...plan, steps, progress, requestsSince: Math.floor(written?.distance ?? placed.length) };
}

/** A later session answers a question by saying yes or no at once, or by speaking of the same things. */
function isAnswered(work: Work, placed: readonly Placed[]): boolean {
  const later = placed.slice(placed.findLastIndex(({ session }) => session === work.session) + 1);
  const questions = questionsIn(work.rounds.at(-1));
  const asked = [...new Set(termsOf(questions.join(' ')))];
  const isOffer = questions.every((text) => fits(REPLY_CUES.offer, text));
  return later.some(({ turn }, index) => {
    const said = termsOf(turn.request);
    const shared = asked.filter((word) => said.includes(word)).length;
    return (
      (index === 0 && turn.answers !== undefined) ||
      (isOffer && turn.edits === true) ||
      (turn.kind !== 'go-on' && shared >= Math.min(2, asked.length || 1))
    );
  });
}
