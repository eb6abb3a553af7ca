import { posix } from 'node:path';
import { type Finder, inCommit, lackOfHistory, type Outcome, quote, type Subject, unknown } from './candidate';
import { type Evidence, folderOf, type Gone, lastPart } from './evidence';
import { endingOf, endsWith, exactPaths, locate, nameOf } from './locate';
import { isPlaceholder, isSourceFile, type Mention, mentionsIn } from './mentions';
import type { Fix } from './model';
import { excuse, excuseForUnseen, type Stance, stanceAt } from './stance';
import { treesIn } from './trees';

/** Files and folders: in code spans, prose, links, commands and tree diagrams. */
export const findPaths: Finder = (passages, subject) => {
  const trees = treesIn(passages);
  const mentions = passages.filter(({ code }) => !code || !trees.has(code)).flatMap(mentionsIn);
  return [...mentions, ...[...trees.values()].flat()].map((mention) => ({
    claim: mention.claim,
    test: (evidence) => (mention.place === 'tree' ? judgeTreeEntry : judgePath)(mention, subject, evidence),
  }));
};

async function judgePath(mention: Mention, subject: Subject, evidence: Evidence): Promise<Outcome> {
  const { path, shape, passage, claim } = mention;
  if (shape === 'vague' && path.startsWith('/') && !path.slice(1).includes('/')) return undefined;
  const exact = exactPaths(mention, subject.folder, evidence);
  const [found] = await locate(mention, subject.folder, evidence);
  if (found !== undefined) {
    if (evidence.entry(found) === 'opaque')
      return unknown('It is in a submodule, or behind a link that leaves the project.');
    return { kind: 'match', evidence: `${quote(found)} exists.`, path: found };
  }

  const doubt = (reason: string) => (shape === 'vague' ? undefined : unknown(reason));
  if (exact.length === 0) return doubt('It is outside the project.');
  const stance = stanceAt(passage, claim.span);
  const excused = mention.place === 'link' && !stance.created ? undefined : excuse(stance);
  if (excused) return doubt(excused);
  const gone = await findGone(mention, exact, evidence);
  const unseen = gone ? undefined : await whyNoProof(mention, exact, stance, subject, evidence);
  if (unseen) return doubt(unseen);
  const ignored = await Promise.all([...exact, ...(gone ? [gone.path] : [])].map((each) => evidence.isIgnored(each)));
  if (ignored.includes(true)) return doubt('Git ignores it.');
  return gone
    ? describeGone(mention, gone, stance, subject, evidence)
    : describeUnseen(mention, stance, subject, evidence);
}

/** A tree's top line may be the project's own name, and its shape may be a sketch, so only history counts against it. */
async function judgeTreeEntry(mention: Mention, subject: Subject, evidence: Evidence): Promise<Outcome> {
  const top = mention.path.slice(0, mention.path.indexOf('/') + 1);
  const isReal = (await locate({ ...mention, path: top }, subject.folder, evidence)).length > 0;
  const outcome = await judgePath(mention, subject, evidence);
  if (top === '' || top === mention.path || (outcome && outcome.kind !== 'unknown')) return outcome;
  const inner = await judgePath({ ...mention, path: mention.path.slice(top.length) }, subject, evidence);
  return isReal && inner?.kind === 'mismatch' ? outcome : inner;
}

async function findGone(mention: Mention, exact: readonly string[], evidence: Evidence): Promise<Gone | undefined> {
  const ending = endingOf(mention);
  const all = await evidence.gone(nameOf(mention.path));
  const same = all.find(({ path }) => exact.some((each) => path === each || path === `${each}/`));
  // A route is not the folder that once served it, and a word with a slash needs more than a namesake.
  const isRoute = mention.path.startsWith('/') && mention.shape !== 'file';
  if (same || ending === undefined || isRoute) return same;
  return all.find(({ path }) => endsWith(path, ending));
}

const OUTPUT =
  /(?:^|\/)(?:dist|build|out|output|target|coverage|tmp|temp|logs?|generated|node_modules|\.git|\.handshake|\.?venv)\/|\.local\b|(?:^|\/)\.env/;
const CONVENTIONAL = /^(?:src|lib|app|docs?|tests?|scripts|packages|config)\//;

