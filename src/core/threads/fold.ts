import { type Act, type Command, isUsersCommand, type Turn } from '../record/acts';
import { withRun } from '../record/runs/standing';
import type { Session } from '../record/weave';
import { fits, REPLY_CUES } from './cues';
import type { Plan } from './model';
import { type Passage, passagesOf } from './passages';
import { isPastedPlan, markOf, mergeSteps, readPlan, remainingIn, stepText, tickByWords } from './plans';
import { describeRequest, isApprovedPlan } from './requests';
import { presentOf } from './summary';
import type { DatedRun, Reply, Round, Work } from './work';

/** Of a longer stretch, only the first turn and this many of the last are told. Its files and checks all count. */
const TOLD_TURNS = 60;
/** A list in a reply is out of date after this many turns. */
const LISTING_TURNS = 8;

/** A session's part of a thread; undefined if it has none. */
export function workOf({ head, turns }: Session, thread: string): Work | undefined {
  const own = turns.filter((turn) => turn.thread === thread && isWork(turn));
  if (own.length === 0) return undefined;
  const { session, by, ended, hooked } = head;
  const lists = { rounds: [], runs: [], files: [], published: [], running: [] };
  const work: Work = { session, by, isClosed: ended ?? !hooked, imported: head.reading.imported, at: '', ...lists };
  for (const [index, turn] of own.entries()) {
    const left = own.length - index;
    const isTold = index === 0 || left <= TOLD_TURNS;
    const round = open(work, turn, isTold);
    let isStashed = false;
    const runs = work.runs;
    for (const act of turn.acts) {
      work.at = act.at;
      if (act.kind === 'ran') isStashed = run(work, round, act, isStashed);
      else if (isTold || act.kind === 'edited' || act.kind === 'changed') fold(work, round, act, left <= LISTING_TURNS);
    }
    // A check in another worktree or on another branch says nothing of this work.
    const isHere = ({ where }: DatedRun) =>
      where.branch === round.where.branch && where.worktree === round.where.worktree;
    work.runs = work.runs.slice(runs.length).filter(isHere).reduce(withRun, runs);
    const next = turns[turns.indexOf(turn, index) + 1];
    const isOver = next ? !next.request?.midTurn : !hooked && head.transcript !== undefined && endsOnReport(turns);
    if (round.ending === 'open' && isOver) round.ending = 'finished';
  }
  return work;
}

/** Some transcripts mark no turn's end. One that stops at a reply which announces nothing was not cut off. */
function endsOnReport(turns: readonly Turn[]): boolean {
  const acts = turns.flatMap((turn) => turn.acts);
  const last = turns.at(-1)?.acts.findLast((act) => !isUsersCommand(act));
  if (last?.kind !== 'replied' || acts.some(({ kind }) => kind === 'ended')) return false;
  const closing = passagesOf(last.text).at(-1);
  return (
    !closing || closing.kind === 'question' || !(closing.text.endsWith(':') || fits(REPLY_CUES.narration, closing.text))
  );
}

/**
 * A script that only answered, such as one that writes a commit message, has done no work on the project. Nor has a
 * user who runs a command before their first request.
 */
export function isWork({ who, request, acts }: Turn): boolean {
  if (who === 'user' && request?.text) return true;
  if (who === 'user' && !acts.some(isUsersCommand)) return acts.some(({ kind }) => kind !== 'ended');
  return acts.some(
    (act) =>
      ['edited', 'listed', 'planned'].includes(act.kind) ||
      (act.kind === 'ran' && !act.byUser && Boolean(act.runs ?? act.writes ?? act.commits)) ||
      (who === 'client' && act.kind === 'replied'),
  );
}

