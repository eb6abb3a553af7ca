import { resolve } from 'node:path';
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type WordPart } from 'unbash';
import { flowOf, type FlowState, noteOptions, WHOLE_LINE } from './flow';
import type { Call, Flow, ShellPlace, SimpleCommand } from './model';
import { MOST_NESTING, parseLine } from './powershell';
import { callOf } from './programs';
import { writtenBy, writtenFrom } from './writes';

/** How deep `sh -c` and `eval` are followed. */
const MOST_DEPTH = 4;
const MOST_TURNS = 50;
const WRITES = new Set(['>', '>>', '>|', '<>', '&>', '&>>']);

/** What a shell carries from one command to the next. A subshell gets a copy. */
interface Scope {
  folder: string;
  readonly variables: Map<string, string>;
  readonly home: string;
  readonly depth: number;
  readonly found: SimpleCommand[];
  readonly state: FlowState;
}

/**
 * The simple commands that a line of Bash or PowerShell would run, in order, those in substitutions and in `sh -c` too. Quoted
 * text is data, and so is a here-document unless a shell reads it. A word whose value only the shell knows keeps its `$`. Never throws.
 */
export function simpleCommands(line: string, { folder, home }: ShellPlace): SimpleCommand[] {
  const found: SimpleCommand[] = [];
  visit(
    parseLine(line),
    { folder, home, depth: 0, variables: new Map([['HOME', home]]), found, state: { statements: 0 } },
    WHOLE_LINE,
  );
  return found;
}

/** The words of each command in a line as they are written, with where each starts. Assignments before it are left out. */
export function writtenWords(line: string): { start: number; end: number }[][] {
  const found: { start: number; end: number }[][] = [];
  const collect = (node: SyntaxNode, nesting: number): void => {
    // Positions inside backticks do not always count from the line's start.
    if (nesting > MOST_NESTING || (node.type === 'Script' && node.source !== undefined)) return;
    if (node.type === 'Command' && node.name)
      found.push([node.name, ...node.suffix].map(({ pos, end }) => ({ start: pos, end })));
    forEachChild(node, (child) => collect(child, nesting + 1));
  };
  collect(parse(line), 0);
  return found;
}

function visit(node: SyntaxNode, outer: Scope, flow: Flow, nesting = 0): void {
  if (nesting > MOST_NESTING) return;
  const isApart = ['Subshell', 'CommandExpansion', 'ProcessSubstitution'].includes(node.type);
  const scope = isApart ? subshell(outer) : outer;
  if (node.type === 'Redirected') add(callOf([], scope.folder), node.redirects, scope, flow);
  if (node.type === 'For' && node.wordlist?.[0]) scope.variables.set(node.name.value, valueOf(node.wordlist[0], scope));
  forEachChild(node, (child) => visit(child, scope, flowOf(child, node, flow, scope.state), nesting + 1));
  if (node.type === 'Command') visitCommand(node, scope, flow);
  if (node.type !== 'For' || scope.depth > 0) return;
  // A loop's first turn stands for all, except in what they write.
  for (const word of node.wordlist?.slice(1, MOST_TURNS) ?? []) {
    const turn: Scope = { ...subshell(scope), depth: 1, found: [] };
    turn.variables.set(node.name.value, valueOf(word, scope));
    visit(node.body, turn, flowOf(node.body, node, flow, scope.state), nesting + 1);
    scope.found.push(...turn.found.filter(({ writes, rewrites }) => writes.length + rewrites.length > 0));
  }
}

