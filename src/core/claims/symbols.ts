import { matchesIn } from '../text/matches';
import { type Candidate, claimAt, type Finder, inCommit, lackOfHistory, type Proof, quote, unknown } from './candidate';
import type { Evidence } from './evidence';
import { mentionsIn } from './mentions';
import type { Claim } from './model';
import type { Passage } from './passages';
import { excuse, stanceAt } from './stance';

/** Functions, types and environment variables. Only one that the code defined, and has lost, is a mismatch. */
export const findSymbols: Finder = (passages) =>
  passages.flatMap((passage) => (passage.code ? inCodeBlock(passage) : [...inCodeSpans(passage), ...inProse(passage)]));

/** `name`, `name(a, b)`, `Owner.name()`, `<Name />`, `$NAME`, `NAME=1`, `process.env.NAME`. */
const REFERENCE =
  /^((?:new |await |class |def |fn |function |type |interface |[<@$]\{?)?)((?:\w{1,60}(?:\.|::|#|->)){0,4})([A-Za-z_]\w{2,79})(\(.*\)(?: ?(?::|->|=>) .+)?|<.*>| ?\/?>|\}|\[\]|=.*)?;?$/;
const COMPOUND = /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z\d]/;
const KIND_AFTER =
  /^\** (?:class|type|interface|struct|enum|trait|component|function|method|hook|helper|model|env(?:ironment)? var(?:iable)?)\b/;
const KIND_BEFORE = /\b(?:class|type|interface|struct|enum|trait|component|function|method)\W{1,3}$/i;

function inCodeSpans(passage: Passage): Candidate[] {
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
    const isSymbol =
      COMPOUND.test(name) ||
      tail.startsWith('(') ||
      isIntroduced ||
      (owner === '' && /^[A-Z][a-z]{3}/.test(name) && lead === '<') ||
      owner.endsWith('env.');
    const first = /^\w+/.exec(owner)?.[0] ?? '';
    return [
      ...(COMPOUND.test(first) ? [symbolAt(passage, content.start + lead.length, first)] : []),
      ...(isSymbol ? [symbolAt(passage, content.start + lead.length + owner.length, name)] : []),
    ];
  });
}

const IN_PROSE = /(?<![\w./-])(?:[A-Za-z_]\w{2,79}(?=\(\))|[A-Z][A-Z\d]{0,30}(?:_[A-Z\d]{1,30}){1,8}(?![\w*/-]|\.\w))/g;

const BEFORE_KIND = /(?<![\w./-])\w{5,80}(?=\** (?:class|struct|enum|component|function|method|hook)\b)/g;
const CAMEL_CASE = /^(?!(?:Java|Type)Script$)[A-Za-z][a-z]+(?:[A-Z][a-z]+)+$/;

function inProse(passage: Passage): Candidate[] {
  const { prose } = passage;
  const marked = /_|\(\)/.test(prose) ? matchesIn(prose, IN_PROSE) : [];
  const introduced = matchesIn(prose, BEFORE_KIND).filter(([name]) => CAMEL_CASE.test(name));
  return [...marked, ...introduced].map(({ index, 0: name }) => symbolAt(passage, index, name));
}

function inCodeBlock(passage: Passage): Candidate[] {
  const isSettings = /^(?:|sh|bash|zsh|shell|env|dotenv|ini|properties)$/.test(passage.code?.language ?? '');
  const [, lead = '', name] =
    (isSettings && /^(\s{0,20}(?:export )?)([A-Z][A-Z\d]*_[A-Z\d_]{1,70})=/.exec(passage.text)) || [];
  return name ? [symbolAt(passage, lead.length, name)] : [];
}

function symbolAt(passage: Passage, offset: number, name: string): Candidate {
  const claim = claimAt('symbol', passage, offset, name);
  return { claim, test: (evidence) => judgeSymbol(passage, claim, evidence) };
}

/** Set by the system or by CI, and so there whether or not the code reads them. */
const PLATFORM_VARIABLE = /^(?:(?:GITHUB|RUNNER|XDG|LC)_\w+|NODE_(?:ENV|OPTIONS)|GH_TOKEN|HTTPS?_PROXY)$/;

async function judgeSymbol(passage: Passage, claim: Claim, evidence: Evidence): Promise<Proof> {
  const name = claim.text;
  const path = await evidence.usage(name);
  if (path !== undefined) return { kind: 'match', evidence: `${quote(path)} has ${quote(name)}.`, path };
  if (PLATFORM_VARIABLE.test(name)) return unknown('The platform provides it.');
  const stance = stanceAt(passage, claim.span);
  const excused = excuse(stance);
  if (excused) return unknown(excused);
  const removal = await evidence.removal(name);
  if (!removal)
    return lackOfHistory(evidence) ?? unknown('The code does not have it, and history shows no definition of it.');
  const [namesake] = await evidence.named(name.toLowerCase());
  if (namesake !== undefined) return unknown(`It may mean ${quote(namesake)}.`);

  const { commit, successor } = removal;
  const known = successor !== undefined && (await evidence.usage(successor)) !== undefined ? successor : undefined;
  const fate = known ? `became ${quote(known)}` : 'was removed';
  return {
    kind: 'mismatch',
    known,
    source: removal.path,
    info: stance.past,
    evidence: `${quote(name)} is no longer in the code: it ${fate} ${inCommit(commit)} (${quote(removal.path)}).`,
    fix: known ? { span: claim.span, text: known, safe: false } : undefined,
  };
}