function open(work: Work, turn: Turn, isTold: boolean): Round {
  const { request, at, commit, acts } = turn;
  const before = work.rounds.at(-1);
  work.at = at;
  // What a timer or a finished job sets off is more of the turn before it.
  if (before && (!request?.text || !isTold)) return before;
  const { branch = '', worktree = '' } = request ?? acts[0] ?? {};
  const round: Round = {
    number: work.rounds.length,
    at,
    where: { branch, worktree },
    commit,
    ...describeRequest(request?.text ?? '', request?.answers, before),
    midTurn: request?.midTurn,
    replies: [],
    ending: 'open',
  };
  work.rounds.push(round);
  work.offered = round.kind === 'task' ? undefined : work.offered;
  if (request && isPastedPlan(request.text)) setPlan(work, { source: 'plan', ...readPlan(request.text) });
  return round;
}

function fold(work: Work, round: Round, act: Exclude<Act, Command>, isRecent: boolean): void {
  const { at } = act;
  if (act.kind === 'edited' || act.kind === 'read') round.ending = 'open';
  switch (act.kind) {
    case 'replied':
    case 'asked':
      round.replies = [...round.replies.filter(({ text }) => text !== act.text), replyOf(at, act.text)];
      round.ending = 'open';
      if (isRecent) followPlan(work, round, act.text);
      return;
    case 'edited':
    case 'changed':
      return touch(work, round, act);
    case 'read':
      round.read = [...new Set([act.file, ...(round.read ?? [])])].slice(0, 4);
      return;
    case 'planned': {
      // Claude Code writes a plan to a file, and then puts its text alone up for approval.
      const plan = readPlan(act.text);
      work.offered = plan && markOf(plan);
      const written = work.plan?.title === plan?.title ? work.plan?.file : undefined;
      return setPlan(work, { source: 'plan', file: act.file ?? written, ...plan });
    }
    case 'listed':
      return list(work, round, act);
    case 'refused':
      if (act.what === 'plan' && work.plan?.source === 'plan') work.plan = { ...work.plan, isUnapproved: true };
      round.action = act.what === 'plan' ? undefined : { kind: 'refused', text: act.text ?? 'a call' };
      return;
    case 'compacted':
      if (act.text) work.summary = { text: presentOf(act.text), at, round: round.number };
      return;
    case 'ended':
      // A client's bookkeeping after a rate limit or an interrupt does not finish the turn.
      if (act.ending !== 'finished' || round.ending === 'open') round.ending = act.ending;
      return;
    case 'said':
    case 'rewound':
  }
}

/** Most replies are never quoted, so each is taken apart only when it is asked for. */
function replyOf(at: string, text: string): Reply {
  let passages: Passage[] | undefined;
  return {
    at,
    text,
    get passages() {
      return (passages ??= passagesOf(text));
    },
  };
}

/** A file's marks are what all its edits add up to. */
function touch(work: Work, round: Round, act: Act & { kind: 'edited' | 'changed' }): void {
  const edits = act.kind === 'edited' ? act.files : act.files.map((path) => ({ path, added: [], removed: [] }));
  for (const { path, added = [], removed = [] } of edits) {
    // Git gives a new folder as one entry.
    if (work.files.some((file) => file.path.startsWith(`${path}/`))) continue;
    const old = work.files.find((file) => file.path === path);
    const at = (act.kind === 'changed' && act.changedAt) || act.at;
    const net = (
      known: readonly string[] = [],
      now: readonly string[],
      undone: readonly string[],
      back: readonly string[] = [],
    ) => [...known.filter((mark) => !undone.includes(mark)), ...now.filter((mark) => !back.includes(mark))].slice(-200);
    const file = {
      path,
      at: old && old.at > at ? old.at : at,
      added: net(old?.added, added, removed, old?.removed),
      removed: net(old?.removed, removed, added, old?.added),
      wasDirty: act.kind === 'changed' || old?.wasDirty,
    };
    work.files = [...work.files.filter((each) => each !== old), file];
  }
  round.edits = true;
  const { plan } = work;
  // What git shows at a turn's end was changed before the report, and so before any list in it.
  const isAfter = plan?.round === round.number && (act.kind === 'edited' || plan.source === 'plan');
  if (isAfter && edits.some(({ path }) => path !== plan.file))
    work.plan = { ...plan, isBegun: true, isUnapproved: undefined };
  round.where = { branch: act.branch, worktree: act.worktree };
  const path = edits.at(-1)?.path;
  if (act.kind === 'edited' && path) round.action = { kind: 'edited', path };
}

