import { type Evidence, NoAnswer } from '../../core/claims/evidence';
import { peekProjectFile } from '../files';
import { once } from './answers';
import { walk } from './disk';
import { indexPaths } from './names';
import type { Source } from './source';

/** A project without git, or one in which git may not be run. */
export function plainSource(root: string): Source {
  const listing = once(async () => {
    const isIgnored = await ignoreRules(peekProjectFile(root, '.gitignore') ?? '');
    const files = walk(root, isIgnored);
    return { isIgnored, files, named: indexPaths(files) };
  });
  const nothing = () => Promise.resolve(undefined);
  const refuse = () => Promise.reject(new NoAnswer());
  return {
    files: async () => (await listing()).files,
    evidence(disk): Evidence {
      return {
        history: 'none',
        prefix: '',
        isInRepository: () => false,
        gone: () => Promise.resolve([]),
        movedTo: nothing,
        before: nothing,
        linesBefore: nothing,
        mergeOf: nothing,
        usage: nothing,
        removal: nothing,
        similar: nothing,
        subcommands: () => Promise.resolve([]),
        departures: () => Promise.resolve([]),
        children: (folder) => disk.children(folder),
        isLink: (path) => disk.isLink(path),
        refs: refuse,
        isMerged: refuse,
        hasCommit: refuse,
        entry: (path) => disk.entry(path),
        read: (path) => Promise.resolve(disk.read(path)),
        named: async (name) => (await listing()).named(name).filter((path) => disk.entry(path)),
        isIgnored: async (path) => (await listing()).isIgnored(path),
      };
    },
  };
}

/** The root's .gitignore, without its exceptions: to ignore too much only makes a claim unknown. */
async function ignoreRules(text: string): Promise<(path: string) => boolean> {
  const globs = text
    .split(/\r?\n/, 1000)
    .map((line) => line.trim().replace(/\/$/, ''))
    .filter((line) => /^[^#!].{0,200}$/.test(line) && line.split('*').length <= 6)
    .map((line) => (line.includes('/') ? line.replace(/^\//, '') : `**/${line}`))
    .flatMap((glob) => [glob, `${glob}/**`]);
  if (globs.length === 0) return () => false;
  const { default: picomatch } = await import('picomatch');
  const matches = picomatch(globs, { dot: true, noextglob: true, nobrace: true });
  return (path) => matches(path.replace(/\/$/, ''));
}
