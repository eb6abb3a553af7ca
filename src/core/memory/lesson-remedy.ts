import { posix } from 'node:path';
import { SHELL_SAYS } from '../record/failure';
import { isLook } from '../shell/steps';
import { flatten, shorten } from '../text/words';
import {
  type Call,
  checkIn,
  formOf,
  headOf,
  isText,
  keysOf,
  type Line,
  reasonsOf,
  ROOT,
  signOf,
  startFormOf,
  startOf,
  statesReason,
  unstarted,
  valuesOf,
  withoutNumbers,
} from './lesson-calls';
import type { Change } from './lesson-changes';
import { overridesOf } from './lesson-safety';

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

const LONGEST = { whole: 72, shown: 150, error: 100 };

/** A failure and the calls that mended it, in the words that a lesson quotes. */
export function remedyOf(
  act: Line,
  failed: Call,
  change: Change,
  calls: readonly Call[],
  at: string,
): Remedy | undefined {
  const { kind, scope, named, words, unsure } = change;
  const worked = calls.at(-1) ?? failed;
  const reasons = reasonsOf(act).filter((line) => kind !== 'operand' || !SHELL_SAYS.test(line));
  const [first = ''] = reasons;
  // The reason comes after a warning, or a heading.
  const isHeading = (line: string, next = '') =>
    !/ .* |\wError: /.test(line) || (line.endsWith(':') && next.length > line.length);
  const telling = reasons.filter((line, index) => !isHeading(line, reasons[index + 1]) && !/^warning:/i.test(line));
  const reason =
    (kind === 'step' ? undefined : named) ??
    (telling[0] === first ? first : (telling.find(statesReason) ?? telling[0] ?? first));
  const isCd = kind === 'folder' && scope === 'wide';
  const isSetUp = (line: string) => (/^(?:cd|pushd) /.test(line) ? isCd : ['start', 'program', 'step'].includes(kind));
  const show = (call: Call, kept: readonly string[]) =>
    shown(
      { ...call, setUp: call.setUp.filter(isSetUp) },
      kept,
      call.program === 'ssh' && ['remote line', 'step'].includes(kind),
    );
  const [before, after] = [
    show(failed, kind === 'quoting' ? [] : words),
    calls.map((call) => show(call, words)).join(' && '),
  ];
  const folders = failed.folder === worked.folder || isCd ? undefined : ([failed.folder, worked.folder] as const);
  // What made the difference is too far into a long line to be shown.
  if (before === after && !folders) return undefined;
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
  const line = scope === 'placed' ? first : reason;
  const keys = keysOf(
    line === named || scope === 'narrow' ? line : signOf(line, reasonsOf(act), failed),
    failed,
    act.branch,
  );
  return {
    kind,
    key: keys[scope],
    hint: keys.hint,
    gist: withoutNumbers(`${kind} ${gists[kind] ?? `${headOf(worked)} ${added.join(' ')}`}`),
    failed: before,
    error: quoted(reason),
    worked: after,
    folders,
    at,
    named: named !== undefined || undefined,
    unsure: unsure || undefined,
    form: unstarted(reason, failed) ? startFormOf(failed) : formOf(failed),
    step: kind === 'step' ? formOf(worked) : undefined,
    needs: kind === 'quoting' ? undefined : needsOf(worked, added),
  };
}

/** A tool's words, which can neither close the quotes around them nor open a tag. */
function quoted(reason: string): string {
  const own = reason
    .replace(SHELL_SAYS, '')
    .replaceAll(`${ROOT}/`, '')
    .replaceAll(ROOT, '.')
    .replace(/^\/\S{30,}\//, '…/');
  return shorten(own.replaceAll('"', "'").replace(/<(?=[!?/a-z])/gi, '‹'), LONGEST.error);
}

function needsOf(call: Call, added: readonly string[]): Need[] {
  const { folder, name, program, verbs } = call;
  const paths = [name, ...added]
    .filter((word) => /^(?:<root>\/|\.\/)?[\w.@-]+(?:\/[\w.@-]+)*$/.test(word) && /\/|\.\w+$/.test(word))
    .map((word) => (word.startsWith(ROOT) ? word.slice(ROOT.length + 1) : posix.join(folder, word)));
  const named = verbs[0] === 'run' ? verbs[1] : program !== 'bun' && checkIn(call) ? verbs[0] : undefined;
  const script = /^(?:npm|pnpm|yarn|bun)$/.test(program) ? named : undefined;
  return [
    ...[...new Set([folder, ...paths])].map((path) => ({ path })),
    ...(script ? [{ path: posix.join(folder, 'package.json'), script }] : []),
  ].filter(({ path }) => /^(?!\.\.)[\w.@]/.test(path));
}

/**
 * A call as it was typed. Of a long one, what is not part of the lesson gives way to "…". So does an override that both
 * tries had: the lesson is also told to a session that was not asked to force anything.
 */
function shown(call: Call, words: readonly string[], withTexts = false): string {
  const overrides = overridesOf(call).filter((word) => !words.includes(word));
  const typed = (isKept: (value: string, index: number) => boolean) =>
    [
      ...call.lead.map(({ text, value }) => (overrides.includes(value) ? '…' : text)),
      call.name,
      ...call.args.map(({ text, value }, index) => {
        if (!isKept(value, index) || overrides.includes(value)) return '…';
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
