import { folderOf, namesOf } from '../../core/claims/evidence';

/** Files, and the folders above them, by the names that they answer to. Each path counts once, in the order given. */
export function indexByName<T extends { path: string }>(files: Iterable<T>): Map<string, T[]> {
  const index = new Map<string, T[]>();
  const seen = new Set<string>();
  for (const file of files) {
    for (let path = file.path; path !== '' && !seen.has(path); path = folderOf(path)) {
      seen.add(path);
      const entry = path === file.path ? file : { ...file, path };
      for (const name of namesOf(path)) {
        const entries = index.get(name);
        if (entries) entries.push(entry);
        else index.set(name, [entry]);
      }
    }
  }
  return index;
}

/** Indexing every path costs about as much as this many searches for one name, and most texts ask for fewer. */
const MOST_SEARCHES = 50;

export function indexPaths(paths: readonly string[]): (name: string) => string[] {
  const indexOf = (some: readonly string[]) => indexByName(some.map((path) => ({ path })));
  let searches = 0;
  let lowered: string[] | undefined;
  let whole: ReturnType<typeof indexOf> | undefined;
  const search = (name: string) => {
    const folded = (lowered ??= paths.map(fold));
    const part = fold(name);
    return indexOf(paths.filter((_, index) => folded[index]?.includes(part)));
  };
  return (name) => {
    const index = ++searches > MOST_SEARCHES ? (whole ??= indexOf(paths)) : search(name);
    return index.get(name)?.map(({ path }) => path) ?? [];
  };
}

/** A Greek sigma's lower case depends on what follows it, which differs between a path and a part of it. */
function fold(text: string): string {
  return text.normalize().toLowerCase().replaceAll('ς', 'σ');
}
