import * as fs from 'node:fs';
import { join } from 'node:path';
import { HOOK_FILES } from '../../core/assistants/names';
import { HandshakeError } from '../../core/errors';
import { makeFolder, relativePath, resolveInside, writeDurably } from '../../io/files';
import { privateFolder, privateFolderOf } from '../../io/private';
import { hasHandshake, openProject, type Project } from '../../io/project';
import { withProjectLock } from '../../io/writer';
import { findElsewhere } from '../../io/elsewhere';
import type { Context } from '../operation';
import { ensureCrewFile } from '../project/create';
import { stopKeepingOutOfGit } from './exclude';
import { wiredAssistants, wiresOf } from './presence';

export interface Shared {
  readonly root: string;
  /** From the root: what git now shows. */
  readonly files: readonly string[];
}

/** Gives a repository that has no handshake a private one. */
export async function startPrivately(project: Project): Promise<void> {
  const { repository, root, file } = project;
  if (repository?.root !== root || hasHandshake(project) || (await findElsewhere(project, file))) return;
  makeFolder(privateFolderOf(repository));
  await ensureCrewFile(project, file);
}

/** Moves the private handshake into the working tree, and lets git show the settings that `connect --private` hid. */
export async function share(context: Context): Promise<Shared> {
  const project = await openProject(context.cwd, context);
  const { root } = project;
  const folder = privateFolder(root);
  if (!folder) throw nothingToShare(project);
  const moved = await withProjectLock(project, () => {
    // The handshake goes last, so that a share that is cut short leaves the project private.
    const files = filesUnder(folder).sort((a, b) => Number(a === project.file) - Number(b === project.file));
    const read = (path: string) => fs.readFileSync(path);
    const isThere = (path: string) => fs.existsSync(join(root, path));
    const taken = files.find((path) => isThere(path) && !read(join(root, path)).equals(read(join(folder, path))));
    if (taken !== undefined) {
      const remedy = `Merge ${join(folder, taken)} into it and delete that file, then run the command again.`;
      throw new HandshakeError('exists', { problem: `${taken} exists already.`, remedy, refusal: true });
    }
    for (const path of files.filter((it) => !isThere(it))) {
      const target = resolveInside(root, join(root, path));
      makeFolder(join(target, '..'));
      writeDurably(target, read(join(folder, path)));
    }
    fs.rmSync(folder, { recursive: true });
    return files.reverse();
  });
  const settings = new Set(wiredAssistants(project).flatMap((agent) => wiresOf(agent).map(({ path }) => path)));
  settings.delete(HOOK_FILES.claude);
  return { root, files: [...moved, ...[...settings].filter((path) => stopKeepingOutOfGit(project, path))] };
}

/** Their paths from the folder. */
export function filesUnder(folder: string): string[] {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((it) => it.isFile()).map((it) => relativePath(folder, join(it.parentPath, it.name)));
}

function nothingToShare(project: Project): HandshakeError {
  const folder = project.repository && privateFolderOf(project.repository);
  const isSetAside = folder !== undefined && hasHandshake(project) && fs.existsSync(folder);
  return new HandshakeError('not-private', {
    problem: hasHandshake(project) ? `${project.file} is in the project already.` : 'This project has no handshake.',
    remedy: isSetAside
      ? `Copy what you still need into it from your private one, in ${folder}.`
      : hasHandshake(project)
        ? 'Commit it, and your team has it.'
        : 'Run `handshake new crew` to start one in the project.',
    refusal: true,
  });
}
