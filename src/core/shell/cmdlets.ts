import { posix } from 'node:path';

/** A cmdlet's arguments, told apart. */
interface Given {
  /** The paths that a parameter has, by its name or else by its place. */
  readonly paths: (...names: string[]) => string[];
  readonly value: (name: string) => string | undefined;
  readonly has: (name: string) => boolean;
}

type Twin = (given: Given, args: readonly string[]) => readonly string[];

/** The parameters that take a value. Any start of a name stands for it. */
const VALUED =
  'path literalpath filepath destination destinationpath newname name outfile value encoding itemtype type filter ' +
  'include exclude erroraction ea inputobject delimiter width first last skip tail totalcount pattern uri variable';

const ownPaths = ({ paths }: Given) => paths('path', 'literalpath', 'filepath');
const naming =
  (program: string): Twin =>
  (given) => [program, ...ownPaths(given)];
const renamed =
  (program: string): Twin =>
  (_, args) => [program, ...args];
const transferring =
  (program: string): Twin =>
  (given) => [program, ...ownPaths(given), ...given.paths('destination')];
const removing: Twin = (given) => {
  const paths = ownPaths(given);
  const options = [...(given.has('recurse') ? ['-r'] : []), ...(given.has('force') ? ['-f'] : [])];
  // Without a path, it takes those that the pipe brings.
  return paths.length > 0 ? ['rm', ...options, ...paths] : ['xargs', 'rm', ...options];
};
const renaming: Twin = (given) => {
  const [[from = ''], [to = '']] = [ownPaths(given), given.paths('newname')];
  return ['mv', from, posix.join(posix.dirname(from), posix.basename(to))];
};
const creating: Twin = (given) => [
  /^d/i.test(given.value('itemtype') ?? given.value('type') ?? '') ? 'mkdir' : 'touch',
  posix.join(ownPaths(given)[0] ?? '', given.value('name') ?? ''),
];
const downloading: Twin = ({ value }, args) => ['curl', ...args, '-o', value('outfile')?.replaceAll('\\', '/') ?? '-'];
const selecting: Twin = ({ value }) =>
  value('first') ? ['head', '-n', value('first') ?? ''] : value('last') ? ['tail', '-n', value('last') ?? ''] : ['cat'];

/** Each of PowerShell's commands that the product must understand, with its aliases, as the Unix command that does the same. */
const TWINS: Readonly<Record<string, Twin>> = {
  'set-location chdir': naming('cd'),
  'push-location': naming('pushd'),
  'pop-location': naming('popd'),
  'remove-item del erase rd': removing,
  'copy-item copy': transferring('cp'),
  'move-item': transferring('mv'),
  'rename-item ren': renaming,
  'new-item': creating,
  'set-content add-content clear-content out-file tee-object export-csv': naming('tee'),
  'writealltext writealllines writeallbytes appendalltext': (given) => ['tee', ...ownPaths(given).slice(0, 1)],
  'invoke-webrequest invoke-restmethod iwr': downloading,
  'get-childitem get-item gci': naming('ls'),
  'get-content': naming('cat'),
  'test-path': naming('test'),
  'select-object': selecting,
  'out-string out-host': () => ['cat'],
  'select-string': (given, args) => ['grep', ...(given.has('notmatch') ? ['-v'] : []), ...args.filter(isOperand)],
  'write-host write-output': renamed('echo'),
  'start-sleep': renamed('sleep'),
  'invoke-expression': renamed('eval'),
};
const NAMES = new Map(Object.entries(TWINS).flatMap(([names, twin]) => names.split(' ').map((name) => [name, twin])));

/** Whether a program's name is one that only PowerShell has. */
export function isCmdlet(name: string): boolean {
  return (
    /^[A-Z][a-z]+(?:[A-Z][a-z]+)?-[A-Z][A-Za-z]+$/.test(name) || (name.includes('-') && NAMES.has(name.toLowerCase()))
  );
}

/** False only when a line has none of the commands that `twinOf` knows. */
export function mayHaveTwin(line: string): boolean {
  return line
    .toLowerCase()
    .split(/[^\w-]+/)
    .some((word) => NAMES.has(word));
}

/** The words of the Unix command that does what this one of PowerShell's does. Undefined for any other program. */
export function twinOf(program: string, args: readonly string[]): readonly string[] | undefined {
  const twin = NAMES.get(program.toLowerCase());
  const given = twin && parametersOf(args);
  return given && (given.has('whatif') ? ['true'] : twin(given, args));
}

function parametersOf(args: readonly string[]): Given {
  const named = new Map<string, string>();
  const placed: string[] = [];
  // The blanks in `a.ts, b.ts` part no arguments.
  const words = args
    .join('\0')
    .replace(/\0?,\0?/g, ',')
    .split('\0')
    .filter(Boolean);
  for (let index = 0; index < words.length; index++) {
    const [word = '', start, attached] = /^-(\w+)(?::(.*))?$/s.exec(words[index] ?? '') ?? [words[index]];
    const lower = start?.toLowerCase() ?? '';
    const name = lower.length > 1 ? VALUED.split(' ').find((each) => each.startsWith(lower)) : undefined;
    if (start === undefined) placed.push(word);
    else named.set(name ?? lower, attached ?? (name ? (words[++index] ?? '') : ''));
  }
  return {
    value: (name) => named.get(name),
    has: (name) => [...named].some(([start, value]) => name.startsWith(start) && !/false/i.test(value)),
    paths: (...names) =>
      (names.map((name) => named.get(name)).find(Boolean) ?? placed.shift())?.replaceAll('\\', '/').split(',') ?? [],
  };
}

function isOperand(word: string): boolean {
  return !word.startsWith('-');
}
