import { matchesIn } from '../text/matches';
import { claimAt, finder, inCommit, oncePer, type Proof, quote, type Subject, unknown } from './candidate';
import { type Command, commandsIn } from './commands';
import { isInUse, isProgram } from './definitions';
import { entriesOn, isListing, LISTING_FILES } from './departures';
import { type Departure, type Evidence, isSample, lastPart, type Usage } from './evidence';
import type { Claim } from './model';
import type { Passage } from './passages';
import { asOf, excuse, stanceAt } from './stance';
import { readWording } from './wording/rule';
import { NOT_IN_USE } from './wording/versions';
import { isEntry } from './written';

/** A dependency, tool, module or submodule that history shows leaving its manifest: "Format with Prettier". */
export const findDeparted = finder(
  (passages) => [...passages.filter(({ code }) => !code).flatMap(namesIn), ...commandsIn(passages).flatMap(inCommand)],
  judgeName,
);

interface Named {
  readonly passage: Passage;
  readonly claim: Claim;
  /** What the words could name. */
  readonly sorts: readonly Departure['sort'][];
}

/** These are run and not imported, so the manifest and their own config are the only signs of them. */
const TOOLS =
  /^(?:prettier|eslint|tslint|biome|oxlint|stylelint|jest|mocha|vitest|cypress|karma|webpack|rollup|babel|tsup|lerna|husky|storybook|black|isort|flake8|pylint|mypy|pyright|ruff|tox|rubocop|ktlint|detekt)$/i;
