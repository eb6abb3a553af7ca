import { posix } from 'node:path';
import type { Act, Command } from '../record/acts';
import { IN_SOURCE, SHELL_SAYS } from '../record/failure';
import type { Session } from '../record/weave';
import { isLook, stepsOf } from '../shell/steps';
import { flatten, shorten } from '../text/words';
import {
  allKeysOf,
  type Call,
  callsOf,
  formOf,
  headOf,
  isPlainLook,
  isText,
  keysOf,
  names,
  reasonsOf,
  ROOT,
  startFormOf,
  startOf,
  suspectsOf,
  unstarted,
  valuesOf,
  withoutNumbers,
} from './lesson-calls';
import { type Change, changeIn, isOverride } from './lesson-remedies';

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
}

export interface Remedy {
  readonly kind: Change['kind'];
  /** Which of the failure's keys it answers. */
  readonly key: string;
  readonly hint: string;
  /** The same for remedies that make the same change. */
  readonly gist: string;
  readonly failed: string;
  /** A tool's words, and so data. */
  readonly error: string;
  readonly worked: string;
  /** Where each ran, if that made the difference. */
  readonly folders?: readonly [failed: string, worked: string];
  /** When it worked. */
  readonly at: string;
  /** The failure named what was then changed. */
  readonly named?: boolean;
  readonly unsure?: boolean;
  /** The form that failed, and that of the step which had to come first. */
  readonly form: string;
  readonly step?: string;
  readonly needs?: readonly Need[];
}

/** A file or folder of the project that a remedy depends on, or a script in a package.json. */
export interface Need {
  readonly path: string;
  readonly script?: string;
}

export interface Evidence {
  readonly stumbles: readonly Stumble[];
  /** When each form last worked. */
  readonly worked: ReadonlyMap<string, string>;
}

interface Tried {
  readonly act: Act & Command;
  readonly turn: string;
  readonly calls: readonly Call[];
  /** How many edits the session had made before it. */
  readonly edits: number;
}

/** A remedy is looked for in so many of the next commands, of which so many may do more than look. */
const REACH = { all: 40, deeds: 10 };
const MOST_STEPS = 2;
const LONGEST = { whole: 72, shown: 150, error: 100 };

/** What one session shows of commands that failed, and of what worked. */
export function evidenceOf({ head, turns }: Session): Evidence {
  const all: Tried[] = [];
  let edits = 0;
  for (const { id: turn, acts } of turns) {
    for (const act of acts) {
      if (act.kind === 'ran' && !act.running) all.push({ act, turn, calls: callsOf(act), edits });
      if (act.kind === 'edited' || (act.kind === 'ran' && !act.status && changesCode(act))) edits++;
    }
  }
  const stumbles = all.flatMap((tried, index): Stumble[] => {
    const { act, turn, calls } = tried;
    const keys = allKeysOf(act, calls);
    if (keys.length === 0) return [];
    let deeds = 0;
    const next = all
      .slice(index + 1, index + 1 + REACH.all)
      .filter(
        (each) => each.act.subagent === act.subagent && (deeds += Number(!each.calls.every(isLook))) <= REACH.deeds,
      );
    const outcome = outcomeOf(tried, next);
    return [{ id: act.id, at: act.at, by: head.by, turn, keys, ...outcome }];
  });
  return { stumbles, worked: formsThatWorked(all) };
}

function formsThatWorked(all: readonly Tried[]): Map<string, string> {
  const worked = new Map<string, string>();
  let isSetUp = false;
  for (const tried of all) {
    // Some clients keep their shell, so after an `export` a bare program proves nothing about the next session.
    isSetUp ||= /(?:^|[;&] *)(?:export|source|\.|nvm) /m.test(tried.act.command);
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
    /\b(?:sed|perl) -\w*i|\bgit (?:stash|checkout|restore|reset|apply)\b/.test(command)
  );
}

