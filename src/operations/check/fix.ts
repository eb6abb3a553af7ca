import type { Finding } from '../../core/check/finding';
import { fixAll } from '../../core/check/fix';
import type { Document } from '../../core/document/model';
import { parseDocument } from '../../core/document/parse';
import { explain, HandshakeError } from '../../core/errors';
import { encode } from '../../core/text/encoding';
import { readProjectFile, replaceFile, resolveInside } from '../../io/files';
import { readJournal } from '../../io/journal';
import { onDisk } from '../../io/private';
import { loadDocument, type Loaded, type Project } from '../../io/project';
import { hasLocalFolder } from '../../io/store/local';
import { editFile, record } from '../../io/writer';
import type { Context } from '../operation';
import type { FileExaminer } from './examiner';

/** Applies a file's safe fixes. When it cannot be written, that is said, and its findings stay. */
export async function fixFile(
  checker: FileExaminer,
  file: Loaded,
  context: Context,
  examine: (document: Document) => Promise<readonly Finding[]>,
): Promise<{ document: Document; fixed: { code: string; title: string }[] }> {
  const { text, applied } = await fixAll(file.text, (draft) => examine(parseDocument(draft)));
  if (text === file.text) return { document: file.document, fixed: [] };
  const project = { ...checker.project, preview: false };
  const change = { path: onDisk(project.root, file.path), before: file.text, after: text };
  if ((await context.approve?.(change)) === false) return { document: file.document, fixed: [] };
  try {
    await save(project, file, text);
  } catch (error) {
    context.warn(explain(error, file.path).message);
    return { document: file.document, fixed: [] };
  }
  // Notes that waited for a conflict or a fence to go can land now.
  if (readJournal(project).pending.length > 0) await record(project, () => []);
  checker.invalidate();
  return {
    document: loadDocument(project, file.path)?.document ?? parseDocument(text),
    fixed: applied.map(({ finding: { code }, title }) => ({ code, title })),
  };
}

async function save(project: Project, file: Loaded, text: string): Promise<void> {
  const replace = (current: string | undefined) => {
    if (current === file.text) return text;
    const problem = `${file.path} changed while it was being fixed.`;
    throw new HandshakeError('busy', { problem, remedy: 'Run the command again.' });
  };
  if (hasLocalFolder(project) && /\.md$/i.test(file.path)) {
    await editFile(project, file.path, (current) => replace(current.text));
    return;
  }
  // Without a local folder no other call holds the lock, and taking it would leave that folder behind.
  if ((file.mode & 0o222) === 0)
    throw new HandshakeError('read-only', { problem: `${file.path} is read-only.`, remedy: 'Make it writable.' });
  const bytes = encode(replace(readProjectFile(project.root, file.path)?.text), file.encoding);
  replaceFile(resolveInside(project.root, file.path), bytes, file.mode);
}
