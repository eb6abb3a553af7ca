import type { CodeBlock } from '../document/model';
import { matchesIn } from '../text/matches';
import { claimAt, finder, inCommit, lackOfHistory, type Proof, quote, type Subject, unknown } from './candidate';
import { type Command, commandsIn } from './commands';
import { DECLARATION, definesName, isInUse, isProgram, isSpelled, isTest } from './definitions';
import { type Evidence, lastPart, type Usage } from './evidence';
import { isPlaceholder, mentionsIn } from './mentions';
import type { Claim } from './model';
import type { Passage } from './passages';
import { countArguments, judgeArguments } from './signatures';
import { asOf, excuse, excuseAmong, excuseForUnseen, type Stance, stanceAt } from './stance';
import { isEntry, isIllustration, isListed, whenWritten } from './written';

/** Functions, types and environment variables. Only one that the code defined, and has lost, is a mismatch. */
export const findSymbols = finder(
  (passages, { genre }) => {
    const own = ownNamesOfSamples(passages);
    const names = passages.flatMap((passage) =>
      passage.code
        ? [...inSettings(passage), ...inSample(passage, own)]
        : [...inCodeSpans(passage), ...inProse(passage)],
    );
    const sections = new Map<unknown, Name[]>();
    for (const it of names.filter(({ passage, isGuess }) => !passage.code && !isGuess)) {
      it.peers = sections.get(it.passage.section) ?? [];
      sections.set(it.passage.section, it.peers);
      if (it.peers.length < MOST_PEERS) it.peers.push(it);
    }
    const others = passages.flatMap((passage) =>
      (genre === 'context' || (genre === 'handshake' && isInTree(passage))) && !own.has(passage)
        ? otherWords(passage).filter(({ claim }) => !own.has(claim.text))
        : [],
    );
    const quoted = genre === 'context' ? inQuotedTypes(passages.filter((it) => isCodeSample(it) && !own.has(it))) : [];
    return [...names, ...commandsIn(passages).flatMap(testsRunBy), ...others, ...quoted];
  },
  async (it, subject, evidence) => {
    const proof = await judgeSymbol(it, subject, evidence);
    return !it.isGuess || (proof?.kind === 'mismatch' && subject.genre !== 'guide') ? proof : undefined;
  },
);

interface Name {
  readonly passage: Passage;
  readonly claim: Claim;
  readonly isCalled?: boolean;
  /** The names in its section, itself included. */
  peers?: Name[];
  /** A word that only looks like a name, and is a claim only if the code has lost it. */
  readonly isGuess?: boolean;
  /** A guess that nothing marks, as in a diagram or a sample's types. */
  readonly isFaint?: boolean;
  /** A sample declares it, as a type or as a type's field, and may be quoting the code. */
  readonly isQuoted?: boolean;
  /** In a code sample, where most names are other people's. With the number of arguments, if it is called. */
  readonly sample?: { readonly arguments: number | undefined };
}

