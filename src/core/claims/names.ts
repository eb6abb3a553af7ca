import type { CodeBlock } from '../document/model';
import { matchesIn } from '../text/matches';
import { claimAt, type Subject } from './candidate';
import { type Command, commandsIn } from './commands';
import { DECLARATION, definesName } from './definitions';
import { mentionsIn } from './mentions';
import type { Claim } from './model';
import type { Passage } from './passages';
import { countArguments } from './signatures';

export interface Name {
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

const MOST_PEERS = 60;

/** The words of a text that may name something in the code. */
export function namesIn(passages: readonly Passage[], { genre }: Subject): Name[] {
  const own = ownNamesOfSamples(passages);
  const names = passages.flatMap((passage) =>
    passage.code ? [...inSettings(passage), ...inSample(passage, own)] : [...inCodeSpans(passage), ...inProse(passage)],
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

export function isInTree({ text }: Passage): boolean {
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
