import { existsSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { BANK, INSTRUCTIONS, kindByName } from '../../core/document/classify';
import { type Document, INSTRUCTION_FILES } from '../../core/document/model';
import { parseDocument } from '../../core/document/parse';
import { readStamp } from '../../core/document/stamp';
import { HandshakeError } from '../../core/errors';
import { keyOf, keysIn } from '../../core/history/adopt';
import { type Piece, sortOut } from '../../core/history/import';
import { fileKindOf, NOTES, OTHER_FILE } from '../../core/history/import-words';
import { sourceOf } from '../../core/history/past';
import { dropInvisible } from '../../core/text/invisible';
import { redact } from '../../core/text/secrets';
import { isFolder, listFolder, readProjectFile, relativePath, resolveInside } from '../../io/files';
import { git, lastCommit } from '../../io/git';
import { type Project, structureError, tryLoadDocument } from '../../io/project';
import type { Context } from '../operation';
import { ARCHIVE } from '../project/generated-files';

export interface Source {
  readonly path: string;
  readonly document: Document;
  /** When it was last written. */
  readonly written: Date;
  readonly pieces: readonly Piece[];
  /** Those that an earlier import has not put in the archive. */
  readonly unarchived: readonly Piece[];
}

const LOADED_ANYWAY = [...INSTRUCTION_FILES, '.cursorrules', '.windsurfrules', '.clinerules', '.roorules'];
const HOMES = [
  '',
  'docs',
  '.github',
  '.claude',
  '.cursor',
  '.roo',
  '.kilocode/rules',
  '.windsurf',
  '.ai',
  '.clinerules',
];

/** The files to import, the weightiest first, and the instruction files that are only linked. */
export async function readSources(project: Project, files: readonly string[], context: Context) {
  const named = files.flatMap((file) => expand(project, file, context));
  const paths = [...new Set(files.length > 0 ? named : discover(project))].filter((path) => path !== project.file);
  const isLinked = (path: string) => INSTRUCTIONS.test(path) || LOADED_ANYWAY.includes(path);
  // A personal file is not in the team's clones, so the shared handshake cannot point to it.
  const linked = [
    ...new Set([...LOADED_ANYWAY.filter((path) => existsSync(join(project.root, path))), ...paths.filter(isLinked)]),
  ].filter((path) => !/\.local\.md$/i.test(path));
  const own = paths.filter((path) => !isLinked(path)).sort((a, b) => fileKindOf(a).rank - fileKindOf(b).rank);
  const archived = archivedKeys(project);
  const sources: Source[] = [];
  for (const path of own) {
    const { document, written } = await readSource(project, path, context);
    // The plans and reviews that gather in a memory bank have next steps of their own, long since taken.
    const bank = own.find((other) => other.endsWith('/activeContext.md'))?.replace(/[^/]*$/, '');
    const isAnnex = bank !== undefined && path.startsWith(bank) && fileKindOf(path).rank === OTHER_FILE;
    const pieces = sortOut(path, document).map((piece): Piece =>
      isAnnex ? { block: piece.block, to: 'archive' } : piece,
    );
    const unarchived = pieces.filter(({ block }) => !archived.get(path)?.has(keyOf(sourceOf(document, block))));
    sources.push({ path, document, written, pieces, unarchived });
  }
  return { sources, linked };
}

function discover({ root }: Project): string[] {
  return HOMES.flatMap((home) =>
    listFolder(join(root, home)).flatMap((name) => {
      const path = posix.join(home, name);
      if (BANK.test(name)) return markdownIn(root, path);
      return kindByName(path) === 'context' || (home === '' && NOTES.test(name)) ? [path] : [];
    }),
  );
}

function expand({ root }: Project, file: string, { cwd }: Context): string[] {
  const real = resolveInside(root, resolve(cwd, file));
  const stats = statSync(real, { throwIfNoEntry: false });
  if (!stats) throw new HandshakeError('missing', { problem: `${file} does not exist.`, remedy: 'Check the path.' });
  return stats.isDirectory() ? markdownIn(root, relativePath(root, real)) : [relativePath(root, real)];
}

function markdownIn(root: string, folder: string): string[] {
  return listFolder(resolveInside(root, folder)).flatMap((name) => {
    const path = posix.join(folder, name);
    if (/\.md$/i.test(name)) return [path];
    return name === 'tasks' && !folder.endsWith('tasks') && isFolder(join(root, path)) ? markdownIn(root, path) : [];
  });
}

async function readSource(project: Project, path: string, context: Context) {
  const file = readProjectFile(project.root, path);
  const text = dropInvisible(stripVTControlCharacters(file?.text ?? '')).replaceAll('\u00A0', ' ');
  const safe = redact(text);
  if (safe !== text) context.warn(`${path} holds what looks like a secret, which was left out.`);
  const document = parseDocument(safe);
  const fault = structureError(path, document);
  if (fault?.code === 'merge-conflict' || fault?.code === 'too-deep') throw fault;
  if (fault?.code === 'unclosed') context.warn(fault.message);
  const now = context.now();
  const written = await lastWritten(project, path, document, file?.modified ?? now);
  return { document, written: written < now ? written : now };
}

/** By the file's own word, else by git, since a checkout renews every file's time. */
async function lastWritten(project: Project, path: string, document: Document, modified: Date): Promise<Date> {
  const reading = readStamp(document)?.reading;
  if (reading?.kind === 'date') return reading.time;
  const commit = await lastCommit(project, path);
  const isEdited = commit && (await git(project, ['diff', '--name-only', 'HEAD', '--', `:(literal)${path}`]));
  return commit && !isEdited ? commit.time : modified;
}

/** What the archive holds of each source. */
function archivedKeys(project: Project): Map<unknown, Set<string>> {
  const keys = new Map<unknown, Set<string>>();
  for (const name of listFolder(resolveInside(project.root, ARCHIVE)).filter((one) => /\.md$/i.test(one))) {
    const document = tryLoadDocument(project, posix.join(ARCHIVE, name)).loaded?.document;
    const source = document?.frontmatter?.fields.get('source')?.value;
    if (document && source !== project.file)
      keys.set(source, new Set([...(keys.get(source) ?? []), ...keysIn(document)]));
  }
  return keys;
}
