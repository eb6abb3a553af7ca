import { matchesIn } from '../text/matches';
import { claimAt, finder, oncePer, type Proof, quote, spanAt, type Subject, unknown } from './candidate';
import { holdsWord } from './definitions';
import { type Dependency, MANIFESTS } from './dependencies';
import { type Evidence, folderOf, isSample, isVendored, lastPart } from './evidence';
import type { Claim } from './model';
import type { Passage } from './passages';
import { asOf, excuseAmong, stanceAt } from './stance';
import { TOOLCHAINS } from './toolchains';
import { readWording } from './wording/rule';
import { NOT_IN_USE } from './wording/versions';
import { isEntry, whenWritten } from './written';

/** A dependency's version, against the manifests: "React 18", `zod@3.22.4`, "| vite | ^5.1 |". */
export const findVersions = finder(
  (passages) => passages.filter((it) => (it.code ? isQuotedManifest(it) : /\d/.test(it.text))).flatMap(statementsIn),
  judgeVersion,
);

interface Statement {
  readonly passage: Passage;
  readonly claim: Claim;
  /** The word before the name, which may be part of it: "Tailwind CSS". */
  readonly first: string | undefined;
  /** What the name could be in a manifest, the likeliest first. */
  readonly keys: readonly string[];
  readonly version: string;
  readonly offset: number;
  /** "18+", ">=18" and "3.10-3.13" give only the least. */
  readonly isFloor: boolean;
}

type Declaration = Dependency & { readonly path: string };

const VERSION =
  /(?<![\w.])(v|[\^~]|>= ?|==)?(\d{1,3}(?:\.(?:\d{1,4}|x)){0,2})(\+| (?:or|and) (?:later|newer|higher|above|up)|(?<=\.\d+) ?(?:[-–]|to|through) ?\d\.\d+)?(?![\w%/:+]|[.,-]\d|-(?!alpine|slim|bookworm|bullseye|trixie)[a-z]{2})/g;
