import { posix } from 'node:path';
import { SHELL_SAYS, USAGE } from '../record/failure';
import type { CheckKind } from '../record/model';
import { programName } from '../shell/programs';
import { isLook, operandsOf, type Word } from '../shell/steps';
import {
  type Call,
  type FailureKeys,
  headOf,
  isInProject,
  isPlainLook,
  isText,
  names,
  scriptOf,
  startOf,
  unstarted,
  valuesOf,
  withoutNumbers,
} from './lesson-calls';
import { isUnsafe } from './lesson-safety';

/** A call that failed, beside a later one that worked. */
export interface Pair {
  readonly failed: Call;
  readonly worked: Call;
  readonly reasons: readonly string[];
  /** Files were edited in between, which may be why it worked. */
  readonly edited: boolean;
  /** The failure named tests or lines of the code, as work in progress does. */
  readonly isRed: boolean;
  /** Both lines ran this kind of check. */
  readonly check?: CheckKind;
}

/** How the second call differs from the first, in a way that explains why it worked. */
export interface Change {
  readonly kind: (typeof CHANGES)[number]['kind'] | 'step';
  readonly scope: keyof FailureKeys;
  /** The line of the failure that the change answers, if one names a word that was changed. */
  readonly named?: string;
  /** The words that make the difference, on both sides. */
  readonly words: readonly string[];
  /** It may be chance, so it counts only once it has happened twice. */
  readonly unsure?: boolean;
}

interface Difference extends Pair {
  readonly gone: readonly string[];
  readonly added: readonly string[];
  /** From 0 to 1: how much of the arguments is the same. */
  readonly alike: number;
  readonly isSameProgram: boolean;
  /** The program complained of itself or of an operand, so a query or script that it was given is not at fault. */
  readonly isOwn: boolean;
  /** The line in which the shell says that it could not start the program. */
  readonly missing?: string;
  readonly naming: (words: readonly string[]) => string | undefined;
}

type Found = Partial<Omit<Change, 'kind'>> | false;

