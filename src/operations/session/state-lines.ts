import { existsSync } from 'node:fs';
import { generatedLines } from '../../core/document/lists';
import type { Document } from '../../core/document/model';
import { readTasks } from '../../core/document/tasks';
import type { Place } from '../../core/journal/records';
import { STATE_BLOCK } from '../../core/project/changes';
import { redact } from '../../core/text/secrets';
import { dayOf } from '../../core/text/words';
import { peekProjectFile } from '../../io/files';
import { onDisk } from '../../io/private';
import { type Project, tryLoadDocument } from '../../io/project';
import { ARCHIVE } from '../project/generated-files';

const LAST_CLOSE = '- Last close: ';

/**
 * The generated lines of Current State. Nothing that a commit would invalidate is among them. Without `closing`, as
 * in a refresh, the line about the last close is kept as it is.
 */
export async function stateLines(
  project: Project,
  document: Document | undefined,
  closing: Place | undefined,
  live: boolean,
): Promise<string[]> {
  const { readManifest, versionLine } = await import('../../core/project/survey');
  const { version } = readManifest({ read: (path) => peekProjectFile(project.root, path) });
  const hasOwnVersion = Object.keys(project.config.metrics ?? {}).some((name) => name.toLowerCase() === 'version');
  const kept = document ? generatedLines(document, STATE_BLOCK).filter((line) => line.startsWith(LAST_CLOSE)) : [];
  return [
    ...(hasOwnVersion ? [] : versionLine(version)),
    ...(await metricLines(project, live)),
    ...(closing ? [closeLine(document, closing)] : kept),
  ].map(redact);
}

function closeLine(document: Document | undefined, { at }: Place): string {
  const tasks = document ? readTasks(document) : [];
  const counts = Object.entries({ inflight: 'in flight', blocked: 'blocked', next: 'next', parked: 'parked' })
    .map(([list, label]) => ({ label, total: tasks.filter((task) => task.list === list).length }))
    .filter(({ total }) => total > 0)
    .map(({ label, total }) => `${total} ${label}`);
  return `${LAST_CLOSE}${dayOf(new Date(at))}${counts.length > 0 ? `, with ${counts.join(', ')}` : ''}`;
}

const ARCHIVE_LINE = '- Older history is archived: search it with `handshake recall WORDS`.';

/** The config's metrics as lines of Current State, and where the archive is. Commands and URLs run only when `live`. */
export async function metricLines(project: Project, live: boolean): Promise<string[]> {
  const archive = existsSync(onDisk(project.root, ARCHIVE)) ? [ARCHIVE_LINE] : [];
  if (!project.config.metrics) return [...(project.configError ? lastMetricLines(project) : []), ...archive];
  const [{ readMetrics }, { metricLine }] = await Promise.all([
    import('../metrics/metrics'),
    import('../../core/metrics/metrics'),
  ]);
  return [...(await readMetrics(project, live)).map(metricLine), ...archive];
}

/** A typing error in the config must not wipe the metrics from the file. */
function lastMetricLines(project: Project): string[] {
  const document = tryLoadDocument(project, project.file).loaded?.document;
  const lines = document ? generatedLines(document, STATE_BLOCK) : [];
  return lines.filter((line) => line !== ARCHIVE_LINE && !/^- (?:Version|Last close): /.test(line));
}
