import { shortHash } from '../text/hash';
import { redact } from '../text/secrets';
import { flatten, shorten, withoutColours } from '../text/words';
import type { Observed } from '../record/observed';
import { outcomeOf } from '../record/runs/outcome';
import { readOutput } from '../record/runs/output';
import type { Plan } from './model';
import { passagesOf } from './passages';
import { isPastedPlan, mergeSteps, readPlan, remainingIn, stepText, tickByWords } from './plans';
import { describeRequest } from './requests';
import { withRun } from '../record/runs/standing';
import { presentOf } from './summary';
import { trim } from './trim';
import { branchOf, type Turn, type Work } from './work';

export interface Surroundings {
  /** For acts that have no time. */
  readonly now: string;
  readonly defaultBranch?: string;
  /** A path from the project's root; undefined for a file that is not the project's. */
  readonly inProject: (path: string) => string | undefined;
}

/** Longer texts are pasted logs. Every text is redacted before it is cut any further. */
const SCANNED = 40_000;

/** Adds acts to a session's work, in place. */
export function foldActs(work: Work, acts: readonly Observed[], around: Surroundings): void {
  for (const act of acts) {
    // Times decide what outdates what, so no two acts share one.
    const given = act.at ?? around.now;
    work.at = given > work.at ? given : new Date(Date.parse(work.at) + 1).toISOString();
    if (act.kind === 'said') hear(work, act);
    if (act.branch !== undefined) move(work, act.branch, act.kind === 'said', around);
    if (act.kind !== 'said') foldAct(work, act, around);
  }
  trim(work);
}

function foldAct(work: Work, act: Exclude<Observed, { kind: 'said' }>, around: Surroundings): void {
  if (act.kind === 'ended' && work.turns.length === 0) return;
  const turn = currentTurn(work);
  const { at } = work;
  if (act.kind === 'ran' || act.kind === 'edited' || act.kind === 'read') turn.ending = 'open';
  switch (act.kind) {
    case 'replied':
    case 'asked':
      return reply(work, turn, clean(act.text));
    case 'ran':
      return run(work, turn, act, around);
    case 'edited':
    case 'changed':
      for (const path of act.files.flatMap((file) => around.inProject(file) ?? []).map(cleanLine)) {
        const file = { path, at: act.kind === 'changed' ? (act.changedAt ?? act.at ?? at) : at, turn: turn.number };
        // Git gives a new folder as one entry.
        if (work.files.some((old) => (old.path === path && old.at > file.at) || old.path.startsWith(`${path}/`)))
          continue;
        work.files = [...work.files.filter((old) => old.path !== path), file];
        turn.edits = true;
      }
      return;
    case 'read': {
      const path = around.inProject(act.file);
      if (path) turn.read = [...new Set([cleanLine(path), ...(turn.read ?? [])])].slice(0, 4);
      return;
    }
    case 'planned': {
      const file = act.file && cleanLine(around.inProject(act.file) ?? act.file);
      return setPlan(work, { source: 'plan', file, ...readPlan(clean(act.text)) });
    }
    case 'listed': {
      const steps = act.steps.map((step) => ({ ...step, text: stepText(clean(step.text)) }));
      const plan = currentPlan(work);
      if (steps.every(({ id }) => id === undefined) && act.merge) {
        if (plan) setPlan(work, { ...plan, steps: mergeSteps(plan.steps, steps) });
        else turn.ticked = [...(turn.ticked ?? []), ...steps.map(({ text }) => text)].slice(-30);
        return;
      }
      const isOpen = plan?.steps.some(({ state }) => state !== 'done');
      const known = act.merge && plan?.source === 'todo' && (isOpen || !steps[0]?.text) ? plan.steps : [];
      const heading = isOpen && { title: plan?.title, file: plan?.file };
      return setPlan(work, {
        source: 'todo',
        ...heading,
        steps: act.merge ? mergeSteps(known, steps) : steps.slice(0, 30),
      });
    }
    case 'compacted':
      if (act.text) work.summary = { text: presentOf(clean(act.text)), at, turn: turn.number };
      return;
    case 'ended':
      // A client's bookkeeping after a rate limit or an interrupt does not finish the turn.
      if (act.ending !== 'finished' || turn.ending === 'open') turn.ending = act.ending;
  }
}

function hear(work: Work, act: Observed & { kind: 'said' }): void {
  const text = clean(act.text);
  const digest = shortHash(flatten(text).slice(0, 2000));
  const last = work.turns.at(-1);
  const known = act.fromHook ? undefined : work.turns.slice(-3).find((turn) => turn.fromHook && turn.digest === digest);
  if (known) return void (known.fromHook = undefined);
  const queued = act.midTurn ? undefined : work.turns.slice(-3).find((turn) => turn.midTurn && turn.digest === digest);
  if (queued) {
    // It was only now taken from the queue, so the replies since then answered the request before it.
    work.turns[work.turns.indexOf(queued) - 1]?.replies.push(...queued.replies);
    work.turns = work.turns.filter((turn) => turn !== queued);
  } else if (last?.digest === digest && last.replies.length === 0 && last.ending === 'open') return;
  const before = work.turns.at(-1);
  if (before?.ending === 'open' && !act.midTurn) before.ending = 'finished';
  work.turns.push({
    number: (last?.number ?? 0) + 1,
    at: work.at,
    digest,
    ...describeRequest(text, act.answers && cleanLine(act.answers), before),
    ...(act.midTurn && { midTurn: true }),
    fromHook: act.fromHook,
    replies: [],
    ending: 'open',
  });
  if (isPastedPlan(text)) setPlan(work, { source: 'plan', ...readPlan(text) });
}

