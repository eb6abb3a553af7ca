import { join, parse, sep } from 'node:path';

/** Matching slows down steeply with each further wildcard. */
export const MOST_WILDCARDS = 6;
/** How many folders one pattern may have listed, and how many paths its braces may stand for. */
const MOST_STEPS = 1000;

/** The entries of a folder; none for what is no folder. */
export type Lister = (folder: string) => readonly { readonly name: string; isDirectory(): boolean }[];

/** An absolute path, and those that its braces and wildcards stand for. `**` passes over hidden folders and node_modules. */
export function expand(path: string, list: Lister): string[] {
  if (!/[*?[{]/.test(path) || (path.match(/\*+/g)?.length ?? 0) > MOST_WILDCARDS) return [path];
  let steps = MOST_STEPS;
  const walk = (folder: string, [part, ...rest]: readonly string[], isWild = true): string[] => {
    if (part === undefined) return [folder];
    if (!isWild && !/[*?[]/.test(part)) return walk(join(folder, part), rest, false);
    const entries = steps-- > 0 ? list(folder).filter(({ name }) => !name.startsWith('.') || part.startsWith('.')) : [];
    if (part === '**') {
      const inner = entries.filter((entry) => entry.isDirectory() && entry.name !== 'node_modules');
      return [...walk(folder, rest), ...inner.flatMap(({ name }) => walk(join(folder, name), [part, ...rest]))];
    }
    const pattern = new RegExp(`^${wildcardSource(part)}$`);
    return entries.flatMap(({ name }) => (name === part || pattern.test(name) ? walk(join(folder, name), rest) : []));
  };
  const unbrace = (text: string): string[] => {
    const [, before, choices = '', after = ''] = /^(.*?)(?<!\$)\{([^{},]*,[^{}]*)\}(.*)$/.exec(text) ?? [];
    if (before === undefined || steps-- <= 0) return [text];
    return choices.split(',').flatMap((choice) => unbrace(before + choice + after));
  };
  const { root } = parse(path);
  return [
    ...new Set(unbrace(path).flatMap((each) => [each, ...walk(root, each.slice(root.length).split(sep), false)])),
  ];
}

/** The regular expression for `*`, `?` and `[…]` within names. */
export function wildcardSource(pattern: string): string {
  return pattern.replace(/\*+|\?|\[!?(?:[a-z]-z|a-[a-z]|A-Z|0-\d|\d-9|\w)+\]|[^\w/]/g, (part) => {
    if (part.startsWith('*')) return '[^/]*';
    return part === '?' ? '[^/]' : part.length > 1 ? part.replace('[!', '[^') : `\\${part}`;
  });
}
