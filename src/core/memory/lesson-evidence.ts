import { termsOf } from '../language/terms';
import type { Act, Command } from '../record/acts';
import { IN_SOURCE } from '../record/runs/reasons';
import type { Session } from '../record/weave';
import { argumentsOf } from '../shell/programs';
import { isLook, operandsOf, stepsOf } from '../shell/steps';
import {
  allKeysOf,
  type Call,
  callsOf,
  checkIn,
  formOf,
  headOf,
  isPlainLook,
  isText,
  names,
  reasonsOf,
  ROOT,
  startFormOf,
  statesReason,
  suspectsOf,
  unstarted,
  valuesOf,
} from './lesson-calls';
import { changeIn } from './lesson-changes';
import { type Remedy, remedyOf } from './lesson-remedy';
import { isUnsafe } from './lesson-safety';

/** One failure of a command, with what then worked if anything did. */
export interface Stumble {
  /** Its act's id, which a fork of the session repeats. */
  readonly id: string;
  readonly at: string;
  readonly by: string;
  readonly turn: string;
  readonly keys: readonly string[];
  /** The same command then worked with nothing done in between, so the failure came and went by itself. */
  readonly passing?: boolean;
  readonly remedy?: Remedy;
  /** The words of its command that the user's request had too. */
  readonly topic?: readonly string[];
}

export interface Evidence {
  /** It tells of the commands from this time on; if empty, of all. */
  readonly from: string;
  readonly stumbles: readonly Stumble[];
  /** When each form last worked. */
  readonly worked: ReadonlyMap<string, string>;
}

interface Tried {
  readonly act: Act & Command;
  readonly turn: string;
  readonly calls: readonly Call[];
  readonly looks: boolean;
  /** How many edits the session had made before it. */
  readonly edits: number;
}

/** A remedy is looked for in so many of the next commands, of which so many may do more than look. */
const REACH = { all: 40, deeds: 10 };
const MOST_STEPS = 2;
const LONGEST_REQUEST = 300;
/** The words of commands that set up, make or mend something for a later one. */
const PREPARING =
  /(?:^|[\W_])(?:install|i|ci|add|sync|tidy|restore|download|fetch|pull|push|setup|init|bootstrap|trust|login|build|compile|generate|gen|codegen|migrate|seed|fmt|format|fix|write|up|start|restart|clean|chmod|kill|pkill)(?![a-z])/;
/** Verbs that many programs and most requests have. */
const VAGUE = termsOf('add check create run show');

/** What one session shows of commands that failed, and of what worked, as far as the acts from `since` on can change it. */
export function evidenceOf({ head, turns }: Session, since = ''): Evidence {
  const commands: Pick<Tried, 'act' | 'turn' | 'edits'>[] = [];
  let edits = 0;
  for (const { id: turn, acts } of turns) {
    for (const act of acts) {
      if (act.kind === 'ran' && !act.running) commands.push({ act, turn, edits });
      if (act.kind === 'edited' || (act.kind === 'ran' && !act.status && changesCode(act))) edits++;
    }
  }
  const earlier = commands.splice(0, commands.findLastIndex(({ act }) => act.at < since) + 1 - REACH.all);
  const all = commands.map((command): Tried => {
    const calls = callsOf(command.act);
    return { ...command, calls, looks: calls.every(isLook) };
  });
  const stumbles = all.flatMap((tried, index): Stumble[] => {
    const { act, turn, calls } = tried;
    const keys = allKeysOf(act, calls);
    if (keys.length === 0) return [];
    let deeds = 0;
    const next = all
      .slice(index + 1, index + 1 + REACH.all)
      .filter((each) => each.act.subagent === act.subagent && (deeds += Number(!each.looks)) <= REACH.deeds);
    const outcome = outcomeOf(tried, next);
    // An operand that was refused by name belonged to that one task.
    const mayRecur = outcome.remedy && !(outcome.remedy.kind === 'operand' && outcome.remedy.named);
    const topic = mayRecur ? topicOf(calls, turns.find(({ id }) => id === turn)?.request?.text ?? '') : undefined;
    return [{ id: act.id, at: act.at, by: head.by, turn, keys, topic, ...outcome }];
  });
  const from = (earlier.length > 0 && all[0]?.act.at) || '';
  return { from, stumbles, worked: formsThatWorked(all, earlier.some(setsUp)) };
}

function topicOf(calls: readonly Call[], request: string): string[] | undefined {
  // A long request has every word.
  const asked = request.length > LONGEST_REQUEST ? [] : termsOf(request.replace(/https?:\S+/g, ''));
  // Of an address only the end counts. Files differ from one task to the next.
  const words = calls.flatMap(({ isFed, verbs, args }) =>
    isFed ? [] : [...verbs, ...args.flatMap(({ value }) => /^[\w/-]+\/([a-z]+)$/.exec(value)?.[1] ?? [])],
  );
  const topic = [...new Set(termsOf(words.join(' ')))].filter((term) => asked.includes(term) && !VAGUE.includes(term));
  return topic.length > 0 ? topic : undefined;
}

