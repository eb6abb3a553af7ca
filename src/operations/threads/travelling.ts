import { HandshakeError } from '../../core/errors';
import {
  HANDOVER_FOLDER,
  type HandoverFile,
  handoverPath,
  readHandoverFile,
  writeHandoverFile,
} from '../../core/threads/file';
import type { Handover } from '../../core/threads/model';
import { listFolder, resolveInside } from '../../io/files';
import { type Project, tryLoadDocument } from '../../io/project';
import { currentBranch, defaultBranch } from '../../io/repository';
import { createFile, editFile } from '../../io/writer';

export type Travelling = HandoverFile & { readonly path: string };

/** The handover that was sent with a branch, if this checkout has one. */
export function travellingHandover(project: Project, branch: string | undefined): Travelling | undefined {
  return travellingAt(project, handoverPath(branch));
}

/** The handovers of side branches that a merge has brought onto the default branch. */
export function mergedHandovers(project: Project): Travelling[] {
  const { repository, root } = project;
  const branch = repository && currentBranch(repository);
  if (!repository || branch === undefined || branch !== defaultBranch(repository)) return [];
  return listFolder(resolveInside(root, HANDOVER_FOLDER))
    .flatMap((name) => travellingAt(project, `${HANDOVER_FOLDER}/${name}`) ?? [])
    .filter((file) => file.branch !== undefined && file.branch !== branch);
}

/** Writes the file, and returns its path from the root. */
export async function sendWithBranch(
  project: Project,
  { branch, at }: Pick<Handover, 'branch' | 'at'>,
  text: string,
): Promise<string> {
  const path = handoverPath(branch);
  const whole = writeHandoverFile(branch, new Date(at), text);
  if (await createFile(project, path, whole)) return path;
  if (!travellingAt(project, path)) {
    const remedy = 'Move it out of the way, then run the command again.';
    throw new HandshakeError('exists', { problem: `${path} exists, and is no handover.`, remedy, refusal: true });
  }
  await editFile(project, path, () => whole);
  return path;
}

function travellingAt(project: Project, path: string): Travelling | undefined {
  const document = tryLoadDocument(project, path).loaded?.document;
  const file = document && readHandoverFile(document);
  return file && { ...file, path };
}
