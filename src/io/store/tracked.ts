import * as fs from 'node:fs';
import { join } from 'node:path';
import { listFolder } from '../files';
import type { Location } from '../location';
import { askGit, type Repository } from '../repository';

const answers = new Map<string, { stamp: string; paths: readonly string[] | undefined }>();

/** Whether git tracks a file of the project. Undefined when git cannot say. */
export function isTracked({ root, repository }: Location, path: string, { anyCase = false } = {}): boolean | undefined {
  const listed = repository ? listFiles(repository, root, path) : [];
  return listed?.some((name) => name === path || (anyCase && name.toLowerCase() === path.toLowerCase()));
}

/**
 * What git tracks at, under or (as a link or a submodule) above a path in `folder`: from `folder`, in lower case.
 * Undefined when git cannot say. Git is started only when its index may hold the path.
 */
export function trackedUnder(repository: Repository, folder: string, path: string): readonly string[] | undefined {
  const index = fs.statSync(join(repository.gitDir, 'index'), { throwIfNoEntry: false });
  if (!index) return [];
  const [key, stamp] = [join(folder, path), `${index.ino} ${index.size} ${index.ctimeMs}`];
  const known = answers.get(key);
  if (known?.stamp === stamp) return known.paths;
  const paths = mayHold(repository, path) ? listTracked(repository, folder, path.toLowerCase()) : [];
  answers.set(key, { stamp, paths });
  return paths;
}

/** Formats 2 and 3 of the index hold each path whole, ended by NUL. Format 4 and a split index do not. */
function mayHold({ gitDir }: Repository, path: string): boolean {
  const index = fs.readFileSync(join(gitDir, 'index')).toString('latin1');
  const isWhole = index.startsWith('DIRC\0\0\0') && index.charCodeAt(7) < 4;
  if (!isWhole || listFolder(gitDir).some((name) => name.startsWith('sharedindex.'))) return true;
  const [first = '', ...rest] = path.replaceAll('.', '\\.').split('/');
  // The index's cache of trees names a folder too, with a count after the NUL.
  return new RegExp(`${first}(?:/?\\0(?![-\\d]+ \\d+\\n)|/${rest.join('/')})`, 'i').test(index);
}

function listTracked(repository: Repository, folder: string, path: string): string[] | undefined {
  return listFiles(repository, folder, path.split('/')[0] ?? '')
    ?.map((name) => name.toLowerCase())
    .filter((name) => `${name}/`.startsWith(`${path}/`) || path.startsWith(`${name}/`));
}

function listFiles(repository: Repository, folder: string, path: string): string[] | undefined {
  const place = ['-C', folder, '--work-tree', repository.root, '-c', 'core.fsmonitor=false'];
  return askGit(repository, ...place, 'ls-files', '-z', '--', `:(icase,literal)${path}`)?.split('\0');
}
