import { distance } from 'fastest-levenshtein';
import { anyOf, declaredIn, isProgram, removalsIn, weightOf } from '../../core/claims/definitions';
import { departuresIn, isListing, LISTING_FILES } from '../../core/claims/departures';
import {
  type CodeLine,
  type Departure,
  folderOf,
  isVendored,
  lastPart,
  type Removal,
} from '../../core/claims/evidence';
import { isOwnPath } from '../location';
import { Answers, type AskGit, oneByOne, slicesOf } from './answers';
import { type LoggedCommit, readLog, readPatches, rowsOf, targetOf } from './log';
import { indexByName, indexPaths } from './names';
import { findDeclared, findLines, findUsages, PROGRAMS } from './search';
import { type Answer, CACHE_VERSION, readStored, type Stored, type Table } from './stored';

/** How many commits back removed lines are looked for. A session that is starting cannot wait for many. */
const DEPTH = { full: 3000, quick: 300 };
const MOST_STORED = 20_000;
const MOST_HOMES = 100;
/** Git compiles a pattern again for each commit, so past this length it is quicker to read all of the patches. */
const LONGEST_PATTERN = 100;
/** The key of a table that has one answer. */
const ALL = '';

type Scan<T> = (commits: readonly LoggedCommit[], keys: readonly string[]) => Promise<Map<string, T>> | Map<string, T>;

/**
 * What one commit and its ancestors say. None of it can change, so all of it can be cached. The log is read once, for
 * all questions; a key of two parts has a line break between them.
 */
export class History {
  readonly named: Answers<string[]>;
  readonly deleted: Answers<Answer['deleted']>;
  /** By commit and path: the path that the commit renamed it to. */
  readonly renamed: Answers<string>;
  readonly usage: Answers<Answer['usage']>;
  readonly similar: Answers<string>;
  /** By word and path: the last commit that took a line with the word out of the file, and the text before it. */
  readonly before: Answers<Answer['before']>;
  /** By path. */
  readonly lastChange: Answers<Answer['lastChange']>;
  /** By a commit or a time, and a folder: how many later commits changed something in it. */
  readonly commitsAfter: Answers<number>;
  private readonly removal: Answers<Removal>;
  private readonly recentRemoval: Answers<Removal>;
  private readonly departed: Answers<Departure[]>;
  private readonly commands: Answers<CodeLine[]>;
  private readonly lines: Answers<string[]>;
  private readonly tables = new Map<Table, Pick<Answers<unknown>, 'answered' | 'isChanged' | 'retry'>>();
  private readonly stored: Stored;
  private readonly kept = new Map<unknown, Promise<unknown>>();

  /** `cache` is an earlier `toStored`, of this commit or any other. `edge` names where a shallow clone is cut. */
  constructor(
    private readonly ask: AskGit,
    readonly head: string,
    readonly edge: string,
    cache?: unknown,
  ) {
    this.stored = readStored(cache, edge);
    const index = () => this.keep('index', async () => indexPaths(await this.files()));
    this.named = this.table(
      'named',
      oneByOne(async (name) => (await index())(name)),
    );
    this.usage = this.table('usage', async (words) => findUsages(ask, words, { id: head, files: await this.files() }));
    this.similar = this.table(
      'similar',
      oneByOne((word) => this.findSimilar(word)),
    );
    this.commands = this.table(
      'subcommands',
      oneByOne(() => findDeclared(ask, 'subcommands', head)),
    );
    this.renamed = this.table('renamed', (keys) => this.findRenames(keys), true);
    this.lines = this.table('lines', (keys) => findLines(ask, keys, (file) => this.formerHomes(file)), true);
    this.deleted = this.logTable(
      'deleted',
      (commits, names) => this.findDeleted(commits, names),
      (newer, older) => [...newer, ...older.filter(({ path }) => !newer.some((gone) => gone.path === path))],
    );
    const removals = (name: 'removal' | 'recent', depth: number) =>
      this.logTable(
        name,
        (commits, words) => this.findRemovals(commits, words, depth),
        (newer, older) => (weightOf(newer) < weightOf(older) ? older : newer),
      );
    this.removal = removals('removal', DEPTH.full);
    this.recentRemoval = removals('recent', DEPTH.quick);
    this.before = this.logTable('before', (commits, keys) => this.findBefore(commits, keys));
    this.departed = this.logTable(
      'departed',
      (commits) => this.findDepartures(commits),
      (newer, older) => [...newer, ...older.filter(({ name }) => !newer.some((it) => it.name === name))],
    );
    this.lastChange = this.logTable('lastChange', findLastChanges);
    this.commitsAfter = this.logTable('commitsAfter', countCommitsAfter, (newer, older) => newer + older);
  }

  files(): Promise<string[]> {
    const list = async () => (await this.ask(['ls-tree', '-r', '-z', '--name-only', this.head])).split('\0');
    return this.keep('files', async () => (await list()).slice(0, -1));
  }