/** Why the absence of a path that history never had proves nothing; undefined when it is proof. */
async function whyNoProof(
  mention: Mention,
  exact: readonly string[],
  stance: Stance,
  subject: Subject,
  evidence: Evidence,
) {
  const { path, shape, place } = mention;
  const { genre } = subject;
  const nothing = lackOfHistory(evidence)?.reason ?? 'The project does not have it, and never had.';
  if (shape === 'vague' || place === 'tree' || OUTPUT.test(path) || isPlaceholder(path)) return nothing;
  const excused = excuseForUnseen(place === 'link' ? { ...stance, denied: false, planned: false } : stance);
  if (excused) return excused;
  if (place === 'link')
    return path.startsWith('/') && !evidence.entry(path.slice(1).split('/')[0] ?? '') ? nothing : undefined;
  if (genre === 'message') return isInvented(mention, evidence) ? undefined : nothing;
  if (evidence.history === 'shallow' || !path.replace(/^\.?\/|\/$/g, '').includes('/')) return nothing;

  const anchored = (each: string) =>
    evidence.entry(genre === 'context' ? folderOf(each) : (each.split('/')[0] ?? '')) === 'folder';
  const isAnchored = exact.some(anchored) || (genre === 'handshake' && CONVENTIONAL.test(path));
  const isWritten = isSourceFile(path) || (genre === 'handshake' && place !== 'argument');
  if (!isAnchored || !isWritten || stance.past) return nothing;
  const namesakes = await evidence.named(nameOf(path));
  return namesakes.some((other) => endsWith(other.toLowerCase(), path.toLowerCase()))
    ? 'It differs only in letter case.'
    : undefined;
}

function isInvented({ path, shape, place }: Mention, evidence: Evidence): boolean {
  const top = path.replace(/^\.?\//, '').split('/')[0] ?? '';
  if (path.startsWith('/') || shape === 'folder') return evidence.entry(top) === 'folder' || CONVENTIONAL.test(path);
  const isProduct = place === 'prose' && /^[A-Z][^/]*\.js$/.test(path);
  return (
    !isProduct &&
    !/^@|^[\w-]+\.(?:com|org|io|net|dev)\//.test(path) &&
    !/^\w+\.(?:json|sum|mod|lock|db|h|c)$/.test(place === 'argument' ? path : '')
  );
}

async function describeGone(
  mention: Mention,
  gone: Gone,
  stance: Stance,
  subject: Subject,
  evidence: Evidence,
): Promise<Outcome> {
  const target = await evidence.movedTo(gone);
  const name = quote(mention.place === 'tree' ? gone.path : mention.claim.text);
  const base = {
    kind: 'mismatch',
    source: gone.commit ? `commit ${gone.commit.slice(0, 7)}` : 'the working tree',
    info: stance.past,
  } as const;
  if (target === undefined) return { ...base, evidence: `${name} was deleted ${inCommit(gone.commit)}.` };
  const isSure =
    (await evidence.gone(nameOf(mention.path))).filter(({ path }) => path !== gone.path && endsWith(path, mention.path))
      .length === 0;
  return {
    ...{ ...base, known: target, fix: fixFor(mention, target, subject, isSure && !stance.past) },
    evidence: `${name} was moved ${inCommit(gone.commit)}; it is now ${quote(target)}.`,
  };
}

async function describeUnseen(
  mention: Mention,
  stance: Stance,
  subject: Subject,
  evidence: Evidence,
): Promise<Outcome> {
  const name = lastPart(mention.path).toLowerCase();
  const namesakes = (await evidence.named(nameOf(name))).filter((path) => lastPart(path).toLowerCase() === name);
  const [only] = namesakes.length === 1 ? namesakes : [];
  const hint = only ? ` Did you mean ${quote(only)}?` : '';
  return {
    ...{ kind: 'mismatch', known: only, source: "the project's files", info: stance.past },
    evidence: `${quote(mention.claim.text)} does not exist.${hint}`,
    fix: only ? fixFor(mention, only, subject, false) : undefined,
  };
}

/** The new path, written as the old one was. */
function fixFor({ claim, path, place }: Mention, target: string, { folder }: Subject, safe: boolean): Fix | undefined {
  if (place === 'tree') return undefined;
  const slash = path.endsWith('/') ? '/' : '';
  const bare = target.replace(/\/$/, '');
  if (place !== 'link')
    return {
      span: claim.span,
      text: (/^\.?\//.exec(path)?.[0] === './' && folder === '' ? './' : '') + bare + slash,
      safe: safe && !/[\s`]/.test(bare),
    };
  const relative = path.startsWith('/') ? `/${bare}` : posix.relative(`/${folder}`, `/${bare}`);
  const dot = path.startsWith('./') && !relative.startsWith('.') ? './' : '';
  const escaped = relative.replace(/[ ()<>%#?]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  return { span: claim.span, text: dot + escaped + slash, safe };
}
