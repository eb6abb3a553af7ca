import { generatedLines } from '../../core/document/lists';
import type { Document } from '../../core/document/model';
import { readTasks } from '../../core/document/tasks';
import { STATE_BLOCK } from '../../core/handshake/changes';
import type { Place } from '../../core/journal/records';
import { redact } from '../../core/text/secrets';
import { dayOf } from '../../core/text/words';
import { peekProjectFile } from '../../io/files';
import type { Project } from '../../io/project';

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
  const [{ readManifest, versionLine }, { metricLines }] = await Promise.all([
    import('../../core/handshake/survey'),
    import('../upkeep/cycle'),
  ]);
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
  return `${LAST_CLOSE}${dayOf(new Date(at))}, with ${counts.join(', ') || 'no open task'}`;
}
