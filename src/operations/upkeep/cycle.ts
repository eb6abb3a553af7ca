import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { generatedLines } from '../../core/document/lists';
import { explain } from '../../core/errors';
import { STATE_BLOCK } from '../../core/handshake/changes';
import { HOUR } from '../../core/text/words';
import { readCache, writeCache } from '../../io/cache';
import { readJournal } from '../../io/journal';
import { hasHandshake, type Project, tryLoadDocument } from '../../io/project';
import { ageLimit, type FileStatus } from '../cycle/freshness';
import type { Context } from '../operation';
import { ARCHIVE, briefBuilt, rootBrief } from './places';

const ARCHIVE_LINE = '- Older history is archived: search it with `handshake recall WORDS`.';

/** The config's metrics as lines of Current State, and where the archive is. Commands and URLs run only when `live`. */
export async function metricLines(project: Project, live: boolean): Promise<string[]> {
  const archive = existsSync(join(project.root, ARCHIVE)) ? [ARCHIVE_LINE] : [];
  if (!project.config.metrics) return [...(project.configError ? lastMetricLines(project) : []), ...archive];
  const [{ readMetrics }, { metricLine }] = await Promise.all([
    import('./metrics'),
    import('../../core/upkeep/metrics'),
  ]);
  return [...(await readMetrics(project, live)).map(metricLine), ...archive];
}

/** What follows each close: compression and the brief. After an empty session, neither touches a file in git. */
export async function afterClose(project: Project, file: string, context: Context): Promise<void> {
  if (!hasHandshake(project) && file === project.file) return;
  const latest = readJournal(project).closed.at(-1)?.id;
  const happened = latest !== undefined && readCache(project, 'last-close') !== latest;
  if (happened) {
    writeCache(project, 'last-close', latest);
    const { settleFile } = await import('./settle');
    await settleFile(project, file, context).catch((error: unknown) => context.warn(explain(error).message));
  }
  if (happened || !(project.config.root?.brief || rootBrief(project) === 'ours'))
    await (await import('./brief')).rebuildBrief(project, false);
}

/** Rebuilds a brief that is past its age limit. */
export async function renewBrief(project: Project): Promise<void> {
  const built = briefBuilt(project);
  const age = built ? project.environment.now().getTime() - built.getTime() : 0;
  // Without git, as in Restricted Mode, a new brief would say that nothing was committed.
  if (age <= ageLimit(project.config, 'brief').hours * HOUR || project.preview || !project.environment.trusted) return;
  await (await import('./brief')).rebuildBrief(project, false);
}

/** Files besides the crew's and the watched ones whose age `status` reports. The brief is stale only if it cannot be rebuilt. */
export async function upkeepStatuses(project: Project): Promise<FileStatus[]> {
  const problems = await renewBrief(project).then(
    () => [],
    (error: unknown) => [`It could not be rebuilt. ${explain(error).problem}`],
  );
  const { briefStatus, writtenStatuses } = await import('./statuses');
  return [...briefStatus(project, problems), ...(await writtenStatuses(project))];
}

/** A typing error in the config must not wipe the metrics from the file. */
function lastMetricLines(project: Project): string[] {
  const document = tryLoadDocument(project, project.file).loaded?.document;
  const lines = document ? generatedLines(document, STATE_BLOCK) : [];
  return lines.filter((line) => line !== ARCHIVE_LINE && !/^- (?:Version|Last close): /.test(line));
}
