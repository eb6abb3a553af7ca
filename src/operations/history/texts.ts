import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { DONE_NOTE } from '../../core/document/items';
import type { Document } from '../../core/document/model';
import { readStamp } from '../../core/document/stamp';
import { quietly } from '../../core/errors';
import { ancestry, dayIn, sourceOf } from '../../core/history/past';
import type { Page } from '../../core/memory/pages';
import { scrub } from '../../core/record/barrier';
import { dropHidden } from '../../core/text/hidden';
import { fromInline } from '../../core/text/inline';
import { redact } from '../../core/text/secrets';
import { dayOf } from '../../core/text/words';
import { listFolder, resolveInside } from '../../io/files';
import { listJournals, readRecords } from '../../io/journal';
import { IndexFiles } from '../../io/memory/index-files';
import { onDisk } from '../../io/private';
import { crewFiles, type Project, structureError, tryLoadDocument } from '../../io/project';
import { readBarrier } from '../../io/record/barrier';
import { stateFile } from '../../io/store/state';
import type { Context } from '../operation';
import { ARCHIVE } from '../project/generated-files';

const LOG_LEAD = /^\d{4}-\d\d-\d\d \([^)]*\): /;

/**
 * The index of this worktree's handshakes and archive, and of every journal, brought up to date. A file is known by
 * its size and time, and a piece of a journal by its offsets. Where the index cannot be written it is kept in memory.
 */
export async function textIndex(project: Project, context: Context): Promise<IndexFiles> {
  const view = `texts-${project.id}`;
  const update = (index: IndexFiles) => {
    const known = new Set(index.owners());
    const { texts } = readBarrier(project);
    const kept = new Set<string>();
    const put = (owner: string, pages: Page[] | undefined) => pages && index.put(owner, scrub(pages, texts));
    const archives = listFolder(resolveInside(project.root, ARCHIVE)).filter((name) => /\.md$/i.test(name));
    for (const path of [...archives.map((name) => posix.join(ARCHIVE, name)), ...crewFiles(project)]) {
      const stats = quietly(() => statSync(onDisk(project.root, path)));
      const owner = `${path} ${stats?.size} ${stats?.ctimeMs}`;
      kept.add(owner);
      if (!known.has(owner))
        put(owner, path.startsWith(ARCHIVE) ? archivePages(project, path, context) : handshakePages(project, path));
    }
    for (const { worktree, path } of listJournals(project)) {
      const { size, ino } = statSync(path);
      const name = `${worktree} ${ino} `;
      const pieces = [...known].filter((owner) => owner.startsWith(name) && Number(owner.slice(name.length)) <= size);
      for (const piece of pieces) kept.add(piece);
      const from = pieces.reduce((most, piece) => Math.max(most, Number(piece.slice(name.length))), 0);
      const { pages, offset } = journalPages(path, from);
      if (offset > from) put(`${name}${offset}`, pages);
    }
    for (const owner of known) if (!kept.has(owner)) index.put(owner, undefined);
    return index;
  };
  const index = update(new IndexFiles(project, view));
  // Whatever another process has saved meanwhile is found again by its absence.
  if (index.isChanged)
    await stateFile(project, 'index', `${view}.json`)
      .locked(() => index.save(), 200)
      .catch(() => undefined);
  return index;
}

function journalPages(path: string, from: number): { pages: Page[]; offset: number } {
  const { records, offset } = readRecords(path, from);
  const pages = records.flatMap((record): Page[] => {
    if (record.type !== 'note' && record.type !== 'close') return [];
    const [kind, text] = record.type === 'note' ? [record.kind, record.text] : ['summary', record.summary];
    return text ? [{ at: record.at, source: 'journal', by: record.by, parts: [{ kind, text: redact(text) }] }] : [];
  });
  return { pages, offset };
}

function handshakePages(project: Project, path: string): Page[] | undefined {
  const { loaded } = tryLoadDocument(project, path);
  if (!loaded) return undefined;
  // A checkout or an import renews the file's time, and not what it says.
  const reading = readStamp(loaded.document)?.reading;
  return pagesIn(loaded.document, path, dayOf(reading?.kind === 'date' ? reading.time : loaded.modified))
    .filter(({ parts }) => !parts[0]?.text.startsWith('<!--'))
    .map((page) => ({ ...page, source: 'handshake' }));
}

function archivePages(project: Project, path: string, context: Context): Page[] | undefined {
  const { loaded, error } = tryLoadDocument(project, path);
  const isNewer = loaded?.document.problems.some(({ code }) => code === 'newer-format');
  const fault = loaded && isNewer ? structureError(path, loaded.document) : error;
  if (fault) context.warn(`${fault.problem} It was not searched.\n${fault.remedy}`);
  if (fault || !loaded) return undefined;
  const fields = loaded.document.frontmatter?.fields;
  const moved = (fields?.get('written') ?? fields?.get('moved'))?.value;
  return pagesIn(loaded.document, path, dayIn(String(moved)) ?? dayIn(path) ?? dayOf(loaded.modified));
}

function pagesIn(document: Document, path: string, moved: string): Page[] {
  return document.blocks.flatMap((block): Page[] => {
    if (block.kind === 'rule') return [];
    const start = block.item?.content.start ?? block.span.start;
    const text = fromInline(redact(dropHidden(sourceOf(document, { span: { start, end: block.span.end } }))));
    const titles = ancestry(block.section).map(({ title }) => title);
    const at = DONE_NOTE.exec(text)?.[1] ?? dayIn(text.slice(0, 40)) ?? titles.map(dayIn).findLast(Boolean) ?? moved;
    const { line } = document.lines.position(block.span.start);
    const heading =
      titles
        .filter((_, index) => index > 0 || titles.length === 1)
        .slice(-2)
        .join(' > ') || undefined;
    const parts = [{ text: text.replace(DONE_NOTE, '').replace(LOG_LEAD, '') }];
    return [{ at, source: 'archive', heading, path, line, parts }];
  });
}
