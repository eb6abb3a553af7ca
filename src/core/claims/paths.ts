import { posix } from 'node:path';
import { finder, inCommit, type Proof, quote, type Subject, unknown } from './candidate';
import { isProgram, isSpelled } from './definitions';
import { isDependency } from './departed';
import { type Evidence, folderOf, type Gone, isSample, lastPart, NoAnswer } from './evidence';
import { bareOf, drawsAnotherProject, foldersOfPeers, withPeers } from './lists';
import { endingOf, endsWith, enteredBefore, exactPaths, locate, nameOf } from './locate';
import { asImport, isPlaceholder, isShell, isSourceFile, type Mention, mentionsIn } from './mentions';
import type { Fix, Unknown } from './model';
import { namesFolder } from './passages';
import { isInputOfOwnProgram } from './programs';
import { asOf, excuse, isUnderExamples, stanceAt } from './stance';
import { treesIn } from './trees';
import { judgeStrayLink, judgeUnseen, type Missing } from './unseen';
import { isIllustration, isListed, isPointedAt, mayTellOfIt, whenWritten } from './written';

/** Files and folders: in code spans, prose, links, imports, commands and tree diagrams. */
export const findPaths = finder(
  (passages, subject) => {
    const trees = treesIn(passages);
    const mentions = withPeers(passages.filter(({ code }) => !code || !trees.has(code)));
    return [...mentions.map((mention) => asImport(mention, subject.path)), ...[...trees.values()].flat()];
  },
  async (mention, subject, evidence) => {
    if (mention.place === 'tree') return judgeTreeEntry(mention, subject, evidence);
    const alone = mention.place === 'list' ? undefined : await judgePath(mention, subject, evidence);
    return alone?.kind === 'mismatch' ? alone : ((await judgeInList(mention, subject, evidence)) ?? alone);
  },
);

/** Kept out of git by convention, whether or not a rule says so. */
const PRIVATE = /(?:^|\/)\.env(?!.*(?:example|sample|template))[\w.]*$|\.local(?:\.\w+)?$/;

async function judgePath(mention: Mention, subject: Subject, evidence: Evidence): Promise<Proof> {
  if (await isRoute(mention, evidence)) return undefined;
  const exact = exactPaths(mention, subject.folder, evidence);
  const found = await locate(mention, subject.folder, evidence);
  const direct = found.find((each) => isAmong(each, exact));
  const path = await (direct === undefined
    ? namesakeMeant(mention, found, subject, evidence)
    : unlessDisplaced(direct, mention, exact, evidence));
  if (path !== undefined) {
    return evidence.entry(path) === 'opaque'
      ? unknown('It is in a submodule, or behind a link that leaves the project.', 'out-of-sight')
      : { kind: 'match', evidence: `${quote(path)} exists.`, path: evidence.entry(path) && path };
  }

  const doubt = (reason: Unknown) => (mention.shape === 'vague' ? undefined : reason);
  if (exact.length === 0) return judgeStrayLink(mention, subject) ?? doubt(unknown('It is outside the project.'));
  if (exact.some((each) => evidence.isInRepository(each)))
    return doubt(unknown('It is in the repository, above this project.'));
  if (PRIVATE.test(mention.path))
    return doubt(unknown('It is a private file, which a clone does not have.', 'private'));
  const stance = stanceAt(mention.passage, mention.claim.span);
  // A link is there to be followed, whatever the words around it say.
  const excused = mention.place === 'link' && !stance.created ? undefined : excuse(stance);
  if (excused) return doubt(excused);

  const missing = { mention, exact, stance, subject, evidence };
  const gone = await findGone(missing);
  const proof = gone ? await describeGone(missing, gone) : await judgeUnseen(missing);
  if (proof?.kind !== 'mismatch') return (await judgeFolder(missing)) ?? (proof && doubt(proof as Unknown));
  // A folder that was moved whole is often ignored in its old place, to keep leftovers out.
  const hasMovedWhole = found.some((each) => each === proof.known);
  if (!hasMovedWhole && (await isIgnored(missing, gone))) return doubt(unknown('Git ignores it.', 'ignored'));
  const fix = proof.fix ?? (proof.known === undefined ? undefined : fixFor(missing, proof.known, false));
  return withOtherUses({ ...proof, fix }, missing);
}

