import { posix } from 'node:path';
import { lengthOf } from '../../core/document/length';
import { type Document, LIST_TITLES, SECTION_TITLES } from '../../core/document/model';
import { parseDocument } from '../../core/document/parse';
import { setStamp } from '../../core/document/stamp';
import { HandshakeError } from '../../core/errors';
import { addToSection, adopt, leftOut, newPieces } from '../../core/history/adopt';
import type { Piece } from '../../core/history/import';
import { fitting } from '../../core/history/import-fit';
import { excerpt } from '../../core/history/move';
import { ancestry } from '../../core/history/past';
import { applyEdits } from '../../core/text/edits';
import { toCodeSpan } from '../../core/text/inline';
import { DAY, dayOf, listSome } from '../../core/text/words';
import { onDisk } from '../../io/private';
import { loadDocument, type Project, structureError } from '../../io/project';
import { editFile } from '../../io/writer';
import type { Context } from '../operation';
import { draftCrewFile, ensureCrewFile, warnOfBrokenManifests } from '../project/create';
import { projectOf } from '../project/open';
import { copyToArchive } from './archive';
import { readSources, type Source } from './import-sources';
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
  /** How many had a place but no room, and went to the archive. */
  readonly overflow: number;
  /** The day on which the newest source was written. */
  readonly written: string | null;
  /** The archive files that hold all that was not placed. */
  readonly archived: readonly string[];
  readonly unplaced: readonly { readonly path: string; readonly line: number; readonly heading: string }[];
  readonly lines: number;
  readonly budget: number;
}

/** The part of the budget that an import leaves free for the notes to come. */
const SPARE = 0.25;

/** Builds the handshake from other tools' context files, or adds to it what is new in them. They are only read. */
export async function importFiles({ files = [] }: { files?: readonly string[] }, context: Context): Promise<Imported> {
  const project = await projectOf(context);
  const { sources, linked } = await readSources(project, files, context);
  if (sources.length + linked.length === 0) {
    throw new HandshakeError('nothing-to-import', {
      problem: 'This project has no HANDOFF.md, memory bank or similar file.',
      remedy: 'Name the files, as in `handshake import docs/notes.md`, or start afresh with `handshake boot`.',
      refusal: true,
    });
  }

  const budget = lineBudget(project);
  const written = sources.map((source) => source.written).sort((a, b) => b.getTime() - a.getTime())[0];
  const current = loadDocument(project, project.file)?.document;

  let fresh: Piece[] = [];
  let added: Piece[] = [];
  let left = new Map<Source, Piece[]>();
  const withImport = ({ document }: { document: Document }) => {
    const fault = structureError(project.file, document);
    if (fault) throw fault;
    fresh = newPieces(
      document,
      sources.flatMap(({ unarchived }) => unarchived),
    );
    const limit = Math.min(budget, Math.max(budget * (1 - SPARE), lengthOf(document) + budget * SPARE));
    const ruled = withRules(document, linked);
    added = fitting(ruled, fresh, limit - (lengthOf(withOrigin(ruled, sources)) - lengthOf(ruled)) - 2);
    const adopted = adopt(ruled, added);
    left = new Map(sources.map((source) => [source, leftOut(adopted, source.unarchived)]));
    const result = withOrigin(
      adopted,
      sources.filter((source) => left.get(source)?.length),
    );
    const broken = structureError(`With the import, ${project.file}`, result);
    if (broken) throw broken;
    // A new file is no fresher than what it was made from.
    const isOld = !current && written && context.now().getTime() - written.getTime() > DAY;
    return isOld ? applyEdits(result.text, setStamp(result, written)) : result.text;
  };
  if (context.approve) {
    const after = withImport({ document: current ?? parseDocument(await draftCrewFile(project, project.file)) });
    const change = { path: onDisk(project.root, project.file), before: current?.text ?? '', after };
    if (after !== change.before && !(await context.approve(change))) {
      throw new HandshakeError('declined', {
        problem: 'Nothing was imported.',
        remedy: 'Import again, and apply the change.',
        refusal: true,
      });
    }
  }
  const created = await ensureCrewFile(project, project.file);
  if (created) await warnOfBrokenManifests(project, context);
  await editFile(project, project.file, withImport);
  return {
    root: project.root,
    file: project.file,
    created,
    linked,
    sources: sources.map(({ path }) => path),
    added: tally(added),
    overflow: fresh.length - added.length,
    written: written ? dayOf(written) : null,
    archived: (
      await Promise.all([...left].map(([source, pieces]) => archive(project, source, pieces, context)))
    ).flat(),
    unplaced: sources.flatMap(unplacedIn),
    lines: loadDocument(project, project.file)?.document.lines.count ?? 0,
    budget,
  };
}

function withRules(document: Document, linked: readonly string[]): Document {
  const lacking = linked.map(toCodeSpan).filter((path) => !document.text.includes(path));
  return lacking.length > 0
    ? addToSection(document, 'rules', undefined, [`- Follow ${lacking.join(' and ')}.`])
    : document;
}

/** Says once where the text came from, how old it is, and where the rest went. */
function withOrigin(document: Document, sources: readonly Source[]): Document {
  const origins = sources.map(({ path }) => {
    const folder = posix.dirname(path).replace(/\/tasks$/, '');
    return toCodeSpan(
      folder !== '.' && sources.filter((other) => other.path.startsWith(folder)).length > 1 ? `${folder}/` : path,
    );
  });
  const lacking = [...new Set(origins)].filter(
    (origin) => !new RegExp(`Imported from .*${origin.replace(/\W/g, '\\$&')}`).test(document.text),
  );
  if (lacking.length === 0) return document;
  const day = dayOf(new Date(Math.max(...sources.map(({ written }) => written.getTime()))));
  const line = `- Imported from ${listSome(lacking, 4)}, last written on ${day}. \`handshake recall WORDS\` searches the rest.`;
  return addToSection(document, 'context', undefined, [line]);
}

async function archive(
  project: Project,
  source: Source,
  pieces: readonly Piece[],
  context: Context,
): Promise<string[]> {
  const { path, document, written } = source;
  const { lines } = document;
  const indexes = pieces.flatMap(({ block: { span } }) => {
    const [from, last] = [lines.indexOf(span.start), lines.indexOf(span.end - 1)];
    return Array.from({ length: last - from + 1 }, (_, index) => from + index);
  });
  return indexes.length > 0 ? [await copyToArchive(project, path, excerpt(document, indexes), context, written)] : [];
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
