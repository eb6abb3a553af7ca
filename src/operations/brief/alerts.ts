import { type Entry, tasksIn } from '../../core/brief/agenda';
import { describeAge } from '../../core/freshness/freshness';
import type { Metric } from '../../core/metrics/metrics';
import { excerpt } from '../../core/text/secrets';
import { count, listSome } from '../../core/text/words';
import { readJournal } from '../../io/journal';
import type { Loaded, Project } from '../../io/project';
import { findRot } from '../claims/rot';
import type { FileStatus } from '../freshness/age';
import { unreadCounts } from '../modemx/waiting';

const LEVELS = ['high', 'medium', 'low'];
const OF_EACH_KIND = 3;

export interface Concerns {
  readonly files: readonly FileStatus[];
  readonly crew: readonly Loaded[];
  readonly metrics: readonly Metric[];
}

/** What needs attention. Each kind is cut short by itself, so that none crowds out another. */
export async function alertsOf(project: Project, { files, crew, metrics }: Concerns): Promise<Entry[]> {
  const failed = metrics.flatMap(({ name, cause }) => (cause === null ? [] : [`${name} (${cause})`]));
  const queued = readJournal(project).pending.length;
  const { messages, broadcasts } = unreadCounts(project);
  const unread = [
    messages > 0 && count(messages, 'unread crew message'),
    broadcasts > 0 && count(broadcasts, 'unread broadcast'),
  ].filter(Boolean);
  const blocked = tasksIn(crew, 'blocked').map((task) => ({ ...task, text: `Blocked: ${excerpt(task.text, 160)}` }));
  const lines = [
    failed.length > 0 && `Failed ${failed.length > 1 ? 'metrics' : 'metric'}: ${listSome(failed, OF_EACH_KIND, '; ')}`,
    unread.length > 0 && `${unread.join(' and ')}; see \`handshake modemx inbox\``,
    queued > 0 && `${count(queued, 'change waits', 'changes wait')} in the journal`,
    project.configError?.problem,
  ];
  return [
    ...some(staleAlerts(files, project.environment.now()), OF_EACH_KIND, 'stale file'),
    ...some(await rotAlerts(project, files, crew), OF_EACH_KIND, 'false claim'),
    ...some(blocked, OF_EACH_KIND, 'blocked task'),
    ...lines.flatMap((text) => (text ? [{ text }] : [])),
  ];
}

/** The files that are stale or at fault, the loudest first. */
export function staleAlerts(files: readonly FileStatus[], now: Date): Entry[] {
  return files
    .filter(({ stale, problems }) => stale || problems.length > 0)
    .sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level))
    .map(({ path, type, stale, level, updated, commits, problems }) => {
      const age =
        stale && updated !== null && type !== 'customer' && `Updated ${describeAge(new Date(updated), now, commits)}.`;
      const said = [stale && `${path} is stale (${level}).`, age, ...problems];
      return { text: said.filter(Boolean).join(' '), path: updated === null ? undefined : path };
    });
}

/** The first entries, and a line that counts the others. */
export function some(entries: readonly Entry[], most: number, noun: string): Entry[] {
  if (entries.length <= most + 1) return [...entries];
  return [...entries.slice(0, most), { ...entries[most], text: count(entries.length - most, `more ${noun}`) }];
}

async function rotAlerts(project: Project, files: readonly FileStatus[], crew: readonly Loaded[]): Promise<Entry[]> {
  const rotten = crew.filter(({ path }) => files.some((file) => file.path === path && file.rotted > 0));
  const found = rotten.map(async (file) =>
    (await findRot(project, file))
      .filter(({ info }) => !info)
      .map(({ span, message }) => ({
        text: `Rotted claim: ${message}`,
        path: file.path,
        line: file.document.lines.position(span.start).line,
      })),
  );
  return (await Promise.all(found)).flat();
}