/** Packages that bring such tools with them. */
const KITS: Readonly<Record<string, readonly string[]>> = {
  'vite-plus': ['vitest', 'oxlint'],
  'react-scripts': ['jest', 'eslint', 'webpack', 'babel'],
};
const PACKAGE = /^(?:@[\w-]+\/)?[a-z][\w-]{2,60}$|^:?[a-z][\w-]*(?::[\w-]+)+$|^:[a-z][\w-]+$/i;
/** A product's name where a text says what something is done with. */
const PRODUCT =
  /(?<=(?:\b(?:with|using|uses?|via|by|on|and)|[:|+,(]|^\s*[-*])[ *]{1,6})[A-Z][A-Za-z\d]{2,30}(?![\w/-]|\.\w)(?=\**(?:\s*$|[.,;:)]| [-–—(|+]| (?:for|and|with|to|as|in|v?\d)))/g;

function namesIn(passage: Passage): Named[] {
  const { text, prose, inlines } = passage;
  const at = (offset: number, name: string, ...sorts: Departure['sort'][]) => ({
    passage,
    claim: claimAt('dependency', passage, offset, name),
    sorts,
  });
  const speaksOfMembers = /\b(?:modules?|packages?|crates?|workspaces?)\b/i.test(prose);
  const marked = inlines.flatMap(({ kind, content: { start, end } }) => {
    const name = text.slice(start, end);
    if (kind !== 'code' || !PACKAGE.test(name)) return [];
    const isDistinct = /[-@:]/.test(name);
    return isDistinct || speaksOfMembers ? at(start, name, 'dependency', 'member') : at(start, name, 'dependency');
  });
  const submodules = matchesIn(text, /[\w./-]{2,60}(?=`? (?:git )?submodule\b)/g);
  const tools = matchesIn(prose, /(?<![\w./-])[A-Za-z][A-Za-z\d]{2,9}(?![\w/-]|\.\w)/g).filter(
    ([word]) => TOOLS.test(word) && !/^(?:black|karma|rollup)$/.test(word),
  );
  return [
    ...submodules.map(({ index, 0: name }) => at(index, name, 'submodule')),
    ...marked,
    ...[...tools, ...matchesIn(prose, PRODUCT)].map(({ index, 0: name }) => at(index, name, 'dependency')),
  ];
}

/** The tool that a command runs, and the package or module that it picks. */
function inCommand({ passage, words }: Command): Named[] {
  const program = words[0]?.text ?? '';
  return words.flatMap(({ text, offset }, index): Named[] => {
    const previous = words[index - 1]?.text;
    const at = (name: string, sort: Departure['sort']) => [
      { passage, claim: claimAt('dependency', passage, offset, name), sorts: [sort] },
    ];
    if (TOOLS.test(text))
      return previous === undefined ||
        /^(?:npx|exec|-m)$/.test(previous) ||
        (previous === 'run' && /^(?:uv|poetry)$/.test(program))
        ? at(text, 'dependency')
        : [];
    const module = program.endsWith('gradlew') ? /^:[\w:-]+(?=:\w+$)/.exec(text)?.[0] : undefined;
    const picks =
      /^(?:cargo|pnpm|npm|yarn|turbo|uv|bun)$/.test(program) &&
      /^(?:-p|--package|-F|--filter|workspace)$/.test(previous ?? '');
    return module ? at(module, 'member') : picks && PACKAGE.test(text) ? at(text, 'member') : [];
  });
}

function keyOf(name: string): string {
  return name.toLowerCase().replace(/^:/, '').replaceAll('_', '-');
}

const departuresByKey = oncePer(async (evidence) => {
  const all = (await evidence.departures()).toReversed();
  const byPath = all.filter(({ sort }) => sort === 'submodule').map((it) => [keyOf(lastPart(it.name)), it] as const);
  return new Map([...all.map((it) => [keyOf(it.name), it] as const), ...byPath]);
});

/** The other files in which a project says which tools it runs. */
const TOOLING = [
  'mise.toml',
  '.mise.toml',
  '.tool-versions',
  '.pre-commit-config.yaml',
  'Makefile',
  'justfile',
  'tox.ini',
];

const readListings = oncePer(async (evidence) => {
  const named = await Promise.all(LISTING_FILES.map((name) => evidence.named(name.toLowerCase())));
  const paths = [...new Set([...named.flat().filter(isListing), ...TOOLING.filter((path) => evidence.entry(path))])];
  const files = await Promise.all(paths.map(async (path) => ({ path, text: await evidence.read(path) })));
  const entries = files.flatMap(({ path, text = '' }) => text.split(/\r?\n/).flatMap((line) => entriesOn(line, path)));
  return {
    isWhole: files.every(({ text }) => text !== undefined),
    entries: entries.map(({ name, sort }) => ({ key: keyOf(name), sort })),
    tooling: keyOf(files.flatMap(({ path, text = '' }) => (TOOLING.includes(path) ? text : [])).join('\n')),
    scripts: files.flatMap(({ text = '' }) => /"scripts": \{[^]*?\n\s*\}/.exec(text)?.[0] ?? []).join('\n'),
  };
});

export async function isDependency(name: string, evidence: Evidence): Promise<boolean> {
  return (await readListings(evidence)).entries.some(({ key, sort }) => sort === 'dependency' && key === keyOf(name));
}

async function judgeName({ passage, claim, sorts }: Named, subject: Subject, evidence: Evidence): Promise<Proof> {
  const key = keyOf(claim.text);
  const departure = (await departuresByKey(evidence)).get(key);
  if (!departure || !sorts.includes(departure.sort) || (await isStillThere(key, departure, evidence))) return undefined;
  const stance = stanceAt(passage, claim.span);
  const says = readWording(NOT_IN_USE, passage, claim.span);
  const other = says.other ?? says.oldest;
  const excused = excuse(stance) ?? (other && unknown('The text does not say that it is in use.', other));
  if (excused) return excused;
  const { sort, name, path, commit } = departure;
  // Running text names a package for comparison as often as for use.
  const isLikely = stance.example !== undefined || (subject.genre === 'context' && !isEntry({ passage, claim }));
  const noun = sort === 'member' ? 'part of the project' : `a ${sort}`;
  return {
    kind: 'mismatch',
    rule: `${sort}-left`,
    source: path,
    info: asOf(stance).info || isLikely || subject.genre === 'guide',
    evidence: `${quote(name)} is no longer ${noun}: it left ${quote(path)} ${inCommit(commit)}.`,
  };
}

async function isStillThere(key: string, { sort, name }: Departure, evidence: Evidence): Promise<boolean> {
  const { isWhole, entries, tooling, scripts } = await readListings(evidence);
  if (!isWhole) return true;
  if (sort === 'submodule') return entries.some((it) => it.sort === sort && lastPart(it.key) === lastPart(key));
  if (sort === 'member' && !name.includes('/')) {
    const isListed = entries.some((it) => it.key === key);
    const folders = (await evidence.named(lastPart(key.replaceAll(':', '/')))).filter((path) => path.endsWith('/'));
    const isModule = (path: string) => `/${path}`.endsWith(`/${key.replaceAll(':', '/')}/`) && !path.includes('src/');
    if (isListed || folders.some(isModule)) return true;
    if (!key.includes('-')) return false;
  }
  // A product may go on under a longer name, as `@babel/core` or `psycopg-binary`.
  const word = new RegExp(String.raw`(?<![a-z\d])${key}(?![a-z])`);
  const isTool = TOOLS.test(key);
  const isKit = (other: string) => Object.hasOwn(KITS, other) && KITS[other]?.includes(key) === true;
  const isHeir = (other: string) =>
    other === key || isKit(other) || (isTool ? other.startsWith(`@${key}`) : word.test(other));
  if (entries.some((it) => isHeir(it.key)) || word.test(tooling) || word.test(scripts)) return true;
  const namesakes = await Promise.all([key, `.${key}`, `.${key}rc`, `${key}.config`].map((it) => evidence.named(it)));
  if (namesakes.flat().some((path) => !isSample(path))) return true;
  if (isTool) return false;
  const packages = await Promise.all(
    [...new Set([name, key, key.replaceAll('-', '_')])].map((it) => evidence.usage(it)),
  );
  // A package is imported by a string, or run from a workflow. Its name with a capital in a string is only a word.
  const isUse = ({ path, as }: Usage) =>
    as !== 'comment' && !isSample(path) && (isProgram(path) || /\.ya?ml$|Dockerfile/.test(path));
  return (
    packages.some((usage) => usage && isUse(usage)) ||
    isInUse(await evidence.usage(key.charAt(0).toUpperCase() + key.slice(1)))
  );
}
