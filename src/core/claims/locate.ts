import { posix } from 'node:path';
import { matchesIn } from '../text/matches';
import { type Evidence, lastPart } from './evidence';
import type { Mention } from './mentions';

/** The paths that a mention can mean. Most texts name a path by its end, so that is enough, except in a link. */
export async function locate(mention: Mention, folder: string, evidence: Evidence): Promise<string[]> {
  const exact = exactPaths(mention, folder, evidence);
  const direct = exact.find((path) => evidence.entry(path));
  if (direct !== undefined) return [direct];
  const ending = endingOf(mention);
  // Git also knows the files that a sparse checkout leaves off the disk.
  const named = await evidence.named(nameOf(mention.path));
  const isExact = (path: string) => exact.includes(path) || exact.includes(path.replace(/\/$/, ''));
  return named.filter((path) => (ending === undefined ? isExact(path) : endsWith(path.normalize(), ending)));
}

/** The path as written, from where a `cd` has led, from beside the text, from each folder above it, and from the repository's root. */
export function exactPaths(mention: Mention, folder: string, { prefix }: Evidence): string[] {
  const { path, place, isImport } = mention;
  const entered = enteredBefore(mention);
  const bases = [...entered.flatMap((each) => [folder + each, each]), folder];
  if (place !== 'link') {
    for (let end = folder.length - 1; end > 0; end--) if (folder[end - 1] === '/') bases.push(folder.slice(0, end));
  }
  const rooted = path.replace(/^@(?=[^/])|^\//, '');
  const paths = [
    ...(path.startsWith('/') ? [] : [...bases, ''].map((base) => base + path)),
    rooted,
    ...(prefix && rooted.startsWith(prefix) ? [rooted.slice(prefix.length)] : []),
  ];
  return [...new Set(paths.slice(0, isImport ? 1 : undefined).map((each) => posix.normalize(each)))].filter(
    (each) => !/^\.\.(?:\/|$)|^\/|^\.\/?$/.test(each),
  );
}

const MOST_LINES = 40;

/** Where the `cd`s before an argument may have led: each from the last, or the last from the start. */
export function enteredBefore({ passage, claim, place }: Mention): string[] {
  if (place !== 'argument') return [];
  const lines = [passage.text.slice(0, claim.span.start - passage.start)];
  for (let at = passage.previous; at?.code && at.code === passage.code && lines.length < MOST_LINES; at = at.previous)
    lines.unshift(at.text);
  const targets = matchesIn(lines.join('\n'), /(?<![\w-])(?:cd|pushd) ["']?([\w.][\w./-]*)/g).map(([, to]) => `${to}/`);
  return targets.length > 0 ? [posix.join(...targets), posix.join(...targets.slice(-1))] : [];
}

/** What a path must end with to be meant; undefined when the mention leads out of the project. */
export function endingOf({ path, place }: Mention): string | undefined {
  if (place === 'link' || path.includes('../')) return undefined;
  return (
    path
      .replace(/^(?:\.|@)?\//, '')
      .replace(/^@(?=.*\.md$)/, '')
      .replaceAll('/./', '/') || undefined
  );
}

/** The name under which to look for an ending. An import of `x.js` can mean `x.ts`. */
export function nameOf(ending: string): string {
  return lastPart(ending)
    .toLowerCase()
    .replace(/(?<=.)\.[cm]?jsx?$/, '');
}

export function endsWith(path: string, ending: string): boolean {
  const ends = (whole: string, end: string) => whole === end || whole.endsWith(`/${end}`);
  if (ends(path, ending) || ends(path, `${ending}/`)) return true;
  if (path.endsWith('/')) return false;
  if (ends(path.replace(/\.([cm]?)tsx?$/, '.$1js'), ending) || ends(path.replace(/\.tsx$/, '.jsx'), ending))
    return true;
  return ending.includes('/') && ends(path.replace(/\.(?:[cm]?[jt]sx?|py|rb|rs|vue|svelte)$/, ''), ending);
}
