import { field, isRecord, records } from '../data';
import type { Edit } from './observed';

/** What an edit tool's input replaces, in each client's words. A file that is written whole has nothing before. */
export function editsOf(input: unknown, outerPath?: string): Edit[] {
  if (!isRecord(input)) return [];
  const path = field(input, 'file_path', 'filePath', 'path', 'notebook_path') ?? outerPath;
  const inner = records(input.replacements ?? input.edits);
  if (inner.length > 0) return inner.flatMap((edit) => editsOf(edit, path));
  if (path === undefined) return [];
  const before = field(input, 'old_string', 'oldString', 'old_str') ?? '';
  const whole = field(input, 'content', 'contents', 'file_text', 'code', 'new_source', 'newCode');
  return [{ path, before, after: field(input, 'new_string', 'newString', 'new_str') ?? whole ?? '' }];
}

/** One edit for each hunk of a patch in Codex's format, or of a unified diff of the file at `path`. */
export function editsInPatch(patch: string, path?: string): Edit[] {
  const hunks: { path: string; lines: string[] }[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const named = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/.exec(line)?.[1];
    path = named ?? path;
    if (path !== undefined && (named || line.startsWith('@@'))) hunks.push({ path, lines: [] });
    else hunks.at(-1)?.lines.push(line);
  }
  return hunks.flatMap(({ path: file, lines }) => (lines.length > 0 ? [editOfHunk(file, lines)] : []));
}

export function editOfHunk(path: string, lines: readonly string[]): Edit {
  const side = (sign: string) =>
    lines.flatMap((line) => (line.startsWith(sign) || line.startsWith(' ') ? line.slice(1) : [])).join('\n');
  return { path, before: side('-'), after: side('+') };
}