/** Gives whether the uncommitted changes are put aside afterwards, so that a run would be of other code. */
function run(work: Work, round: Round, act: Act & Command, isStashed: boolean): boolean {
  const { at, command, branch, worktree, switched } = act;
  // A server that was left running may be stopped long after its turn, as late as the client's exit.
  const isLate =
    round.ending !== 'open' && !act.running && (act.status === undefined || work.running.includes(command));
  if (!act.byUser && !isLate) Object.assign(round, { ending: 'open', action: act });
  work.running = [...work.running.filter((each) => each !== command), ...(act.running ? [command] : [])].slice(-3);
  if (act.changes) work.changedAt = act.changes === 'before' ? at : new Date(Date.parse(at) + 1).toISOString();
  if (act.commits) round.commits = at;
  // Without hooks, an edit that a script made is not seen. The check after it is.
  const carriesOut = isApprovedPlan(round.request) && !act.byUser && (act.changes ?? act.runs) !== undefined;
  if (carriesOut && work.plan?.round === round.number) work.plan = { ...work.plan, isBegun: true };
  work.isPushed = act.pushed ?? (act.commits ? false : work.isPushed);
  const amended =
    act.published && command.includes('--amend') && work.published.findLast((it) => !it.startsWith('http'));
  work.published = [...new Set([...work.published.filter((it) => it !== amended), ...(act.published ?? [])])];
  const isNewBranch = switched !== undefined && /\s(?:-[bBcC]|--create)\s/.test(command);
  const where = { branch: isNewBranch || act.commits ? (switched ?? branch) : round.where.branch, worktree };
  if (worktree === round.where.worktree && where.branch !== round.where.branch) {
    // The work has been taken along, and its checks with it.
    work.runs = work.runs.map((each) => ({ ...each, where }));
    round.where = where;
  }
  const dated = { at, session: work.session, commit: round.commit, where: { branch: switched ?? branch, worktree } };
  if (!isStashed || act.stash === 'pop')
    work.runs = [...work.runs, ...(act.runs ?? []).map((each) => ({ ...each, ...dated }))];
  return act.stash ? act.stash === 'push' : isStashed;
}

function list(work: Work, round: Round, { steps: given, merge }: Act & { kind: 'listed' }): void {
  const steps = given.map((step) => ({ ...step, text: stepText(step.text) }));
  const { plan } = work;
  if (merge && steps.every(({ id }) => id === undefined)) {
    if (plan) setPlan(work, { ...plan, steps: mergeSteps(plan.steps, steps) });
    else round.ticked = [...(round.ticked ?? []), ...steps.map(({ text }) => text)].slice(-30);
    return;
  }
  const isOpen = plan?.steps.some(({ state }) => state !== 'done');
  const known = merge && plan?.source === 'todo' && (isOpen || !steps[0]?.text) ? plan.steps : [];
  const heading = isOpen && { title: plan?.title, file: plan?.file };
  setPlan(work, { source: 'todo', ...heading, steps: merge ? mergeSteps(known, steps) : steps });
}

function followPlan(work: Work, round: Round, reply: string): void {
  const { plan } = work;
  const steps = remainingIn(reply);
  const isTracked =
    plan?.source === 'todo' && plan.round === round.number && plan.steps.some(({ state }) => state !== 'done');
  if (steps.length > 0 && !isTracked) return setPlan(work, { source: 'reply', file: plan?.file, steps });
  const ticked = plan && plan.source !== 'todo' && tickByWords(plan.steps, reply);
  if (ticked && ticked.some((step, index) => step !== plan.steps[index])) setPlan(work, { ...plan, steps: ticked });
}

function setPlan(work: Work, { steps, ...plan }: Omit<Plan, 'steps' | 'at' | 'session'> & Partial<Plan>): void {
  if (steps?.length) work.plan = { ...plan, steps, at: work.at, session: work.session, round: work.rounds.length - 1 };
}
