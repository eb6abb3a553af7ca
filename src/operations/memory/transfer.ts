import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isRecord, parseJson } from '../../core/data';
import { explain, HandshakeError, quietly } from '../../core/errors';
import { toTravel, TRANSFER, type Travelling, travellingSession } from '../../core/memory/transfer';
import type { Entry } from '../../core/record/entries';
import { isFolder, moveFile, uniqueName } from '../../io/files';
import type { Project } from '../../io/project';
import { readBarrier } from '../../io/record/barrier';
import { allKeys, logOf, SessionLog } from '../../io/record/log';
import { sessionIn } from '../../io/record/session';
import { NOBODY, own, ownerOf } from '../../io/record/owners';
import { putToRest } from '../../io/record/views';
import { refuseNewer } from '../../io/store/state';
import { piecesOf, readRange } from '../../io/transcripts/lines';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { withThreads } from '../threads/view';
import { RECORD_BYTES } from './keep';
import { indexSessions } from './search';

/** What a file holds. */
export interface Contents {
  readonly file: string;
  readonly sessions: number;
  readonly threads: number;
  readonly requests: number;
  readonly assistants: readonly string[];
  /** The times of its first and last act; null when it has none. */
  readonly from: string | null;
  readonly until: string | null;
}

export interface ImportedMemory extends Contents {
  /** The sessions that gained something. */
  readonly added: number;
  /** The turns that were left out, since they were forgotten here or have expired. */
  readonly barred: number;
}

export async function exportMemory({ file }: { file: string }, context: Context): Promise<Contents> {
  const path = resolve(context.cwd, file);
  if (!isFolder(dirname(path)))
    throw new HandshakeError('missing', {
      problem: `The folder of ${file} does not exist.`,
      remedy: 'Create it, or name another.',
    });
  if (fs.existsSync(path) && !headerOf(path))
    throw new HandshakeError('exists', {
      problem: `${file} exists, and is not an earlier export.`,
      remedy: 'Name another file.',
      refusal: true,
    });
  const project = await withThreads(await projectOf(context));
  const tally = new Tally(path);
  const temp = join(dirname(path), `.${basename(path)}.${uniqueName()}.tmp`);
  try {
    const write = (row: object) => fs.appendFileSync(temp, `${JSON.stringify(row)}\n`, { mode: 0o600 });
    write({ ...TRANSFER, exported: context.now().toISOString() });
    for (const key of allKeys(project)) {
      const session = toTravel(sessionIn(new SessionLog(project, key)));
      if (session.turns.length === 0 || !travellingSession.safeParse({ ...session, turns: [] }).success) continue;
      write(session);
      tally.add(session);
    }
    write({ sessions: tally.contents().sessions });
    moveFile(temp, path);
  } catch (error) {
    fs.rmSync(temp, { force: true });
    throw explain(error, file);
  }
  return tally.contents();
}

/** The whole file is checked before anything is added. */
export async function importMemory({ file }: { file: string }, context: Context): Promise<ImportedMemory> {
  const path = resolve(context.cwd, file);
  const tally = new Tally(path);
  for (const session of sessionsIn(path, file)) tally.add(session);
  const project = await projectOf(context);
  await withThreads(project);
  let [added, barred, done] = [0, 0, 0];
  for (const session of sessionsIn(path, file)) {
    context.progress?.(`Importing session ${++done} of ${tally.contents().sessions}`);
    const outcome = adopt(project, session);
    added += Number(outcome.isAdded);
    barred += outcome.barred;
  }
  await withThreads(project);
  await indexSessions(project);
  context.progress?.('');
  return { ...tally.contents(), added, barred };
}

