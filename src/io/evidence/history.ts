import { removalsIn } from '../../core/claims/definitions';
import { type Gone, isVendored, lastPart, type Removal } from '../../core/claims/evidence';
import { Answers, type AskGit, once, oneByOne } from './answers';
import { indexByName, indexPaths } from './names';
import { CODE, findHolders, PLAIN_PATCH } from './search';
import { CACHE_VERSION, type Entries, readStored } from './stored';

/** How far back deleted paths, and removed definitions, are looked for. */
const DEPTH = { paths: 50_000, definitions: 3000 };
const MOST_STORED = 3000;

/** What one commit and its ancestors say. None of it can change, so all of it can be cached. */
export class History {
  readonly named: Answers<string[]>;
  readonly deleted: Answers<Gone[]>;
  /** By "COMMIT PATH": the path that the commit renamed it to. */
  readonly renamed: Answers<string>;
  /** By word: a file of code that holds it. */
  readonly holder: Answers<string>;
  readonly removal: Answers<Removal>;
  /** By "WORD PATH": the last commit that added or removed the word there, and the text before it. */
  readonly before: Answers<{ commit: string; text: string }>;
  files = this.lister();
  private nameIndex = this.indexer();
  private readonly deletions = new Map<string, Promise<Map<string, Gone[]>>>();

  /** `cache` is an earlier `toStored`, of this commit or any other. `edge` names where a shallow clone is cut. */
  constructor(
    private readonly ask: AskGit,
    readonly head: string,
    readonly edge: string,
    cache?: unknown,
  ) {
    const stored = readStored(cache, edge);
    const isCurrent = stored.head === head;
    const current = <T>(entries: Entries<T>) => (isCurrent ? entries : []);
    const earlier = once(() => this.ancestor(stored.head));
    /** Answers from an ancestor need only the commits since. */
    const extending = <T>(entries: Entries<T>, scan: Scan<T>, merge: (newer: T | undefined, older: T) => T) =>
      new Answers<T>(async (keys) => {
        const older = new Map(entries);
        const base = keys.every((key) => older.has(key)) ? await earlier() : undefined;
        const found = await scan(base ? `${base}..${head}` : head, keys);
        for (const key of base ? keys : []) {
          const answer = older.get(key);
          if (answer) found.set(key, merge(found.get(key), answer));
        }
        return found;
      }, current(entries));

    this.named = new Answers(
      oneByOne(async (name) => (await this.nameIndex())(name)),
      current(stored.named),
    );
    this.deleted = extending<Gone[]>(
      stored.deleted,
      (range, names) => this.findDeleted(range, names),
      (newer = [], older) => [...newer, ...older.filter(({ path }) => !newer.some((gone) => gone.path === path))],
    );
    this.removal = extending<Removal>(
      stored.removal,
      (range, words) => this.findRemovals(range, words),
      (newer, older) => newer ?? older,
    );
    this.renamed = new Answers((keys) => this.findRenames(keys), stored.renamed);
    this.holder = new Answers(
      async (words) => findHolders(ask, words, { id: head, files: await this.files() }),
      current(stored.holder),
    );
    this.before = new Answers(
      oneByOne((key) => this.findBefore(...split(key))),
      current(stored.before),
    );
  }

  get isChanged(): boolean {
    return Object.values(this.tables()).some(({ isChanged }) => isChanged);
  }

  toStored(): unknown {
    const tables = Object.entries(this.tables()).map(([name, table]) => {
      table.isChanged = false;
      return [name, [...table.settled].slice(-MOST_STORED)] as const;
    });
    return { version: CACHE_VERSION, head: this.head, edge: this.edge, ...Object.fromEntries(tables) };
  }

  /** Lets the questions that git did not answer be asked again. */
  retry(): void {
    for (const table of Object.values(this.tables())) table.retry();
  }

  private tables() {
    const { named, deleted, renamed, holder, removal, before } = this;
    return { named, deleted, renamed, holder, removal, before };
  }

  private lister(): () => Promise<string[]> {
    return once(async () => {
      try {
        return (await this.ask(['ls-tree', '-r', '-z', '--name-only', this.head])).split('\0').slice(0, -1);
      } catch (error) {
        this.files = this.lister();
        this.nameIndex = this.indexer();
        throw error;
      }
    });
  }

  private indexer() {
    return once(async () => indexPaths(await this.files()));
  }

