import { argumentsOf } from '../shell/programs';
import { matchesIn } from '../text/matches';
import type { Command, Word } from './commands';
import type { Passage } from './passages';

/** A command that asks for a package script, a make target or a just recipe. */
export interface Invocation {
  readonly command: Command;
  readonly runner: 'package' | 'make' | 'just';
  readonly name: Word;
  /** The folder that it is run in, where the command says so. */
  readonly folder: string | undefined;
  /** It picks among a workspace's packages: by this name or path, or all of them when empty. */
  readonly workspace?: string;
  /** Without `run`, the name may be a program that a dependency installs. */
  readonly mayBeProgram: boolean;
  /** Only named, as in "the `lint` script", which could as well be a file or another tool's. */
  readonly isNamedOnly?: boolean;
}

const NAME = /^\w[\w:.-]{0,80}$/;
const ALL_WORKSPACES = /^(?:-r|--recursive|--workspaces)$/;
const OTHER_FILE = ['-f', '--file', '--makefile', '--justfile', '--if-present', '-g', '--global'];
const BUILT_IN = new Set(
  `add approve-builds audit bin cache check ci config constraints create dedupe deploy dlx doctor env exec explain fetch global help i import info init install licenses link list login logout ls node npm outdated pack patch patch-commit patch-remove plugin pm prune publish rebuild remove repl rm root search self-update server set setup store tag un uninstall unlink up update upgrade upgrade-interactive version view why workspaces x`.split(
    ' ',
  ),
);

export function invocationsOf(command: Command): Invocation[] {
  const program = command.words[0]?.text ?? '';
  if (!/^(?:npm|pnpm|yarn|bun|make|just)$/.test(program)) return [];
  const { operands, folder = command.folder, workspace, isElsewhere } = readOptions(command, program);
  const [first, second] = operands;
  if (!first || isElsewhere) return [];
  const invocation = (runner: Invocation['runner'], name: Word | undefined, mayBeProgram = false) =>
    name && NAME.test(name.text) && !name.text.includes('::')
      ? [{ command, runner, name, folder, workspace, mayBeProgram }]
      : [];

  if (program === 'make' || program === 'just') {
    if (readsAsEnglish(command, operands)) return [];
    const targets = program === 'make' ? operands.filter(({ text }) => !text.includes('=')) : [first];
    return targets.flatMap((target) => invocation(program, target));
  }
  if (first.text === 'run' || first.text === 'run-script') {
    const isFile = program === 'bun' && /\.[cm]?[jt]sx?$/.test(second?.text ?? '');
    return isFile ? [] : invocation('package', second, program === 'yarn' || program === 'bun');
  }
  if (program === 'npm') return /^(?:test|start|stop)$/.test(first.text) ? invocation('package', first) : [];
  const isBuiltIn = BUILT_IN.has(first.text) || (program === 'bun' && /^(?:test|build)$|\./.test(first.text));
  return isBuiltIn || /^v?\d/.test(first.text) ? [] : invocation('package', first, true);
}

const NAMED = /`(\w[\w:-]{0,60})`\** (?:(?:npm|pnpm|yarn|package|[Mm]ake|Makefile|just) )?(script|target|recipe)\b/g;

/** "The `lint` script", "the `deploy` target". */
export function namedIn(passage: Passage): Invocation[] {
  if (passage.code) return [];
  return matchesIn(passage.text, NAMED).map(({ index, 1: text = '', 2: noun }) => {
    const name = { text, offset: index + 1 };
    const command = { passage, words: [name], folder: undefined, isPlaced: false };
    const runner = noun === 'script' ? 'package' : noun === 'target' ? 'make' : 'just';
    return { command, runner, name, folder: undefined, mayBeProgram: false, isNamedOnly: true };
  });
}

function readOptions({ words }: Command, program: string) {
  const end = words.findIndex(({ text }) => /^(?:--|\d?>.*|<(?: .*)?|[-–—→]|->)$/.test(text));
  const all = words.slice(1, end < 0 ? undefined : end);
  const read = (args: readonly Word[]) =>
    argumentsOf(
      program,
      args.map(({ text }) => text.replace(/(?<=^|=)["']|["']$/g, '')),
    );
  // A wide gap after the first operand starts a column of descriptions.
  const [first = Infinity] = read(all).at;
  const last = all.findIndex(
    ({ text, offset }, index) => index >= first && (all[index + 1]?.offset ?? 0) > offset + text.length + 1,
  );
  const args = last < 0 ? all : all.slice(0, last + 1);
  const given = read(args);
  const operands = given.at.flatMap((index) => args[index] ?? []).filter(({ text }) => !/^\d+$/.test(text));
  const named = operands[0]?.text === 'workspace' ? operands.splice(0, 2)[1]?.text : given.workspace;
  const workspace = args.some(({ text }) => ALL_WORKSPACES.test(text)) ? '' : named;
  return { operands, folder: given.folder, workspace, isElsewhere: given.has(...OTHER_FILE) };
}

function readsAsEnglish({ passage }: Command, operands: readonly Word[]): boolean {
  const isCommon = ({ text }: Word) =>
    /^(?:sure|it|the|a|an|this|that|them|your|to|is|in|of|and|or|changes|sense|works?)$/i.test(text);
  return (
    operands.some(isCommon) || (passage.code?.language.match(/^(?:text|txt|plain)?$/) != null && operands.length > 3)
  );
}