/** A made-up name or a pattern still tells of its folder, if that was there when the line was written. */
async function judgeFolder({ mention, subject, evidence }: Missing): Promise<Proof> {
  const { claim, path, place } = mention;
  const folder = folderOf(path);
  if (subject.genre !== 'context' || place === 'tree' || !/\w/.test(folder) || !claim.text.startsWith(folder))
    return undefined;
  const part: Mention = { ...mention, path: folder, shape: 'vague', isPart: true };
  const exact = exactPaths(part, subject.folder, evidence);
  if (exact.some((each) => evidence.entry(each))) return undefined;
  const gone = (await evidence.gone(nameOf(folder))).find((each) => isAmong(each.path, exact));
  if (!gone || (await whenWritten(mention, gone.commit, subject, evidence)) !== 'before') return undefined;
  const proof = await judgePath(part, subject, evidence);
  return proof?.kind === 'mismatch' ? proof : undefined;
}

/** The other entries of a list show which folder it lists. Only a path that this very folder has lost tells against one. */
async function judgeInList(mention: Mention, subject: Subject, evidence: Evidence): Promise<Proof> {
  const { path, passage, claim, shape } = mention;
  const exact = (await foldersOfPeers(mention, evidence)).map((folder) => folder + bareOf(path));
  if (exact.length === 0 || subject.genre === 'guide' || exact.some((each) => evidence.entry(each))) return undefined;
  const gone = (await evidence.gone(nameOf(path))).find((each) => isAmong(each.path, exact));
  const stance = stanceAt(passage, claim.span);
  // Fixtures are named after whatever they are about, so any list of plain words may fit them.
  const isMadeUp = stance.example === 'given-as-an-example' || (mention.place === 'list' && exact.some(isSample));
  if (!gone || excuse(stance) || isMadeUp || PRIVATE.test(path) || (await evidence.isIgnored(gone.path)))
    return undefined;
  // A word or a route holds wherever its folder is. A name that is written as a path holds if the same file still has it.
  const namesakes = await evidence.named(nameOf(path));
  // What most packages have is meant as each one's own.
  const isUsual = !path.includes('/') && namesakes.filter((each) => lastPart(each) === path).length > 2 * MANY;
  if (isUsual || (shape === 'vague' ? namesakes.length > 0 : namesakes.includes((await evidence.movedTo(gone)) ?? '')))
    return undefined;
  return describeGone({ mention: { ...mention, isPart: true }, exact, stance, subject, evidence }, gone);
}

/** A link from a nested text is not borne out by the root's file when the one beside the text has been deleted. */
async function unlessDisplaced(path: string, mention: Mention, [own]: readonly string[], evidence: Evidence) {
  if (path === own || own === undefined || (mention.place !== 'link' && !mention.path.startsWith('./'))) return path;
  const gone = (await evidence.gone(nameOf(own))).find((each) => each.path === own);
  return gone && (await evidence.movedTo(gone)) !== path ? undefined : path;
}

const MANY = 3;

/**
 * Most texts name a path by its end, so a file that ends like it will do. It will not when the very path that the text
 * spells out is gone, or when it lies in another package than the text; unless the text names its folder.
 */
async function namesakeMeant(mention: Mention, found: readonly string[], subject: Subject, evidence: Evidence) {
  const { folder } = subject;
  const ending = endingOf(mention) ?? '';
  const baseOf = (path: string) => ending.split('/').reduce((at, part) => (part ? folderOf(at) : at), path);
  const [first] = found;
  if (first === undefined || subject.genre === 'guide') return first;
  if (await hasBecomeTypeScript(mention, found, subject, evidence)) return undefined;
  const named = found.find((path) => namesFolder(mention.passage, baseOf(path)));
  if (named !== undefined) return named;

  const inside = found.filter((path) => path.startsWith(folder));
  const isBare = !/\/./.test(mention.path);
  const top = folder + ending.slice(0, ending.indexOf('/') + 1);
  const isOwnLayout = /^(?:src|lib)\//.test(ending) && evidence.entry(top) === 'folder';
  if (inside.length === 0 && isOwnLayout) return undefined;
  if (isBare && (mention.place === 'tree' || !(inside.length > 0 ? inside : found).every(isSample)))
    return inside[0] ?? first;
  // What most packages have, such as `src/index.ts`, is meant as each one's own.
  if (inside.filter((path) => !isSample(path)).length >= MANY) return inside[0];
  const bases = inside.length > 0 ? [folder] : [folder, ''];
  const gone = await evidence.gone(nameOf(mention.path));
  const isDisplaced = gone.some(({ path }) =>
    isAmong(
      path,
      bases.map((base) => base + ending),
    ),
  );
  return isDisplaced ? undefined : (inside[0] ?? first);
}

