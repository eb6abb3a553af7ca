import { matchesIn } from '../text/matches';
import { type Candidate, claimAt, type Finder, type Proof, quote, spanAt, unknown } from './candidate';
import { type Dependency, MANIFESTS } from './dependencies';
import { type Evidence, isVendored, lastPart } from './evidence';
import type { Claim } from './model';
import type { Passage } from './passages';
import { sentenceAround, stanceAt } from './stance';

/** A dependency's version, against the manifests: "React 18", `zod@3.22.4`, "| vite | ^5.1 |". */
export const findVersions: Finder = (passages) => {
  let declared: Promise<Declarations> | undefined;
  const read = (evidence: Evidence) => (declared ??= readDeclarations(evidence));
  return passages
    .filter(({ code, text }) => !code && /\d/.test(text))
    .flatMap((passage) =>
      statementsIn(passage).map((statement): Candidate => ({
        claim: statement.claim,
        test: async (evidence) => judgeVersion(statement, await read(evidence)),
      })),
    );
};

interface Statement {
  readonly passage: Passage;
  readonly claim: Claim;
  /** What the name could be in a manifest, the likeliest first. */
  readonly keys: readonly string[];
  readonly version: string;
  readonly offset: number;
  /** "18+" and ">=18" give only the least. */
  readonly isFloor: boolean;
}

type Declarations = ReadonlyMap<string, readonly (Dependency & { path: string })[]>;

const VERSION =
  /(?<![\w.])(v|[\^~]|>= ?|==)?(\d{1,3}(?:\.(?:\d{1,4}|x)){0,2})(\+| or (?:later|newer|higher|above))?(?![\w%/:]|[.,-]\d|-[a-z]{2})/g;
