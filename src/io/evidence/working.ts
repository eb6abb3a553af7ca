import { extname } from 'node:path';
import { DECLARED, holdsWord, isCode, isInUse, removalsIn, strongerOf, usagesIn } from '../../core/claims/definitions';
import { type Evidence, folderOf, type Gone, lastPart, NoAnswer, type Usage } from '../../core/claims/evidence';
import { matchesIn } from '../../core/text/matches';
import { relativePath, resolveInside } from '../files';
import { Answers, type AskGit, once } from './answers';
import { LIVE } from './basis';
import type { Disk } from './disk';
import type { History } from './history';
import { targetOf } from './log';
import { indexByName, indexPaths } from './names';
import type { RefEvidence } from './refs';
import { findUsages, PLAIN_PATCH, PROGRAMS } from './search';
import type { Source } from './source';

/** With more changed files than this, git searches faster than reading them. */
const MOST_READ = 100;
/** So many of a folder's files show where it went. */
const MOST_COMPARED = 20;

/** A repository, as far as the evidence needs it. */
export interface Setting {
  readonly root: string;
  readonly prefix: string;
  readonly ask: AskGit;
  readonly history: History;
  readonly refs: RefEvidence;
}

/**
 * The working tree: the checked-out commit, corrected by the disk. Listing what is not committed is the slow part, so
 * a `quick` source does it only where that could clear a claim that history is against.
 */
export function workingSource(setting: Setting, quick: boolean): Source {
  const { prefix, ask, history, refs } = setting;
  const changes = once(() => readChanges(setting));
  const ignored = new Answers((paths) => findIgnored(setting, paths));
  const liveUsage = new Answers((words) => findUsages(ask, words));
  const uncommittedRemoval = new Answers(async (words) =>
    removalsIn(await ask(['diff-index', ...PLAIN_PATCH, history.head, '--', ...PROGRAMS], { accept: [128] }), words),
  );

  function evidence(disk: Disk): Evidence {
    const exists = (path: string) => disk.entry(path) !== undefined;
    /** A committed path that is not on disk is either deleted or outside a sparse checkout. */
    const whereNow = async (committed: readonly string[]) => {
      const missing = committed.filter((path) => !exists(path));
      const isDeleted = missing.length > 0 ? (await changes()).isDeleted : () => false;
      const deleted = missing.filter(isDeleted);
      return { deleted, present: committed.filter((path) => !deleted.includes(path)) };
    };
    const named = async (name: string) => {
      const committed = (await history.named.get(name)) ?? [];
      if (quick && committed.every(exists)) return committed;
      // Its history is the next question, and git can answer both at once.
      if (committed.length === 0) history.deleted.get(name).catch(() => undefined);
      const { present } = await whereNow(committed);
      return [...new Set([...present, ...(await changes()).named(name).filter(exists)])];
    };
    const gone = async (name: string): Promise<Gone[]> => {
      const [committed = [], earlier = []] = await Promise.all([history.named.get(name), history.deleted.get(name)]);
      const { deleted } = await whereNow(committed);
      const isGone = ({ path }: Gone) => !committed.includes(path) && !exists(path);
      return [...deleted.map((path) => ({ path })), ...earlier.filter(isGone)];
    };
    const changedCode = async () => (await changes()).paths.filter(isCode);
    const isIntact = async ({ path, definitions }: Usage, word: string) => {
      if (!exists(path)) return !(await changes()).isDeleted(path);
      const isThere = ({ path: file, text }: Usage['definitions'][number]) => disk.read(file)?.includes(text) ?? false;
      return definitions.every(isThere) && holdsWord(disk.read(path) ?? word, word);
    };
    // A further edit of a changed file does not show in git's status, so the verdict rests on each of them.
    const noteChanged = once(async () => (await changedCode()).map(exists));
    const searchDisk = async (word: string) => (await Promise.all([liveUsage.get(word), noteChanged()]))[0];
    const usage = async (word: string) => {
      const committed = await history.usage.get(word);
      if (committed && !(await isIntact(committed, word))) return searchDisk(word);
      if (committed && (isInUse(committed) || (quick && committed.as !== 'comment'))) return committed;
      if (quick && !(await history.removalOf(word, quick))) return committed;
      const changed = await changedCode();
      if (changed.length > MOST_READ) return searchDisk(word);
      const lines = changed.flatMap((path) => {
        const whole = disk.read(path) ?? '';
        return whole.includes(word) ? whole.split('\n').map((text) => ({ path, text })) : [];
      });
      const fresh = lines.length > 0 ? usagesIn(lines, [word]).get(word) : undefined;
      return fresh ? strongerOf(committed, fresh) : committed;
    };
    /** Git sees a rename only once it is staged, so a deleted file is compared with the new ones as git would. */
    const unstagedMove = async (path: string) => {
      const { added } = await changes();
      const isLike = (other: string) =>
        Number(lastPart(other) === lastPart(path)) + Number(extname(other) === extname(path));
      const old =
        added.length > 0 ? await ask(['cat-file', 'blob', `${history.head}:./${path}`], { accept: [128] }) : '';
      const rivals = added.toSorted((a, b) => isLike(b) - isLike(a)).slice(0, MOST_READ);
      const [best, next] = rivals
        .map((to) => ({ to, share: likeness(old, disk.read(to) ?? '') }))
        .filter(({ share }) => share >= 0.5)
        .sort((a, b) => b.share - a.share);
      return best && (best.share !== next?.share || isLike(best.to) > isLike(next.to)) ? [path, best.to] : [path];
    };
    const uncommittedMove = async (path: string) => {
      const { renames, deleted } = await changes();
      const inside = [...deleted].filter((other) => other === path || (path.endsWith('/') && other.startsWith(path)));
      const moves = inside
        .slice(0, MOST_COMPARED)
        .map(async (from) => renames.find(([each]) => each === from) ?? unstagedMove(from));
      return targetOf(path, await Promise.all(moves));
    };

    return {
      ...refs,
      prefix,
      history: history.edge ? 'shallow' : 'full',
      named,
      gone,
      entry: (path) => disk.entry(path),
      children: (folder) => disk.children(folder),
      isLink: (path) => disk.isLink(path),
      read: (path) => Promise.resolve(disk.read(path)),
      isInRepository: (path) => prefix !== '' && disk.isAbove('../'.repeat(prefix.split('/').length - 1) + path),
      async isIgnored(path) {
        // The verdict rests on these files too.
        for (let at = path; at !== ''; at = folderOf(at)) disk.entry(`${folderOf(at)}.gitignore`);
        return (await ignored.get(path)) ?? false;
      },
      before: (path, word) => history.before.get(`${word}\n${path}`),
      linesBefore: (commit, file, words) => history.linesBefore(commit, file, words),
      movedTo: (start) =>
        follow(start, { exists, gone }, ({ path, commit }) =>
          commit ? history.renamed.get(`${commit}\n${path}`) : uncommittedMove(path),
        ),
      usage,
      removal: async (word) =>
        (isInUse(await history.usage.get(word)) ? undefined : await history.removalOf(word, quick)) ??
        ((await history.usage.get(word)) && uncommittedRemoval.get(word)),
      similar: (word) => history.similar.get(word),
      departures: () => history.departures(),
      async subcommands() {
        const changed = (await changedCode()).slice(0, MOST_READ);
        const fresh = changed.flatMap((path) =>
          matchesIn(disk.read(path) ?? '', new RegExp(DECLARED.subcommands, 'g')).map(([text]) => ({ path, text })),
        );
        return [...(await history.subcommands()).filter(({ path }) => !changed.includes(path)), ...fresh];
      },
    };
  }

  return {
    evidence,
    prepare: () => void Promise.allSettled([history.files(), changes()]),
    async files() {
      const [committed, { added, deleted }] = await Promise.all([history.files(), changes()]);
      return [...new Set([...committed, ...added])].filter((path) => !deleted.has(path));
    },
  };
}

