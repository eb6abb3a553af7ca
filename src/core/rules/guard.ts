import { shortHash } from '../text/hash';

export const GUARD_ACTIONS = ['deny', 'ask', 'warn'] as const;
export type GuardAction = (typeof GUARD_ACTIONS)[number];

/** What is checked before a tool runs. It has `edit`, `run` or both. */
export interface Guard {
  /** Globs from the project's root. One without a slash matches at any depth, and a folder covers all that is in it. */
  readonly edit?: string | readonly string[];
  /** Commands, each a program and any words that it must be given. */
  readonly run?: string | readonly string[];
  /** Paths and commands that it does not apply to. */
  readonly except?: string | readonly string[];
  /** `edit` applies only to files that are there already. */
  readonly existing?: boolean;
  /** `run` applies only to what would reach these git branches. */
  readonly branch?: string | readonly string[];
  readonly action: GuardAction;
}

export interface Rule {
  readonly text: string;
  readonly guard?: Guard;
}

/** The same for a sentence wherever it is kept, whatever its case, punctuation and emphasis. */
export function ruleId(text: string): string {
  // The pattern for all scripts takes milliseconds to compile.
  const words = text
    .normalize()
    .toLowerCase()
    .match(/[^ -~]/.test(text) ? /[\p{L}\p{N}]+/gu : /[a-z\d]+/g) ?? [text];
  // `-O2` is not `-o2`, and C++ is not C#.
  const marks = text.match(/(?<![\w-])-[A-Z]\w*|(?<=[A-Za-z])(?:\+\+|#)/g) ?? [];
  return shortHash([...words, ...marks].join(' ')).slice(-6);
}

export function listOf(value: string | readonly string[] | undefined): readonly string[] {
  return typeof value === 'string' ? [value] : (value ?? []);
}

/** One value as itself, so that the usual guard reads simply. */
export function oneOrMore(values: readonly string[]): string | readonly string[] | undefined {
  return values.length > 1 ? values : values[0];
}

/** "denies edits to db/**", "asks before git commit". */
export function describeGuard(guard: Guard, code: (text: string) => string): string {
  const { edit, run, except, existing, branch, action } = guard;
  const all = (values: Guard['edit']) => listOf(values).map(code).join(', ');
  const targets = [
    edit && `edits to ${existing ? 'existing files of ' : ''}${all(edit)}`,
    run && all(run) + (branch ? ` on ${all(branch)}` : ''),
  ];
  const verb = { deny: 'denies', ask: 'asks before', warn: 'warns of' }[action];
  return `${verb} ${targets.filter(Boolean).join(' and ')}${except ? ` except ${all(except)}` : ''}`;
}