function visitCommand(command: Command, scope: Scope, flow: Flow): void {
  const given = [...(command.name ? [command.name] : []), ...command.args];
  const isDeclaration = !command.name || ['export', 'local', 'declare'].includes(command.name.value);
  for (const each of isDeclaration ? [...command.prefix, ...command.args] : []) {
    if (each.type === 'Assignment' && each.value.type === 'Word')
      scope.variables.set(each.name, valueOf(each.value, scope));
  }
  const words = given.map((word) => (word.type === 'Word' ? valueOf(word, scope) : word.text));
  const variables = command.prefix.flatMap((each) => (each.type === 'Assignment' ? each.text : []));
  const call = { ...callOf(words, scope.folder), variables };
  const input = inputOf(command.redirects, scope) ?? echoedBy(scope.found.at(-1));
  add(call, command.redirects, scope, flow, input);
  if (call.program === 'set') noteOptions(call.args, scope.state);
  const script = scriptOf(call, input);
  if (script !== undefined && scope.depth < MOST_DEPTH)
    visit(parseLine(script), { ...subshell(scope), folder: call.folder, depth: scope.depth + 1 }, flow);
  if (!['cd', 'pushd', 'popd'].includes(call.program)) return;
  const isBack = call.program === 'popd' || call.args[0] === '-';
  const target = isBack
    ? scope.variables.get('OLDPWD')
    : (call.args.find((word) => !word.startsWith('-')) ?? scope.home);
  scope.variables.set('OLDPWD', scope.folder);
  scope.folder = resolve(scope.folder, target ?? '.');
}

/** The script that a command hands to another shell. */
function scriptOf({ program, args }: Call, input: string | undefined): string | undefined {
  if (program === 'eval') return args.join(' ');
  const start = /^(?:pwsh|powershell|cmd)$/i.test(program)
    ? args.findIndex((arg) => /^[-/]c(?:ommand)?$/i.test(arg))
    : -1;
  if (start >= 0) return args.slice(start + 1).join(' ');
  if (!/^(?:ba|z|da|k)?sh$/.test(program)) return undefined;
  const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
  if (flag >= 0) return args[flag + 1];
  return args.every((arg) => /^-[^n]*$/.test(arg) || arg === 'pipefail') ? input : undefined;
}

/** What a here-document or a here-string gives a command. */
function inputOf(redirects: readonly Redirection[], scope: Scope): string | undefined {
  for (const each of redirects) {
    if (each.type === 'HereDoc') return each.body.text;
    if (each.operator === '<<<' && each.target) return valueOf(each.target, scope);
  }
  return undefined;
}

/** What an `echo` hands to the next command of its pipe. */
function echoedBy(source: SimpleCommand | undefined): string | undefined {
  return source?.program === 'echo' && source.flow.then === '|' ? source.args.join(' ') : undefined;
}

function add(call: Call, redirects: readonly Redirection[], scope: Scope, flow: Flow, input?: string): void {
  const { program, args, folder } = call;
  const redirected = redirects.flatMap((each) =>
    each.type === 'Redirect' && each.target && WRITES.has(each.operator) ? [valueOf(each.target, scope)] : [],
  );
  const source = scope.found.at(-1);
  // `sed -i s/a/b/ $(grep -l …)` is given its names as by `xargs`.
  const handed = source && args.at(-1)?.startsWith('$(') ? writtenFrom(source, program, args.slice(0, -1)) : {};
  const listed = (source?.program === 'find' && handed.writes) || (handed.rewrites ?? []);
  const {
    writes = [],
    removes = [],
    rewrites = [],
  } = call.wrappers.includes('xargs') && source ? writtenFrom(source, program, args) : writtenBy(program, args, input);
  const absolute = (paths: readonly string[], from = folder) =>
    paths.filter((path) => path !== '' && !path.startsWith('/dev/')).map((path) => resolve(from, path));
  const written = [...absolute(redirected, scope.folder), ...absolute([...writes, ...removes])];
  if (program !== '' || written.length > 0)
    scope.found.push({
      ...call,
      flow,
      writes: written,
      removes: absolute(removes),
      rewrites: absolute([...rewrites, ...listed]),
    });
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
  if (/^~(?:\/|$)/.test(word.text)) return scope.home + value.slice(1);
  // Git Bash calls a drive `/c`.
  return scope.home[1] === ':' ? value.replace(/^\/([a-z])\//i, '$1:/') : value;
}