/** Some clients keep their shell, so after an `export` a bare program proves nothing about the next session. */
function setsUp({ act }: Pick<Tried, 'act'>): boolean {
  return /(?:^|[;&] *)(?:export|source|\.|nvm) /m.test(act.command);
}

function formsThatWorked(all: readonly Tried[], isSetUp: boolean): Map<string, string> {
  const worked = new Map<string, string>();
  for (const tried of all) {
    isSetUp ||= setsUp(tried);
    for (const call of workingCalls(tried)) {
      if (!isLook(call) || call.verbs.length > 0) worked.set(formOf(call), tried.act.at);
      if (!isSetUp) worked.set(startFormOf(call), tried.act.at);
    }
  }
  return worked;
}

function workingCalls({ act, calls }: Tried): readonly Call[] {
  const isClean = act.status === 0 && !act.errors && !act.runs?.some(({ passed }) => passed === false);
  return isClean
    ? calls.filter(({ isUnseen }) => !isUnseen || act.runs?.some(({ passed, tally }) => passed && tally))
    : [];
}

function changesCode({ command, stash, switched, writes }: Command): boolean {
  return (
    Boolean(stash ?? switched ?? (writes && !/^(?:rm|cp|ln|touch) /.test(command))) ||
    /\b(?:sed|perl) -\w*i|\bgit (?:checkout|restore|reset|apply)\b|\bpython3? - ?<<[^]*(?:write|…$)/.test(command)
  );
}

function isRedRun({ runs = [], errors = [] }: Command): boolean {
  return runs.some(({ failing, tally }) => failing.length > 0 || tally) || errors.some((line) => IN_SOURCE.test(line));
}

/** A pipe has left nothing of a red test run but its last lines. */
function isCutShort({ runs = [], errors = [], status }: Command): boolean {
  return status === 0 && runs.some(({ kind }) => kind === 'test') && !errors.some(statesReason);
}

function outcomeOf(failure: Tried, next: readonly Tried[]): Pick<Stumble, 'passing' | 'remedy'> {
  const reasons = reasonsOf(failure.act);
  // A bare "FAIL", or a task runner's word of a status, would be the same failure as every other.
  const isBare = !reasons.some((line) => line.includes(' ')) || /\bexited \(\d+\)$/.test(reasons[0] ?? '');
  if (isBare || isCutShort(failure.act)) return {};
  const isRed = isRedRun(failure.act);
  let suspects = suspectsOf(failure.calls, reasons);
  let fallback: Remedy | undefined;
  for (const [index, tried] of next.entries()) {
    const edited = tried.edits > failure.edits || (changesCode(tried.act) && !changesCode(failure.act));
    const isMissing = suspects.some((call) => reasons.some((line) => unstarted(line, call)));
    const isFurther = (isMissing || !edited) && getsFurther(failure.act, tried.act);
    const working = isFurther ? tried.calls.filter(({ isFed }) => !isFed) : workingCalls(tried);
    const repeats = (failed: Call) => working.find((call) => isRepeat(failed, call));
    const last = suspects.at(-1);
    if (!last) break;
    const isAgain = suspects.every(repeats);
    const akin = hasBegun(failure.act) ? undefined : working.find((call) => isOnOtherFiles(last, call));
    const again = isAgain ? repeats(last) : akin;
    const steps = again && !edited ? stepsBefore(again, tried, next.slice(0, index), failure) : [];
    if (isAgain && steps.length === 0) return { passing: (!edited && !isFurther) || undefined };
    if (isAgain) return { remedy: stepRemedy(failure, last, steps, tried) };
    suspects = suspects.filter((failed) => !repeats(failed));
    for (const failed of suspects) {
      for (const worked of working) {
        const check = checkIn(failed) === checkIn(worked) ? checkIn(failed) : undefined;
        const change = changeIn({ failed, worked, reasons, edited, isRed, check });
        const remedy = change && remedyOf(failure.act, failed, change, [worked], tried.act.at);
        // A look such as `go version` shows that the program starts, but the work itself shows it better.
        if (remedy && !remedy.unsure && (isLook(failed) || !isLook(worked))) return { remedy };
        if (!fallback || (fallback.unsure && remedy && !remedy.unsure)) fallback = remedy;
      }
    }
    if (steps.length > 0) return { remedy: stepRemedy(failure, last, steps, tried) };
  }
  return { remedy: fallback };
}

/** A check that never began may be given other files the second time. */
function isOnOtherFiles(failed: Call, call: Call): boolean {
  if (headOf(call) !== headOf(failed) || call.folder !== failed.folder || !checkIn(failed)) return false;
  const kept = valuesOf(call);
  return valuesOf(failed).every((word) => kept.includes(word) || /^[^-].*[/.]/.test(word));
}

