import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { shellQuote } from '../text/quoting';
import { isCmdlet } from './cmdlets';

/** A backslash that parts two names, which to Bash would only be an escape that does nothing. */
export const WINDOWS_PATH = /^[^'"`]*[\w.:~]\\[\w.*]/;
export const HERE_STRING = /(?<!['"\w])@(?<mark>['"])\r?\n(?<block>[^]*?)(?:\r?\n\k<mark>@|$)/g;
/** How deep one script's syntax is followed, so that the stack holds. */
export const MOST_NESTING = 200;

/**
 * The syntax of a command line. Codex calls its shell Bash on Windows too, so the line itself says which shell it is for.
 * One for PowerShell is respelled first, and then read by the same parser.
 */
export function parseLine(line: string): SyntaxNode {
  const script = parse(line);
  const signs = new Set<'bash' | 'powershell'>();
  const look = (node: SyntaxNode, nesting: number): void => {
    if (node.type === 'HereDoc' || (!script.errors?.length && isOfBash(node))) signs.add('bash');
    if (node.type === 'Command' && isOfPowerShell(node)) signs.add('powershell');
    if (node.type === 'Redirect' && (node.target?.text === '$null' || WINDOWS_PATH.test(node.target?.text ?? '')))
      signs.add('powershell');
    if (nesting < MOST_NESTING) forEachChild(node, (child) => look(child, nesting + 1));
  };
  look(script, 0);
  const isOther = signs.has('powershell') || (script.errors?.length && BEYOND_BASH.test(line));
  return isOther && !signs.has('bash') ? parse(respelled(line)) : script;
}

/** Syntax at which the Bash parser gives up: a call operator, a block after its head, a type, a bracket as an argument. */
const BEYOND_BASH = /(?:^|[;\n])\s*(?:& |\[\w|\$[\w:]+ ?=|\()|\) ?\{| @?\(|\\["']/;

function isOfBash(node: SyntaxNode): boolean {
  return (
    ['If', 'For', 'While', 'Case'].includes(node.type) ||
    (node.type === 'Command' && node.prefix.some(({ type }) => type === 'Assignment') && node.name !== undefined)
  );
}

function isOfPowerShell({ name, args }: Command): boolean {
  const words = [name, ...args].map((word) => word?.text ?? '');
  return (
    isCmdlet(words[0] ?? '') ||
    /^(?:\$[\w:]+ ?=|(?:try|%) ?\{)/.test(words.slice(0, 2).join(' ')) ||
    words.some((word) => WINDOWS_PATH.test(word) || /^@['"]\r?\n|^"?\$env:/.test(word))
  );
}

const TOKEN = new RegExp(
  [
    /(?<blank>[ \t\r]+|`\r?\n|<#[^]*?(?:#>|$)|(?<!\S)#.*)/,
    HERE_STRING,
    /'(?<plain>(?:[^']+|'')*)'?/,
    /"(?<filled>(?:[^"`$]+|`[^]|""|\$\((?:[^()\n]|\([^()\n]{0,200}\)){0,200}\)|\$)*)"?/,
    /\[(?:System\.)?IO\.File\]::(?<method>\w+)\(/,
    /(?<open>[$@]?\(|@?\{)/,
    /(?<close>[)}])/,
    /(?<joint>&&|\|\|?|[;\n])/,
    /(?<redirect>[*\d]?>>?(?:&\d)?)/,
    /\$(?:env:)?(?<variable>\w+) *=(?!=) */,
    /(?<word>&|(?:\$\{[\w:]+\}|`[^\r\n]|[^\s'"(){};|&>`])+|`)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
/** A statement that starts so is a value or a construct, and starts no program of its own. */
const NO_PROGRAM = /^(?:[$[!-]|\d+$|(?:if|elseif|else|for|foreach|while|do|switch|try|catch|finally|function)$)/i;

/** The same commands in Bash's syntax. A block or a bracket becomes a substitution, which may run any number of times. */
function respelled(line: string): string {
  let [bash, depth] = ['', 0];
  let place: 'start' | 'program' | 'value' | 'arguments' = 'start';
  const add = (text: string, isValue: boolean) => {
    const lead = place === 'start' && isValue ? 'echo ' : place === 'value' && !isValue ? "'$'; " : '';
    bash += lead + text;
    place = 'arguments';
  };
  for (const { groups = {} } of line.matchAll(TOKEN)) {
    const { blank, block, plain, filled, method, open, close, joint, redirect, variable, word } = groups;
    const text = block ?? plain?.replaceAll("''", "'");
    if (blank !== undefined) bash += ' ';
    else if (text !== undefined) add(shellQuote(text), true);
    else if (filled !== undefined) add(withVariables(filled.replaceAll('""', '"')), true);
    else if (redirect !== undefined) bash += ` ${redirect.replace(/^\*(?=>&)/, '2').replace('*', '&')}`;
    else if (method !== undefined || open !== undefined) {
      add(`$( ${method ?? ''} `, true);
      [place, depth] = [method === undefined ? 'start' : 'arguments', depth + 1];
    } else if (close !== undefined && depth > 0) [bash, place, depth] = [`${bash}\n)`, 'arguments', depth - 1];
    else if (joint !== undefined && place !== 'start') [bash, place] = [`${bash} ${joint} `, 'start'];
    else if (variable !== undefined && place === 'start') [bash, place] = [`${bash}${nameOf(variable)}=`, 'value'];
    else if (word === '&') [bash, place] = [place === 'value' ? `${bash}'$'; ` : bash, 'program'];
    else if (word !== undefined) add(withVariables(word.replaceAll('\\', '/')), NO_PROGRAM.test(word));
  }
  return bash + '\n)'.repeat(depth);
}

/** Text in which only variables mean anything, and a backtick escapes. */
function withVariables(text: string): string {
  if (/^\$null$/i.test(text)) return '/dev/null';
  const inner = text.replace(/`([^])|\$\{?(?:env:)?(\w+)\}?|[\\"$]/gi, (found, escaped?: string, name?: string) =>
    name === undefined ? (escaped ?? found).replace(/[\\"$`]/, '\\$&') : `\${${nameOf(name)}}`,
  );
  return `"${inner.replace(/^~(?=\/|$)/, '${HOME}').replaceAll('${LASTEXITCODE}', '$?')}"`;
}

function nameOf(variable: string): string {
  return variable.toUpperCase().replace(/^USERPROFILE$/, 'HOME');
}