/** Adds what the session's log lacks. Each step is found again by its absence, so a kill loses and doubles nothing. */
function adopt(project: Project, { session, by, headless, turns, steered }: Travelling) {
  const log = logOf(project, session);
  const entries = log.entries();
  const known = new Set(entries.flatMap((entry) => ('acts' in entry ? (entry.acts ?? []) : []).map(({ id }) => id)));
  const { expired = '' } = readBarrier(project);
  const isExpired = (turns.at(-1)?.acts.at(-1)?.at ?? '') <= expired;
  const words = (acts: Travelling['turns'][number]['acts']) =>
    acts.filter(({ kind }) => kind === 'said' || kind === 'replied');
  const owners = turns.map(({ acts }) => words(acts).map(({ id }) => ownerOf(project, id) ?? log.key));
  const isBarred = (index: number) => isExpired || owners[index]?.includes(NOBODY) === true;
  const barred = turns.filter((_, index) => isBarred(index)).length;
  // A session that ran here is known better here.
  const wanted =
    log.head.hooked || (log.head.readings > 0 && !log.head.reading.imported)
      ? []
      : turns.filter((_, index) => !isBarred(index) && (owners[index]?.[0] ?? log.key) === log.key);
  // A summary of the conversation tells of its forgotten turns too.
  const acts = wanted
    .flatMap((turn) => turn.acts)
    .filter(({ id, kind }) => !known.has(id) && (kind !== 'compacted' || barred === 0));
  const additions: Entry[] = wanted.flatMap(({ thread, acts: [first] }, index) =>
    thread &&
    first &&
    thread !== wanted[index - 1]?.thread &&
    !entries.some((entry) => entry.type === 'took' && entry.turn === first.id)
      ? [{ type: 'took', at: first.at, turn: first.id, thread }]
      : [],
  );
  const last = acts.at(-1);
  if (last) {
    const at = [last.at, project.environment.now().toISOString()].sort()[0] ?? last.at;
    const dated = acts.map((act) => ({ ...act, at: act.at < at ? act.at : at }));
    const reading = { began: true, headless, imported: true };
    additions.push({
      type: 'read',
      at,
      session,
      by,
      worktree: project.root,
      branch: last.branch,
      serial: log.head.readings,
      acts: dated,
      reading,
    });
    own(
      project,
      words(acts).map(({ id }) => id),
      log.key,
    );
  }
  for (const each of steered) {
    const isKnown = entries.some(
      (entry) => entry.type === 'steered' && entry.at === each.at && entry.thread === each.thread,
    );
    if (!isKnown && wanted.some(({ thread }) => thread === each.thread)) additions.push({ type: 'steered', ...each });
  }
  for (const entry of additions) log.append(entry);
  if (additions.length > 0) putToRest(project, log);
  return { isAdded: additions.length > 0, barred };
}

function* sessionsIn(path: string, name: string): Generator<Travelling> {
  const refuse = (problem: string, remedy = 'Export it again with `handshake memory export`; nothing was imported.') =>
    new HandshakeError('bad-export', { problem: `${name} ${problem}.`, remedy });
  const stats = quietly(() => fs.statSync(path));
  if (!stats?.isFile())
    throw refuse(stats ? 'is not a file' : 'does not exist', 'Name a file that `handshake memory export` wrote.');
  if (stats.size > RECORD_BYTES.most) throw refuse('is larger than a record can be, which is 1 GB');
  const header = headerOf(path);
  if (!header) throw refuse('does not start as an export of memory does, in UTF-8');
  refuseNewer(name, header.version, TRANSFER.version);
  let [count, stated] = [0, -1];
  for (const { rows } of piecesOf(path, 0))
    for (const row of rows) {
      if (typeof row.sessions === 'number') stated = row.sessions;
      if (row.handshake !== undefined || row.sessions !== undefined) continue;
      const { data, error } = travellingSession.safeParse(row);
      count++;
      if (!data) throw refuse(`has a fault in session ${count}, at ${error.issues[0]?.path.join('.')}`);
      yield data;
    }
  if (stated !== count)
    throw refuse(stated < 0 ? 'is cut short' : `is damaged: ${count} of its ${stated} sessions can be read`);
}

function headerOf(path: string): Record<string, unknown> | undefined {
  if (!quietly(() => fs.statSync(path).isFile())) return undefined;
  const header = quietly(() => parseJson(readRange(path, 0, 500).toString().trim().split('\n', 1).join('')));
  return isRecord(header) && header.handshake === TRANSFER.handshake ? header : undefined;
}

class Tally {
  private readonly threads = new Set<string>();
  private readonly assistants = new Set<string>();
  private readonly counts = { sessions: 0, requests: 0, from: null as string | null, until: null as string | null };

  constructor(private readonly file: string) {}

  add({ by, turns }: Travelling): void {
    const { counts } = this;
    counts.sessions++;
    this.assistants.add(by);
    for (const { thread, acts } of turns) {
      if (thread) this.threads.add(thread);
      for (const act of acts) {
        if (act.kind === 'said' && act.text !== '') counts.requests++;
        if (counts.from === null || act.at < counts.from) counts.from = act.at;
        if (counts.until === null || act.at > counts.until) counts.until = act.at;
      }
    }
  }

  contents(): Contents {
    return { file: this.file, ...this.counts, threads: this.threads.size, assistants: [...this.assistants] };
  }
}
