import { existsSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { kindByName } from '../../core/document/classify';
import { type Document, LIST_TITLES, SECTION_TITLES } from '../../core/document/model';
import { parseDocument } from '../../core/document/parse';
import { HandshakeError } from '../../core/errors';
import { addToSection, adopt, newPieces } from '../../core/history/adopt';
import { type Piece, sortOut } from '../../core/history/import';
import { excerpt } from '../../core/history/move';
import { ancestry } from '../../core/history/past';
import { INSTRUCTION_FILES } from '../../core/project/survey';
import { toCodeSpan } from '../../core/text/inline';
import { redact } from '../../core/text/secrets';
import { listFolder, readProjectFile, relativePath, resolveInside } from '../../io/files';
import { loadDocument, type Project, structureError } from '../../io/project';
import { editFile } from '../../io/writer';
import type { Context } from '../operation';
import { draftCrewFile, ensureCrewFile } from '../project/create';
import { projectOf } from '../project/open';
import { copyToArchive } from './archive';
import { lineBudget } from './trim';

export interface Imported {
  readonly root: string;
  readonly file: string;
  readonly created: boolean;
  /** The files that were read, and the instruction files that are only linked. */
  readonly sources: readonly string[];
  readonly linked: readonly string[];
  /** How many items and paragraphs are new in each section and list. */
  readonly added: Readonly<Record<string, number>>;
  /** The archive files that hold the sources' history. */
  readonly archived: readonly string[];
  readonly unplaced: readonly { readonly path: string; readonly line: number; readonly heading: string }[];
  readonly lines: number;
  readonly budget: number;
}

interface Source {
  readonly path: string;
  readonly document: Document;
  readonly pieces: readonly Piece[];
}

const LOADED_ANYWAY = [...INSTRUCTION_FILES, '.cursorrules', '.windsurfrules', '.clinerules', '.roorules'];
const INSTRUCTIONS =
  /(?:^|\/)(?:(?:agents?|claude|gemini)(?:\.local|\.override)?|copilot-instructions|.+\.instructions)\.md$/i;
const NOTES = /^(?:progress|todo|next[-_ ]?steps|session[-_ ]?(?:notes|log))\.md$/i;
const HOMES = ['', 'docs', '.claude', '.cursor', '.roo', '.kilocode/rules', '.clinerules'];
const BANK = /^\.?(?:memory[-_]?bank|cline_docs|handoffs?)$/i;

/** Builds the handshake from other tools' context files, or adds to it what is new in them. They are only read. */
export async function importFiles({ files = [] }: { files?: readonly string[] }, context: Context): Promise<Imported> {
  const project = await projectOf(context);
  const named = files.flatMap((file) => expand(project, file, context));
  const paths = [...new Set(files.length > 0 ? named : discover(project))].filter((path) => path !== project.file);
  const isLinked = (path: string) => INSTRUCTIONS.test(path) || LOADED_ANYWAY.includes(path);
  // A personal file is not in the team's clones, so the shared handshake cannot point to it.
  const linked = [
    ...new Set([...LOADED_ANYWAY.filter((path) => existsSync(join(project.root, path))), ...paths.filter(isLinked)]),
  ].filter((path) => !/\.local\.md$/i.test(path));
  const sources = paths.filter((path) => !isLinked(path)).map((path) => readSource(project, path, context));
  if (sources.length + linked.length === 0) {
    throw new HandshakeError('nothing-to-import', {
      problem: 'This project has no HANDOFF.md, memory bank or similar file.',
      remedy: 'Name the files, as in `handshake import docs/notes.md`, or start afresh with `handshake boot`.',
      refusal: true,
    });
  }

  let added: Piece[] = [];
  const withImport = ({ document }: { document: Document }) => {
    added = newPieces(
      document,
      sources.flatMap(({ pieces }) => pieces),
    );
    const result = withLinks(adopt(document, added), linked, sources);
    const fault = structureError(project.file, document) ?? structureError(`With the import, ${project.file}`, result);
    if (fault) throw fault;
    return result.text;
  };
  if (context.approve) {
    const current = loadDocument(project, project.file)?.document;
    const after = withImport({ document: current ?? parseDocument(await draftCrewFile(project, project.file)) });
    const change = { path: join(project.root, project.file), before: current?.text ?? '', after };
    if (after !== change.before && !(await context.approve(change))) {
      throw new HandshakeError('declined', {
        problem: 'Nothing was imported.',
        remedy: 'Import again, and apply the change.',
        refusal: true,
      });
    }
  }
  const created = await ensureCrewFile(project, project.file);
  await editFile(project, project.file, withImport);
  return {
    root: project.root,
    file: project.file,
    created,
    linked,
    sources: sources.map(({ path }) => path),
    added: tally(added),
    archived: (await Promise.all(sources.map((source) => archiveHistory(project, source, context)))).flat(),
    unplaced: sources.flatMap(unplacedIn),
    lines: loadDocument(project, project.file)?.document.lines.count ?? 0,
    budget: lineBudget(project),
  };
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
  return listFolder(resolveInside(root, folder))
    .filter((name) => /\.md$/i.test(name))
    .map((name) => posix.join(folder, name));
}

function readSource(project: Project, path: string, context: Context): Source {
  const text = readProjectFile(project.root, path)?.text ?? '';
  const safe = redact(text);
  if (safe !== text) context.warn(`${path} holds what looks like a secret, which was left out.`);
  const document = parseDocument(safe);
  const fault = structureError(path, document);
  if (fault?.code === 'merge-conflict' || fault?.code === 'too-deep') throw fault;
  if (fault?.code === 'unclosed') context.warn(fault.message);
  return { path, document, pieces: sortOut(path, document) };
}

function withLinks(document: Document, linked: readonly string[], sources: readonly Source[]): Document {
  const lacking = (paths: readonly string[]) =>
    paths.filter((path) => !document.text.includes(toCodeSpan(path))).map(toCodeSpan);
  const [rules, more] = [
    lacking(linked),
    lacking(sources.filter((it) => unplacedIn(it).length > 0).map(({ path }) => path)),
  ];
  const ruled =
    rules.length > 0 ? addToSection(document, 'rules', undefined, [`- Follow ${rules.join(' and ')}.`]) : document;
  return more.length > 0
    ? addToSection(ruled, 'context', undefined, [`- More background is in ${more.join(', ')}.`])
    : ruled;
}

async function archiveHistory(
  project: Project,
  { path, document, pieces }: Source,
  context: Context,
): Promise<string[]> {
  const { lines } = document;
  const indexes = pieces.flatMap(({ to, block: { span } }) => {
    const [from, last] = [lines.indexOf(span.start), lines.indexOf(span.end - 1)];
    return to === 'archive' ? Array.from({ length: last - from + 1 }, (_, index) => from + index) : [];
  });
  return indexes.length > 0 ? [await copyToArchive(project, path, excerpt(document, indexes), context)] : [];
}

/** One entry for each main section with something that has no place. */
function unplacedIn({ path, document, pieces }: Source): Imported['unplaced'] {
  const found = new Map<unknown, Imported['unplaced'][number]>();
  for (const { to, block } of pieces) {
    const section = ancestry(block.section).find(({ level }) => level > 1) ?? block.section;
    const { line } = document.lines.position(block.span.start);
    if (to === 'nowhere' && !found.has(section))
      found.set(section, { path, line, heading: section?.title ?? 'The top' });
  }
  return [...found.values()];
}

function tally(pieces: readonly Piece[]): Imported['added'] {
  const totals: Record<string, number> = {};
  for (const piece of pieces) {
    const title = piece.to === 'list' ? LIST_TITLES[piece.list] : piece.to === 'section' && SECTION_TITLES[piece.role];
    if (title) totals[title] = (totals[title] ?? 0) + 1;
  }
  return totals;
}
