import { folderOf, namesOf } from '../../core/facts/evidence';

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

export function indexPaths(paths: readonly string[]): (name: string) => string[] {
  const index = indexByName(paths.map((path) => ({ path })));
  return (name) => index.get(name)?.map(({ path }) => path) ?? [];
}
