import { holdsWord, isCode, removalsIn } from '../../core/claims/definitions';
import { type Evidence, folderOf, type Gone, lastPart, NoAnswer } from '../../core/claims/evidence';
import { relativePath, resolveInside } from '../files';
import { Answers, type AskGit, once } from './answers';
import { LIVE } from './basis';
import type { Disk } from './disk';
import { type History, targetOf } from './history';
import { indexPaths } from './names';
import type { RefEvidence } from './refs';
import { CODE, findHolders, PLAIN_PATCH } from './search';
import type { Source } from './source';

/** With more changed files than this, git searches faster than reading them. */
const MOST_READ = 100;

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
  const liveHolder = new Answers((words) => findHolders(ask, words));
  const uncommittedRemoval = new Answers(async (words) =>
    removalsIn(await ask(['diff-index', ...PLAIN_PATCH, `-G${words.join('|')}`, history.head, '--', ...CODE]), words),
  );

  function evidence(disk: Disk): Evidence {
    const exists = (path: string) => disk.entry(path) !== undefined;
    const holds = (path: string, word: string) => holdsWord(disk.read(path) ?? '', word);

    const named = async (name: string) => {
      const committed = (await history.named.get(name)) ?? [];
      const present = committed.filter(exists);
      if (quick && present.length === committed.length) return present;
      // Its history is the next question, and git can answer both at once.
      if (present.length === 0) history.deleted.get(name).catch(() => undefined);
      return [...new Set([...present, ...(await changes()).named(name).filter(exists)])];
    };
    const gone = async (name: string): Promise<Gone[]> => {
      const [committed = [], deleted = []] = await Promise.all([history.named.get(name), history.deleted.get(name)]);
      return [...committed.map((path) => ({ path })), ...deleted].filter(({ path }) => !exists(path));
    };
    const uncommittedMove = async (path: string) => {
      const { renames, added } = await changes();
      const namesakes = added.filter((other) => lastPart(other) === lastPart(path));
      return targetOf(path, renames) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
    };

    return {
      ...refs,
      prefix,
      history: history.edge ? 'shallow' : 'full',
      named,
      gone,
      entry: (path) => disk.entry(path),
      read: (path) => Promise.resolve(disk.read(path)),
      isInRepository: (path) => prefix !== '' && disk.isAbove('../'.repeat(prefix.split('/').length - 1) + path),
      async isIgnored(path) {
        // The verdict rests on these files too.
        for (let at = path; at !== ''; at = folderOf(at)) disk.entry(`${folderOf(at)}.gitignore`);
        return (await ignored.get(path)) ?? false;
      },
      before: (path, word) => history.before.get(`${word} ${path}`),
      movedTo: (start) =>
        follow(start, { exists, gone }, ({ path, commit }) =>
          commit ? history.renamed.get(`${commit} ${path}`) : uncommittedMove(path),
        ),
      async usage(word) {
        const holder = await history.holder.get(word);
        if (holder !== undefined && holds(holder, word)) return holder;
        if (quick && holder === undefined && !(await history.removal.get(word))) return undefined;
        const changed = (await changes()).paths.filter(isCode);
        const fresh = changed.slice(0, MOST_READ).find((path) => holds(path, word));
        return fresh ?? (holder !== undefined || changed.length > MOST_READ ? liveHolder.get(word) : undefined);
      },
      removal: async (word) => ((await history.holder.get(word)) ? uncommittedRemoval : history.removal).get(word),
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
  return { paths, added, renames, deleted, named: indexPaths(added) };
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
