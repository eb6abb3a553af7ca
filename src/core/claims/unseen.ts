import { posix } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { kindByName } from '../document/classify';
import { lackOfHistory, type Proof, quote, type Subject, unknown } from './candidate';
import { isProgram, isTest } from './definitions';
import { type Evidence, folderOf, isSample, lastPart } from './evidence';
import { foldersOfPeers, listsAnotherProject } from './lists';
import { nameOf } from './locate';
import { isPlaceholder, isSourceFile, isStandIn, type Mention, mentionsIn } from './mentions';
import { asOf, excuseForUnseen, isUnderExamples, type Stance } from './stance';
import { sentenceAround } from './wording/rule';
import { isBesideTheProject, isEntry, isListed, isPointedAt } from './written';

/** A path that is not in the project. */
export interface Missing {
  readonly mention: Mention;
  /** Where it would be, if it is written out in full. */
  readonly exact: readonly string[];
  readonly stance: Stance;
  readonly subject: Subject;
  readonly evidence: Evidence;
}

const OUTPUT =
  /(?:^|\/)(?:dist|build|out|output|target|coverage|tmp|temp|logs?|_?generated|node_modules|\.git|\.handshake|\.?venv)\//;
/** A long name in capitals is one document's, where `TODO.md` may be any project's. */
const DOCUMENT = /^[A-Z_-]{10,}\.md$/;
const CONVENTIONAL = /^(?:\.?\/)?(?:src|lib|app|docs?|tests?|scripts|packages|config)\//;

/** The verdict on a missing path that history never had. It is a mismatch only when it can hardly mean anything else. */
export async function judgeUnseen(missing: Missing, wasThere = false): Promise<Proof> {
  const { mention, stance, subject, evidence } = missing;
  const { path, shape, place } = mention;
  const unproved = lackOfHistory(evidence) ?? unknown('The project does not have it, and never had.', 'never-there');
  // Rules are copied between projects with the files that their examples make up, and a handoff names those still to write.
  const isUnsure = subject.genre === 'guide' || (isBesideTheProject(subject) && place !== 'link');
  // A link or an import counts from its own file, which is easy to overlook when the root has such a path.
  const base =
    place === 'link' && subject.folder !== '' && !/^[./]*\//.test(path) ? ` in ${quote(subject.folder)}` : '';
  const asWritten = (known: string) => (base ? posix.relative(`/${subject.folder}`, `/${known}`) : known);
  const lacks = `${quote(place === 'tree' ? path : mention.claim.text)} does not exist${base}.`;
  const mismatch = (rule: string, known: string | undefined, isLikely = isUnsure): Proof => ({
    kind: 'mismatch',
    rule,
    known,
    source: "the project's files",
    info: asOf(stance).info || isLikely,
    evidence: known ? `${lacks} Did you mean ${quote(asWritten(known))}?` : lacks,
  });
  // `[slug]` may be a real folder's name, or stand for any.
  if (OUTPUT.test(path) || isPlaceholder(path) || /\[[\w-]+\]/.test(path)) return unproved;
  // Commands are full of made-up arguments, but the script that one runs has to be there, under "Examples" too.
  const isScript = place === 'argument' && isRunFromRealFolder(missing);
  // So has what the reader is sent to, and an example in a list whose other examples are real.
  const isReal =
    isUnderExamples(stance) &&
    (isScript || isPointedAt(mention) || (place === 'code' && (await foldersOfPeers(mention, evidence)).length > 0));
  const example = isReal ? undefined : stance.example;
  const excused = excuseForUnseen(place === 'link' ? { created: stance.created, example } : { ...stance, example });
  const isExact = place === 'link' || isSpelledOut(path);
  const inOtherCase = isExact && shape !== 'vague' && !stance.example ? findInOtherCase(missing) : undefined;
  // A tree's top line is as often a title as a folder.
  if (inOtherCase && !(place === 'tree' && inOtherCase.endsWith(path.slice(path.indexOf('/')))))
    return mismatch('letter-case', inOtherCase, false);
  if (excused) return excused;
  const near =
    (isExact || /^\.\w/.test(path) || DOCUMENT.test(path)) && shape === 'file' && !isStandIn(path)
      ? findNearMiss(missing)
      : undefined;
  if (near) return mismatch('near-miss', near);
  if (shape === 'vague') return judgeStrayLink(mention, subject) ?? unproved;
  if (place === 'tree') return isAmongRealEntries(missing, wasThere) ? mismatch('not-there', undefined) : unproved;
  const meant = await likelyMeant(missing);
  if (meant !== undefined && isMisplaced(missing, meant)) return mismatch('not-there', meant);
  const isOwn = isScript || belongsHere(missing, meant) || (await isOwnModule(missing)) || (await isOddOneOut(missing));
  if (!isOwn) return unproved;
  if (place === 'link') return mismatch('dead-link', meant);
  if (subject.genre === 'context' && meant === undefined && !isScript && isForeignToItsFolder(missing)) return unproved;
  if (subject.genre === 'context' && (await listsAnotherProject(mention, evidence))) return unproved;
  // A sentence makes up names to show a convention: of tests and documents above all, and without a folder.
  const isStated = isPointedAt(mention) || (isEntry(mention) && isProgram(path) && /\/./.test(path));
  const isDeep = isProgram(path) && path.split('/').length > 2 && isInRealFolder(mention, missing.exact, evidence);
  const isShort =
    place !== 'argument' && meant !== undefined && `/${meant}`.replaceAll('/src/', '/').endsWith(`/${path}`);
  const isSpecific = ((isStated || isDeep) && !isTest(path)) || (meant && isExact && hasFoldersOf(path, meant));
  // `/docs/intro/` is as often a page's address.
  const mayBeRoute = shape === 'folder' && path.startsWith('/');
  const isPlain = isListed(mention) || isScript || (isSpecific && !isShort && !mayBeRoute);
  return mismatch('not-there', meant, isUnsure || (subject.genre === 'context' && !isPlain));
}