/** It came as far as the code: a test passed, or a line was found at fault. */
function hasBegun({ runs = [], errors = [] }: Command): boolean {
  return runs.some(({ tally }) => tally?.includes('passed')) || errors.some((line) => IN_SOURCE.test(line));
}

/** What could not even begin, and now finds fault with the work in progress, has been mended. */
function getsFurther(failed: Command, later: Command): boolean {
  return !hasBegun(failed) && hasBegun(later) && !later.errors?.includes(failed.errors?.[0] ?? '');
}

/** The same call again. Its message may have been reworded, but not its script. */
function isRepeat(failed: Call, call: Call): boolean {
  const cd = ({ setUp }: Call) => setUp.filter((each) => each.startsWith('cd ') && !each.includes(ROOT)).join();
  const words = (each: Call) =>
    valuesOf(each)
      .filter((value) => !isText(value) || each.program === 'ssh')
      .join();
  return (
    formOf(failed) === formOf(call) && words(failed) === words(call) && (cd(failed) === '' || cd(failed) === cd(call))
  );
}

/** What was done, and not only looked at, between a failure and its repeat. */
function stepsBefore(again: Call, tried: Tried, between: readonly Tried[], failure: Tried): Call[] {
  const isCheck = ({ act }: Tried) => act.runs?.some(({ kind }) => kind !== 'build') && !/fix|write/.test(act.command);
  const calls = [
    ...between.flatMap((each) => (isCheck(each) || each.act.status || each.act.errors ? [] : each.calls)),
    ...tried.calls.slice(0, tried.calls.indexOf(again)),
  ];
  const isProbe = (call: Call) =>
    call.program === 'ssh'
      ? stepsOf(call.args.at(-1)?.value ?? '').every(isLook)
      : isLook(call) ||
        /^(?:curl|wget|ping|gh (?:api|pr|run|issue))\b/.test(headOf(call)) ||
        (call.program === 'kill' && !call.isFed) ||
        call.args.some(({ value }) => isText(value));
  const known = [...failure.calls, again].map(workOf);
  return calls.filter((call) => !isProbe(call) && !known.includes(workOf(call)));
}

/** A program and its verbs do the same work again, but the build of another package is a step of its own. */
function workOf(call: Call): string {
  if (checkIn(call) !== 'build') return headOf(call);
  const values = call.args.map(({ value }) => value);
  return [headOf(call), call.folder, argumentsOf(call.program, values).workspace].join(' ');
}

/** Whatever else was done between a failure and its repeat may have had nothing to do with it. */
function prepares(call: Call): boolean {
  const words = valuesOf(call);
  return !words.includes('--check') && words.some((word) => PREPARING.test(word));
}

function stepRemedy(failure: Tried, failed: Call, done: readonly Call[], tried: Tried): Remedy | undefined {
  const naming = (call: Call) =>
    reasonsOf(failure.act).find(
      (line) =>
        (call.verbs.length > 0 && names(line, headOf(call))) ||
        call.args.some(({ value }) => !value.startsWith('-') && value !== call.verbs[0] && names(line, value)),
    );
  // Staging, committing and merging are the work itself.
  const isWork = (call: Call) => /^git (?:add|commit|pull|rm|mv|rebase|merge|cherry-pick)\b/.test(headOf(call));
  const all = done.filter(
    (call, index) => !isWork(call) && done.findLastIndex((other) => headOf(other) === headOf(call)) === index,
  );
  // A step may name what the failure names only because both were given it.
  const isShared = (call: Call) =>
    operandsOf(call).some((word) => word !== call.verbs[0] && valuesOf(failed).includes(word));
  const pointed = all.find((call) => naming(call) && (prepares(call) || !isShared(call)));
  const preparing =
    all.length > MOST_STEPS || (headOf(failed).startsWith('git push') && done.some(isWork)) ? [] : all.filter(prepares);
  const steps = pointed ? [pointed] : preparing.length > 0 ? preparing : all.slice(-MOST_STEPS);
  if (
    steps.length === 0 ||
    isPlainLook(failed) ||
    // One assertion fails in the same words as any other.
    (!pointed && /\bexpect(?:ed)?\b|\bassert/i.test(failure.act.errors?.[0] ?? '')) ||
    // A step that is left out of the lesson may have been the cure.
    (pointed ? steps : all).some((step) => isUnsafe(step))
  )
    return undefined;
  const [named, words] = [pointed && naming(pointed), steps.flatMap(valuesOf)];
  // What a look shows may change by itself, as a run on a server does.
  const isApart = isLook(failed) && steps.every(({ program }) => program !== failed.program);
  const unsure = !pointed && (preparing.length === 0 || isApart);
  return remedyOf(
    failure.act,
    failed,
    { kind: 'step', scope: pointed ? 'wide' : 'loose', named, words, unsure },
    steps,
    tried.act.at,
  );
}