const NAME_BEFORE =
  /(?<![\w@./-])(?:([A-Z][\w.]{0,20}) )?(?![Vv]ersion\b|SDK\b|is )(\.NET|@?[A-Za-z][\w./-]{0,60})((?: (?:[Vv]ersion|SDK))?[`*"]{0,3}(?:@| {0,20}[:|(]? {0,3}\(?)[`*" ]{0,4}(?:(?:is )?(?:at |on |pinned (?:at|to) )|is |[Vv]ersion:? )?`?)$/;
const COUNTS =
  /^ (?!(?:as|is|plus|uses|has|was|requires|needs|features|docs|apis?|hooks|components|apps?|types|bindings)\b)[a-z]+s\b/;
const UNIT = /^ ?(?:m?s|[kmg]i?b|px|x)\b/i;

function statementsIn(passage: Passage): Statement[] {
  const { text } = passage;
  return matchesIn(text, VERSION).flatMap(({ index, 0: whole, 1: sign = '', 2: version = '', 3: plus }) => {
    const from = Math.max(0, index - 110);
    const named = NAME_BEFORE.exec(text.slice(from, index));
    if (!named) return [];
    const [, first, name = '', gap = ''] = named;
    // `sdk/v2` is a path in the package, and `pnpm why zod@3` asks about any version.
    if (name.endsWith('/') || /`(?:npm|pnpm|yarn|bun) [^`]*$/.test(text.slice(from, index))) return [];
    const after = text.slice(index + whole.length, index + whole.length + 30);
    if (UNIT.test(after)) return [];
    // A bare whole number is a version only straight after a product's name. A tilde may mean "about".
    const isBare = (sign === '' || sign === '~') && !version.includes('.') && !/@|version/i.test(gap);
    if (
      isBare &&
      (version.length > 2 ||
        (/[:|(]/.test(gap) && !listsVersions(passage)) ||
        (/^(?:node|go)$/i.test(name) && version.length < 2) ||
        !(/^\.?[A-Z]/.test(name) || gap.startsWith('`')) ||
        COUNTS.test(after))
    )
      return [];
    const start = index - gap.length - name.length;
    const claim = claimAt('version', passage, start, text.slice(start, index + whole.length));
    const keys = [
      keyOf(first ? first + name : name + (/SDK/.exec(gap)?.[0] ?? '')),
      keyOf(name),
      keyOf(name.replace(/\.?js$/i, '')),
    ];
    return [
      {
        passage,
        claim,
        first,
        keys,
        version,
        offset: index + sign.length,
        isFloor:
          plus !== undefined ||
          sign.startsWith('>') ||
          /\b(?:minimum|at least|MSRV)\b[^.,;]*$/i.test(text.slice(from, index)),
      },
    ];
  });
}

/** A line of a package.json in a code block. */
function isQuotedManifest({ code, text }: Passage): boolean {
  return code?.language === 'json' && /^\s*"[\w@./-]+": "[\^~]?\d+\.[\d.]+",?\s*$/.test(text);
}

function listsVersions({ lead, section }: Passage): boolean {
  return /\b(?:versions?|stack)\b/i.test(`${lead?.text ?? ''} ${section?.title ?? ''}`);
}

/** A standard or a server, whose version is not that of the package named after it. */
const NAMESAKES =
  /^(?:uuid|https?|oauth|openapi|swagger|json|yaml|toml|tls|sqlite|redis|\w+db|\w+sql|postgres|pg|elasticsearch|neo4j|docker|kubernetes|wasm|sha|base|cookie|path|step|test|level|stage|version|api)$/;

const ALIASES: Readonly<Record<string, string>> = {
  tailwind: 'tailwindcss',
  angular: 'angularcore',
  nestjs: 'nestjscore',
  sveltekit: 'sveltejskit',
  laravel: 'laravelframework',
  symfony: 'symfonyframeworkbundle',
  pest: 'pestphppest',
  mui: 'muimaterial',
  materialui: 'muimaterial',
  reactrouter: 'reactrouterdom',
  prisma: 'prismaclient',
  golang: 'go',
  jdk: 'java',
  msrv: 'rust',
  dotnet: 'net',
  playwright: 'playwrighttest',
  tanstackquery: 'tanstackreactquery',
  reactquery: 'tanstackreactquery',
};

function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}

const READERS = { ...MANIFESTS, ...TOOLCHAINS };
const MOST_MANIFESTS = 500;

const declarationsOf = oncePer(async (evidence) => {
  const declarations = new Map<string, Declaration[]>();
  const lists = await Promise.all(
    Object.keys(READERS).map(async (name) => [name, ...(await evidence.named(name.toLowerCase()))]),
  );
  const paths = [...new Set(lists.flat())].filter((path) => !isVendored(path));
  for (const path of paths.sort((a, b) => a.split('/').length - b.split('/').length).slice(0, MOST_MANIFESTS)) {
    const text = await evidence.read(path);
    const read = READERS[path.endsWith('.csproj') ? '.csproj' : lastPart(path)];
    for (const dependency of (text && read?.(text)) || []) {
      const key = keyOf(dependency.name);
      if (!declarations.has(key)) declarations.set(key, []);
      declarations.get(key)?.push({ ...dependency, path });
    }
  }
  return declarations;
});

/** Those in the text's own folder and below, or else in the nearest folder above that has any. Samples come last. */
function nearest(declarations: readonly Declaration[], folder: string): readonly Declaration[] {
  const below = declarations.filter(({ path }) => path.startsWith(folder) && !isSample(path.slice(folder.length)));
  if (below.length > 0) return below;
  const above = declarations.filter(({ path }) => folder.startsWith(folderOf(path))).toReversed();
  return above.length > 0 ? above : declarations.filter(({ path }) => !isSample(path));
}

async function judgeVersion(statement: Statement, subject: Subject, evidence: Evidence): Promise<Proof> {
  const { passage, claim, keys, version, offset, isFloor } = statement;
  if (NAMESAKES.test(keys.at(-1) ?? '') && !/[@`]/.test(claim.text)) return undefined;
  const declarations = await declarationsOf(evidence);
  const found = [...keys, ...keys.map((key) => ALIASES[key] ?? '')].map((key) => declarations.get(key)).find(Boolean);
  if (!found) return undefined;
  const { intersects, minVersion, validRange } = await import('./semver');
  // An image's tag is that of a Dockerfile, whatever else the project can be built with.
  const isImage = /^[a-z-]+:\d/.test(claim.text);
  const numbered = found.filter(({ range, path }) => /\d/.test(range) && (!isImage || lastPart(path) === 'Dockerfile'));
  const home = subject.folder.startsWith('.') ? '' : subject.folder;
  const comparable = nearest(numbered, home).filter(({ range }) => validRange(range) !== null);
  const stated = validRange(version);
  // A stated minimum has to be the project's own: anyone on an older runtime than that cannot build it.
  const least = isFloor ? comparable.find(({ isLeast }) => isLeast) : undefined;
  const first = least ?? comparable[0];
  if (!first || stated === null) return unknown('The manifest gives no version for it.');
  const rivals = least
    ? comparable.filter(({ path, isLeast }) => isLeast && folderOf(path) === folderOf(least.path))
    : comparable;
  const agreeing = rivals.find(({ range }) =>
    intersects(range.replace(/(?<=\d)-[a-z][\w.]*/gi, ''), isFloor && !least ? `>=${version}` : stated),
  );
  const describe = ({ path, name, declared }: Declaration) => `${quote(path)} has ${name} ${quote(declared)}`;
  if (agreeing) return { kind: 'match', evidence: `${describe(agreeing)}.`, path: agreeing.path };

  const stance = stanceAt(passage, claim.span);
  const { other, oldest } = readWording(NOT_IN_USE, passage, claim.span);
  const excused = excuseAmong(stance, ['denied', 'foreign', 'perhapsForeign', 'example', 'planned']);
  if (!least && oldest) return unknown('The text gives the oldest version that works.', oldest);
  if (excused ?? other) return excused ?? unknown('The text does not say that this version is in use.', other);
  const parts = minVersion(first.range)?.version.split('.') ?? [];
  const known = version
    .split('.')
    .map((part, index) => (part === 'x' ? part : parts[index]))
    .join('.');
  const inUse = /\..*\./.test(known) ? known : claim.text.replace(version, known);
  if (known !== version && holdsWord(passage.text, inUse))
    return unknown('The text compares it with the version in use.', 'compared');
  // Running text may speak of another package, and a sample of another project. An image is only one of the machines that a project runs on.
  const isOnlyImages = !isImage && comparable.every(({ path }) => lastPart(path) === 'Dockerfile');
  const isLoose = subject.genre === 'context' && (isOnlyImages || !isEntry(statement) || passage.code !== undefined);
  const isLikely =
    subject.genre === 'guide' ||
    (subject.genre === 'context' && isOfAFeature(statement)) ||
    (isLoose && !(await wasTrue(statement, first, subject, evidence)));
  const lead = statement.first && declarations.has(keys[0] ?? '') ? `${statement.first} ` : '';
  return {
    kind: 'mismatch',
    rule: least ? 'other-minimum' : 'other-version',
    known: first.declared,
    source: first.path,
    info: asOf(stance).info || isLikely,
    evidence: `${quote(lead + claim.text.replace(/[`*"]/g, ''))} is wrong: ${describe(first)}.`,
    fix: parts.length > 0 ? { span: spanAt(passage, offset, version), text: known, safe: false } : undefined,
  };
}

/** A version in a heading, a link or an aside says when a feature came, and one under a file's name what that file needs. */
function isOfAFeature({ passage: { text, section }, claim }: Statement): boolean {
  const isAside = text.includes(`(${claim.text})`) && !claim.text.includes(':');
  const isLabel = matchesIn(text, /\[[^\]]*\]\(/g).some(
    ([label]) => label.includes(claim.text) && label !== `[${claim.text}](`,
  );
  return isAside || isLabel || text.startsWith('#') || /^\S+\.(?:py|sh)$/.test(section?.title ?? '');
}

/** Whether the manifest had the stated version when the line was written. */
async function wasTrue(it: Statement, { path, name, declared }: Declaration, subject: Subject, evidence: Evidence) {
  const number = /\d[\d.]*/.exec(declared)?.[0] ?? declared;
  const lines = (await evidence.read(path))?.split('\n') ?? [];
  const line = lines.find((each) => holdsWord(each.toLowerCase(), name.toLowerCase()) && each.includes(number)) ?? '';
  const lead = line.slice(0, line.lastIndexOf(number)).trimStart();
  const former = await evidence.before(path, lead + it.version.replace(/x.*/, ''));
  return former !== undefined && (await whenWritten(it, former.commit, subject, evidence)) !== 'since';
}
