import { setGeneratedBlock } from '../../core/document/lists';
import { readStamp } from '../../core/document/stamp';
import type { Metric } from '../../core/metrics/metrics';
import { STATE_BLOCK } from '../../core/project/changes';
import { uniqueName } from '../../io/files';
import { readJournal } from '../../io/journal';
import { crewFiles, hasHandshake, loadDocument, missingError, type Project } from '../../io/project';
import { currentHead } from '../../io/repository';
import { record } from '../../io/writer';
import { crewStatus } from '../freshness/age';
import { readMetrics } from '../metrics/metrics';
import type { Context } from '../operation';
import { ensureCrewFile } from '../project/create';
import { projectOf } from '../project/open';
import { keepsHistoryInFile, placeOf, warnIfQueued } from '../project/place';
import { closeIdleSessions } from './idle';
import { stateLines } from './state-lines';

export interface RefreshedFile {
  readonly path: string;
  /** `local`: kept out of the file on this branch. `unchanged`: nothing was new. */
  readonly outcome: 'written' | 'queued' | 'local' | 'unchanged';
  /** Whether it now counts as fresh. */
  readonly renewed: boolean;
  readonly commits: number;
  readonly rotted: number;
}

export interface Refreshed {
  readonly now: string;
  readonly files: readonly RefreshedFile[];
  readonly metrics: readonly Omit<Metric, 'history'>[];
}

/** Reads the metrics and brings Current State up to date in every crew handshake. */
export async function refresh(context: Context): Promise<Refreshed> {
  const project = await projectOf(context);
  const created = await ensureCrewFile(project, project.file);
  if (!hasHandshake(project)) throw missingError(project.file);
  const refreshed = await refreshProject(project, context, false);
  const isNew = ({ path, outcome }: RefreshedFile) => created && path === project.file && outcome === 'unchanged';
  return { ...refreshed, files: refreshed.files.map((file) => (isNew(file) ? { ...file, outcome: 'written' } : file)) };
}

/** A `scheduled` refresh renews a file's age only when nothing has drifted, since nobody has looked at it. */
export async function refreshProject(project: Project, context: Context, scheduled: boolean): Promise<Refreshed> {
  await closeIdleSessions(project, context);
  const metrics = await readMetrics(project, true);
  const files: RefreshedFile[] = [];
  for (const path of crewFiles(project)) files.push(await refreshFile(project, path, context, scheduled));
  return {
    now: context.now().toISOString(),
    files,
    metrics: metrics.map(({ name, value, at, cause }) => ({ name, value, at, cause })),
  };
}

async function refreshFile(
  project: Project,
  path: string,
  context: Context,
  scheduled: boolean,
): Promise<RefreshedFile> {
  const document = loadDocument(project, path)?.document;
  const { commits, rotted } = await crewStatus(project, path, readJournal(project));
  const lines = await stateLines(project, document, undefined, false);
  const hasBlock = lines.length > 0 || document?.generated.some(({ name }) => name === STATE_BLOCK);
  const changed = Boolean(document && hasBlock && setGeneratedBlock(document, STATE_BLOCK, 'state', lines).length > 0);
  const renews = !scheduled || commits + rotted === 0;

  const place = placeOf(project, path);
  const inFile = keepsHistoryInFile(project, place.branch);
  const isNews = changed || (renews && commits > 0);
  const id = uniqueName();
  const recorded = await record(project, () => [
    {
      type: 'refresh',
      id,
      ...place,
      renews,
      write: isNews && inFile,
      head: project.repository && (currentHead(project.repository) ?? ''),
      state: changed || !inFile ? lines : undefined,
      stamp: (document && readStamp(document)?.text) ?? '',
    },
  ]);
  const queued = recorded.state.pending.some((change) => change.id === id);
  if (queued) warnIfQueued(recorded, context, 'The refresh');
  const outcome = queued ? 'queued' : !isNews ? 'unchanged' : inFile ? 'written' : 'local';
  return { path, outcome, renewed: renews && !queued, commits, rotted };
}
