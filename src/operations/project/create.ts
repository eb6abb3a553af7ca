import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findElsewhere } from '../../io/elsewhere';
import { makeFolder, replaceFile, uniqueName } from '../../io/files';
import { withLock } from '../../io/lock';
import { runningPlugin } from '../../io/plugins';
import { onDisk, privateFolderOf } from '../../io/private';
import type { Project } from '../../io/project';
import { currentHead } from '../../io/repository';
import { topLevel } from '../../io/top-level';
import { createFile, record } from '../../io/writer';
import type { Context } from '../operation';
import { placeOf } from './place';

/** The text of a new crew handshake at `file`: the project's own, or a further member's. */
export async function draftCrewFile(project: Project, file: string, member?: string): Promise<string> {
  const [{ newCrewHandshake }, { survey }] = await Promise.all([
    import('../../core/project/crew'),
    import('../../core/project/survey'),
  ]);
  const name = member?.trim() ?? file.replace(/_handshake\.md$/i, '');
  const role = file === project.file ? undefined : { name, shared: project.file };
  return newCrewHandshake(survey(topLevel(project.root)), project.environment.now(), role);
}

/** Says why a handshake that was just created lacks the project's name or commands. */
export async function warnOfBrokenManifests({ root }: Project, { warn }: Pick<Context, 'warn'>): Promise<void> {
  const { brokenManifests } = await import('../../core/project/folder');
  for (const path of brokenManifests(topLevel(root)))
    warn(
      `${path} is not valid ${path.endsWith('.toml') ? 'TOML' : 'JSON'}, so the handshake has no name, version or commands from it.\nCorrect the file, and add what is missing to the handshake.`,
    );
}

/** Creates a crew handshake unless it exists, here or elsewhere in git, and returns whether it did. */
export async function ensureCrewFile(project: Project, file: string, member?: string): Promise<boolean> {
  if (existsSync(onDisk(project.root, file)) || (await findElsewhere(project, file))) return false;
  return createCrewFile(project, file, member);
}

/** Returns false when the name is taken in this checkout. */
export async function createCrewFile(project: Project, file: string, member?: string): Promise<boolean> {
  if (existsSync(onDisk(project.root, file))) return false;
  const text = await draftCrewFile(project, file, member);
  const folder = file === project.file ? folderIfPrivate(project) : undefined;
  if (!(await (folder ? createPrivately(folder, file, text) : createFile(project, file, text)))) return false;
  const head = project.repository && (currentHead(project.repository) ?? '');
  // The file has its date already; this only remembers from which commit its drift counts.
  const id = uniqueName();
  await record(project, () => [
    { type: 'refresh', id, ...placeOf(project, file), head, renews: true, write: true },
    { type: 'done', ids: [id] },
  ]);
  return true;
}

/** A new handshake is private under a plugin, and where `connect --private` has made the folder. */
function folderIfPrivate({ root, repository, environment }: Project): string | undefined {
  const folder = repository?.root === root ? privateFolderOf(repository) : undefined;
  return folder && (runningPlugin(environment) ?? existsSync(folder)) ? folder : undefined;
}

async function createPrivately(folder: string, file: string, text: string): Promise<boolean> {
  makeFolder(folder);
  return withLock(`${folder}.lock`, () => {
    if (existsSync(join(folder, file))) return false;
    replaceFile(join(folder, file), text);
    return true;
  });
}