/** An import says `x.js` for `x.ts`. Any other line from the time when there was an `x.js` means that file. */
async function hasBecomeTypeScript(mention: Mention, found: readonly string[], subject: Subject, evidence: Evidence) {
  const isSpelledSo = (path: string) => `/${path}`.endsWith(`/${mention.path}`);
  if (!/^\w.*\.[cm]?jsx?$/.test(mention.path) || found.some(isSpelledSo)) return false;
  const stemOf = (path: string) => path.replace(/\.\w+$/, '');
  const gone = (await evidence.gone(nameOf(mention.path))).find(
    ({ path }) => isSpelledSo(path) && found.some((each) => stemOf(each) === stemOf(path)),
  );
  return gone !== undefined && (await whenWritten(mention, gone.commit, subject, evidence)) !== 'since';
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

/** What a program reads or writes where it runs, rather than a file of its own repository. */
const RUNTIME_FILE = /^(?:\.[\w-]+\/.*|[^/]+)\.(?:md|jsonl?|ya?ml|toml|txt|db|lock|ini)$|^\.\w+$/;

const USUAL_TOP = /^(?:docs?|src|lib|tests?|spec|scripts|examples|apps?|packages|config|tools|bin|\.github|\.claude)\//;
const TOOLING = /^(?:[^/]+\/)?(?:scripts?|rakelib|tasks|\.github)\//;

/** What the code would call a path that it reads or makes where it runs: the file, and the folder at its top. */
function runtimeNames({ path, place, passage }: Mention, evidence: Evidence): string[] {
  if (place === 'link') return [];
  const [top = '', next] = path.split('/');
  // Code that uses a place deep in a tool's folder spells more of it than a name such as `SKILL.md`.
  if (top.startsWith('.') && evidence.entry(top) && path.split('/').length > 3)
    return [bareOf(path).split('/').slice(-2).join('/')];
  // A loader looks for a program of one name in each plugin's folder.
  const file = RUNTIME_FILE.test(path) || (next === undefined && isProgram(path)) ? [lastPart(path)] : [];
  if (next === undefined || isProgram(path) || USUAL_TOP.test(path) || !/^\.?\w/.test(top)) return file;
  if (top.startsWith('.')) return path.endsWith('/') || !evidence.entry(top) ? [top, ...file] : file;
  // A tree, or a list that describes one folder in each item, is a map of this project.
  const isInMap = place === 'tree' || passage.item?.text.replace(/^[*`]+/, '').startsWith(path);
  return evidence.entry(top) || (isInMap && !next) ? [] : [bareOf(path).split('/').slice(0, 3).join('/')];
}

/** The code may still spell the name: as a package, as a file of its users' projects, or in a script that the text quotes. */
async function withOtherUses(proof: Proof & { kind: 'mismatch' }, { mention, evidence }: Missing): Promise<Proof> {
  const { path, place } = mention;
  if (/^[\w-]+\.js$/.test(path) && place !== 'link' && (await isDependency(path, evidence)))
    return unknown('A dependency has that name.', 'name-of-a-package');
  for (const name of runtimeNames(mention, evidence)) {
    const usage = await evidence.usage(name);
    // A workflow may fill or clear a hidden folder, which is no part of the sources.
    const isWork = /^\.[\w-]+$/.test(name) && path.startsWith(`${name}/`) && !evidence.entry(name);
    if (isSpelled(usage) && (isWork || (!/test|data/.test(usage.as) && !TOOLING.test(usage.path))))
      return unknown(`${quote(usage.path)} names it, so it may be made when that runs.`, 'named-by-the-code');
  }
  if (place !== 'argument' || !proof.fix?.safe) return proof;
  return { ...proof, fix: { ...proof.fix, safe: !isSpelled(await evidence.usage(path.replace(/^\.\//, ''))) } };
}

/** A tree's top line may be the project's own name, or its place on someone's disk. */
async function judgeTreeEntry(mention: Mention, subject: Subject, evidence: Evidence): Promise<Proof> {
  const { path, peers = [] } = mention;
  const under = (top: string) => peers.flatMap((it) => (it.path.startsWith(top) && it.path.slice(top.length)) || []);
  const heldBy = (folder: string, top: string) => under(top).filter((each) => evidence.entry(folder + each)).length;
  const title = peers[0]?.path ?? '';
  const isHome = path.startsWith(title) && heldBy(subject.folder, title) > Math.max(MANY, under(title).length / 2);
  const top = isHome ? title : path.slice(0, path.indexOf('/') + 1);
  const outcome = await judgePath(mention, subject, evidence);
  const isSettled = outcome && (outcome.kind !== 'unknown' || outcome.rule === 'named-by-the-code');
  if (top === '' || top === path || isSettled) return outcome;
  const below = path.slice(top.length);
  const inner = await judgePath({ ...mention, path: below }, subject, evidence);
  if (inner?.kind !== 'mismatch') return inner;
  const holders = await locate({ ...mention, path: top }, subject.folder, evidence);
  const isFolder = holders.some((holder) => heldBy(holder, top) >= heldBy(subject.folder, top));
  return isFolder || subject.genre === 'guide' ? outcome : inner;
}

/** `/plan` and `/api/users/` are no folders, though `/src/types/` is. */
async function isRoute({ path, shape, place, passage, claim }: Mention, evidence: Evidence): Promise<boolean> {
  if (!path.startsWith('/') || place === 'link' || place === 'tree') return false;
  const offset = claim.span.start - passage.start;
  if (/\b(?:GET|POST|PUT|PATCH|DELETE)\W{1,6}$/.test(passage.text.slice(Math.max(0, offset - 14), offset))) return true;
  if (shape === 'file') return false;
  const [, top = '', below] = path.split('/');
  if (below === undefined || top === 'api') return true;
  if (evidence.entry(top) === 'folder') return false;
  return below === '' || !(await evidence.gone(nameOf(path))).some((gone) => isAmong(gone.path, [path.slice(1)]));
}

/** The path itself, or one that ended like it. One word, such as `crates.io` or `logs/`, ends too many unrelated paths. */
async function findGone({ mention, exact, subject, stance, evidence }: Missing): Promise<Gone | undefined> {
  const { path: written, shape, place } = mention;
  // In prose, "docs/examples" is as likely to mean "docs or examples".
  if (place === 'prose' && /^[a-z]+\/[a-z]+$/i.test(written)) return undefined;
  const all = await evidence.gone(nameOf(written));
  const ending = endingOf(mention);
  const isBare = !/\/./.test(ending ?? '/.');
  const home = subject.folder.startsWith('.') ? '' : subject.folder;
  const isAtHome = ({ path }: Gone) => path.startsWith(home);
  const own = all.find((gone) => isAmong(gone.path, exact) && (isAtHome(gone) || !isBare || shape === 'file'));
  const isLoose = shape !== 'file' && (isBare || written.startsWith('/'));
  // A heading alone does not make a source file, or a name of several words, a made-up one.
  const isNamed = isUnderExamples(stance) && (/\w[_-]\w/.test(written) || isSourceFile(written));
  // "In `cli.rs`" means a source file of this project, however common its name is.
  const isSeen = isProgram(written) && isPointedAt(mention);
  const isAnyFile = subject.genre === 'guide' || (stance.example !== undefined && !isSeen && !isNamed);
  if (own || ending === undefined || isLoose || (isBare && isAnyFile)) return own;
  const others = all.filter(({ path }) => endsWith(path, ending) && !isSample(path.slice(0, -ending.length)));
  const isCommonName = isBare && subject.genre === 'context' && /^\.?[a-z]+\.\w+$/.test(ending) && !isSeen;
  const other = others.find(isAtHome) ?? (isCommonName ? undefined : others[0]);
  // `toolkit/test` may be how the code imports a package.
  return other && shape === 'vague' && (await evidence.usage(written)) ? undefined : other;
}

function isAmong(path: string, paths: readonly string[]): boolean {
  return paths.some((each) => path === each || path === `${each}/`);
}

/** The examples that would serve as well with any other path. */
const MADE_UP = ['sample-of-a-form', 'in-quoted-output'];

async function describeGone(missing: Missing, gone: Gone): Promise<Proof> {
  const { mention, exact, stance, subject, evidence } = missing;
  const name = quote(mention.isPart ? gone.path : mention.claim.text);
  const source = gone.commit ? `commit ${gone.commit.slice(0, 7)}` : 'the working tree';
  const isExact = isAmong(gone.path, exact);
  // A guide may be about any project, and then its `docs/` or `setup.py` is not the one that this project once had.
  // Nor is the `.tool/state.json` that it writes where it runs.
  const isOwn = isExact && /\/./.test(mention.path) && !RUNTIME_FILE.test(mention.path) && !isPlaceholder(mention.path);
  const isGeneric =
    subject.genre === 'guide' ? !isOwn || stance.example !== undefined : MADE_UP.includes(stance.example ?? '');
  const mismatch = { kind: 'mismatch', source, info: asOf(stance).info || isGeneric } as const;
  // A partial clone may lack the contents that show a rename. The path is gone all the same.
  const known = await evidence.movedTo(gone).catch((error: unknown) => {
    if (error instanceof NoAnswer) return undefined;
    throw error;
  });
  // Its going proves nothing against a later line, unless that plainly states the very path of a file that is nowhere now.
  const { place, passage } = mention;
  const isStated = isExact && place !== 'tree' && subject.genre !== 'guide';
  const isPutForward =
    subject.genre === 'context' && isListed(mention) && /\w\/\w/.test(mention.path) && !stance.example;
  const age = known === undefined && isStated ? undefined : await whenWritten(mention, gone.commit, subject, evidence);
  const unseen = age === 'since' && !isPutForward ? await judgeUnseen(missing, isExact) : mismatch;
  const isStory =
    place !== 'link' &&
    (isIllustration(mention, stance, subject) || (await mayTellOfIt(mention, gone.commit, subject, evidence)));
  const isSketch =
    place === 'tree' && (subject.genre === 'guide' || (await drawsAnotherProject(mention, isExact, evidence)));
  // A sample still shows how to write such a file when its model is deleted, but not when the place has changed.
  const isSampled = known === undefined && place === 'argument' && passage.code !== undefined && !isShell(passage);
  const isModel =
    isSampled ||
    (known === undefined && mayBeMadeByGuide(missing, gone)) ||
    (await isInputOfOwnProgram(mention, evidence));
  const info = mismatch.info || isStory || isSketch || isModel || unseen?.kind !== 'mismatch' || unseen.info;
  if (known === undefined) {
    const folder = gone.path.replace(/\.\w+$/, '');
    const heir =
      isProgram(gone.path) && evidence.entry(folder) === 'folder' ? `; there is a folder ${quote(`${folder}/`)}` : '';
    return { ...mismatch, info, rule: 'deleted', evidence: `${name} was deleted ${inCommit(gone.commit)}${heir}.` };
  }

  const rivals = (await evidence.gone(nameOf(mention.path))).filter(({ path }) => endsWith(path, mention.path));
  const isSure = isExact || (rivals.length === 1 && mention.shape === 'file');
  return {
    ...mismatch,
    rule: isSure ? 'moved' : 'perhaps-moved',
    info,
    fix: fixFor(missing, known, isSure && !info && age === 'before'),
    known,
    evidence: `${name} was moved ${inCommit(gone.commit)}; it is now ${quote(known)}.`,
  };
}

/** A guide's steps make files, and any project may have a tool's hidden folder. A source that it lists or links is this project's. */
function mayBeMadeByGuide({ mention, subject }: Missing, { path }: Gone): boolean {
  const isSource = mention.shape !== 'vague' && !path.startsWith('.') && !path.endsWith('.md');
  return subject.genre === 'guide' && mention.place !== 'link' && !(isSource && isListed(mention));
}

/** The new path, written as the old one was. */
function fixFor({ mention, subject: { folder }, exact }: Missing, target: string, isProved: boolean): Fix | undefined {
  const { claim, path, place, isPart, passage } = mention;
  if (isPart || /[`\p{Cc}]/u.test(target) || lastPart(target) === '') return undefined;
  const bare = target.replace(/\/$/, '');
  const isRelative = place === 'link' || /^\.\.?\//.test(path);
  // A command in a nested file is run from somewhere that the text need not say.
  const entered = enteredBefore(mention);
  const isAdrift = place === 'argument' && (folder !== '' || entered.length > 0);
  const base = entered.find((each) => bare.startsWith(each)) ?? (isRelative ? folder : '');
  const route = path.startsWith('/') ? `/${bare}` : posix.relative(`/${base}`, `/${bare}`);
  const lead = path.startsWith('./') && !route.startsWith('../') ? './' : (/^@(?!\/)/.exec(path)?.[0] ?? '');
  const text = lead + route + (path.endsWith('/') ? '/' : '');
  // A line that names both the old and the new path is about the two of them.
  const namesBoth = mentionsIn(passage).some(
    (other) =>
      !exact.includes(other.path) && other.path !== path && endsWith(target, other.path) && other.shape === 'file',
  );
  const safe = isProved && !namesBoth && !isAdrift;
  if (place !== 'link') return { span: claim.span, text, safe: safe && (place === 'code' || !text.includes(' ')) };
  const escaped = text.replace(/[ ()<>%#?]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  return { span: claim.span, text: escaped, safe };
}