/** The share of the longer text that is in lines which both have. */
function likeness(a: string, b: string): number {
  const [old, fresh] = [a.match(/.+/g) ?? [], b.match(/.+/g) ?? []];
  const left = new Map<string, number>();
  for (const line of old) left.set(line, (left.get(line) ?? 0) + 1);
  const shared = fresh.filter((line) => (left.set(line, (left.get(line) ?? 0) - 1).get(line) ?? 0) >= 0);
  return shared.join('').length / Math.max(1, old.join('').length, fresh.join('').length);
}

/** Follows renames to a path that is there. */
export async function follow(
  start: Gone,
  tree: { exists: (path: string) => boolean; gone: Evidence['gone'] },
  step: (gone: Gone) => Promise<string | undefined>,
): Promise<string | undefined> {
  let current: Gone | undefined = start;
  for (let hops = 0; current && hops < 10; hops++) {
    const next: string | undefined = await step(current);
    if (next === undefined || tree.exists(next)) return next;
    current = (await tree.gone(lastPart(next).toLowerCase())).find(({ path }) => path === next);
  }
  return undefined;
}

async function readChanges({ ask, prefix }: Setting) {
  const fields = (await ask(LIVE.changes)).split('\0');
  const [paths, added, renames, deleted] = [[] as string[], [] as string[], [] as string[][], new Set<string>()];
  for (let index = 0; index < fields.length - 1; index++) {
    const state = fields[index]?.slice(0, 2) ?? '';
    const path = fields[index]?.slice(3 + prefix.length) ?? '';
    const origin = /[RC]/.test(state) ? fields[++index]?.slice(prefix.length) : undefined;
    if (origin && state.includes('R')) {
      renames.push([origin, path]);
      deleted.add(origin);
    }
    if (state.includes('D')) deleted.add(path);
    else paths.push(path);
    if (/[?ARC]/.test(state)) added.push(path);
  }
  const emptied = once(
    () => new Set([...indexByName([...deleted].map((path) => ({ path }))).values()].flat().map(({ path }) => path)),
  );
  return { paths, added, renames, deleted, isDeleted: (path: string) => emptied().has(path), named: indexPaths(added) };
}

async function findIgnored({ ask, root }: Setting, paths: readonly string[]): Promise<Map<string, boolean>> {
  // Git refuses a path behind a link. A pattern for folders matches a missing one only through a file inside it.
  const spellings = new Map(paths.map((path) => [path, [realOf(root, path), `${realOf(root, path)}/file`]]));
  const input = [...spellings.values()].flat().join('\0');
  const ignored = new Set(
    (await ask(['check-ignore', '--no-index', '-z', '--stdin'], { input, accept: [1] })).split('\0'),
  );
  return new Map([...spellings].map(([path, asked]) => [path, asked.some((spelling) => ignored.has(spelling))]));
}

function realOf(root: string, path: string): string {
  try {
    return `./${relativePath(root, resolveInside(root, path))}`;
  } catch {
    throw new NoAnswer();
  }
}
