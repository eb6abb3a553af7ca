import { posix } from 'node:path';
import type { CodeBlock } from '../document/model';
import { writtenWords } from '../shell/commands';
import { unwrap } from '../shell/programs';
import { matchesIn } from '../text/matches';
import { isShell } from './mentions';
import type { Passage } from './passages';

export interface Word {
  readonly text: string;
  /** In its passage. */
  readonly offset: number;
}

export interface Command {
  readonly passage: Passage;
  /** From the program's name on, or from what launches it, such as `npx` and `uv run`. */
  readonly words: readonly Word[];
  /** Where an earlier `cd` has led. */
  readonly folder: string | undefined;
  /** That `cd` is on the same line, and so surely applies. */
  readonly isPlaced: boolean;
}

const IN_PROSE =
  /\b(?:cd [\w./-]{1,100} && )?(?:npm|pnpm|yarn|bun) run [\w:-]{0,60}\w|\bnpm (?:test|start)\b|(?<=\b[Rr]un )(?:make|pnpm|yarn) [\w:-]{0,60}\w/g;

const found = new WeakMap<readonly Passage[], Command[]>();

/** The commands in shell blocks, code spans and prose. */
export function commandsIn(passages: readonly Passage[]): Command[] {
  const commands = found.get(passages) ?? findCommands(passages);
  found.set(passages, commands);
  return commands;
}

function findCommands(passages: readonly Passage[]): Command[] {
  const folders = new Map<CodeBlock, { folder?: string }>();
  return passages.flatMap((passage) => {
    const { text, prose, code, inlines } = passage;
    if (code) {
      const shell = folders.get(code) ?? {};
      folders.set(code, shell);
      return isShell(passage) ? split(passage, text, 0, shell) : [];
    }
    const shell = {};
    const marked = inlines.flatMap(({ kind, content: { start, end } }) =>
      kind === 'code' ? split(passage, text.slice(start, end), start, shell) : [],
    );
    return [...marked, ...matchesIn(prose, IN_PROSE).flatMap((match) => split(passage, match[0], match.index, {}))];
  });
}

/** What documents write around a command, and a shell would misread: a prompt, a remark, a <placeholder>. Offsets stay. */
function asScript(line: string): string {
  return line
    .replace(/^\s*[$>%] |(?<= )\/\/ .*/g, (text) => ' '.repeat(text.length))
    .replace(/<\w[^<>]{0,80}(?<! )>/g, (text) => '_'.repeat(text.length))
    .replace(/(?<=\w +)\((?=\w)/g, '#');
}

function split(passage: Passage, line: string, offset: number, shell: { folder?: string }): Command[] {
  // `make([]T, 0)` is a call in some language.
  if (!line.includes(' ') || /^\w+\(/.test(line)) return [];
  let isPlaced = false;
  return writtenWords(asScript(line)).flatMap((spans) => {
    const all = spans.map(({ start, end }) => ({ text: line.slice(start, end), offset: offset + start }));
    const words = all.slice(unwrap(all.map(({ text }) => text)).launcher);
    if (words[0]?.text !== 'cd') return words.length > 1 ? [{ passage, words, folder: shell.folder, isPlaced }] : [];
    const target = words[1]?.text.replace(/^["']|["']$/g, '') ?? '~';
    isPlaced = true;
    // Lines of one block are often alternatives that each start from the root.
    shell.folder = target.startsWith('..') ? posix.join(shell.folder ?? '', target).slice(0, 300) : target;
    return [];
  });
}