function isRedRun({ runs = [], errors = [], status }: Command): boolean {
  // A pipe may have left nothing of a red run but its last word.
  const isCut = status === 0 && !errors.some(statesReason);
  return (
    runs.some(({ kind, failing, tally }) => failing.length > 0 || tally || (isCut && kind === 'test')) ||
    errors.some((line) => IN_SOURCE.test(line))
  );
}

function statesReason(line: string): boolean {
  return line.includes(': ');
}

function outcomeOf(failure: Tried, next: readonly Tried[]): Pick<Stumble, 'passing' | 'remedy'> {
  const reasons = reasonsOf(failure.act);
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
    // A check that never began may be given other files the second time.
    const akin =
      hasBegun(failure.act) || !failure.act.runs ? undefined : working.find((call) => headOf(call) === headOf(last));
    const again = isAgain ? repeats(last) : akin;
    const steps = again && !edited ? stepsBefore(again, tried, next.slice(0, index), failure) : [];
    if (isAgain && steps.length === 0) return { passing: (!edited && !isFurther) || undefined };
    if (isAgain) return { remedy: stepRemedy(failure, last, steps, tried) };
    suspects = suspects.filter((failed) => !repeats(failed));
    const check = failure.act.runs?.find(({ kind }) => tried.act.runs?.some((run) => run.kind === kind))?.kind;
    for (const failed of suspects) {
      for (const worked of working) {
        const change = changeIn({ failed, worked, reasons, edited, isRed, check });
        const remedy = change && remedyOf(failure, failed, change, [worked], tried);
        // A look such as `go version` shows that the program starts, but the work itself shows it better.
        if (remedy && !remedy.unsure && (isLook(failed) || !isLook(worked))) return { remedy };
        if (!fallback || (fallback.unsure && remedy && !remedy.unsure)) fallback = remedy;
      }
    }
    if (steps.length > 0) return { remedy: stepRemedy(failure, last, steps, tried) };
  }
  return { remedy: fallback };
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
      : isLook(call) || /^(?:curl|wget|ping|gh)$/.test(call.program) || call.args.some(({ value }) => isText(value));
  const known = [...failure.calls, again].map(headOf);
  return calls.filter((call) => !isProbe(call) && !known.includes(headOf(call)));
}

function stepRemedy(failure: Tried, failed: Call, done: readonly Call[], tried: Tried): Remedy | undefined {
  const naming = (call: Call) =>
    reasonsOf(failure.act).find(
      (line) =>
        (call.verbs.length > 0 && names(line, headOf(call))) ||
        call.args.some(({ value }) => !value.startsWith('-') && value !== call.verbs[0] && names(line, value)),
    );
  // Staging and committing are the work itself.
  const all = done.filter(
    (call, index) =>
      !/^git (?:add|commit|rm|mv|rebase|merge|cherry-pick)\b/.test(headOf(call)) &&
      done.findLastIndex((other) => headOf(other) === headOf(call)) === index,
  );
  const pointed = all.find(naming);
  const steps = pointed ? [pointed] : all.slice(-MOST_STEPS);
  if (
    steps.length === 0 ||
    isPlainLook(failed) ||
    steps.some((step) => valuesOf(step).some((word) => isOverride(word, step)))
  )
    return undefined;
  const [named, words] = [pointed && naming(pointed), steps.flatMap(valuesOf)];
  const unsure = !pointed && all.length > MOST_STEPS;
  return remedyOf(failure, failed, { kind: 'step', scope: 'wide', named, words, unsure }, steps, tried);
}

