import { isRecord, parseJson } from '../data';
import { matchesIn } from '../text/matches';
import { claimAt, finder, oncePer, type Proof, quote, type Subject, unknown } from './candidate';
import { type Command, commandsIn, type Word } from './commands';
import { declaredIn, isInUse, isProgram, isSpelled } from './definitions';
import { type CodeLine, type Evidence, folderOf, isSample, isVendored, lastPart } from './evidence';
import { isPlaceholder, isStandIn, type Mention } from './mentions';
import type { Claim } from './model';
import { asOf, excuseForUnseen, stanceAt } from './stance';

/** The subcommands and flags of the programs that the project itself builds. */
export const findProgramWords = finder((passages) => {
  const commands = commandsIn(passages).filter(({ words }) => !COMMON.test(programOf(words)));
  return commands.flatMap((command) => {
    const { passage, words } = command;
    const end = words.findIndex(({ text }) => /^(?:--|exec|x|run|[<>].*)$/.test(text));
    const flags = words.slice(1, end < 0 ? undefined : end).flatMap(({ text, offset }) => {
      const flag = /^--[a-z][a-z\d]*(?:-[a-z\d]+)+(?==|$)/.exec(text)?.[0];
      return flag ? [{ text: flag, offset }] : [];
    });
    return [...subcommandsOf(command), ...flags].map(({ text, offset }) => ({
      claim: claimAt('option', passage, offset, text),
      command,
      commands,
    }));
  });
}, judgeWord);

/** Other people's programs, which most commands start with. Leaving them out spares reading the manifests. */
const COMMON = /^(?:git|gh|npm|npx|pnpm|yarn|bun|make|just|cargo|go|docker|python3?|node|ls|cat|echo|grep|curl|)$/;

interface Use {
  readonly claim: Claim;
  readonly command: Command;
  /** All of the text's. */
  readonly commands: readonly Command[];
}

function programOf(words: readonly Word[]): string {
  return /^(?:\.\/(?:bin\/)?)?([a-z][\w-]*)$/.exec(words[0]?.text ?? '')?.[1] ?? '';
}

/** The plain words right after the program: a subcommand, and perhaps those below it. */
function subcommandsOf({ words }: Command): Word[] {
  const isNext = ({ text, offset }: Word, index: number) =>
    /^[a-z][a-z-]+$/.test(text) && offset === (words[index]?.offset ?? 0) + (words[index]?.text.length ?? 0) + 1;
  const run = words.slice(1, 4);
  const end = run.findIndex((word, index) => !isNext(word, index));
  return end < 0 ? run : run.slice(0, end);
}

const PROGRAM_NAMES: Readonly<Record<string, (text: string, path: string) => string[]>> = {
  'package.json': (text) => {
    const manifest = parseJson(text);
    if (!isRecord(manifest)) return [];
    const { bin, name } = manifest;
    return isRecord(bin)
      ? Object.keys(bin)
      : typeof bin === 'string' && typeof name === 'string'
        ? [lastPart(name)]
        : [];
  },
  'pyproject.toml': (text) =>
    matchesIn(/^\[(?:project|tool\.poetry)\.scripts\]([^[]*)/m.exec(text)?.[1] ?? '', /^[\w-]+/gm).map(
      ([name]) => name,
    ),
  'Cargo.toml': (text) => matchesIn(text, /^\[\[bin\]\]\s+name = "([\w-]+)"/gm).map((match) => match[1] ?? ''),
  'main.go': (_, path) => (/(?:^|\/)cmd\/[^/]+\/main\.go$/.test(path) ? [lastPart(folderOf(path))] : []),
  'go.mod': (text) => /^module \S+?([\w-]+)(?:\/v\d+)?\r?$/m.exec(text)?.slice(1) ?? [],
};

const ownPrograms = oncePer(async (evidence) => {
  const names = Object.entries(PROGRAM_NAMES).map(async ([file, read]) => {
    const paths = (await evidence.named(file.toLowerCase())).filter((path) => !isVendored(path) && !isSample(path));
    return Promise.all(paths.slice(0, 300).map(async (path) => read((await evidence.read(path)) ?? '', path)));
  });
  return new Set((await Promise.all(names)).flat(2));
});

/** A bare name that is given to the project's own program stands for any file of its user's. */
export async function isInputOfOwnProgram({ passage, path, place }: Mention, evidence: Evidence): Promise<boolean> {
  if (place !== 'argument' || path.includes('/')) return false;
  const takers = commandsIn([passage]).filter(({ words }) => words.slice(1).some(({ text }) => text === path));
  const own = takers.length > 0 ? await ownPrograms(evidence) : undefined;
  return takers.some(({ words }) => own?.has(programOf(words)));
}

async function judgeWord({ claim, command, commands }: Use, subject: Subject, evidence: Evidence): Promise<Proof> {
  const program = programOf(command.words);
  if (evidence.history === 'none' || !(await ownPrograms(evidence)).has(program)) return undefined;
  const word = claim.text;
  const isFlag = word.startsWith('--');
  if (isFlag) {
    const parts = word.replace(/^--(?:no-)?/, '').split('-');
    if (parts.length < 2) return undefined;
    const pascal = parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1)).join('');
    const spellings = [parts.join('-'), parts.join('_'), pascal, pascal.charAt(0).toLowerCase() + pascal.slice(1)];
    const usages = await Promise.all(spellings.map((spelling) => evidence.usage(spelling)));
    const usage = usages.find(isSpelled);
    if (usage) return { kind: 'match', evidence: `${quote(usage.path)} has ${quote(word)}.`, path: usage.path };
  } else {
    const fate = await fateOf({ claim, command, commands }, evidence);
    if (fate === 'declared') return { kind: 'match', evidence: `The code declares the subcommand ${quote(word)}.` };
    if (fate === undefined) return undefined;
    if (/^(?:is|are|was|and|or|will|can|has|does|uses?|to|for|in|with|commands?|binary)$/.test(word)) return undefined;
  }
  const stance = stanceAt(command.passage, claim.span);
  const excused = excuseForUnseen({ ...stance, created: undefined, example: undefined });
  if (excused) return excused;
  if (isPlaceholder(word) || isStandIn(word)) return unknown('It is an example.', 'placeholder');
  return {
    kind: 'mismatch',
    rule: isFlag ? 'no-such-flag' : 'no-such-subcommand',
    source: "the project's code",
    info: asOf(stance).info || subject.genre === 'guide',
    evidence: `The code of ${quote([program, ...(isFlag ? [] : groupsAbove(command, claim))].join(' '))} has no ${isFlag ? 'flag' : 'subcommand'} ${quote(word)}.`,
  };
}