function isSpelledOut(path: string): boolean {
  return /[^.]\/./.test(path);
}

/** GitHub resolves these from a file's page. */
const FORGE_PAGE =
  /^(?:\.\.\/)+(?:issues|pulls?|wiki|releases|actions|discussions|compare|blob|tree|commits?|security)\b/;

/** A link to a page of some website, left behind when its text was pasted into an instruction file. */
export function judgeStrayLink({ place, shape, path, claim }: Mention, { path: file }: Subject): Proof {
  if (place !== 'link' || shape !== 'vague' || kindByName(file) !== 'context' || FORGE_PAGE.test(path))
    return undefined;
  if (!/^(?:\.{0,2}\/|mdc:)/.test(path) || /^(?:\.\.\/)+[^/]*\/?$/.test(path)) return undefined;
  const evidence = `The link ${quote(claim.text)} leads to nothing in the project.`;
  return { kind: 'mismatch', rule: 'stray-link', source: "the project's files", evidence };
}

const LEAST_REAL = 3;

/** A tree may be a sketch or a plan. It draws the project when most of it, or of what stands beside an entry, is there. */
function isAmongRealEntries({ mention: { path, peers = [] }, exact, evidence }: Missing, wasThere: boolean): boolean {
  if (evidence.history !== 'full' || isStandIn(path) || !(path.endsWith('/') || isSourceFile(path))) return false;
  // The tree's top line may be the project's own name, which `path` is without.
  const top = peers.find((peer) => `/${peer.path}`.endsWith(`/${path}`))?.path.slice(0, -path.length) ?? '';
  const others = peers.map((peer) => peer.path.slice(top.length)).filter((other) => other !== path && other !== '');
  const siblings = others.filter((other) => folderOf(other) === folderOf(path));
  return exact.some((each) => {
    const isMostlyReal = (paths: readonly string[]) =>
      paths.filter((other) => evidence.entry(each.slice(0, -path.length) + other)).length >=
      Math.max(LEAST_REAL, paths.length * 0.6);
    // A program makes folders of its own beside the sources, but not among them.
    const isSource = wasThere || isSourceFile(path) || CONVENTIONAL.test(path);
    return folderOf(path) !== '' && (isMostlyReal(siblings) || (isSource && isMostlyReal(others)));
  });
}

function findInOtherCase({ exact, evidence }: Missing): string | undefined {
  const respell = (path: string) =>
    path.split('/').reduce<string | undefined>((at, part) => {
      if (at === undefined || part === '') return at;
      const folder = at === '' ? '' : `${at}/`;
      const name = evidence.children(folder).find((child) => child.toLowerCase() === part.toLowerCase());
      return name && folder + name;
    }, '');
  return exact.map(respell).find(Boolean);
}

const SAME_LANGUAGE = [/^[cm]?[jt]sx?$/, /^ya?ml$/, /^mdx?$/, /^json[c5]?$/, /^(?:java|kts?)$/];