function reply(work: Work, turn: Turn, text: string): void {
  const digest = shortHash(flatten(text));
  // A hook and the transcript may both bring a reply.
  if (!turn.replies.some((old) => old.digest === digest)) turn.ending = 'open';
  turn.replies = [
    ...turn.replies.filter((old) => old.digest !== digest),
    { at: work.at, digest, passages: passagesOf(text) },
  ];
  const plan = currentPlan(work);
  const steps = remainingIn(text);
  const isTracked =
    plan?.source === 'todo' && plan.turn === turn.number && plan.steps.some(({ state }) => state !== 'done');
  if (steps.length > 0 && !isTracked) return setPlan(work, { source: 'reply', file: plan?.file, steps });
  const ticked = plan && plan.source !== 'todo' && tickByWords(plan.steps, text);
  if (ticked && ticked.some((step, index) => step !== plan.steps[index])) setPlan(work, { ...plan, steps: ticked });
}

function run(work: Work, turn: Turn, act: Observed & { kind: 'ran' }, around: Surroundings): void {
  const { command, output, exitCode } = act;
  const { runs, commits, switched, published } = outcomeOf(act, { folder: '/', home: '/' });
  const lines = (texts: readonly string[], most: number) =>
    texts.slice(0, most).map((it) => shorten(cleanLine(it), 200));
  const program = /^(?:cd \S+ && )?(\w+(?: [a-z]+)?)/.exec(command)?.[1] ?? '';
  if (turn.failure?.program === program) turn.failure = undefined;
  // These answer a question with their status.
  if (runs.length === 0 && exitCode && !/^(?:grep|rg|ls|test|diff|cat|find|which|git diff)\b/.test(program)) {
    const errors = lines(readOutput(output, exitCode).errors, 4);
    turn.failure = { program: cleanLine(program), text: `${shorten(cleanLine(command), 120)}: ${errors.join(' ')}` };
  }
  for (const check of runs) {
    work.runs = withRun(work.runs, {
      ...check,
      command: shorten(cleanLine(check.command), 160),
      scope: lines(check.scope, 8),
      failing: lines(check.failing, 20),
      errors: lines(check.errors, 4),
      at: work.at,
      session: work.session,
      turn: turn.number,
    });
  }
  if (commits) turn.commits = true;
  if (switched) move(work, switched, false, around);
  for (const text of published) {
    const entry = { text: shorten(cleanLine(text), 110), turn: currentTurn(work).number };
    work.published = [...work.published.filter((old) => old.text !== entry.text), entry];
  }
}

/** Work that began on the default branch goes with the session to its own branch. Other work stays where it was done. */
function move(work: Work, branch: string, withRequest: boolean, { defaultBranch }: Surroundings): void {
  const stint = work.stints.at(-1);
  if (stint?.branch === branch) return;
  const turn = work.turns.at(-1);
  let from = turn?.number ?? 0;
  if (stint && stint.branch === defaultBranch && !work.stints.some((old) => old.branch === branch)) {
    from = Math.min(from, Math.max(stint.from, (work.published.at(-1)?.turn ?? -1) + 1));
  } else if (stint && turn?.edits && !withRequest) {
    work.turns.push({ ...turn, number: ++from, at: work.at, replies: [], edits: undefined });
  }
  work.stints = [...work.stints.filter((old) => old.from < from), { branch, from }];
}

function currentTurn(work: Work): Turn {
  const turn = work.turns.at(-1) ?? {
    number: 0,
    at: work.at,
    request: '',
    digest: '',
    kind: 'go-on',
    replies: [],
    ending: 'open',
  };
  if (work.turns.length === 0) work.turns.push(turn);
  return turn;
}

function currentPlan(work: Work) {
  const branch = branchOf(work, currentTurn(work).number);
  return work.plans.findLast(({ turn }) => branchOf(work, turn) === branch);
}

function setPlan(
  work: Work,
  { steps, ...plan }: Pick<Plan, 'source' | 'title' | 'file'> & Partial<Pick<Plan, 'steps'>>,
): void {
  if (!steps?.length) return;
  const replaced = currentPlan(work);
  const next = { ...plan, steps, at: work.at, session: work.session, turn: currentTurn(work).number };
  work.plans = [...work.plans.filter((old) => old !== replaced), next];
}

function clean(text: string): string {
  const scanned = text.length > SCANNED ? text.slice(0, text.lastIndexOf('\n', SCANNED) + 1 || SCANNED) : text;
  return redact(withoutColours(scanned));
}

function cleanLine(text: string): string {
  return flatten(clean(text));
}
