import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { shellQuote } from '../text/quoting';
import { twinOf } from './cmdlets';
import { HERE_STRING, WINDOWS_PATH } from './powershell';
import { argumentsOf, programName, unwrap } from './programs';

/** A word as it was typed, and without its quotes. */
export interface Word {
  readonly text: string;
  readonly value: string;
}

/** One command of a line as it was typed, without its redirections. */
export interface Step {
  /** What stands before the program: assignments, and wrappers such as `sudo` or `uv run`. */
  readonly lead: readonly Word[];
  /** The program, with its folder if one was typed. Empty for an assignment that stands alone. */
  readonly name: string;
  readonly program: string;
  readonly args: readonly Word[];
  /** It reads the output of the step before it. */
  readonly isFed: boolean;
  /** The line's status says nothing of it: a pipe, a `;` or a `||` follows. */
  readonly isHidden: boolean;
  /** What it prints about a failure is thrown away. */
  readonly isMuted: boolean;
}

const MOST = { nesting: 50, steps: 40 };

/** The commands of a line in their order, without those in substitutions. Never throws. */
export function stepsOf(line: string): Step[] {
  const steps: Step[] = [];
  const visit = (node: SyntaxNode, isFed: boolean, isHidden: boolean, nesting: number): void => {
    if (nesting > MOST.nesting || steps.length >= MOST.steps) return;
    if (node.type === 'Command') steps.push({ ...wordsOf(node), isFed, isHidden });
    else if (['Script', 'CompoundList', 'Pipeline', 'AndOr'].includes(node.type) && 'commands' in node) {
      for (const [index, child] of node.commands.entries()) {
        const isLast = index === node.commands.length - 1;
        const hides = node.type === 'AndOr' ? node.operators.includes('||', index) : !isLast;
        visit(child, isFed || (node.type === 'Pipeline' && index > 0), isHidden || hides, nesting + 1);
      }
    } else if (node.type !== 'Word') forEachChild(node, (child) => visit(child, isFed, isHidden, nesting + 1));
  };
  // PowerShell goes on after a backtick.
  const joined = line.replace(/ `\r?\n/g, ' ');
  visit(parse(joined.replace(HERE_STRING, (_, __, block: string) => shellQuote(block))), false, false, 0);
  return steps;
}

function wordsOf(command: Command): Omit<Step, 'isFed' | 'isHidden'> {
  const word = (node: { text: string; value?: unknown }) => ({
    text: node.text,
    value: typeof node.value === 'string' && !WINDOWS_PATH.test(node.text) ? node.value : node.text,
  });
  const words = [...(command.name ? [command.name] : []), ...command.args].map(word);
  // To PowerShell `$env:CI = 1` sets up, while `$url = …` and a text that stands alone start nothing that is shown.
  const typed = words.map(({ text }) => text).join(' ');
  const at = /^\$env:\w+ ?=/.test(typed) ? words.length : unwrap(words.map(({ value }) => value)).program;
  const isValue = /^\$\w+ ?=|^"[^"/]*"$/.test(typed);
  const name = words[at]?.value ?? '';
  return {
    lead: [...command.prefix.filter((each) => each.type === 'Assignment').map(word), ...words.slice(0, at)],
    name,
    program: isValue ? 'echo' : (twinOf(name, ['.'])?.[0] ?? programName(name)),
    args: words.slice(at + 1),
    isMuted: command.redirects.some(
      (each) =>
        each.type === 'Redirect' &&
        each.target?.value === '/dev/null' &&
        (each.operator === '&>' || each.descriptor?.type === 'FileDescriptor'),
    ),
  };
}

const listed = (words: string) => new Set(words.split(' '));
const LOOKERS = listed(
  'ls cat head tail less wc grep egrep rg ag find fd tree stat file du df pwd echo printf which type command test [ ' +
    'true false read wait exit sleep date sort uniq cut tr awk sed nl jq diff xxd tee ps pgrep lsof ss netstat printenv env whoami id',
);
const LOOKING_VERBS = listed(
  'status log logs diff show list ls view ps version help info blame grep ls-files rev-parse cat-file describe checks',
);

/** Its arguments without the options and their values. */
export function operandsOf({ program, args }: Step): readonly string[] {
  const values = args.map(({ value }) => value);
  return argumentsOf(program, values).operands;
}

/** The operands that say what a program is to do, such as `pr diff`. */
export function verbsOf(step: Step): string[] {
  if (LOOKERS.has(step.program)) return [];
  const operands = operandsOf(step).slice(0, 2);
  const end = operands.findIndex((word) => !/^[a-z][\w:-]*$/.test(word) || /^[\da-f]{7,}$/.test(word));
  return end < 0 ? operands : operands.slice(0, end);
}

/** It only shows something. What it prints is content, and that it finds nothing is an answer. */
export function isLook(step: Step): boolean {
  return (
    (LOOKERS.has(step.program) && !(step.program === 'sed' && step.args.some(({ value }) => value.startsWith('-i')))) ||
    verbsOf(step).some((verb) => LOOKING_VERBS.has(verb)) ||
    step.args.some(({ value }) => value === '--help' || value === '--version')
  );
}
