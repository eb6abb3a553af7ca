import { posix } from 'node:path';
import { DONE_NOTE, itemKey } from '../../core/document/items';
import type { Document } from '../../core/document/model';
import { readStamp } from '../../core/document/stamp';
import { HandshakeError } from '../../core/errors';
import { weave } from '../../core/record/weave';
import { passagesOf } from '../../core/threads/passages';
import { ancestry, dayIn, sourceOf } from '../../core/history/past';
import { search } from '../../core/history/search';
import { dropHidden } from '../../core/text/hidden';
import { fromInline } from '../../core/text/inline';
import { redact } from '../../core/text/secrets';
import { dayOf, shorten } from '../../core/text/words';
import { listFolder, resolveInside } from '../../io/files';
import { allKeys, SessionLog } from '../../io/record/log';
import { listJournals, readRecords } from '../../io/journal';
import { crewFiles, type Project, structureError, tryLoadDocument } from '../../io/project';
import { catchUp } from '../record/catch-up';
import type { Context } from '../operation';
import { ARCHIVE } from '../project/generated-files';
import { projectOf } from '../project/open';

export interface Memory {
  /** YYYY-MM-DD: when it was noted, the date that it or its heading names, or else when it was archived. */
  readonly date: string;
  readonly text: string;
  readonly source: 'journal' | 'archive' | 'handshake' | 'handover';
  /** In the journal, the kind of note, or "summary", and who made it. */
  readonly kind?: string;
  readonly by?: string;
  /** In the archive and the handshake. */
  readonly heading?: string;
  readonly path?: string;
  readonly line?: number;
}

export interface Recalled {
  readonly root: string;
  readonly query: string;
  readonly total: number;
  readonly results: readonly (Memory & { readonly score: number })[];
}

const LIMITS = { results: 10, query: 500, text: 600 };

/** Searches the handshake, its archive, and the journals and captured sessions of every worktree. */
export async function recall(
  { query, limit = LIMITS.results }: { query: string; limit?: number },
  context: Context,
): Promise<Recalled> {
  if (!(limit >= 1))
    throw new HandshakeError('usage', { problem: `A limit of ${limit} shows nothing.`, remedy: 'Give at least 1.' });
  const project = await projectOf(context, true);
  const distinct = new Map<string, Memory>();
  for (const memory of [
    ...journalMemories(project),
    ...archiveMemories(project, context),
    ...handshakeMemories(project),
    ...capturedMemories(project),
  ]) {
    const key = itemKey(memory.text);
    // A task is noted when it starts and when it ends, and the archive repeats the journal.
    if (memory.source === 'journal' || !distinct.has(key)) distinct.set(key, memory);
  }
  const newestFirst = [...distinct.values()].reverse().sort((a, b) => b.date.localeCompare(a.date));
  const found = search(newestFirst, query.slice(0, LIMITS.query));
  const results = found.slice(0, limit).map((memory) => ({ ...memory, text: around(redact(memory.text), query) }));
  return { root: project.root, query, total: found.length, results };
}

function journalMemories(project: Project): Memory[] {
  return listJournals(project)
    .flatMap(({ path }) => readRecords(path).records)
    .flatMap((record): Memory[] => {
      if (record.type !== 'note' && record.type !== 'close') return [];
      const [kind, text] = record.type === 'note' ? [record.kind, record.text] : ['summary', record.summary];
      return text ? [{ date: dayOf(new Date(record.at)), text, source: 'journal', kind, by: record.by }] : [];
    });
}

function handshakeMemories(project: Project): Memory[] {
  return crewFiles(project)
    .flatMap((path) => tryLoadDocument(project, path).loaded ?? [])
    .flatMap(({ document, path, modified }) => {
      // A checkout or an import renews the file's time, and not what it says.
      const reading = readStamp(document)?.reading;
      return memoriesIn(document, path, dayOf(reading?.kind === 'date' ? reading.time : modified));
    })
    .filter(({ text }) => !text.startsWith('<!--'))
    .map((memory) => ({ ...memory, source: 'handshake' }));
}

function capturedMemories(project: Project): Memory[] {
  catchUp(project);
  return allKeys(project)
    .map((key) => weave(new SessionLog(project, key).entries()))
    .flatMap(({ head, turns }) =>
      turns
        .flatMap(({ request, acts }) => [...(request ? [request] : []), ...acts])
        .flatMap((act) => (act.kind === 'said' || act.kind === 'replied' ? [act] : []))
        .flatMap(({ kind, at, text: whole }) =>
          passagesOf(whole).map(({ text }): Memory => {
            const [what, by] = kind === 'said' ? ['request', 'user'] : ['reply', head.by];
            return { date: dayOf(new Date(at)), source: 'handover', kind: what, by, text };
          }),
        ),
    );
}

function archiveMemories(project: Project, context: Context): Memory[] {
  const names = listFolder(resolveInside(project.root, ARCHIVE)).filter((name) => /\.md$/i.test(name));
  return names.flatMap((name) => {
    const path = posix.join(ARCHIVE, name);
    const { loaded, error } = tryLoadDocument(project, path);
    const isNewer = loaded?.document.problems.some(({ code }) => code === 'newer-format');
    const fault = loaded && isNewer ? structureError(path, loaded.document) : error;
    if (fault) context.warn(`${fault.problem} It was not searched.\n${fault.remedy}`);
    if (fault || !loaded) return [];
    const fields = loaded.document.frontmatter?.fields;
    const moved = (fields?.get('written') ?? fields?.get('moved'))?.value;
    return memoriesIn(loaded.document, path, dayIn(String(moved)) ?? dayIn(name) ?? dayOf(loaded.modified));
  });
}

const LOG_LEAD = /^\d{4}-\d\d-\d\d \([^)]*\): /;

function memoriesIn(document: Document, path: string, moved: string): Memory[] {
  return document.blocks.flatMap((block): Memory[] => {
    if (block.kind === 'rule') return [];
    const start = block.item?.content.start ?? block.span.start;
    const text = fromInline(redact(dropHidden(sourceOf(document, { span: { start, end: block.span.end } }))));
    const titles = ancestry(block.section).map(({ title }) => title);
    const date = DONE_NOTE.exec(text)?.[1] ?? dayIn(text.slice(0, 40)) ?? titles.map(dayIn).findLast(Boolean) ?? moved;
    const { line } = document.lines.position(block.span.start);
    const heading =
      titles
        .filter((_, index) => index > 0 || titles.length === 1)
        .slice(-2)
        .join(' > ') || undefined;
    return [{ date, text: text.replace(DONE_NOTE, '').replace(LOG_LEAD, ''), source: 'archive', heading, path, line }];
  });
}

/** Of a long text, the part with the query's longest word. */
function around(text: string, query: string): string {
  const [word = ''] = query
    .toLowerCase()
    .split(/\s+/)
    .sort((a, b) => b.length - a.length);
  const start = text.length > LIMITS.text ? text.toLowerCase().indexOf(word) - LIMITS.text / 2 : 0;
  return shorten(start > 0 ? `…${text.slice(start).replace(/^\S{0,30} /, '')}` : text, LIMITS.text);
}