function groupsAbove(command: Command, { span }: Claim): string[] {
  return subcommandsOf(command).flatMap(({ text, offset }) =>
    command.passage.start + offset < span.start ? text : [],
  );
}

/** Each subcommand with its scope: the file, and the object in it that it is declared to. */
function declarationsIn({ path, text }: CodeLine) {
  return text.split('\n').flatMap((line) => {
    const scope = `${path} ${/(\w+)\.(?:command|group|add_\w+)\(/.exec(line)?.[1] ?? ''}`;
    return declaredIn(line, 'subcommands').map((name) => ({ name, path, scope }));
  });
}

const declarations = oncePer(async (evidence) => (await evidence.subcommands()).flatMap(declarationsIn));

/** With so many of a text's subcommands declared, the program declares them in a way that is recognised. */
const LEAST_DECLARED = { count: 3, share: 0.7 };

/** The text's other subcommands of the same level show how and where the program declares that level. */
async function fateOf({ claim, command, commands }: Use, evidence: Evidence): Promise<'declared' | 'gone' | undefined> {
  const [word, above, all] = [claim.text, groupsAbove(command, claim), await declarations(evidence)];
  const names = new Set([...all.map(({ name }) => name), 'help', 'completion']);
  const level = commands.flatMap((other) => {
    const run = subcommandsOf(other).map(({ text }) => text);
    const isBeside = programOf(other.words) === programOf(command.words) && above.every((it, at) => run[at] === it);
    return isBeside ? (run[above.length] ?? []) : [];
  });
  const written = new Set(level);
  const known = [...written].filter((name) => names.has(name));
  if (known.length === 0 || !above.every((name) => names.has(name))) return undefined;

  // A namesake is of another level if its scope is named after another group, as `stock_app` is, or holds this group.
  const groupsIn = (text: string) =>
    text
      .toLowerCase()
      .split(/[^a-z]+/)
      .filter((part) => names.has(part));
  const isElsewhere = ({ scope }: { scope: string }) => {
    const groups =
      lastPart(scope)
        .split(' ')
        .map(groupsIn)
        .findLast(({ length }) => length > 0) ?? [];
    if (groups.length > 0) return !groups.some((group) => [word, ...above].includes(group));
    return all.some((it) => it.scope === scope && it.name === above.at(-1) && !scope.endsWith(' '));
  };
  const own = all.filter(({ name }) => name === word);
  if (names.has(word) && (own.length === 0 || !own.every(isElsewhere))) return 'declared';
  const beside = all.filter(({ name, scope }) => known.includes(name) && !own.some((it) => it.scope === scope));
  const former = [...new Set(beside.map(({ path }) => path))].flatMap((path) =>
    ['"', "'"].map(async (mark) =>
      declarationsIn({ path, text: (await evidence.before(path, mark + word))?.text ?? '' }),
    ),
  );
  const hasLeft = (await Promise.all(former))
    .flat()
    .some(({ name, scope }) => name === word && beside.some((it) => it.scope === scope));
  if (own.length > 0) return hasLeft ? 'gone' : 'declared';
  const isRecognised =
    above.length === 0 && known.length >= Math.max(LEAST_DECLARED.count, written.size * LEAST_DECLARED.share);
  const lostFile = async () =>
    (await evidence.gone([...above, word].join('_'))).some(({ path }) => isCommandFile(path));
  return (isRecognised || hasLeft || (await lostFile())) && !(await mayBeSubcommand(word, evidence))
    ? 'gone'
    : undefined;
}

/** A program may declare a subcommand in any way that has its name as a string, or name it after a file or a function. */
async function mayBeSubcommand(word: string, evidence: Evidence): Promise<boolean> {
  const snake = word.replaceAll('-', '_');
  const files = await Promise.all([word, snake, `${word}.command`, `${snake}_cmd`].map((it) => evidence.named(it)));
  if (files.flat().some(isCommandFile)) return true;
  for (const text of [`"${word}"`, `'${word}'`]) {
    const usage = await evidence.usage(text);
    const lines = usage && isInUse(usage) ? ((await evidence.read(usage.path)) ?? text).split('\n') : [];
    // Go names a flag without its dashes.
    if (lines.some((line) => line.includes(text) && !line.includes('Flags().'))) return true;
  }
  const definitions = (await evidence.usage(snake))?.definitions ?? [];
  return definitions.some(({ path, text }) => isCommandFile(path) && /^(?:async )?def /.test(text));
}

function isCommandFile(path: string): boolean {
  return isProgram(path) && /(?:^|\/)(?:cmds?|commands?|cli)[/.]/.test(path);
}
