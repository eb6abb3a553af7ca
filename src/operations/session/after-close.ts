import { explain } from '../../core/errors';
import { readCache, writeCache } from '../../io/cache';
import { readJournal } from '../../io/journal';
import { hasHandshake, type Project } from '../../io/project';
import type { Context } from '../operation';
import { rootBrief } from '../project/generated-files';

/** What follows each close: compression and the brief. After an empty session, neither touches a file in git. */
export async function afterClose(project: Project, file: string, context: Context): Promise<void> {
  if (!hasHandshake(project) && file === project.file) return;
  const latest = readJournal(project).closed.at(-1)?.id;
  const happened = latest !== undefined && readCache(project, 'last-close') !== latest;
  if (happened) {
    writeCache(project, 'last-close', latest);
    const { trimFile } = await import('../history/trim');
    await trimFile(project, file, context).catch((error: unknown) => context.warn(explain(error).message));
  }
  if (happened || !(project.config.root?.brief || rootBrief(project) === 'ours'))
    await (await import('../brief/brief')).rebuildBrief(project, false);
}