  /** A `quick` answer is from recent commits only, unless the full one is at hand. */
  removalOf(word: string, quick: boolean): Promise<Removal | undefined> {
    const isAtHand = () => this.removal.answered.has(word) || this.stored.removal.entries.has(word);
    return (quick && !isAtHand() ? this.recentRemoval : this.removal).get(word);
  }

  async departures(): Promise<readonly Departure[]> {
    return (await this.departed.get(ALL)) ?? [];
  }

  async linesBefore(commit: string | undefined, file: string, words: string): Promise<string[] | undefined> {
    if (!(await this.named.get(lastPart(file).normalize().toLowerCase()))?.includes(file)) return undefined;
    return this.lines.get([commit ? `${commit}^` : this.head, file, words].join('\n'));
  }

  async subcommands(): Promise<readonly CodeLine[]> {
    return (await this.commands.get(ALL)) ?? [];
  }

  get isChanged(): boolean {
    return [...this.tables.values()].some(({ isChanged }) => isChanged);
  }

  /** A table that nothing was asked of keeps the answers of its own, earlier commit. */
  toStored(): unknown {
    const heads: Record<string, string | undefined> = {};
    const tables = [...this.tables].map(([name, table]) => {
      table.isChanged = false;
      const { head, entries } =
        table.answered.size > 0 ? { head: this.head, entries: table.answered } : this.stored[name];
      heads[name] = head;
      return [name, [...entries].slice(-MOST_STORED)] as const;
    });
    return { version: CACHE_VERSION, edge: this.edge, heads, ...Object.fromEntries(tables) };
  }

  /** Lets the questions that git did not answer be asked again. */
  retry(): void {
    for (const table of this.tables.values()) table.retry();
  }

  private table<Name extends Table>(
    name: Name,
    find: (keys: readonly string[]) => Promise<ReadonlyMap<string, Answer[Name]>>,
    isTimeless = false,
  ): Answers<Answer[Name]> {
    const { head, entries } = this.stored[name];
    const answers = new Answers<Answer[Name]>(find, isTimeless || head === this.head ? entries : []);
    this.tables.set(name, answers);
    return answers;
  }

  /** Answers that are stored for an ancestor need only the commits since. */
  private logTable<Name extends Table>(
    name: Name,
    scan: Scan<Answer[Name]>,
    merge: (newer: Answer[Name], older: Answer[Name]) => Answer[Name] = (newer) => newer,
  ): Answers<Answer[Name]> {
    const { head: base, entries } = this.stored[name];
    const carryOver = async () => {
      if (base === undefined || base === this.head || entries.size === 0 || !(await this.isAncestor(base))) return;
      const found = await scan(await this.log(`${base}..${this.head}`), [...entries.keys()]);
      for (const [key, older] of entries) {
        const newer = found.get(key) ?? null;
        answers.answered.set(key, newer === null || older === null ? (newer ?? older) : merge(newer, older));
      }
    };
    const answers: Answers<Answer[Name]> = this.table(name, async (keys) => {
      await this.keep(`carry ${name}`, carryOver);
      const open = keys.filter((key) => !answers.answered.has(key));
      const found = open.length > 0 ? await scan(await this.log(this.head), open) : new Map<string, Answer[Name]>();
      for (const key of keys) {
        const carried = answers.answered.get(key);
        if (carried !== undefined && carried !== null) found.set(key, carried);
      }
      return found;
    });
    return answers;
  }

  /** Computes once, or again after a failure. */
  private keep<T>(key: unknown, compute: () => Promise<T>): Promise<T> {
    if (!this.kept.has(key)) {
      const result = compute();
      this.kept.set(key, result);
      result.catch(() => this.kept.delete(key));
    }
    return this.kept.get(key) as Promise<T>;
  }

  private log(range: string): Promise<LoggedCommit[]> {
    return this.keep(`log ${range}`, () => readLog(this.ask, range));
  }

  private isAncestor(commit: string): Promise<boolean> {
    return this.keep(`ancestor ${commit}`, () =>
      this.ask(['merge-base', '--is-ancestor', commit, this.head]).then(
        () => true,
        () => false,
      ),
    );
  }

  /** The files that a text may have come from: the usual ones beside and above it, and its namesakes that are gone. */
  private async formerHomes(file: string): Promise<string[]> {
    const usual = ['AGENTS.md', 'CLAUDE.md'];
    const names = usual.includes(lastPart(file)) ? usual : [];
    const gone = await Promise.all(names.map(async (name) => (await this.deleted.get(name.toLowerCase())) ?? []));
    const near = [folderOf(file), ''].flatMap((folder) => usual.map((name) => folder + name));
    return [file, ...near, ...gone.flat().map(({ path }) => path)].slice(0, MOST_HOMES);
  }

  private async findSimilar(word: string): Promise<string | undefined> {
    const names = await this.keep('functions', async () => [
      ...new Set(
        (await findDeclared(this.ask, 'functions', this.head)).flatMap(({ text }) => declaredIn(text, 'functions')),
      ),
    ]);
    const isNear = (name: string) => distance(name, word) === 1 || name.toLowerCase() === word.toLowerCase();
    const near = names.filter((name) => Math.abs(name.length - word.length) <= 1 && isNear(name));
    return near.length === 1 ? near[0] : undefined;
  }

