import { lackOfHistory, type Subject } from './candidate';
import { type Evidence, folderOf, lastPart } from './evidence';
import { endsWith, nameOf } from './locate';
import { isPlaceholder, isSourceFile, isStandIn, type Mention } from './mentions';
import { excuseForUnseen, type Stance } from './stance';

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
  /(?:^|\/)(?:dist|build|out|output|target|coverage|tmp|temp|logs?|generated|node_modules|\.git|\.handshake|\.?venv)\//;
const CONVENTIONAL = /^(?:\.?\/)?(?:src|lib|app|docs?|tests?|scripts|packages|config)\//;

/** Why it proves nothing that a path is missing, when history never had it; undefined when it is proof. */
export async function doubtAboutUnseen(missing: Missing): Promise<string | undefined> {
  const { mention, stance, evidence } = missing;
  const { path, shape, place } = mention;
  const unproved = lackOfHistory(evidence)?.reason ?? 'The project does not have it, and never had.';
  if (shape === 'vague' || place === 'tree' || OUTPUT.test(path) || isPlaceholder(path)) return unproved;
  const excused = excuseForUnseen(
    place === 'link' ? { ...stance, denied: false, planned: false, foreign: undefined } : stance,
  );
  return excused ?? ((await belongsHere(missing)) ? undefined : unproved);
}

/** The one file that has the same name, or else the one that also has the folders named. */
export async function likelyMeant({ mention: { path }, evidence }: Missing): Promise<string | undefined> {
  const name = lastPart(path).toLowerCase();
  const namesakes = (await evidence.named(nameOf(name))).filter((other) => lastPart(other).toLowerCase() === name);
  const close = namesakes.length === 1 ? namesakes : namesakes.filter((other) => hasFoldersOf(path, other));
  return close.length === 1 ? close[0] : undefined;
}

/** Whether the path can only be meant as one of this project's. */
async function belongsHere(missing: Missing): Promise<boolean> {
  const { mention, exact, stance, subject, evidence } = missing;
  const { path, place } = mention;
  const isFolder = (folder: string) => folder !== '' && evidence.entry(folder) === 'folder';
  const hasTop = exact.some((each) => isFolder(each.slice(0, each.indexOf('/') + 1)));
  if (place === 'link') return !path.startsWith('/') || hasTop;
  if (subject.genre === 'message') return isInvented(mention, hasTop);

  const isBare = !path.replace(/^\.?\/|\/$/g, '').includes('/');
  if (evidence.history === 'shallow' || isBare || place === 'argument' || stance.past) return false;
  const meant = await likelyMeant(missing);
  // On another system the letter case would not matter.
  if (meant && endsWith(meant.toLowerCase(), path.toLowerCase())) return false;
  if (subject.genre === 'handshake') return hasTop || (CONVENTIONAL.test(path) && mention.shape === 'file');
  if (!isSourceFile(path) || isStandIn(path)) return false;
  if (exact.some((each) => each.includes(folderOf(path).replace(/^\.?\//, '')) && isFolder(folderOf(each))))
    return true;
  return CONVENTIONAL.test(path) && (hasTop || meant !== undefined);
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
