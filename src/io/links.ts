import * as fs from 'node:fs';
import { extname, join, posix, relative, sep } from 'node:path';
import { quietly } from '../core/errors';
import { askGit, findRepository, type Repository } from './repository';

/**
 * Whether a link inside the project must not be followed. A clone's link must not lead into git's folder or to the user's
 * private files, nor pass off a file or a folder as one of Handshake's. Both paths are from the root.
 */
export function isDisguised(root: string, named: string, real: string): boolean {
  if (named === real) return false;
  const inGit = (path: string) => /(?:^|\/)\.git(?:\/|$)/i.test(path);
  const type = (path: string) => extname(path).toLowerCase().replace('.yml', '.yaml');
  const isOwn = /(?:handshake|captain_brief|continuation)\.md$|(?:^|\/)\.handshake\/.*\.\w+$/i.test(named);
  const links = linksOn(root, named);
  return (
    (inGit(real) && !inGit(named)) ||
    (holdsCredentials(real) && !holdsCredentials(named)) ||
    (isOwn && type(named) !== type(real)) ||
    links.some((link) => /(?:^|\/)\.handshake(?:\/(?:archive|handover))?$/i.test(link)) ||
    links.some((link) => leadsOutOfGit(root, link))
  );
}

/** Whether a file's name is one that people keep credentials under. */
export function holdsCredentials(path: string): boolean {
  const isTemplate = /\.(?:example|sample|template)$/i.test(path);
  return !isTemplate && /(?:^|\/)\.(?:env[^/]*|npmrc|netrc|pypirc|dev\.vars)$|\.(?:env|pem|key|tfvars)$/i.test(path);
}

/** The steps of a path that are links. */
function linksOn(root: string, path: string): string[] {
  if (path === '.' || path === '') return [];
  const isLink = quietly(() => fs.lstatSync(join(root, path)).isSymbolicLink());
  return [...linksOn(root, posix.dirname(path)), ...(isLink ? [path] : [])];
}

/** Whether git tracks a link, and nothing of what it leads to. That is then the user's, and the link may be anybody's. */
function leadsOutOfGit(root: string, link: string): boolean {
  const repository = findRepository(root);
  const tracked = repository && trackedPaths(repository);
  const target = quietly(() => fs.realpathSync.native(join(root, link)));
  if (!tracked || !target) return false;
  const name = (path: string) => relative(repository.root, path).split(sep).join('/');
  const holds = (text: string, path: string) => text.includes(`\0${path}\0`) || text.includes(`\0${path}/`);
  // A file system that ignores case may spell the link otherwise than git does.
  return (
    target !== repository.root &&
    !holds(tracked, name(target)) &&
    holds(tracked.toLowerCase(), name(join(root, link)).toLowerCase())
  );
}

let listed: { stamp: string; paths: string | undefined } | undefined;

/** Each between two NULs. Git is asked once for all links, since a repository can have one in every package. */
function trackedPaths(repository: Repository): string | undefined {
  const index = fs.statSync(join(repository.gitDir, 'index'), { throwIfNoEntry: false });
  const stamp = `${repository.gitDir} ${index?.ino} ${index?.ctimeMs}`;
  if (listed?.stamp !== stamp) {
    const place = ['-C', repository.root, '--work-tree', repository.root, '-c', 'core.fsmonitor=false'];
    const paths = askGit(repository, ...place, 'ls-files', '-z');
    listed = { stamp, paths: paths && `\0${paths}` };
  }
  return listed.paths;
}
