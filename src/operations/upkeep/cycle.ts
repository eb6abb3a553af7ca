import type { Project } from '../../io/project';
import type { FileStatus } from '../cycle/freshness';
import type { Context } from '../operation';

/** The config's metrics as lines of Current State. Commands and URLs run only when `live`. */
export async function metricLines(project: Project, live: boolean): Promise<string[]> {
  if (!project.config.metrics) return [];
  const [{ readMetrics }, { metricLine }] = await Promise.all([
    import('./metrics'),
    import('../../core/upkeep/metrics'),
  ]);
  return (await readMetrics(project, live)).map(metricLine);
}

/** What follows each close: compression and the brief. */
export function afterClose(_project: Project, _file: string, _context: Context): Promise<void> {
  return Promise.resolve();
}

/** Rebuilds a brief that is past its age limit. */
export function renewBrief(_project: Project, _context: Context): Promise<void> {
  return Promise.resolve();
}

/** Files besides the crew's and the watched ones whose age `status` reports. */
export function upkeepStatuses(_project: Project): Promise<FileStatus[]> {
  return Promise.resolve([]);
}
