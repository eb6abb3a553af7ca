import { basename, resolve } from 'node:path';
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type WordPart } from 'unbash';
import type { ShellPlace, SimpleCommand } from './model';
import { unwrap } from './wrappers';
import { writtenBy } from './writes';

/** How deep `sh -c` and `eval` are followed, and how deep one script's syntax, so that the stack holds. */
const MOST_DEPTH = 4;
const MOST_NESTING = 200;
const WRITES = new Set(['>', '>>', '>|', '<>', '&>', '&>>']);

/** What a shell carries from one command to the next. A subshell gets a copy. */
interface Scope {
  folder: string;
  readonly variables: Map<string, string>;
  readonly home: string;
  readonly depth: number;
  readonly found: SimpleCommand[];
}

/**
 * The simple commands that a Bash command line would run, in order, those in substitutions and in `sh -c` too. Quoted
 * text and here-documents are data. A word whose value only the shell knows keeps its `$`. Never throws.
 */
export function simpleCommands(line: string, { folder, home }: ShellPlace): SimpleCommand[] {
  const found: SimpleCommand[] = [];
  visit(parse(line), { folder, home, depth: 0, variables: new Map([['HOME', home]]), found });
  return found;
}

function visit(node: SyntaxNode, outer: Scope, nesting = 0): void {
  if (nesting > MOST_NESTING) return;
  const isApart = ['Subshell', 'CommandExpansion', 'ProcessSubstitution'].includes(node.type);
  const scope = isApart ? subshell(outer) : outer;
  if (node.type === 'Redirected') add([], [], node.redirects, scope);
  // The first value stands for all, which are nearly always alike.
  if (node.type === 'For' && node.wordlist?.[0]) scope.variables.set(node.name.value, valueOf(node.wordlist[0], scope));
  forEachChild(node, (child) => visit(child, scope, nesting + 1));
  if (node.type === 'Command') visitCommand(node, scope);
}

function visitCommand(command: Command, scope: Scope): void {
  const given = [...(command.name ? [command.name] : []), ...command.args];
  const isDeclaration = !command.name || ['export', 'local', 'declare'].includes(command.name.value);
  for (const each of isDeclaration ? [...command.prefix, ...command.args] : []) {
    if (each.type === 'Assignment' && each.value.type === 'Word')
      scope.variables.set(each.name, valueOf(each.value, scope));
  }
  const { words, wrappers, script } = unwrap(
    given.map((word) => (word.type === 'Word' ? valueOf(word, scope) : word.text)),
  );
  add(words, wrappers, command.redirects, scope);
  if (script !== undefined && scope.depth < MOST_DEPTH)
    visit(parse(script), { ...subshell(scope), depth: scope.depth + 1 });
  if (words[0] === 'cd' || words[0] === 'pushd')
    scope.folder = resolve(scope.folder, words.slice(1).find((word) => !word.startsWith('-')) ?? scope.home);
}

function add(
  words: readonly string[],
  wrappers: readonly string[],
  redirects: readonly Redirection[],
  scope: Scope,
): void {
  const [name = '', ...args] = words;
  const program = basename(name).replace(/\.(?:exe|cmd)$/i, '');
  const redirected = redirects.flatMap((each) =>
    each.type === 'Redirect' && each.target && WRITES.has(each.operator) ? [valueOf(each.target, scope)] : [],
  );
  const { writes = [], removes = [] } = writtenBy(
    program,
    args,
    redirects.find((each) => each.type === 'HereDoc')?.body.text,
  );
  const absolute = (paths: readonly string[]) =>
    paths.filter((path) => path !== '' && !path.startsWith('/dev/')).map((path) => resolve(scope.folder, path));
  const paths = { writes: absolute([...redirected, ...writes, ...removes]), removes: absolute(removes) };
  if (program !== '' || paths.writes.length > 0)
    scope.found.push({ program, args, wrappers, folder: scope.folder, ...paths });
}

function subshell(scope: Scope): Scope {
  return { ...scope, variables: new Map(scope.variables) };
}

/** A word without its quotes, with `~` and the variables that the line itself has set. */
function valueOf(word: { text: string; value: string; parts?: readonly WordPart[] }, scope: Scope): string {
  const partValue = (part: WordPart): string => {
    if (part.type === 'DoubleQuoted') return part.parts.map(partValue).join('');
    if ('value' in part) return part.value;
    const name = /^\$\{?(\w+)\}?$/.exec(part.text)?.[1] ?? '';
    return name === 'PWD' ? scope.folder : (scope.variables.get(name) ?? part.text);
  };
  const value = word.parts?.map(partValue).join('') ?? word.value;
  return /^~(?:\/|$)/.test(word.text) ? scope.home + value.slice(1) : value;
}
