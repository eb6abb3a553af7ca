import * as fs from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { mayDeclareKind } from '../../core/check/candidate';
import { isVendored } from '../../core/claims/evidence';
import { assistantFileKind, kindByName } from '../../core/document/classify';
import { explain, HandshakeError } from '../../core/errors';
import { PATIENCE } from '../../io/evidence/answers';
import { isInside, listEntries, listFolder, relativePath } from '../../io/files';
import { git } from '../../io/git';
import { onDisk, privateFolder, privatePath } from '../../io/private';
import { configPath, crewFiles, type Project } from '../../io/project';
import type { FileExaminer } from './examiner';
import type { Projects } from './projects';

export interface Target {
  readonly checker: FileExaminer;
  /** From the root of the checker's project. */
  readonly path: string;
  /** The user named this very file, so it is reported whatever it turns out to be. */
  readonly named: boolean;
  /** Another file loads it with `@path`. */
  readonly isImported?: boolean;
}

/**
 * The files that `check` looks at: those named, and the candidates in each named folder. Each comes once.
 */
export async function* findTargets(checkers: Projects, cwd: string, paths: readonly string[]): AsyncGenerator<Target> {
  const given = paths
    .map((name) => ({ name, path: privatePath(cwd, name) ?? resolve(cwd, name) }))
    .map(({ name, path }) => ({ path, isFolder: isFolder(path, name) }));
  const named = new Set(given.map(({ path }) => realPath(path)));
  const seen = new Set<string>();
  for (const { path, isFolder } of given) {
    const folder = fs.realpathSync.native(path);
    for await (const file of isFolder ? candidates(await checkers.at(folder), folder) : [path]) {
      // CLAUDE.md is often a link to AGENTS.md.
      const real = realPath(file) ?? file;
      if (!seen.has(real)) yield { ...(await checkers.place(file)), named: named.has(real) };
      seen.add(real);
    }
  }
}

function isFolder(absolute: string, name: string): boolean {
  try {
    return fs.statSync(absolute).isDirectory();
  } catch (error) {
    const { problem, remedy } = explain(error, name);
    throw new HandshakeError('no-path', { problem, remedy });
  }
}

/** Markdown files that have a telling name or frontmatter, from the top down; then the config. */
async function* candidates(checker: FileExaminer, folder: string): AsyncGenerator<string> {
  const { project } = checker;
  const listing = listedByGit(project, folder);
  const isCandidate = (file: string) => {
    if (!/\.mdc?$|rules$/i.test(file) || isVendored(relativePath(folder, file))) return false;
    const path = relativePath(project.root, file);
    if (kindByName(path) !== 'other' || assistantFileKind(path)) return isFileOrLink(file);
    return /\.md$/i.test(file) && declaresItself(file);
  };
  async function* among(files: readonly string[]) {
    for (const file of inOrder(files.filter(isCandidate)))
      if (!(await checker.ignores(relativePath(project.root, file)))) yield file;
  }
  if (folder === project.root && privateFolder(folder)) yield* crewFiles(project).map((file) => join(folder, file));
  // Git may ignore a personal file such as CLAUDE.local.md, and assistants read it all the same.
  yield* among([folder, join(folder, '.handshake')].flatMap((it) => listFolder(it).map((name) => join(it, name))));
  yield* among((await listing) ?? walk(folder));
  const config = join(project.root, configPath(project.root));
  if (isInside(folder, config) && fs.existsSync(onDisk(project.root, configPath(project.root)))) yield config;
}

/** Links come last, so that a file is reported by its own name. */
function inOrder(files: readonly string[]): string[] {
  return files
    .map((file) => ({ file, isLink: Number(realPath(file) !== file), depth: file.split(sep).length }))
    .sort((a, b) => a.isLink - b.isLink || a.depth - b.depth || (a.file < b.file ? -1 : 1))
    .map(({ file }) => file);
}

/** Undefined where git cannot say, which includes a folder that it ignores as a whole. */
async function listedByGit(project: Project, folder: string): Promise<string[] | undefined> {
  const scope = relativePath(project.root, folder);
  const start = `:(icase)${scope ? `${scope.replace(/[*?[\\]/g, '\\$&')}/` : ''}`;
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', `${start}*.md`, `${start}*.mdc`];
  const output = await git(project, args, { timeout: PATIENCE });
  if (output === undefined || (output === '' && scope !== '')) return undefined;
  return output.split('\0').flatMap((path) => (path ? [join(project.root, path)] : []));
}

/** Outside git nothing says what is ignored, and the folder may be a whole home. */
const MOST_FOLDERS = 20_000;
const SKIPPED = /^(?:node_modules|\.git|\.hg|\.svn|\.?venv|__pycache__|\.cache|vendor|dist|build|target)$/;

function walk(top: string): string[] {
  const files: string[] = [];
  const folders = [top];
  for (const [index, folder] of folders.entries()) {
    if (index === MOST_FOLDERS) {
      const problem = `${top} is outside git and has more than ${MOST_FOLDERS} folders.`;
      throw new HandshakeError('too-large', { problem, remedy: 'Name the files or a smaller folder.' });
    }
    for (const entry of listEntries(folder)) {
      if (!entry.isDirectory()) files.push(join(folder, entry.name));
      else if (!SKIPPED.test(entry.name)) folders.push(join(folder, entry.name));
    }
  }
  return files;
}

function isFileOrLink(file: string): boolean {
  return (
    realPath(dirname(file)) !== undefined && fs.lstatSync(file, { throwIfNoEntry: false })?.isDirectory() === false
  );
}

/** Whether the file starts with one of our frontmatter keys. Only its head is read, since there may be thousands. */
function declaresItself(file: string): boolean {
  try {
    if (!fs.lstatSync(file).isFile()) return false;
    const head = Buffer.allocUnsafe(1024);
    const descriptor = fs.openSync(file, 'r');
    try {
      // Without its zero bytes, UTF-16 reads like every other encoding here.
      return mayDeclareKind(head.toString('latin1', 0, fs.readSync(descriptor, head)).replaceAll('\0', ''));
    } finally {
      fs.closeSync(descriptor);
    }
  } catch {
    return false;
  }
}

export function realPath(file: string): string | undefined {
  try {
    return fs.realpathSync.native(file);
  } catch {
    return undefined;
  }
}