/** The one file of the same folder that differs by a letter, or by a related extension. */
function findNearMiss({ exact, evidence }: Missing): string | undefined {
  const parts = (name: string) => /^(.*?)\.?(\w*)$/.exec(name)?.slice(1) ?? [];
  const near = exact.flatMap((path) => {
    const [stem = '', extension = ''] = parts(lastPart(path));
    const isNear = (name: string) => {
      const [other = '', ending = ''] = parts(name);
      if (other === stem) return SAME_LANGUAGE.some((kin) => kin.test(extension) && kin.test(ending));
      const plain = (text: string) => text.replace(/\d/g, '0').replaceAll('_', '-');
      const isNumbered = /\d/.test(stem) && plain(stem) === plain(other);
      return ending === extension && stem.length >= 5 && !isNumbered && distance(plain(stem), plain(other)) <= 1;
    };
    return evidence.children(folderOf(path)).flatMap((name) => (isNear(name) ? folderOf(path) + name : []));
  });
  return near.length === 1 ? near[0] : undefined;
}

/** The one file that has the same name, or else the one that also has the folders named. */
async function likelyMeant({ mention: { path }, evidence }: Missing): Promise<string | undefined> {
  const name = lastPart(path).toLowerCase();
  const namesakes = (await evidence.named(nameOf(name))).filter((other) => lastPart(other).toLowerCase() === name);
  const close = namesakes.length === 1 ? namesakes : namesakes.filter((other) => hasFoldersOf(path, other));
  return close.length === 1 ? close[0] : undefined;
}

