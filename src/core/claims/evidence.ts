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
  read(path: string): Promise<string | undefined>;
  /** The paths that answer to a name (see `namesOf`), without ignored ones. */
  named(name: string): Promise<readonly string[]>;
  /** The paths that once answered to a name and are no longer there, the latest to go first. */
  gone(name: string): Promise<readonly Gone[]>;
  /** Where a path is now, through any number of renames. */
  movedTo(gone: Gone): Promise<string | undefined>;
  isIgnored(path: string): Promise<boolean>;
  /** A file's text just before the last commit that added or removed `word` in it. */
  before(path: string, word: string): Promise<{ commit: string; text: string } | undefined>;
  refs(): Promise<Refs>;
  /** Whether a branch had commits of its own, all of which the default branch now has. */
  isMerged(branch: string): Promise<boolean>;
  /** The commit whose subject says that it merged a branch. */
  mergeOf(branch: string): Promise<string | undefined>;
  hasCommit(id: string): Promise<boolean>;
  /** A file of code that holds a word. */
  usage(word: string): Promise<string | undefined>;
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
}

export interface Refs {
  /** Local ones, and remote ones both with and without their remote's name. */
  readonly branches: ReadonlySet<string>;
  readonly tags: ReadonlySet<string>;
  readonly defaultBranch: string | undefined;
  /** False in a clone of a single branch, or one without tags. */
  readonly complete: boolean;
}

export class NoAnswer extends Error {}

/** What a path answers to: its last part in lower case, with and without its extension. */
export function namesOf(path: string): string[] {
  const name = lastPart(path).toLowerCase();
  const dot = name.lastIndexOf('.');
  return dot > 0 && !path.endsWith('/') ? [name, name.slice(0, dot)] : [name];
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
  return /(?:^|\/)(?:node_modules|bower_components|vendor|third_party|site-packages|\.?venv|Pods|__pycache__)\//.test(
    path,
  );
}