function remedyOf({ act }: Tried, failed: Call, change: Change, calls: readonly Call[], tried: Tried): Remedy {
  const { kind, scope, named, words, unsure } = change;
  const worked = calls.at(-1) ?? failed;
  const reasons = reasonsOf(act).filter((line) => kind !== 'operand' || !SHELL_SAYS.test(line));
  const [first = ''] = reasons;
  // A word or two is a heading, and the reason follows it.
  const reason =
    (kind === 'step' ? undefined : named) ??
    (first.split(' ').length > 2 ? first : (reasons.find(statesReason) ?? first));
  const isCd = kind === 'folder' && named !== undefined;
  const isSetUp = (line: string) => (/^(?:cd|pushd) /.test(line) ? isCd : ['start', 'program', 'step'].includes(kind));
  const show = (call: Call, kept: readonly string[]) =>
    shown(
      { ...call, setUp: call.setUp.filter(isSetUp) },
      kept,
      call.program === 'ssh' && ['remote line', 'step'].includes(kind),
    );
  const added = valuesOf(worked).filter((word) => words.includes(word) && !isText(word));
  const gists: Partial<Record<Change['kind'], string>> = {
    quoting: '',
    start: startOf(worked),
    program: startOf(worked),
    folder: worked.folder,
    'other way': headOf(worked),
    'remote line': reason,
    step: headOf(worked),
  };
  const keys = keysOf(reason, failed, act.branch);
  return {
    kind,
    key: keys[scope],
    hint: keys.hint,
    gist: withoutNumbers(`${kind} ${gists[kind] ?? `${headOf(worked)} ${added.join(' ')}`}`),
    failed: show(failed, kind === 'quoting' ? [] : words),
    error: shorten(reason.replace(SHELL_SAYS, '').replaceAll(`${ROOT}/`, ''), LONGEST.error),
    worked: calls.map((call) => show(call, words)).join(' && '),
    folders: failed.folder === worked.folder || isCd ? undefined : [failed.folder, worked.folder],
    at: tried.act.at,
    named: named !== undefined || undefined,
    unsure: unsure || undefined,
    form: unstarted(reason, failed) ? startFormOf(failed) : formOf(failed),
    step: kind === 'step' ? formOf(worked) : undefined,
    needs: kind === 'quoting' ? undefined : needsOf(worked, added),
  };
}

function needsOf({ folder, name, program, verbs }: Call, added: readonly string[]): Need[] {
  const paths = [name, ...added]
    .filter((word) => /^(?:<root>\/|\.\/)?[\w.@-]+(?:\/[\w.@-]+)*$/.test(word) && /\/|\.\w+$/.test(word))
    .map((word) => (word.startsWith(ROOT) ? word.slice(ROOT.length + 1) : posix.join(folder, word)));
  const script = /^(?:npm|pnpm|yarn|bun)$/.test(program) ? verbs.at(-1) : undefined;
  return [
    ...[...new Set([folder, ...paths])].map((path) => ({ path })),
    ...(script ? [{ path: posix.join(folder, 'package.json'), script }] : []),
  ].filter(({ path }) => /^(?!\.\.)[\w.@]/.test(path));
}

/** A call as it was typed. Of a long one, what is not part of the lesson gives way to "…". */
function shown(call: Call, words: readonly string[], withTexts = false): string {
  const typed = (isKept: (value: string, index: number) => boolean) =>
    [
      ...call.lead.map(({ text }) => text),
      call.name,
      ...call.args.map(({ text, value }, index) => {
        if (!isKept(value, index)) return '…';
        return isText(value) && text.length > 30 && !withTexts ? `${/^[\w-]+=/.exec(value)?.[0] ?? ''}"…"` : text;
      }),
    ]
      .join(' ')
      .replace(/…(?: …)+/g, '…');
  const whole = typed(() => true);
  const isPart = (value: string, index: number) =>
    call.verbs.includes(value) ||
    words.includes(value) ||
    (value.startsWith('-') && words.includes(call.args[index + 1]?.value ?? value)) ||
    (index === call.verbs.length && value.length < 30);
  const feeder = call.feeder && !isLook(call) ? `${shown({ ...call.feeder, setUp: [] }, [])} | ` : '';
  return shorten(
    flatten([...call.setUp, feeder + (whole.length > LONGEST.whole ? typed(isPart) : whole)].join(' && ')),
    LONGEST.shown,
  );
}
