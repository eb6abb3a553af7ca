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
const FOLDER_OPTION = /^(?:--prefix|--cwd|--dir|--directory|-C)$/;
const WORKSPACE_OPTION = /^(?:--filter|-F|--workspace|-w|workspace)$/;
const ALL_WORKSPACES = /^(?:-r|--recursive|--workspaces|-ws)$/;
const OTHER_FILE = /^(?:-f|--file|--makefile|--justfile|--if-present|-g|--global)$/;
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
  const operands: Word[] = [];
  let folder: string | undefined;
  let workspace: string | undefined;
  let isElsewhere = false;
  for (let index = 1; index < words.length; index++) {
    const word = words[index];
    if (!word || /^(?:--|\d?>.*|<|[-–—→]|->)$/.test(word.text)) break;
    const previous = words[index - 1];
    // A wide gap starts a column of descriptions.
    if (previous && operands.length > 0 && word.offset - previous.offset - previous.text.length > 1) break;
    const [option = '', attached] = word.text.split('=', 2);
    const value = () => (attached ?? words[++index]?.text ?? '').replace(/^["']|["']$/g, '');
    if (FOLDER_OPTION.test(option)) folder = value();
    else if (WORKSPACE_OPTION.test(option) && !(program === 'pnpm' && option === '-w')) workspace = value();
    else if (ALL_WORKSPACES.test(option)) workspace = '';
    else if (OTHER_FILE.test(option)) isElsewhere = true;
    else if (!option.startsWith('-') && !/^\d+$/.test(option)) operands.push(word);
  }
  return { operands, folder, workspace, isElsewhere };
}

function readsAsEnglish({ passage }: Command, operands: readonly Word[]): boolean {
  const isCommon = ({ text }: Word) =>
    /^(?:sure|it|the|a|an|this|that|them|your|to|is|in|of|and|or|changes|sense|works?)$/i.test(text);
  return (
    operands.some(isCommon) || (passage.code?.language.match(/^(?:text|txt|plain)?$/) != null && operands.length > 3)
  );
}
