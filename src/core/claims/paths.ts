import { posix } from 'node:path';
import { type Finder, inCommit, type Proof, quote, type Subject, unknown } from './candidate';
import { type Evidence, type Gone, lastPart, NoAnswer } from './evidence';
import { endingOf, endsWith, exactPaths, locate, nameOf } from './locate';
import { type Mention, mentionsIn } from './mentions';
import type { Fix } from './model';
import { excuse, stanceAt } from './stance';
import { treesIn } from './trees';
import { doubtAboutUnseen, likelyMeant, type Missing } from './unseen';

/** Files and folders: in code spans, prose, links, commands and tree diagrams. */
export const findPaths: Finder = (passages, subject) => {
  const trees = treesIn(passages);
  const mentions = passages.filter(({ code }) => !code || !trees.has(code)).flatMap(mentionsIn);
  return [...mentions, ...[...trees.values()].flat()].map((mention) => ({
    claim: mention.claim,
    test: (evidence) => (mention.place === 'tree' ? judgeTreeEntry : judgePath)(mention, subject, evidence),
  }));
};

/** Kept out of git by convention, whether or not a rule says so. */
const PRIVATE = /(?:^|\/)\.env(?!.*(?:example|sample|template))[\w.]*$|\.local(?:\.\w+)?$/;

async function judgePath(mention: Mention, subject: Subject, evidence: Evidence): Promise<Proof> {
  if (isRoute(mention, evidence)) return undefined;
  const exact = exactPaths(mention, subject.folder, evidence);
  const found = await locate(mention, subject.folder, evidence);
  const [path] = found;
  const displaced =
    path === undefined || exact.includes(path)
      ? undefined
      : await findDisplaced(mention, exact, found, subject, evidence);
  if (path !== undefined && !displaced) {
    return evidence.entry(path) === 'opaque'
      ? unknown('It is in a submodule, or behind a link that leaves the project.')
      : { kind: 'match', evidence: `${quote(path)} exists.`, path };
  }

  const doubt = (reason: string) => (mention.shape === 'vague' ? undefined : unknown(reason));
  if (exact.length === 0) return doubt('It is outside the project.');
  if (exact.some((each) => evidence.isInRepository(each))) return doubt('It is in the repository, above this project.');
  if (PRIVATE.test(mention.path)) return doubt('It is a private file, which a clone does not have.');
  const stance = stanceAt(mention.passage, mention.claim.span);
  // A link is there to be followed, whatever the words around it say.
  const excused = mention.place === 'link' && !stance.created ? undefined : excuse(stance);
  if (excused) return doubt(excused);

  const missing = { mention, exact, stance, subject, evidence };
  const gone = displaced ?? (await findGone(missing));
  const unproved = gone ? undefined : await doubtAboutUnseen(missing);
  if (unproved) return doubt(unproved);
  if (await isIgnored(missing, gone)) return doubt('Git ignores it.');
  return gone ? describeGone(missing, gone) : describeUnseen(missing);
}

/** A text in an ignored folder would make every path ignored, when counted from beside it. */
async function isIgnored({ exact, subject: { folder }, evidence }: Missing, gone: Gone | undefined): Promise<boolean> {
  const paths = [...exact, ...(gone ? [gone.path] : [])];
  const [isHomeIgnored, ...ignored] = await Promise.all(
    [folder, ...paths].map(async (path) => path !== '' && evidence.isIgnored(path)),
  );
  const homeTop = folder.slice(0, folder.indexOf('/') + 1);
  const isGuess = (path: string) =>
    isHomeIgnored && gone !== undefined && path !== gone.path && path.startsWith(homeTop);
  return paths.some((path, index) => ignored[index] && !isGuess(path));
}

/** A tree's top line may be the project's own name. */
async function judgeTreeEntry(mention: Mention, subject: Subject, evidence: Evidence): Promise<Proof> {
  const top = mention.path.slice(0, mention.path.indexOf('/') + 1);
  const outcome = await judgePath(mention, subject, evidence);
  if (top === '' || top === mention.path || (outcome && outcome.kind !== 'unknown')) return outcome;
  const isFolder = (await locate({ ...mention, path: top }, subject.folder, evidence)).length > 0;
  const inner = await judgePath({ ...mention, path: mention.path.slice(top.length) }, subject, evidence);
  return isFolder && inner?.kind === 'mismatch' ? outcome : inner;
}