/** The ways in which a second try can answer a failure. The first that fits decides. A test runs each example. */
export const CHANGES = [
  {
    kind: 'quoting',
    example: ['git add app/[id].ts', 'zsh: no matches found: app/[id].ts', "git add 'app/[id].ts'"],
    counter: ['git add app/id.ts', 'fatal: index is locked', "git add 'app/id.ts'"],
    find({ failed, worked, isSameProgram, naming }: Difference): Found {
      // The second try may be given another pattern, such as `--include='*.ts'` after `--include=*.go`.
      const shape = (value: string) => value.replace(/(?<=[=/]).*?([*?[]).*/, '$1');
      const quoted = (word: Word) =>
        worked.args.find(({ text, value }) => text !== value && shape(value) === shape(word.value));
      const word = failed.args.find((each) => each.text === each.value && naming([each.value]) && quoted(each));
      return (
        isSameProgram &&
        word !== undefined && { named: naming([word.value]), words: [word.value, quoted(word)?.value ?? ''] }
      );
    },
  },
  {
    kind: 'start',
    example: ['go build ./...', 'bash: go: command not found', '/usr/local/go/bin/go vet ./...'],
    counter: ['go build ./...', 'go: no go.mod', 'CGO_ENABLED=0 go version'],
    find({ failed, worked, isSameProgram, missing, alike, edited, isRed, gone, added, naming }: Difference): Found {
      if (!isSameProgram || startOf(failed) === startOf(worked)) return false;
      if (missing) return { named: missing };
      const set = startOf(worked)
        .split(' ')
        .filter((word) => word.includes('='));
      const named = naming([...gone, ...added, ...set]);
      const isSameWork = failed.verbs.join() === worked.verbs.join() && !isPlainLook(failed);
      // A second try often goes without a variable, or runs in the background, for no reason.
      const [had, has] = [failed, worked].map((call) => withoutNumbers(startOf(call)).split(' '));
      const unsure = !named && has?.every((word) => had?.includes(word) || /^(?:nohup|env|time)$/.test(word));
      return isSameWork && (named ? alike >= 0.5 : !edited && alike >= (isRed ? 1 : 0.9)) && { named, unsure };
    },
  },
  {
    kind: 'folder',
    example: ['make test', 'make: no makefile found', 'cd api && make test'],
    counter: ['make test', 'make: no makefile found', 'cd api && make lint'],
    find({ failed, worked, isSameProgram, alike, edited, isRed, reasons }: Difference): Found {
      const target = failed.setUp.findLast((each) => each.startsWith('cd '))?.slice(3) ?? '';
      const refused = reasons.find((line) => /\bcd:/.test(line) && names(line, target));
      // Without any `cd`, it worked only because the shell was there already.
      const isLed = worked.setUp.some((each) => each.startsWith('cd ')) && failed.setUp.join() !== worked.setUp.join();
      const isMoved = refused ? isLed : failed.folder !== worked.folder;
      // The program shows that it looked for an operand under the wrong folder.
      const sought = failed.folder ? failed.args.flatMap(({ value }) => /^[\w.-]+\//.exec(value) ?? []) : [];
      const named = refused ?? reasons.find((line) => sought.some((top) => line.includes(`${failed.folder}/${top}`)));
      const isSameWork = isSameProgram && alike >= 0.9 && !isLook(failed) && !isRed;
      // A folder of another name may hold other work. A shell that had wandered from the root says little of the project.
      const unsure = refused
        ? posix.basename(failed.folder) !== posix.basename(worked.folder)
        : !named && (worked.folder === '' || !isInProject(worked));
      const scope = refused ? 'wide' : 'placed';
      return isMoved && isSameWork && (!edited || named !== undefined) && { named, unsure, scope };
    },
  },
  {
    kind: 'program',
    example: ['python tools/seed.py', 'sh: 1: python: not found', 'python3 tools/seed.py'],
    counter: ['python tools/seed.py', 'sh: 1: python: not found', 'cat tools/seed.py'],
    find({ failed, worked, isSameProgram, missing, alike, edited, isRed, gone, added }: Difference): Found {
      if (isSameProgram || (isLook(worked) && !isLook(failed)) || /^(?:chmod|rm|cp|mv|git)$/.test(worked.program))
        return false;
      if (
        scriptOf(failed) !== undefined &&
        scriptOf(failed) === scriptOf(worked) &&
        givenTo(failed) === givenTo(worked)
      )
        return (missing !== undefined || !edited) && { named: missing };
      const isKin = [worked.program, ...valuesOf(worked)].some((word) => stem(word) === stem(failed.program));
      if (missing) return (isKin || (alike >= 0.6 && operandsOf(failed).length > 0)) && { named: missing };
      const isSameWork = failed.args.length > 0 && failed.verbs.every((verb) => valuesOf(worked).includes(verb));
      // Any two programs may be given the same files.
      const unsure = !isKin && !valuesOf(failed).includes(worked.program) && gone.length + added.length > 2;
      return !edited && !isLook(failed) && isSameWork && alike >= (isRed ? 1 : 0.75) && { unsure };
    },
  },
  {
    kind: 'refused word',
    example: ['gh pr diff 7 --stat', 'unknown flag: --stat', 'gh pr diff 7 --name-only'],
    counter: ['gh pr diff 7 --stat', 'unknown flag: --stat', 'gh auth status'],
    find({ failed, worked, isSameProgram, gone, alike, isRed, check, reasons, naming }: Difference): Found {
      const isQuoted = (verb: string) =>
        reasons.some((line) =>
          line
            .split(/['"`‘’]|: /)
            .slice(1)
            .includes(verb),
        );
      const word = gone.find((each) =>
        each.startsWith('-') && !isText(each) ? naming([each]) : failed.verbs.includes(each) && isQuoted(each),
      );
      if (word === undefined || isRed || worked.args.some(isHelp)) return false;
      if (!isSameProgram)
        return check !== undefined && !word.startsWith('-') && !isLook(worked) && { named: naming([word]) };
      const isSameVerb = failed.verbs.every((verb, index) => verb === worked.verbs[index]);
      if (word.startsWith('-'))
        return isSameVerb && (failed.verbs.length > 0 || alike >= 0.4) && { named: naming([word]) };
      // Another verb does the same work if its name ends alike, or it is given the same things.
      const theirs = piecesOf(
        operandsOf(worked)
          .filter((value) => !isText(value))
          .map(wordOf),
      );
      const given = piecesOf(
        failed.args.filter(
          ({ value }, index) =>
            !failed.verbs.includes(value) &&
            ![value, failed.args[index - 1]?.value].some((each) => each?.startsWith('-')),
        ),
      );
      const [ending = ''] = piecesOf([wordOf(word)]).slice(-1);
      const isSameWork =
        theirs.some((piece) => isKindred(ending, piece)) ||
        (given.length > 0 && given.every((piece) => theirs.includes(piece)));
      return isSameWork && (!isLook(worked) || isLook(failed)) && { named: naming([word]) };
    },
  },
  {
    kind: 'option',
    example: ['go vet ./e2e', 'build constraints exclude all Go files', 'go vet -tags=e2e ./e2e'],
    counter: ['go vet ./e2e', 'build constraints exclude all Go files', 'go vet -v ./api'],
    find({ failed, worked, isSameProgram, gone, added, edited, isRed, isOwn, check, naming }: Difference): Found {
      if (!isSameProgram || !gone.every(isText) || edited || isPlainLook(failed) || worked.args.some(isHelp))
        return false;
      // The project's script, in place of the tool's own command of that name.
      if (added.join() === 'run') return {};
      const options = added.filter((word) => /^--?\w|^$/.test(word));
      const named = naming([...options, ...added.flatMap((word) => /(?<=\/)\w+\.\w+$/.exec(word) ?? [])]);
      if (named && options.length > 0) return { named };
      // A red run turns green when it is given less to check, and with another option git does another thing.
      const onlyChecks = check === 'test' || (check === 'lint' && !/fix|write/.test(options.join()));
      const isOther =
        isRed || (onlyChecks && added.length > options.length) || /^git (?!push|pull)/.test(headOf(failed));
      return options.length > 0 && (isOwn || !isOther) && { unsure: !isOwn && gone.length > 0 };
    },
  },
  {
    kind: 'operand',
    example: ['gh api repos/a/b/comments/4/replies', 'gh: Not Found', 'gh api repos/a/b/pulls/9/comments/4/replies'],
    counter: ['gh api repos/a/b/pulls/4', 'gh: Not Found', 'gh api repos/a/b/pulls/5'],
    find({
      failed,
      worked,
      isSameProgram,
      gone,
      added,
      edited,
      isRed,
      isOwn,
      alike,
      check,
      naming,
    }: Difference): Found {
      if (
        !isSameProgram ||
        edited ||
        isRed ||
        isPlainLook(failed) ||
        isLook(worked) !== isLook(failed) ||
        worked.args.some(isHelp)
      )
        return false;
      if (failed.verbs[0] !== worked.verbs[0] && failed.verbs.length + worked.verbs.length > 0) return false;
      const [from, to] = [gone, added].map((words) =>
        words.map((word) => word.replace(/^--[\w-]+=/, '')).filter((word) => !isText(word) && !word.startsWith('-')),
      );
      if (from?.length !== 1 || !to?.length || to.length > 3) return false;
      const [before, after] = [piecesOf(from.map(wordOf)), piecesOf(to.map(wordOf))];
      // The same thing at another address: all that it named is still named, or all else is unchanged.
      const isMoved =
        before.length > 0 && before.every((piece) => after.includes(piece)) && before.at(-1) === after.at(-1);
      const named = naming(from.flatMap((word) => [word, ...word.split('@').slice(1)]));
      if ((!isMoved && alike < 0.5 && !(named && isOwn)) || worked.args.length > failed.args.length + 2) return false;
      // Git was given a file or a branch that is not there, which says nothing of the next one.
      if (failed.program === 'git' && !isMoved) return false;
      // A check that passes on another package or folder says nothing of the one that failed.
      if (check !== undefined && check !== 'build' && !isMoved && !named) return false;
      const isTarget = check === 'build' && alike >= 0.7 && added.length === 1;
      // One that is refused by name may just not be there, and the next be another thing.
      const isSame = isMoved || (named ? before.at(-1) === after.at(-1) && check === undefined : isTarget);
      return { scope: 'narrow', named, unsure: !isSame };
    },
  },
  {
    kind: 'remote line',
    example: ['ssh box "psql shop -l"', 'psql: error: no role root', 'ssh box "sudo -u postgres psql shop -l"'],
    counter: ['ssh box "psql shop -l"', 'psql: error: no role root', 'ssh box "df -h /var"'],
    find({ failed, worked, gone, added }: Difference): Found {
      const [before = [], after = []] = [gone, added].map((words) => piecesOf(words.map(wordOf)));
      const isKept =
        before.length > 0 && before.every((piece) => after.includes(piece)) && likeness(before, after) >= 0.6;
      return failed.program === 'ssh' && worked.program === 'ssh' && gone.every(isText) && isKept && {};
    },
  },
  {
    kind: 'other way',
    example: ['gh pr edit 12 --title Fares', 'GraphQL: Projects are gone', 'gh api pulls/12 -f title=Fares'],
    counter: ['gh pr edit 12 --title Fares', 'GraphQL: Projects are gone', 'npm run lint'],
    find({ failed, worked, isSameProgram, gone, edited, isRed, alike, check, missing }: Difference): Found {
      if (isSameProgram && gone.length === 0 && check !== undefined) return false;
      if (edited || isRed || worked.isFed || (isLook(worked) && !isLook(failed)) || (isLook(failed) && !missing))
        return false;
      return (
        (alike >= 0.3 || check !== undefined) && headOf(failed) !== headOf(worked) && { unsure: true, named: missing }
      );
    },
  },
] as const;

export function changeIn(pair: Pair): Change | undefined {
  const { failed, worked, reasons } = pair;
  // Two scripts do two things, whatever they are given.
  if (new Set([failed, worked].flatMap((call) => scriptOf(call) ?? [])).size > 1) return undefined;
  const [before, after] = [valuesOf(failed), valuesOf(worked)];
  const lacking = (words: string[], others: string[]) =>
    words.filter((word) => !others.some((other) => withoutNumbers(other) === withoutNumbers(word)));
  const [first = ''] = reasons;
  const plain = ({ args }: Call) => args.filter(({ value }) => !isText(value));
  const isOwn =
    first.startsWith(`${failed.program}: `) || plain(failed).some(({ value }) => first.startsWith(`${value}: `));
  const difference: Difference = {
    ...pair,
    gone: lacking(before, after),
    added: lacking(after, before),
    alike: Math.max(
      likeness(piecesOf(failed.args), piecesOf(worked.args)),
      isOwn && plain(failed).length > 0 ? likeness(piecesOf(plain(failed)), piecesOf(plain(worked))) : 0,
    ),
    isOwn,
    isSameProgram: failed.program === worked.program,
    missing: reasons.find((line) => unstarted(line, failed)),
    naming: (words) => reasons.find((line) => !USAGE.test(line) && words.some((word) => names(line, word))),
  };
  if (isUnsafe(worked, failed)) return undefined;
  for (const row of CHANGES) {
    const { kind } = row;
    const found = row.find(difference);
    // What the shell objected to is mended by quotes, and not by other arguments.
    if (found && ['refused word', 'option', 'operand'].includes(kind) && reasons.every((line) => SHELL_SAYS.test(line)))
      return undefined;
    if (found) return { kind, scope: 'wide', words: [...difference.gone, ...difference.added], ...found };
  }
  return undefined;
}

/** What a script is given, whether it is started by itself or through an interpreter. */
function givenTo(call: Call): string {
  return call.args.flatMap(({ value }) => (programName(value) === scriptOf(call) ? [] : [value])).join(' ');
}

function wordOf(value: string): Pick<Word, 'value'> {
  return { value };
}

function isHelp({ value }: Word): boolean {
  return /^(?:--help|help|--version|--dry-run)$/.test(value);
}

function piecesOf(words: readonly Pick<Word, 'value'>[]): string[] {
  return words.flatMap(({ value }) => value.toLowerCase().match(/[\p{L}\d]+/gu) ?? []);
}

function likeness(a: readonly string[], b: readonly string[]): number {
  const [left, right] = [new Set(a), new Set(b)];
  const shared = [...left].filter((piece) => right.has(piece)).length;
  return left.size + right.size === 0 ? 1 : (2 * shared) / (left.size + right.size);
}

/** `test` and `tests`, or `check` and `typecheck`. */
function isKindred(a: string, b: string): boolean {
  return a === b || (Math.min(a.length, b.length) >= 4 && (a.includes(b) || b.includes(a)));
}

/** `python3.12` is a `python`, and `docker-compose` a `docker`. */
function stem(program: string): string {
  return /^[a-z]+/.exec(program)?.[0] ?? program;
}
