import { basename, join } from 'node:path';
import { renameEdits } from '../../core/check/renames';
import { parseDocument } from '../../core/document/parse';
import { applyEdits } from '../../core/text/edits';
import { peekProjectFile, relativePath } from '../../io/files';
import type { Context, FileChange } from '../operation';
import { Projects, realFolder } from './projects';
import { findTargets } from './targets';

/** Absolute paths, as the host saw them. */
type Renames = readonly { readonly from: string; readonly to: string }[];

/** How each handshake and context file would change, so that it follows what was just renamed. Writes nothing. */
export async function changesAfterRenames(renames: Renames, context: Context): Promise<FileChange[]> {
  const cwd = realFolder(context.cwd);
  const changes: FileChange[] = [];
  for await (const { checker, path } of findTargets(new Projects(context, [cwd]), cwd, [cwd])) {
    const before = peekProjectFile(checker.project.root, path) ?? '';
    const names = renames.flatMap(({ from }) => [basename(from), encodeURI(basename(from))]);
    if (!names.some((name) => before.includes(name))) continue;
    // The host knows the file by its own path to the folder, which may hold a link.
    const file = join(context.cwd, relativePath(cwd, join(checker.project.root, path)));
    const after = await followRenames(file, before, renames, context);
    if (after !== before) changes.push({ path: file, before, after });
  }
  return changes;
}

/** One file's text with the new paths. */
export async function followRenames(file: string, text: string, renames: Renames, context: Context): Promise<string> {
  const cwd = realFolder(context.cwd);
  const { checker, path } = await new Projects(context, [cwd]).place(file);
  const inProject = (given: string) => relativePath(checker.project.root, join(cwd, relativePath(context.cwd, given)));
  const { claims } = await checker.examine(path, parseDocument(text));
  const moved = renames.map(({ from, to }) => ({ from: inProject(from), to: inProject(to) }));
  return applyEdits(text, renameEdits(claims, path, moved));
}
