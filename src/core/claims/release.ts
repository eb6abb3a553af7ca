import { claimAt, finder, inCommit, type Proof, quote, type Subject } from './candidate';
import type { Evidence } from './evidence';
import type { Claim } from './model';
import type { Passage } from './passages';
import { asOf, stanceAt } from './stance';
import { whenWritten } from './written';

const STATED =
  /(?:(?:^|[·|])[^a-z\n]{0,8}(?:project |package )?|\b(?:current|latest) )version(?: is)?\W{1,8}v?(\d+\.\d+\.(?:\d+|x))(?![\w-]|\.\d)/im;

/** The project's own version: "Current version: 2.1.0". */
export const findOwnVersion = finder(
  (passages, { genre }) =>
    passages.flatMap((passage) => {
      const found = genre === 'context' && !passage.code ? STATED.exec(passage.text) : null;
      const version = found?.[1];
      if (!found || !version) return [];
      return { passage, claim: claimAt('version', passage, found.index + found[0].length - version.length, version) };
    }),
  judgeOwnVersion,
);

const DECLARED = /^(?:(?: {2}| {4}|\t)"version": |version = )"([^"]+)"/m;

/** The number could be that of a schema or of the text itself, so it counts only if the manifest had it when the line was written. */
async function judgeOwnVersion(
  { passage, claim }: { passage: Passage; claim: Claim },
  subject: Subject,
  evidence: Evidence,
): Promise<Proof> {
  const { folder } = subject;
  const isStated = (version = '') => version === claim.text || version.replace(/\.\d+(?:-.*)?$/, '.x') === claim.text;
  for (const name of ['package.json', 'pyproject.toml', 'Cargo.toml']) {
    const path = (folder.startsWith('.') ? '' : folder) + name;
    const known = DECLARED.exec((await evidence.read(path)) ?? '')?.[1];
    if (known && isStated(known)) return { kind: 'match', evidence: `${quote(path)} has version ${known}.`, path };
    const former =
      known &&
      (await evidence.before(
        path,
        `version${name.endsWith('.json') ? '":' : ' ='} "${claim.text.replace(/x$|$/, (x) => (x ? '' : '"'))}`,
      ));
    if (!former || !isStated(DECLARED.exec(former.text)?.[1])) continue;
    if ((await whenWritten({ passage, claim }, former.commit, subject, evidence)) === 'since') continue;
    return {
      kind: 'mismatch',
      rule: 'own-version',
      known,
      source: path,
      ...asOf(stanceAt(passage, claim.span)),
      evidence: `${quote(claim.text)} was replaced ${inCommit(former.commit)}: ${quote(path)} has version ${quote(known)}.`,
      fix: /^[\w.+-]+$/.test(known) ? { span: claim.span, text: known, safe: false } : undefined,
    };
  }
  return undefined;
}