/** `name`, `name(a, b)`, `Owner.name()`, `<Name />`, `$NAME`, `NAME=1`, `process.env.NAME`. */
const REFERENCE =
  /^((?:new |await |class |def |fn |function |type |interface |[<@$]\{?)?)((?:\w{1,60}(?:\.|::|#|->)){0,4})([A-Za-z_]\w{2,79})(\(.*\)(?: ?(?::|->|=>) .+)?|<.*>| ?\/?>|\}|\[\]|=.*)?;?$/;
export const COMPOUND = /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z\d]/;
const KIND_AFTER =
  /^\** (?:class|type|interface|struct|enum|trait|component|function|method|hook|helper|model|env(?:ironment)? var(?:iable)?)\b/;
const KIND_BEFORE = /\b(?:class|type|interface|struct|enum|trait|component|function|method)\W{1,3}$/i;

function inCodeSpans(passage: Passage): Name[] {
  const { text, inlines } = passage;
  const files = new Set(
    mentionsIn(passage).flatMap(({ claim, shape }) => (shape === 'file' ? claim.span.start - passage.start : [])),
  );
  return inlines.flatMap(({ kind, content, span }) => {
    const parts =
      kind === 'code' && !files.has(content.start) && REFERENCE.exec(text.slice(content.start, content.end));
    if (!parts) return [];
    const [, lead = '', owner = '', name = '', tail = ''] = parts;
    const isIntroduced =
      KIND_AFTER.test(text.slice(span.end, span.end + 30)) ||
      KIND_BEFORE.test(text.slice(Math.max(0, span.start - 15), span.start));
    const isCalled = tail.startsWith('(');
    const isSymbol =
      COMPOUND.test(name) ||
      isCalled ||
      isIntroduced ||
      (owner === '' && /^[A-Z][a-z]{3}/.test(name) && lead === '<') ||
      owner.endsWith('env.');
    const first = /^\w+/.exec(owner)?.[0] ?? '';
    return [
      ...(COMPOUND.test(first) ? [nameAt(passage, content.start + lead.length, first)] : []),
      ...(isSymbol ? [{ ...nameAt(passage, content.start + lead.length + owner.length, name), isCalled }] : []),
    ];
  });
}

const IN_PROSE =
  /(?<![\w./-])(?:[A-Za-z_]\w{2,79}(?=\(\))|(?<=\*\*)[a-z_]\w{2,79}(?=\([^*]{1,200}\*\*)|[A-Z][A-Z\d]{0,30}(?:_[A-Z\d]{1,30}){1,8}(?![\w*/-]|\.\w))/g;

const CAMEL_CASE =
  /(?<![\w./@-])(?!(?:Java|Type)Script|Git[HL][au]b)[A-Za-z][a-z]{1,20}(?:[A-Z][a-z]{1,20}){1,8}(?![\w/-]|\.\w)/g;

function inProse(passage: Passage): Name[] {
  const { prose } = passage;
  const marked = matchesIn(prose, IN_PROSE);
  const words = matchesIn(prose, CAMEL_CASE).map(({ index, 0: name }) => ({
    ...nameAt(passage, index, name),
    isGuess: !KIND_AFTER.test(prose.slice(index + name.length)),
  }));
  const isCalled = (end: number) => prose[end] === '(';
  return [
    ...marked.map(({ index, 0: name }) => ({
      ...nameAt(passage, index, name),
      isCalled: isCalled(index + name.length),
    })),
    ...words,
  ];
}

const WORD =
  /(?<![\w./@-]|-- )(?:[A-Za-z][a-z]+(?:[A-Z][a-z\d]+){1,8}|[A-Za-z]+(?:_[A-Za-z\d]+){1,8})(?![\w/*-]|\.[a-z]{1,4}\b(?!\())|(?<=`--)[a-z]+(?:-[a-z]+){1,6}(?![\w-])/g;

/** Any word that looks like a name, in a tree, a diagram or a line of code; and a flag that follows no program. */
function otherWords(passage: Passage): Name[] {
  return matchesIn(passage.text, WORD)
    .filter(({ 0: word }) => word.length >= 8 && !/^(?:Java|Type)Script$/.test(word))
    .map(({ index, 0: word }) => ({ ...nameAt(passage, index, word), isGuess: true, isFaint: !isInTree(passage) }));
}

function isInTree({ text }: Passage): boolean {
  return /[├└]─/.test(text);
}

function inSettings(passage: Passage): Name[] {
  const isSettings = /^(?:|sh|bash|zsh|shell|env|dotenv|ini|properties)$/.test(passage.code?.language ?? '');
  const [, lead = '', name] =
    (isSettings && /^(\s{0,20}(?:export )?)([A-Z][A-Z\d]*_[A-Z\d_]{1,70})=(?!"?\$)/.exec(passage.text)) || [];
  return name ? [nameAt(passage, lead.length, name)] : [];
}

/** The test that a command picks by its name. */
function testsRunBy({ passage, words }: Command): Name[] {
  if (!words.some(({ text }) => /^(?:pytest|test|nextest)$/.test(text))) return [];
  return words
    .filter(({ text }) => /^(?:test(?:_[a-z\d]+){3,}|Test(?:[A-Z][a-z\d]+){3,})$/.test(text))
    .map(({ text, offset }) => nameAt(passage, offset, text));
}

function isCodeSample({ code }: Passage): boolean {
  return SAMPLE.test(code?.language ?? '');
}

const SAMPLE = /^(?:[jt]sx?|javascript|typescript|py|python|go|rust|rs|ruby|rb|java|kotlin|kt|php|csharp|cs|swift)$/;
const DECLARED_NAME = new RegExp(String.raw`${DECLARATION}(\w+)|(?<!: )\b(\w+) ?:?=[^=]|^\s+(\w+): `, 'g');
/** A sample stands in no folder, so the file beside it is as made up as itself. */
const FROM_BESIDE = /^import \{([^}]*)\} from ["']\.\//;
const WARNING =
  /(?:^|\s)(?:\/\/|#).*(?:\b(?:wrong|bad|before|old|don't|do not|avoid|never|deprecated|incorrect)\b|❌)/i;

/** The names that a text's samples define themselves, and the samples that show what not to do. */
function ownNamesOfSamples(passages: readonly Passage[]): Set<string | Passage> {
  const own = new Set<string | Passage>();
  let warned: CodeBlock | undefined;
  for (const passage of passages.filter(isCodeSample)) {
    for (const match of matchesIn(passage.text, DECLARED_NAME)) own.add(match[1] ?? match[2] ?? match[3] ?? '');
    for (const name of FROM_BESIDE.exec(passage.text)?.[1]?.match(/\w+/g) ?? []) own.add(name);
    if (WARNING.test(passage.text)) warned = passage.code;
    else if (/^\s*(?:\/\/|#).*(?:\b(?:correct|good|after|right|instead)\b|✅)/i.test(passage.text)) warned = undefined;
    if (warned === passage.code) own.add(passage);
  }
  return own;
}

/** What a sample calls or imports. */
function inSample(passage: Passage, own: ReadonlySet<string | Passage>): Name[] {
  if (!isCodeSample(passage) || own.has(passage)) return [];
  const code = passage.text.replace(/"[^"]*"|'[^']*'|(?:\/\/|#).*/g, (part) => ' '.repeat(part.length));
  const imported = /^\s*(?:from \S+ import|import (?:type )?\{)/.exec(code)?.[0].length;
  return matchesIn(code, /(?<![\w$])[A-Za-z]\w{7,79}/g).flatMap(({ index, 0: name }) => {
    const rest = code.slice(index + name.length);
    const isCalled = rest.startsWith('(');
    if (!COMPOUND.test(name) || own.has(name) || !(isCalled || index >= (imported ?? Infinity))) return [];
    if (definesName(code.slice(0, index), name, rest)) return [];
    const isPlain = isCalled && !/[.>:]$/.test(code.slice(0, index));
    const sample = { arguments: isPlain ? countArguments(passage.text.slice(index + name.length)) : undefined };
    return [{ ...nameAt(passage, index, name), isCalled, sample }];
  });
}

/** The types that samples declare, and their fields. */
function inQuotedTypes(lines: readonly Passage[]): Name[] {
  let open: CodeBlock | undefined;
  return lines.flatMap((passage) => {
    const type = /^(?:export |pub )?(?:interface|struct|type) (\w{8,79})\b.*\{/d.exec(passage.text);
    if (/^\S/.test(passage.text)) open = type ? passage.code : undefined;
    const found = type ?? (open === passage.code ? /^\s+(?:pub )?(\w{8,79})\??: /d.exec(passage.text) : null);
    const [name = '', at = 0] = [found?.[1], found?.indices?.[1]?.[0]];
    return COMPOUND.test(name) ? [{ ...nameAt(passage, at, name), isGuess: true, isQuoted: true }] : [];
  });
}

function nameAt(passage: Passage, offset: number, name: string): Name {
  return { passage, claim: claimAt('symbol', passage, offset, name) };
}

/** Read by the system, by CI or by a well-known tool, and so there whether or not the code reads them. */
const PLATFORM_VARIABLE =
  /^(?:(?:GITHUB(?!_CLIENT|_APP|_WEBHOOK|_OAUTH)|GH|GIT|RUNNER|XDG|LC|NODE|NPM|CARGO|RUST|PIP|DOCKER|AWS|ANDROID|JAVA|CLAUDE|OTEL)_[A-Z_]+|HTTPS?_PROXY|NO_COLOR)$/;

async function judgeSymbol(it: Name, subject: Subject, evidence: Evidence): Promise<Proof> {
  const { passage, claim, isCalled, sample } = it;
  const name = claim.text;
  const usage = await evidence.usage(name);
  const match: Proof = usage && {
    kind: 'match',
    evidence: `${quote(usage.path)} has ${quote(name)}.`,
    path: usage.path,
  };
  // A variable, a key or a tool's name lives in strings and settings. A function does not.
  if (isInUse(usage) || (isSpelled(usage) && !isCalled && (it.isGuess === true || !/^[A-Z][a-z]/.test(name)))) {
    const wrong = usage && sample?.arguments ? judgeArguments(name, sample.arguments, usage) : undefined;
    return wrong && !excuse(stanceAt(passage, claim.span)) ? { ...wrong, info: subject.genre === 'guide' } : match;
  }
  const doubt = (reason: Proof) => (isSpelled(usage) ? match : sample ? undefined : reason);
  if (PLATFORM_VARIABLE.test(name)) return doubt(unknown('The platform provides it.', 'outside-variable'));
  // Asked before anything else is awaited, so that all names share one pass over history.
  const stance = stanceAt(passage, claim.span);
  const excused = excuseAmong(stance, ['denied', 'foreign']);
  if (excused) return doubt(excused);
  const proof =
    (await judgeRemoved(it, usage, stance, subject, evidence)) ??
    (await judgeUnseen(it, usage, stance, subject, evidence));
  if (proof?.kind !== 'mismatch') {
    const never = unknown('The code does not have it, and history shows no definition of it.', 'never-defined');
    return doubt(proof ?? excuse(stance) ?? lackOfHistory(evidence) ?? never);
  }
  // A guide may be about a library that has the same name, or set a variable for another program.
  const isLikely =
    subject.genre === 'guide' &&
    (sample !== undefined || usage !== undefined || !COMPOUND.test(name) || !/[a-z]/.test(name));
  return isLikely || stance.example === 'sample-of-a-name' || isIllustration(it, stance, subject)
    ? { ...proof, info: true }
    : proof;
}

async function judgeRemoved(
  it: Name,
  usage: Usage | undefined,
  stance: Stance,
  subject: Subject,
  evidence: Evidence,
): Promise<Proof> {
  const { claim, sample } = it;
  const name = claim.text;
  const removal = await evidence.removal(name);
  if (!removal || ((usage !== undefined || sample !== undefined || removal.isMinor) && isTest(removal.path)))
    return undefined;
  const written = await whenWritten(it, removal.commit, subject, evidence);
  // Only a line from the time when the code had the name shows that it is meant, and is no plan to make it.
  const isWeak = (it.isFaint ?? it.isQuoted) === true || removal.isMinor === true || stance.created !== undefined;
  if (isWeak && (written !== 'before' || subject.genre !== 'context')) return undefined;
  // Samples and files of rules make up fields and variables, which any code may once have had.
  const mayBeMadeUp = subject.mayBeBorrowed === true || (it.isFaint === true && it.passage.code !== undefined);
  if (mayBeMadeUp && it.isGuess && /^[a-z]/.test(name)) return undefined;
  if (removal.isMinor && (usage || it.passage.code)) return undefined;
  // A later line may tell of the name's going, or mean a library's. A guide or a sample may mean its reader's.
  const isPlain = subject.genre !== 'guide' && (isListed(it) || (written === 'touched' && isEntry(it)));
  const isLater = (written === 'since' || written === 'touched') && subject.genre !== 'handshake' && !isPlain;
  // A key, a test's helper, a plain word or one that the code still spells may as well be meant in another sense.
  const isVague = removal.isMinor === true || isTest(removal.path) || !COMPOUND.test(name) || isSpelled(usage);
  const isLoose =
    (isVague && !isEntry(it)) ||
    (subject.mayBeBorrowed === true && (removal.isMinor === true || sample !== undefined)) ||
    (usage !== undefined && !COMPOUND.test(name));
  const isLikely = isLater || isLoose;
  const [namesake] = await evidence.named(name.toLowerCase());
  if (namesake !== undefined) return unknown(`It may mean ${quote(namesake)}.`, 'name-of-a-path');

  const { commit, successor } = removal;
  const known = successor !== undefined && isInUse(await evidence.usage(successor)) ? successor : undefined;
  const fate = known ? `became ${quote(known)}` : 'was removed';
  const state = usage ? 'no longer defined' : 'no longer in the code';
  return {
    kind: 'mismatch',
    rule: removal.isMinor ? 'name-removed' : 'definition-removed',
    known,
    source: removal.path,
    info: asOf(stance).info || isLikely,
    evidence: `${quote(name)} is ${state}: it ${fate} ${inCommit(commit)} (${quote(removal.path)}).`,
    fix: known ? { span: claim.span, text: known, safe: false } : undefined,
  };
}

/** A name that history never had is hardly some library's if it is one letter from a long name of the code, or stands among its names. */
async function judgeUnseen(
  it: Name,
  usage: Usage | undefined,
  stance: Stance,
  subject: Subject,
  evidence: Evidence,
): Promise<Proof> {
  const { claim, isCalled, isGuess, sample } = it;
  const name = claim.text;
  if (usage || sample || (isGuess && !isInTree(it.passage)) || isPlaceholder(name) || excuseForUnseen(stance))
    return undefined;
  const isLongCall = isCalled === true && name.length >= 10 && name.split(/_|(?=[A-Z])/).length >= 3;
  const isType = subject.genre !== 'guide' && /^[A-Z].*[a-z]/.test(name) && name.length >= 9;
  const near = isLongCall || isType ? await evidence.similar(name) : undefined;
  const isRecased = near?.toLowerCase() === name.toLowerCase() && near.startsWith(name.charAt(0));
  const known = isLongCall || isRecased ? near : undefined;
  const mismatch = { kind: 'mismatch', known, source: "the project's code", ...asOf(stance) } as const;
  const lacks = `${quote(name)} is not in the code`;
  if (known !== undefined) {
    const fix = { span: claim.span, text: known, safe: false };
    return { ...mismatch, rule: 'near-miss', evidence: `${lacks}. Did you mean ${quote(known)}?`, fix };
  }
  if (isGuess) return undefined;
  const mayBeOwn =
    subject.genre !== 'guide' && evidence.history === 'full' && COMPOUND.test(name) && !/Xx|__/.test(name);
  const peer = mayBeOwn ? await (/[a-z]/.test(name) ? ownPeer : ownVariable)(it, evidence) : undefined;
  return peer === undefined
    ? undefined
    : { ...mismatch, rule: 'not-among-its-peers', evidence: `${lacks}, though ${quote(peer)} beside it is.` };
}

const MOST_PEERS = 60;
const RUN = /`\w+(?:\([^`]*\))?`(?:(?:, |,? and | ?\/ ?)`\w+(?:\([^`]*\))?`){1,20}/g;

function isHead({ passage, claim }: Name): boolean {
  return /^\s*(?:[-*+|]|\d+\.) +[*`]+$/.test(passage.text.slice(0, claim.span.start - passage.start));
}

/** The file that stands in brackets after a name, has the name in brackets after it, or heads a function's row. */
function fileBeside({ passage, claim, isCalled }: Name): string | undefined {
  const isPaired = (from: number, to: number) =>
    from < to && /^(?:\(\))?`\** \(`$/.test(passage.text.slice(from - passage.start, to - passage.start));
  return mentionsIn(passage).find(
    ({ shape, claim: file }) =>
      shape === 'file' &&
      (isPaired(claim.span.end, file.span.start) ||
        isPaired(file.span.end, claim.span.start) ||
        (isCalled && isHead({ passage, claim: file }))),
  )?.path;
}

/** The other names of its run between commas, or else those that head the other items of its list. */
function listedBeside(it: Name): { names: string[]; isRun: boolean } {
  const { passage, claim, peers = [] } = it;
  const within = ({ claim: { span } }: Name, { index, 0: text }: RegExpExecArray) =>
    span.start > passage.start + index && span.start < passage.start + index + text.length;
  const run = matchesIn(passage.text, RUN).find((each) => within(it, each));
  const isBeside = (other: Name) =>
    run ? within(other, run) : isHead(it) && isHead(other) && other.passage.lead === passage.lead;
  const names = new Set(peers.filter(isBeside).map((other) => other.claim.text));
  names.delete(claim.text);
  return { names: [...names], isRun: run !== undefined };
}

/** What shows that a name is given as the project's own: others of its list that the code defines, or its file. */
async function ownPeer(it: Name, evidence: Evidence): Promise<string | undefined> {
  const { passage, claim, isCalled } = it;
  const { names, isRun } = listedBeside(it);
  const usages = await Promise.all(names.map((name) => evidence.usage(name)));
  const own = names.filter((name, index) => COMPOUND.test(name) && usages[index]?.as === 'definition');
  if (own.length >= (isCalled ? Math.max(1, names.length / 4) : Math.max(2, names.length / 2))) return own[0];
  // Tools, events and keys are named by strings.
  const spelled = names.filter((name, index) => COMPOUND.test(name) && usages[index]?.as === 'string');
  if (!isRun && own.length + spelled.length >= Math.max(3, names.length * 0.6)) return own[0] ?? spelled[0];
  const kin = await definedKin(it, evidence);
  if (kin !== undefined) return kin;
  const isDeclared =
    (isCalled && isHead(it)) ||
    /^`?\** (?:class|interface|struct|trait)\b/.test(passage.text.slice(claim.span.end - passage.start));
  const place =
    fileBeside(it) ??
    (isDeclared ? /[\w./-]+(?:\/|\.\w{1,4})(?!\w)/.exec(passage.section?.title ?? '')?.[0] : undefined);
  const paths = place === undefined ? [] : await evidence.named(lastPart(place).toLowerCase());
  return paths.find((path) => path.endsWith(place ?? '') && (isProgram(path) || path.endsWith('/')));
}

/**
 * A variable of the same list and prefix that the code reads. Where it spells out most of those, it would spell this one
 * too; unless it puts the prefix and a setting's name together.
 */
async function ownVariable(it: Name, evidence: Evidence): Promise<string | undefined> {
  const name = it.claim.text;
  const prefix = name.slice(0, name.indexOf('_') + 1);
  const kin = isHead(it) ? listedBeside(it).names.filter((other) => other.startsWith(prefix)) : [];
  const usages = await Promise.all(kin.map((other) => evidence.usage(other)));
  const read = kin.filter((_, index) => isInUse(usages[index]) || usages[index]?.as === 'string');
  if (read.length < Math.max(2, kin.length / 2)) return undefined;
  const setting = name.slice(prefix.length);
  const parts = await Promise.all([setting, setting.toLowerCase(), name.toLowerCase()].map((it) => evidence.usage(it)));
  return parts.some(isInUse) ? undefined : read[0];
}

/** A type that the code defines, in the same list and with the same last word: `DockerBuilder` is one more like `AppBuilder`. */
async function definedKin(it: Name, evidence: Evidence): Promise<string | undefined> {
  const familyOf = ({ claim }: Name) => /^[A-Z]\w*[a-z]([A-Z][a-z]{2,})$/.exec(claim.text)?.[1];
  const family = isEntry(it) ? familyOf(it) : undefined;
  if (family === undefined) return undefined;
  const kin = (it.peers ?? []).filter((other) => other.passage.lead === it.passage.lead && familyOf(other) === family);
  for (const { claim } of kin) if ((await evidence.usage(claim.text))?.as === 'definition') return claim.text;
  return undefined;
}