/** `/plan` and `/api/users/` are no folders, though `/src/types/` is. */
function isRoute({ path, shape, place, passage, claim }: Mention, evidence: Evidence): boolean {
  if (!path.startsWith('/') || place === 'link' || place === 'tree') return false;
  const offset = claim.span.start - passage.start;
  if (/\b(?:GET|POST|PUT|PATCH|DELETE)\W{1,6}$/.test(passage.text.slice(Math.max(0, offset - 14), offset))) return true;
  if (shape === 'file') return false;
  const [, top = '', below] = path.split('/');
  return below === undefined || top === 'api' || evidence.entry(top) !== 'folder';
}

async function findGone({ mention, exact, evidence }: Missing): Promise<Gone | undefined> {
  const ending = endingOf(mention);
  const all = await evidence.gone(nameOf(mention.path));
  const mayBeNested = ending !== undefined && (!mention.path.startsWith('/') || mention.shape === 'file');
  return all.find(({ path }) => isAmong(path, exact)) ?? all.find(({ path }) => mayBeNested && endsWith(path, ending));
}

/** The very path that a mention spells out, when it is gone and only a namesake deeper down ends like it. */
async function findDisplaced(
  mention: Mention,
  exact: readonly string[],
  found: readonly string[],
  subject: Subject,
  evidence: Evidence,
) {
  const [top = '', below] = mention.path.split('/');
  if (
    !below ||
    mention.place === 'tree' ||
    subject.folder !== '' ||
    (subject.genre === 'context' && !evidence.entry(top))
  )
    return undefined;
  const gone = (await evidence.gone(nameOf(mention.path))).find(({ path }) => isAmong(path, exact));
  if (!gone || subject.genre !== 'context') return gone;
  // An instruction file may have moved along with the code, and count from a package's folder.
  return found.includes((await movedTo(gone, evidence)) ?? '') || mention.shape !== 'file' ? undefined : gone;
}

function isAmong(path: string, paths: readonly string[]): boolean {
  return paths.some((each) => path === each || path === `${each}/`);
}

/** A partial clone may lack the contents that show a rename. The path is gone all the same. */
function movedTo(gone: Gone, evidence: Evidence): Promise<string | undefined> {
  return evidence.movedTo(gone).catch((error: unknown) => {
    if (error instanceof NoAnswer) return undefined;
    throw error;
  });
}

async function describeGone(missing: Missing, gone: Gone): Promise<Proof> {
  const { mention, exact, stance, evidence } = missing;
  const name = quote(mention.isPart ? gone.path : mention.claim.text);
  const source = gone.commit ? `commit ${gone.commit.slice(0, 7)}` : 'the working tree';
  const mismatch = { kind: 'mismatch', source, info: stance.past } as const;
  const known = await movedTo(gone, evidence);
  if (known === undefined) return { ...mismatch, evidence: `${name} was deleted ${inCommit(gone.commit)}.` };

  const rivals = (await evidence.gone(nameOf(mention.path))).filter(({ path }) => endsWith(path, mention.path));
  const isSure = isAmong(gone.path, exact) || (rivals.length === 1 && mention.shape === 'file');
  // A record of the past is for its author to rewrite.
  const fix = fixFor(missing, known, isSure && !stance.past);
  return {
    ...mismatch,
    known,
    fix,
    evidence: `${name} was moved ${inCommit(gone.commit)}; it is now ${quote(known)}.`,
  };
}

async function describeUnseen(missing: Missing): Promise<Proof> {
  const known = await likelyMeant(missing);
  return {
    kind: 'mismatch',
    known,
    source: "the project's files",
    info: missing.stance.past,
    evidence: `${quote(missing.mention.claim.text)} does not exist.${known ? ` Did you mean ${quote(known)}?` : ''}`,
    fix: known ? fixFor(missing, known, false) : undefined,
  };
}

/** The new path, written as the old one was. */
function fixFor(
  { mention: { claim, path, place, isPart }, subject: { folder } }: Missing,
  target: string,
  safe: boolean,
): Fix | undefined {
  if (isPart || /[`\p{Cc}]/u.test(target) || lastPart(target) === '') return undefined;
  const bare = target.replace(/\/$/, '');
  const isRelative = place === 'link' || /^\.\.?\//.test(path);
  const route = path.startsWith('/') ? `/${bare}` : isRelative ? posix.relative(`/${folder}`, `/${bare}`) : bare;
  const lead = path.startsWith('./') && !route.startsWith('../') ? './' : (/^@(?!\/)/.exec(path)?.[0] ?? '');
  const text = lead + route + (path.endsWith('/') ? '/' : '');
  if (place !== 'link') return { span: claim.span, text, safe: safe && (place === 'code' || !text.includes(' ')) };
  const escaped = text.replace(/[ ()<>%#?]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  return { span: claim.span, text: escaped, safe };
}
