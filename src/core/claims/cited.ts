import type { Span } from '../text/edits';
import { matchesIn } from '../text/matches';
import { listSome } from '../text/words';
import { type Proof, quote, type Subject, unknown } from './candidate';
import type { Evidence } from './evidence';
import { locate } from './locate';
import { type Mention, mentionsIn } from './mentions';
import type { Claim } from './model';
import { isSameNumber, NUMBER, toNumber } from './numbers';
import type { Passage } from './passages';
import { stanceAt } from './stance';
import { sentenceAround } from './wording/rule';

/** A value that a text states beside the name of a file. */
export interface Citation {
  readonly passage: Passage;
  readonly claim: Claim;
  readonly value: { readonly text: string; readonly span: Span };
  readonly files: readonly Mention[];
  readonly subject: Subject;
}

const NEAR = 120;
const MOST_VALUES = 2;

/** The files named in a claim's sentence, in brackets right after it, or by its parent item; the nearest first. */
export function citedFiles(passage: Passage, span: Span): Mention[] {
  const gap = ({ claim }: Mention) =>
    claim.span.start >= span.end ? [span.end, claim.span.start] : [claim.span.end, span.start];
  const between = (mention: Mention) => passage.prose.slice(...gap(mention).map((offset) => offset - passage.start));
  const isFile = ({ shape, path }: Mention) => shape === 'file' && !/\.mdx?$/.test(path);
  const own = mentionsIn(passage).filter(isFile);
  const isBeside = (text: string) => text.length <= NEAR && !/[.!?]\s(?!\(|See |Set in |Defined in )/.test(text);
  const isClose = ({ claim }: Mention) => Math.abs(claim.span.start - span.start) <= 3 * NEAR;
  const near = own.filter((mention) => isClose(mention) && isBeside(between(mention)));
  const parent = own.length === 0 && passage.lead?.item ? mentionsIn(passage.lead).filter(isFile) : [];
  return parent.length === 1 ? parent : near.sort((a, b) => between(a).length - between(b).length).slice(0, 3);
}

const PORT_SETTING =
  /(?:(?:(?<![a-z])port|(?<=[a-z])Port|(?<![A-Z])PORT)s?(?![a-z])[^\d\n]{0,50}?|[Ll]isten\w{0,10}\W{1,4}|EXPOSE |(?:localhost|127\.0\.0\.1|0\.0\.0\.0):|(?<![a-z])Port\W{1,4}|- ["']?(?=\d{2,5}:\d))(?<![\w.])(\d{2,5})(?![\w.])/g;

/** "X talks to Postgres on port 5432" gives the port of what X reaches, which X need not set. */
const REACHES_OUT = /\uFFFC (?:\w+ )?(?:talks|connects|proxies|forwards|sends \w+) to (?!port)/;

const COMMENT = /^\s*(?:\/\/|#|\*)/;
const NOT_A_PORT = new RegExp(`timeout|delay|interval|limit|max|size|${COMMENT.source}`, 'i');

export function judgeCitedPort(citation: Citation, evidence: Evidence): Promise<Proof> {
  const stated = citation.value.text;
  return judgeCited(citation, evidence, 'port', (text) => {
    // A port can be set in more ways than a pattern knows, so the number counts wherever it is not something else.
    const uses = text.match(new RegExp(String.raw`^.{0,200}?(?<![\w.])${stated}(?!\w|\.\d).{0,200}`, 'gm')) ?? [];
    if (uses.some((line) => !NOT_A_PORT.test(line))) return [stated];
    const code = text.split('\n').filter((line) => !COMMENT.test(line));
    return matchesIn(code.join('\n'), PORT_SETTING).map((match) => match[1] ?? '');
  });
}

export function judgeCitedConstant(citation: Citation, name: string, evidence: Evidence): Promise<Proof> {
  const type = String.raw`(?: ?: ?[A-Za-z][\w.[\]]{0,30}| [a-z]\w{1,10})?`;
  const setting = new RegExp(
    String.raw`(?:(?<!\$\{)\b${name}["']?${type}[ \t]{0,40}(?::=|[:=])|#define ${name})[ \t]{0,40}["']?(-?(?:${NUMBER}))["']?(?=[ \t]{0,40}(?:$|[;,)}#]|//|as const))`,
    'gm',
  );
  return judgeCited(citation, evidence, name, (text) => matchesIn(text, setting).map((match) => match[1] ?? ''));
}

async function judgeCited(
  { passage, claim, value, files, subject }: Citation,
  evidence: Evidence,
  name: string,
  valuesIn: (text: string) => string[],
): Promise<Proof> {
  const located = await Promise.all(files.map((mention) => locate(mention, subject.folder, evidence)));
  const stated = toNumber(value.text) ?? NaN;
  let differing: { path: string; values: string[] } | undefined;
  for (const path of located.flatMap((paths) => paths.slice(0, 5))) {
    const values = [...new Set(valuesIn((await evidence.read(path)) ?? ''))];
    if (values.length === 0 || (await evidence.isIgnored(path))) continue;
    if (values.some((found) => isSameNumber(toNumber(found) ?? NaN, stated)))
      return { kind: 'match', evidence: `${quote(path)} has ${name} ${value.text}.`, path };
    differing ??= { path, values };
  }
  if (!differing) return unknown(`The file cited beside it sets no ${name}.`);

  const { denied, created, planned, example, past } = stanceAt(passage, claim.span);
  const rest = passage.text.slice(value.span.end - passage.start, value.span.end - passage.start + 20);
  const hasUnit = /^[ `]?(?:%|(?:[kmg]i?b?|s|sec|seconds?|min|minutes?|h|hours?|days?)\b)/i.test(rest);
  const isScaled =
    hasUnit && differing.values.some((found) => (toNumber(found) ?? 0) / stated >= 60 || rest.startsWith('%'));
  const isOrder = /\b(?:set|use|try|pass|override|change)\b[^.]{0,20}$/i.test(
    passage.text.slice(0, claim.span.start - passage.start).slice(-40),
  );
  // A text that gives the file's own value too cites it for that one.
  const lead = name === 'port' ? String.raw`(?:port\W{1,4}|:)` : String.raw`${name}\W{1,4}`;
  const isGiven = (found: string) => new RegExp(String.raw`${lead}${found}(?!\.?\d)`, 'i').test(passage.text);
  const isAnothers =
    differing.values.some(isGiven) || (name === 'port' && REACHES_OUT.test(sentenceAround(passage, claim.span).before));
  const isRange = /^ ?[-–] ?\d/.test(rest);
  if (denied || created || example || isScaled || isRange || isAnothers || (planned && isOrder))
    return unknown('The text does not say that the file has this value.');
  const known = listSome(differing.values, 4, ' or ');
  return {
    kind: 'mismatch',
    rule: 'cited-file',
    known,
    source: differing.path,
    // A file with the ports of many services may well leave one out.
    info: past !== undefined || (subject.genre !== 'message' && differing.values.length > MOST_VALUES),
    evidence: `${quote(claim.text.replace(/\*\*|`/g, ''))} is wrong: ${quote(differing.path)} has ${name} ${known}.`,
    fix: differing.values.length === 1 ? { span: value.span, text: known, safe: false } : undefined,
  };
}
