import { posix } from 'node:path';
import type { Document } from '../../core/document/model';
import { toStamp } from '../../core/document/stamp';
import { excerpt, type Move } from '../../core/history/move';
import { shortHash } from '../../core/text/hash';
import { redact } from '../../core/text/secrets';
import { dayOf } from '../../core/text/words';
import { listFolder, resolveInside } from '../../io/files';
import { type Project, structureError } from '../../io/project';
import { createFile, editFile } from '../../io/writer';
import type { Context } from '../operation';
import { ARCHIVE } from '../project/generated-files';

/**
 * Moves lines of a handshake to the archive, and gives the archive's path. The archive is on disk before the file
 * changes. After a crash between the two, the next write takes the archive back.
 */
export async function moveToArchive(
  project: Project,
  path: string,
  context: Context,
  decide: (document: Document) => Move,
): Promise<string | undefined> {
  let planned: Planned | undefined;
  await editFile(project, path, ({ document }) => {
    const fault = structureError(path, document);
    if (fault) throw fault;
    const { lines, text } = decide(document);
    planned = lines.length > 0 ? planArchive(project, path, excerpt(document, lines), context) : undefined;
    return { text, archive: planned?.exists ? undefined : planned };
  });
  return planned?.path;
}

/** Copies text of another file to the archive, and gives the archive's path. `written` is that file's date. */
export async function copyToArchive(
  project: Project,
  source: string,
  text: string,
  context: Context,
  written: Date,
): Promise<string> {
  const planned = planArchive(project, source, text, context, written);
  await createFile(project, planned.path, planned.text);
  return planned.path;
}

interface Planned {
  readonly path: string;
  readonly text: string;
  readonly exists: boolean;
}

/** Each archive file is named by its content and never changed, so two branches cannot conflict in one. */
function planArchive(project: Project, source: string, text: string, context: Context, written?: Date): Planned {
  const now = project.environment.now();
  const safe = redact(text);
  const suffix = `-${shortHash(source + safe)}.md`;
  const existing = listFolder(resolveInside(project.root, ARCHIVE)).find((name) => name.endsWith(suffix));
  if (!existing && safe !== text)
    context.warn(`${source} held what looks like a secret, which is redacted in the archive.`);
  const fields = ['handshake: archive', 'format: 1', `source: ${JSON.stringify(source)}`, `moved: ${toStamp(now)}`];
  if (written) fields.push(`written: ${dayOf(written)}`);
  return {
    path: posix.join(ARCHIVE, existing ?? dayOf(now) + suffix),
    text: ['---', ...fields, '---', '', safe, ''].join('\n'),
    exists: existing !== undefined,
  };
}