/** Whether the path can only be meant as one of this project's. */
function belongsHere({ mention, exact, stance, subject, evidence }: Missing, meant: string | undefined): boolean {
  const { path, place } = mention;
  const isFolder = (folder: string) => folder !== '' && evidence.entry(folder) === 'folder';
  const hasTop = exact.some((each) => isFolder(each.slice(0, each.indexOf('/') + 1)));
  if (place === 'link') return !path.startsWith('/') || hasTop;
  if (subject.genre === 'message') return isInvented(mention, hasTop);

  const isBare = !path.replace(/^\.?\/|\/$/g, '').includes('/');
  if (evidence.history === 'shallow' || stance.past || place === 'argument') return false;
  // Whoever is sent to read a page must find it.
  const isReading = /\b(?:see|read|(?:documented|described) in):? $/.test(
    sentenceAround(mention.passage, mention.claim.span).before,
  );
  if (isReading && subject.genre !== 'guide' && /^(?:[A-Z_-]+\.md|docs\/.+\/)$/.test(path) && (isBare || hasTop))
    return true;
  if (isBare) return place === 'code' && /^\.?\/[A-Z][A-Z_-]+\.md$/.test(path);
  if (subject.genre === 'handshake') return hasTop || (CONVENTIONAL.test(path) && mention.shape === 'file');
  if (isStandIn(path)) return false;
  // A folder is often made by a program, so it counts only among the sources, or where a step of its path is left out.
  if (mention.shape === 'folder')
    return (
      (hasTop && meant !== undefined && hasFoldersOf(path, meant)) ||
      (subject.genre === 'context' &&
        isListed(mention) &&
        (/^(?:src|apps|packages)\//.test(path) ||
          (/(?:^app|\/src)\//.test(path) && isInRealFolder(mention, exact, evidence))))
    );
  if (!isSourceFile(path) && !path.startsWith('.github/workflows/')) return false;
  if (isInRealFolder(mention, exact, evidence)) return true;
  if (subject.genre !== 'context') return false;
  if (isListed(mention) && isBelowSources(mention, exact, evidence)) return true;
  return CONVENTIONAL.test(path) ? hasTop || meant !== undefined : path.startsWith('../') && meant !== undefined;
}

/** A name of several words that one source file has means that file, so its folder or its letter case is wrong. */
function isMisplaced({ mention, exact, stance, subject, evidence }: Missing, meant: string): boolean {
  const { path, place } = mention;
  if (subject.genre !== 'context' || stance.past || path.startsWith('/') || isStandIn(path) || isSample(meant))
    return false;
  if (!isSourceFile(path) || !/[a-z\d][_-]+[a-z]|[a-z][A-Z]/.test(lastPart(path))) return false;
  if (place !== 'argument') return isListed(mention);
  return isInRealFolder(mention, exact, evidence) || (path.includes('/') && meant.split('/')[0] === path.split('/')[0]);
}

/** A source file with a name of several words is hardly a library's or a stand-in, unless the code names it too. */
async function isOwnModule({ mention, stance, subject, evidence }: Missing): Promise<boolean> {
  const { path, place, passage } = mention;
  if (mentionsIn(passage).some((other) => evidence.entry(other.path) === 'opaque')) return false;
  const name = (place === 'argument' ? /^\.\/(.*\.sh)$/.exec(path)?.[1] : path) ?? '';
  // "LangChain.js" is a product.
  if (place === 'prose' && /^[A-Z].*\.js$/.test(name)) return false;
  if (subject.genre !== 'context' || evidence.history !== 'full' || stance.past || isStandIn(name)) return false;
  if (!/^[a-z]+(?:[_-][a-z]+|[A-Z][a-z]+)+\.[\w.]+$/i.test(name) || !/[_-]|[a-z][A-Z]/.test(name) || !isProgram(name))
    return false;
  return (await evidence.usage(name)) === undefined;
}

/** Its list draws one of the project's folders, and it is of a kind that no program would make there. */
async function isOddOneOut({ mention, subject, evidence }: Missing): Promise<boolean> {
  const { path, place, shape } = mention;
  if (subject.genre !== 'context' || evidence.history !== 'full' || place !== 'code' || isStandIn(path)) return false;
  // A list that fits several folders gives a convention, which not each of them need follow.
  const [folder, other] = await foldersOfPeers(mention, evidence);
  if (folder === undefined || other !== undefined) return false;
  return shape === 'folder'
    ? CONVENTIONAL.test(folder + path) || CONVENTIONAL.test(path)
    : isProgram(path) || DOCUMENT.test(path);
}

/** C in a folder that has none: a port or a binding names the files of its original. */
function isForeignToItsFolder({ mention: { path }, exact, evidence }: Missing): boolean {
  const isNative = (name: string) => ['.c', '.h', '.cpp'].includes(posix.extname(name));
  return isNative(path) && !exact.some((each) => evidence.children(folderOf(each)).some(isNative));
}

function isInRealFolder({ path }: Mention, exact: readonly string[], evidence: Evidence): boolean {
  const written = folderOf(path).replace(/^\.?\//, '');
  return written !== '' && exact.some((each) => each.includes(written) && evidence.entry(folderOf(each)) === 'folder');
}

/** A program in a folder that is missing from a real one, which the path spells out too. */
function isBelowSources(mention: Mention, exact: readonly string[], evidence: Evidence): boolean {
  const folder = { ...mention, path: folderOf(mention.path) };
  return (
    isProgram(mention.path) &&
    isSpelledOut(folderOf(folder.path)) &&
    isInRealFolder(folder, exact.map(folderOf), evidence)
  );
}

const RUNNER =
  /(?:^|`|&& )\s*(?:\$ )?(?:[A-Z_]+=\S+ )*((?:node|(?:npx )?tsx|bun|(?:uv run )?python3?|bash|sh|ruby|php|(?:uv|go|deno) run) )?$/;

function isRunFromRealFolder({ mention, exact, stance, evidence }: Missing): boolean {
  const { passage, claim, path } = mention;
  const command = RUNNER.exec(passage.text.slice(0, claim.span.start - passage.start).slice(-200));
  const isRun = command !== null && isSourceFile(path) && (command[1] !== undefined || path.endsWith('.sh'));
  if (!isRun || isStandIn(path) || evidence.history === 'shallow' || stance.past) return false;
  return isInRealFolder(mention, exact, evidence);
}

/** A message speaks of the project, so a file's name is enough unless it reads as something else. */
function isInvented({ path, shape, place }: Mention, hasTop: boolean): boolean {
  if (path.startsWith('/') || shape === 'folder') return hasTop || CONVENTIONAL.test(path);
  const isProduct = place === 'prose' && /^[A-Z][^/]*\.js$/.test(path);
  const isMember = place === 'argument' && /^\w+\.(?:json|sum|mod|lock|db|h|c)$/.test(path);
  return !isProduct && !isMember && !/^@|^[\w-]+\.(?:com|org|io|net|dev)\//.test(path);
}

function hasFoldersOf(path: string, other: string): boolean {
  const folders = new Set(other.split('/'));
  return path.split('/').every((part) => /^\.*$/.test(part) || folders.has(part));
}