const NAME_BEFORE =
  /(?<![\w@./-])(?:([A-Z][\w.]{0,20}) )?(@?[A-Za-z][\w./-]{0,60})([`*"]{0,3}(?:@| {0,20}[:|(]? {0,3}\(?)[`*" ]{0,4}(?:(?:is )?(?:at |on |pinned (?:at|to) )|is |version:? )?`?)$/;
const COUNTS =
  /^ (?!(?:and|or|with|for|as|is|in|on|to|via|plus|uses|has|was|requires|needs|features|docs|apis?|hooks|components|apps?|types|bindings)\b)[a-z]+s\b|^ ?(?:ms|s|[kmg]b|px|x)\b/;

function statementsIn(passage: Passage): Statement[] {
  const { text } = passage;
  return matchesIn(text, VERSION).flatMap(({ index, 0: whole, 1: sign = '', 2: version = '', 3: plus }) => {
    const from = Math.max(0, index - 110);
    const named = NAME_BEFORE.exec(text.slice(from, index));
    if (!named) return [];
    const [, first, name = '', gap = ''] = named;
    // A bare whole number is a version only straight after a product's name.
    const isBare = sign === '' && !version.includes('.') && !/@|version/.test(gap);
    if (
      isBare &&
      (version.length > 2 ||
        (/[:|(]/.test(gap) && !listsVersions(passage)) ||
        (/^(?:node|go)$/i.test(name) && version.length < 2) ||
        !(/^[A-Z]/.test(name) || gap.startsWith('`')) ||
        COUNTS.test(text.slice(index + whole.length, index + whole.length + 30)))
    )
      return [];
    const start = index - gap.length - name.length;
    const claim = claimAt('version', passage, start, text.slice(start, index + whole.length));
    const keys = [...(first ? [keyOf(first + name)] : []), keyOf(name), keyOf(name.replace(/\.?js$/i, ''))];
    return [
      {
        passage,
        claim,
        keys,
        version,
        offset: index + sign.length,
        isFloor: plus !== undefined || sign.startsWith('>'),
      },
    ];
  });
}

function listsVersions({ lead, section }: Passage): boolean {
  return /\b(?:versions?|stack)\b/i.test(`${lead?.text ?? ''} ${section?.title ?? ''}`);
}

/** A standard or a server, whose version is not that of the package named after it. */
const NAMESAKES =
  /^(?:uuid|https?|oauth|openapi|swagger|json|yaml|toml|tls|sqlite|redis|mongodb|mysql|postgres(?:ql)?|pg|elasticsearch|neo4j|docker|kubernetes|wasm|sha|base|cookie|path|step|test|level|stage|version|api)$/;

const ALIASES: Readonly<Record<string, string>> = {
  tailwind: 'tailwindcss',
  angular: 'angularcore',
  nestjs: 'nestjscore',
  sveltekit: 'sveltejskit',
  laravel: 'laravelframework',
  mui: 'muimaterial',
  materialui: 'muimaterial',
  reactrouter: 'reactrouterdom',
  prisma: 'prismaclient',
  golang: 'go',
  playwright: 'playwrighttest',
  tanstackquery: 'tanstackreactquery',
  reactquery: 'tanstackreactquery',
};

function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}

async function readDeclarations(evidence: Evidence): Promise<Declarations> {
  const declarations = new Map<string, (Dependency & { path: string })[]>();
  const lists = await Promise.all(
    Object.keys(MANIFESTS).map(async (name) => [name, ...(await evidence.named(name.toLowerCase()))]),
  );
  for (const path of [...new Set(lists.flat())].filter((each) => !isVendored(each)).slice(0, 200)) {
    const text = await evidence.read(path);
    for (const dependency of (text && MANIFESTS[lastPart(path)]?.(text)) || []) {
      const key = keyOf(dependency.name);
      declarations.set(key, [...(declarations.get(key) ?? []), { ...dependency, path }]);
    }
  }
  return declarations;
}

async function judgeVersion(statement: Statement, declarations: Declarations): Promise<Proof> {
  const { passage, claim, keys, version, offset, isFloor } = statement;
  if (NAMESAKES.test(keys.at(-1) ?? '') && !/[@`]/.test(claim.text)) return undefined;
  const found = [...keys, ...keys.map((key) => ALIASES[key] ?? '')].map((key) => declarations.get(key)).find(Boolean);
  if (!found) return undefined;
  const { intersects, minVersion, validRange } = await import('./semver');
  const comparable = found.filter(({ range }) => /\d/.test(range) && validRange(range) !== null);
  const stated = validRange(isFloor ? `>=${version}` : version);
  const [first] = comparable;
  if (!first || stated === null) return unknown('The manifest gives no version for it.');
  const agreeing = comparable.find(({ range }) => intersects(range, stated));
  const describe = ({ path, name, declared }: typeof first) => `${quote(path)} has ${name} ${quote(declared)}`;
  if (agreeing) return { kind: 'match', evidence: `${describe(agreeing)}.`, path: agreeing.path };

  const { denied, foreign, example, planned, past } = stanceAt(passage, claim.span);
  const { before, after } = sentenceAround(passage, claim.span);
  const isAboutAnother =
    /\b(?:from|since|until|before|after|than|if|when|unlike|vs|(?<!(?:written|built|implemented) )in|for|supports?|compatible with|(?:upgrad|migrat|mov|bump|updat|switch)\w*(?: \w+)?(?: to)?)\W*(?:\w+ )?$/.test(
      before,
    ) && !past;
  const isChange =
    /^\W*(?:→|->|to v?\d|(?:\w+ )?(?:is out|removed|dropped|introduced|added|changed|breaks|broke|requires|needs|upgrade|migration|support)\b)/.test(
      after,
    ) || /^\W{0,3}(?:→|->)/.test(after);
  if (denied || foreign || example || planned || isAboutAnother || isChange)
    return unknown('The text does not say that this version is in use.');
  const parts = minVersion(first.range)?.version.split('.') ?? [];
  const known = version
    .split('.')
    .map((part, index) => (part === 'x' ? part : parts[index]))
    .join('.');
  return {
    kind: 'mismatch',
    known: first.declared,
    source: first.path,
    info: past,
    evidence: `${quote(claim.text.replace(/[`*"]/g, ''))} is wrong: ${describe(first)}.`,
    fix: parts.length > 0 ? { span: spanAt(passage, offset, version), text: known, safe: false } : undefined,
  };
}