  private async findDeleted(commits: readonly LoggedCommit[], names: readonly string[]) {
    const list = () =>
      commits.flatMap(({ id, deleted }) => deleted.flatMap((path) => (isVendored(path) ? [] : { path, commit: id })));
    const all = await this.keep(commits, () => Promise.resolve(indexByName(list())));
    return new Map(names.filter((name) => all.has(name)).map((name) => [name, all.get(name) ?? []]));
  }

  private async findRenames(keys: readonly string[]): Promise<Map<string, string>> {
    const input = [...new Set(keys.map((key) => `${split(key)[0]}\n`))].join('');
    const args = [
      'diff-tree',
      '--stdin',
      '-r',
      '-z',
      '-M',
      '-l1000',
      '--relative',
      '--diff-filter=RD',
      '--name-status',
    ];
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

  private async findRemovals(commits: readonly LoggedCommit[], words: readonly string[], depth: number) {
    const pattern = anyOf(words);
    const args = ['--diff-filter=MD', ...(pattern.length > LONGEST_PATTERN ? [] : [`-G${pattern}`]), '--', ...PROGRAMS];
    const isWanted = (path: string) => isProgram(path) || path.includes('.env.');
    const parts = await readPatches(this.ask, commits.slice(0, depth), isWanted, args, (part) =>
      removalsIn(part, words),
    );
    const oldestFirst = parts.flatMap((part) => [...part]).reverse();
    return new Map(oldestFirst.sort(([, a], [, b]) => weightOf(a) - weightOf(b)));
  }

  private async findDepartures(commits: readonly LoggedCommit[]) {
    const args = ['--', ...LISTING_FILES.map((name) => `*${name}`)];
    const parts = await readPatches(this.ask, commits.slice(0, DEPTH.full), isListing, args, departuresIn);
    return new Map([[ALL, parts.flat()]]);
  }

  private async findBefore(commits: readonly LoggedCommit[], keys: readonly string[]) {
    const found = new Map<string, Answer['before']>();
    for (const paths of slicesOf([...new Set(keys.map((key) => split(key)[1]))], 100)) {
      const args = ['--', ...paths.map((path) => `:(literal)${path}`)];
      const wanted = new Set(paths);
      const patches = await readPatches(this.ask, commits, (path) => wanted.has(path), args, String);
      const removed = removedLines(patches.join(''));
      for (const key of keys) {
        const [word, path] = split(key);
        const commit = removed.get(path)?.find(({ line }) => line.includes(word))?.commit;
        const read = () => this.ask(['cat-file', 'blob', `${commit ?? ''}^:./${path}`], { accept: [128] });
        if (commit) found.set(key, { commit, text: await this.keep(`blob ${commit} ${path}`, read) });
      }
    }
    return found;
  }
}

function split(key: string): [string, string] {
  const end = key.indexOf('\n');
  return [key.slice(0, end), key.slice(end + 1)];
}

/** By path, in the order of the patches. */
function removedLines(patches: string): Map<string, { commit: string; line: string }[]> {
  const removed = new Map<string, { commit: string; line: string }[]>();
  let commit = '';
  let lines: { commit: string; line: string }[] = [];
  for (const line of patches.split('\n')) {
    if (/^[\da-f]{40,64}$/.test(line)) commit = line;
    else if (line.startsWith('--- a/')) {
      lines = removed.get(line.slice(6).trimEnd()) ?? [];
      removed.set(line.slice(6).trimEnd(), lines);
    } else if (line.startsWith('-')) lines.push({ commit, line });
  }
  return removed;
}

function findLastChanges(commits: readonly LoggedCommit[], paths: readonly string[]) {
  const open = new Set(paths);
  const found = new Map<string, Answer['lastChange']>();
  for (const { id, time, changed, deleted } of commits)
    for (const path of changed) if (open.delete(path) && !deleted.includes(path)) found.set(path, { id, time });
  return found;
}

/** Commits that touch only Handshake's own files do not count. */
function countCommitsAfter(commits: readonly LoggedCommit[], keys: readonly string[]): Map<string, number> {
  const positions = new Map(commits.map(({ id }, position) => [id, position]));
  const byFolder = new Map(keys.map((key) => [split(key)[1], [] as number[]]));
  for (const [position, { changed }] of commits.entries()) {
    for (const path of changed.filter((each) => !isOwnPath(each))) {
      let end = 0;
      do {
        const list = byFolder.get(path.slice(0, end));
        if (list && list.at(-1) !== position) list.push(position);
        end = path.indexOf('/', end) + 1;
      } while (end > 0);
    }
  }
  return new Map(
    keys.map((key) => {
      const [start, folder] = split(key);
      const [last, time] = [positions.get(start) ?? Infinity, start.length < 40 ? Number(start) : -Infinity];
      const isLater = (position: number) => position < last && (commits[position]?.time ?? 0) > time;
      return [key, byFolder.get(folder)?.filter(isLater).length ?? 0];
    }),
  );
}
