import { rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Document } from '../../core/document/model';
import { toStamp } from '../../core/document/stamp';
import { excerpt, type Move } from '../../core/history/move';
import { redact } from '../../core/text/secrets';
import { dayOf } from '../../core/text/words';
import { listFolder, replaceFile, resolveInside, shortHash } from '../../io/files';
import { type Project, structureError } from '../../io/project';
import { editFile } from '../../io/writer';
import type { Context } from '../operation';
import { ARCHIVE } from '../project/generated-files';

/**
 * Moves lines of a handshake to the archive, and gives the archive's path. The archive is on disk before the file
 * changes, so a crash between the two leaves the lines in both.
 */
export async function moveToArchive(
  project: Project,
  path: string,
  context: Context,
  decide: (document: Document) => Move,
): Promise<string | undefined> {
  let stored: Stored | undefined;
  const withdraw = () => {
    if (stored?.created) rmSync(resolveInside(project.root, stored.path));
    stored = undefined;
  };
  try {
    await editFile(project, path, ({ document }) => {
      // Called again when somebody saved the file meanwhile.
      withdraw();
      removeLeftovers(project);
      const fault = structureError(path, document);
      if (fault) throw fault;
      const move = decide(document);
      if (move.lines.length > 0) stored = storeArchive(project, path, excerpt(document, move.lines), context);
      return move.text;
    });
  } catch (error) {
    withdraw();
    throw error;
  }
  return stored?.path;
}

/** A move that was killed leaves its temporary file in a folder that gets committed. Its lines never left the handshake. */
function removeLeftovers({ root }: Project): void {
  const folder = resolveInside(root, ARCHIVE);
  for (const name of listFolder(folder))
    if (/^\..+\.md\.\w+\.tmp$/.test(name)) rmSync(join(folder, name), { force: true });
}

interface Stored {
  readonly path: string;
  readonly created: boolean;
}

/** Each archive file is named by its content and never changed, so two branches cannot conflict in one. */
export function storeArchive(project: Project, source: string, text: string, context: Context): Stored {
  const now = project.environment.now();
  const safe = redact(text);
  const suffix = `-${shortHash(source + safe)}.md`;
  const existing = listFolder(resolveInside(project.root, ARCHIVE)).find((name) => name.endsWith(suffix));
  const path = posix.join(ARCHIVE, existing ?? dayOf(now) + suffix);
  if (existing) return { path, created: false };
  if (safe !== text) context.warn(`${source} held what looks like a secret, which is redacted in the archive.`);
  const fields = ['handshake: archive', 'format: 1', `source: ${JSON.stringify(source)}`, `moved: ${toStamp(now)}`];
  replaceFile(resolveInside(project.root, path), ['---', ...fields, '---', '', safe, ''].join('\n'));
  return { path, created: true };
}
