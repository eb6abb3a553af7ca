/**
 * What a verdict may ask about a project. Paths count from its root, with forward slashes; in an answer a folder's
 * path ends with one. A question that git does not answer rejects with `NoAnswer`.
 */
export interface Evidence {
  readonly history: 'full' | 'shallow' | 'none';
  /** The project's folder from the repository's root, with a final slash; empty when they are the same. */
  readonly prefix: string;
  /** `opaque`: in a submodule or behind a link that leaves the project, where nothing can be seen. */
  entry(path: string): 'file' | 'folder' | 'opaque' | undefined;
  /** Whether the repository has a path, from its own root, when the project is only a folder in it. */
  isInRepository(path: string): boolean;
  /** The names in a folder. */
  children(folder: string): readonly string[];
  isLink(path: string): boolean;
  read(path: string): Promise<string | undefined>;
  /** The paths that answer to a name (see `namesOf`), without ignored ones. */
  named(name: string): Promise<readonly string[]>;
  /** The paths that once answered to a name and are no longer there, the latest to go first. */
  gone(name: string): Promise<readonly Gone[]>;
  /** Where a path is now, through any number of renames. */
  movedTo(gone: Gone): Promise<string | undefined>;
  isIgnored(path: string): Promise<boolean>;
  /** A file's text just before the last commit that took a line with `word` out of it. */
  before(path: string, word: string): Promise<{ commit: string; text: string } | undefined>;
  /** The lines with some words that a text had before a commit, or else in the last one. Undefined if git does not keep the text. */
  linesBefore(commit: string | undefined, file: string, words: string): Promise<readonly string[] | undefined>;
  refs(): Promise<Refs>;
  /** Whether a branch had commits of its own, all of which the default branch now has. */
  isMerged(branch: string): Promise<boolean>;
  /** The commit whose subject says that it merged a branch. */
  mergeOf(branch: string): Promise<string | undefined>;
  hasCommit(id: string): Promise<boolean>;
  /** How the code holds a word, if it does. */
  usage(word: string): Promise<Usage | undefined>;
  /** A function or class of the code whose name is nearly this word. */
  similar(word: string): Promise<string | undefined>;
  /** Where the code declares a subcommand to one of the usual libraries. */
  subcommands(): Promise<readonly CodeLine[]>;
  /** What history shows leaving a manifest. It may have come back since. */
  departures(): Promise<readonly Departure[]>;
  /** When the code lost its definition of a word. */
  removal(word: string): Promise<Removal | undefined>;
}

export interface Gone {
  readonly path: string;
  /** Absent while the deletion is not committed. */
  readonly commit?: string;
}

export interface Removal extends Gone {
  /** The name that the same line then defined. */
  readonly successor?: string;
  /** It was only a key or a string, which other code may have too. */
  readonly isMinor?: boolean;
}

export interface CodeLine {
  readonly path: string;
  readonly text: string;
}

export interface Usage {
  /** The file with the strongest sign of the word. */
  readonly path: string;
  /** `data` is any file that is not a program, such as YAML. */
  readonly as: 'definition' | 'code' | 'string' | 'test' | 'data' | 'comment';
  /** The first lines that define it or give it a value. */
  readonly definitions: readonly CodeLine[];
}

export interface Departure {
  readonly name: string;
  /** A member is one of the project's own packages or modules. */
  readonly sort: 'dependency' | 'member' | 'submodule';
  readonly path: string;
  readonly commit: string;
}

export interface Refs {
  /** Local ones, and remote ones both with and without their remote's name. */
  readonly branches: ReadonlySet<string>;
  readonly tags: ReadonlySet<string>;
  readonly defaultBranch: string | undefined;
  /** False in a clone of a single branch, or one without tags. */
  readonly complete: boolean;
  /** The length of a full id: 40, or 64 with SHA-256. */
  readonly idLength: number | undefined;
}

export class NoAnswer extends Error {}

/** What a path answers to: its last part in lower case, with and without its extension. A .NET project has no fixed name, so it answers to its extension too. */
export function namesOf(path: string): string[] {
  const name = lastPart(path).normalize().toLowerCase();
  const dot = name.lastIndexOf('.');
  if (dot <= 0 || path.endsWith('/')) return [name];
  return name.endsWith('.csproj') ? [name, name.slice(0, dot), '.csproj'] : [name, name.slice(0, dot)];
}

export function lastPart(path: string): string {
  const end = path.endsWith('/') ? path.length - 1 : path.length;
  return path.slice(path.lastIndexOf('/', end - 1) + 1, end);
}

/** With a final slash; empty for the root. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);
}

/** Other people's code, whose files say nothing about this project's. */
export function isVendored(path: string): boolean {
  return /(?:^|\/)(?:node_modules|bower_components|vendor|(?:third|3rd)[_-]?party|site-packages|\.?venv|Pods|__pycache__)\/|^(?:vendors|externals?)\//.test(
    path,
  );
}

/** The files of a memory bank that are only ever added to. */
export function isBankLog(path: string): boolean {
  return /(?:^|\/)memory-bank\/(?:decisionLog|progress)\.md$/.test(path);
}

/** Templates, examples, fixtures and copies that are filed under a commit's id, which stand for other projects. */
export function isSample(path: string): boolean {
  return /(?:^|\/)_*(?:templates?|examples?|samples?|fixtures?|testdata|playgrounds?|[\da-f]{40})[\w-]*\//i.test(path);
}