  private async ancestor(commit: string | undefined): Promise<string | undefined> {
    if (commit === undefined) return undefined;
    const answer = this.ask(['merge-base', '--is-ancestor', commit, this.head]);
    return answer.then(() => commit).catch(() => undefined);
  }

  /** The changes of a range of commits, newest first. The first commit only adds, and is left out. */
  private async changes(range: string, depth: number, args: readonly string[], accept: number[] = []): Promise<string> {
    const input = await this.ask(['rev-list', '--no-merges', '--min-parents=1', `-n${depth}`, range, '--']);
    return input === '' ? '' : this.ask(['diff-tree', '--stdin', '-r', ...args], { input, accept });
  }

  private async findDeleted(range: string, names: readonly string[]): Promise<Map<string, Gone[]>> {
    const index = this.deletions.get(range) ?? this.listDeleted(range);
    this.deletions.set(range, index);
    index.catch(() => this.deletions.delete(range));
    const all = await index;
    return new Map(names.filter((name) => all.has(name)).map((name) => [name, all.get(name) ?? []]));
  }

  private async listDeleted(range: string): Promise<Map<string, Gone[]>> {
    const args = ['-z', '--no-renames', '--relative', '--diff-filter=D', '--name-status'];
    const rows = rowsOf(await this.changes(range, DEPTH.paths, args));
    return indexByName(rows.flatMap(({ commit, paths: [path = ''] }) => (isVendored(path) ? [] : [{ path, commit }])));
  }

  private async findRenames(keys: readonly string[]): Promise<Map<string, string>> {
    const input = [...new Set(keys.map((key) => `${split(key)[0]}\n`))].join('');
    const args = ['diff-tree', '--stdin', '-r', '-z', '-M', '--relative', '--diff-filter=RD', '--name-status'];
    const rows = rowsOf(await this.ask(args, { input }));
    return new Map(
      keys.flatMap((key) => {
        const [commit, path] = split(key);
        const target = targetOf(
          path,
          rows.filter((row) => row.commit === commit).map(({ paths }) => paths),
        );
        return target === undefined ? [] : [[key, target] as const];
      }),
    );
  }

  private async findRemovals(range: string, words: readonly string[]): Promise<Map<string, Removal>> {
    const args = [...PLAIN_PATCH, '--diff-filter=MD', `-G${words.join('|')}`, '--', ...CODE];
    // Git stops at a file that a partial clone lacks. What it found until then still holds.
    return removalsIn(await this.changes(range, DEPTH.definitions, args, [128]), words);
  }

  private async findBefore(word: string, path: string) {
    const log = ['log', '-1', '-s', '--format=%H', '--no-textconv', `-S${word}`, this.head, '--', `:(literal)${path}`];
    const commit = (await this.ask(log)).trim();
    const text = commit && (await this.ask(['cat-file', 'blob', `${commit}^:./${path}`], { accept: [128] }));
    return text ? { commit, text } : undefined;
  }
}

type Scan<T> = (range: string, keys: readonly string[]) => Promise<Map<string, T>>;

function split(key: string): [string, string] {
  const space = key.indexOf(' ');
  return [key.slice(0, space), key.slice(space + 1)];
}

/** The output of `diff-tree --stdin -z --name-status`. */
function rowsOf(output: string): { commit: string; paths: string[] }[] {
  const fields = output.split('\0');
  const rows = [];
  let commit = '';
  for (let index = 0; index < fields.length - 1;) {
    const field = fields[index++] ?? '';
    const count = field.length >= 40 ? 0 : field.startsWith('R') ? 2 : 1;
    if (count === 0) commit = field;
    else rows.push({ commit, paths: fields.slice(index, index + count) });
    index += count;
  }
  return rows;
}

/** Where renames took a file; or a folder, when most of its files went to one place. */
export function targetOf(path: string, changes: readonly (readonly string[])[]): string | undefined {
  if (!path.endsWith('/')) return changes.find(([from]) => from === path)?.[1];
  const inside = changes.filter(([from]) => from?.startsWith(path));
  const votes = new Map<string, number>();
  for (const [from = '', to] of inside) {
    const rest = from.slice(path.length - 1);
    const folder = to?.endsWith(rest) ? to.slice(0, 1 - rest.length) : '';
    if (lastPart(folder) !== '') votes.set(folder, (votes.get(folder) ?? 0) + 1);
  }
  return [...votes].find(([, count]) => count > inside.length / 2)?.[0];
}
