import { lastPart } from '../../core/claims/evidence';
import { type AskGit, slicesOf } from './answers';
import { PLAIN_PATCH } from './search';

export interface LoggedCommit {
  readonly id: string;
  /** The committer's date, in milliseconds. */
  readonly time: number;
  readonly changed: readonly string[];
  /** Those of them that were there before, and those that are there no longer. */
  readonly edited: readonly string[];
  readonly deleted: readonly string[];
}

const MOST_COMMITS = 50_000;
/** So many processes share a long job. */
const WORKERS = 4;
const [NAMES_AT_ONCE, PATCHES_AT_ONCE] = [2500, 250];

/** The commits of a range without merges, newest first, each with the paths that it changed. */
export async function readLog(ask: AskGit, range: string): Promise<LoggedCommit[]> {
  const listing = await ask(['rev-list', '--no-merges', '--timestamp', `-n${MOST_COMMITS}`, range, '--']);
  const commits = new Map(
    listing
      .split('\n')
      .slice(0, -1)
      .map((line) => {
        const [seconds, id = ''] = line.split(' ');
        const paths = { changed: [] as string[], edited: [] as string[], deleted: [] as string[] };
        return [id, { id, time: Number(seconds) * 1000, ...paths }];
      }),
  );
  const args = ['--root', '-z', '--no-renames', '--relative', '--name-status'];
  const parts = await inParts(slicesOf([...commits.keys()], NAMES_AT_ONCE), async (ids) =>
    rowsOf(await diff(ask, ids, args)),
  );
  for (const { commit: id, status, paths } of parts.flat()) {
    const commit = commits.get(id);
    commit?.changed.push(...paths);
    if (status !== 'A') commit?.edited.push(...paths);
    if (status === 'D') commit?.deleted.push(...paths);
  }
  return [...commits.values()];
}

/**
 * The patches of those of `commits` that edited a wanted file, in parts and in order. `args` end with pathspecs for the
 * same files. `read` takes what it needs from each part, so that no more than a few are held at once.
 */
export function readPatches<T>(
  ask: AskGit,
  commits: readonly LoggedCommit[],
  isWanted: (path: string) => boolean,
  args: readonly string[],
  read: (patches: string) => T,
): Promise<T[]> {
  const ids = commits.filter(({ edited }) => edited.some(isWanted)).map(({ id }) => id);
  // Git stops at a file that a partial clone lacks. What it found until then still holds.
  return inParts(slicesOf(ids, PATCHES_AT_ONCE), async (part) =>
    read(await diff(ask, part, [...PLAIN_PATCH, ...args], [128])),
  );
}

function diff(ask: AskGit, ids: readonly string[], args: readonly string[], accept: number[] = []): Promise<string> {
  // Nobody writes a file of this size by hand, and comparing its versions would take most of the time.
  const command = ['-c', 'core.bigFileThreshold=512k', 'diff-tree', '--stdin', '-r', ...args];
  return ask(command, { input: `${ids.join('\n')}\n`, accept });
}

async function inParts<T>(parts: readonly string[][], work: (part: string[]) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  const waiting = parts.entries();
  const worker = async () => {
    for (const [index, part] of waiting) results[index] = await work(part);
  };
  await Promise.all(Array.from({ length: WORKERS }, worker));
  return results;
}

/** The output of `diff-tree --stdin -z --name-status`. */
export function rowsOf(output: string): { commit: string; status: string; paths: string[] }[] {
  const fields = output.split('\0');
  const rows = [];
  let commit = '';
  for (let index = 0; index < fields.length - 1;) {
    const field = fields[index++] ?? '';
    const count = field.length >= 40 ? 0 : field.startsWith('R') ? 2 : 1;
    if (count === 0) commit = field;
    else rows.push({ commit, status: field, paths: fields.slice(index, index + count) });
    index += count;
  }
  return rows;
}

/** Where renames took a file; or a folder, when most of its files went to one place, and few to any other. */
export function targetOf(path: string, changes: readonly (readonly string[])[]): string | undefined {
  if (!path.endsWith('/')) return changes.find(([from]) => from === path)?.[1];
  const inside = changes.filter(([from]) => from?.startsWith(path));
  const votes = new Map<string, number>();
  for (const [from = '', to] of inside) {
    const rest = from.slice(path.length - 1);
    const folder = to?.endsWith(rest) ? to.slice(0, 1 - rest.length) : '';
    if (lastPart(folder) !== '') votes.set(folder, (votes.get(folder) ?? 0) + 1);
  }
  const [target] = [...votes].find(([, count]) => count > inside.length / 2) ?? [];
  const strays = inside.filter(([, to]) => to !== undefined && !to.startsWith(target ?? ''));
  return strays.length > inside.length / 5 ? undefined : target;
}
