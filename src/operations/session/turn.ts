import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ADAPTERS } from '../../core/assistants/adapters';
import type { HookEvent } from '../../core/assistants/event';
import { redact } from '../../core/text/secrets';
import { flatten } from '../../core/text/words';
import { relativePath, resolveInside } from '../../io/files';
import { isOwnPath, workingTree } from '../../io/git';
import { openProject, type Project } from '../../io/project';
import { record } from '../../io/writer';
import type { Context } from '../operation';
import { reviewReply } from '../profile/review';
import { placeOf } from '../project/place';
import { findSession } from '../project/session-id';
import { reportExcerpt, requestExcerpt } from './excerpts';
import type { HookSession } from './hook-state';
import { lastExchange } from './transcript';

const MOST_FILES = 100;
/** A file system's clock may lag the process's by a tick. */
const CLOCK_TICK = 10;

/**
 * Journals what a turn reported and changed; its request too, if no prompt event brought that. Gives the transcript if
 * that still owes the report.
 */
export async function endTurn(
  event: HookEvent & { kind: 'turn-end' },
  before: HookSession,
  context: Context,
): Promise<string | undefined> {
  const project = await openProject(context.cwd, context);
  const lacksRequest = before.asked === undefined && !event.request;
  const lacksReport = event.report === undefined && !before.reported;
  const [told, files] = await Promise.all([
    event.transcript !== undefined && (lacksRequest || lacksReport)
      ? lastExchange(event.transcript, ADAPTERS[event.agent], { wait: lacksReport, since: before.asked })
      : undefined,
    changedFiles(project, before),
  ]);
  const asked = before.asked === undefined ? event.request || told?.request : undefined;
  const reply = event.report ?? (lacksReport ? told?.report : undefined);
  const request = asked && requestExcerpt(asked, redact);
  const report = reply && reportExcerpt(reply, redact);
  const owing = lacksReport && !told?.final ? event.transcript : undefined;
  if (!request && !report && files.length === 0) return owing;
  const recorded = await record(project, (state) => {
    const place = placeOf(project, findSession(state, event.session)?.file ?? project.file);
    return [{ type: 'turn', session: event.session, by: event.agent, ...place, request, report, files }];
  });
  const prompt = findSession(recorded.state, event.session)?.request;
  if (reply) await reviewReply(context, event.session, { reply, prompt });
  return owing;
}

/** What edit tools named, and what git sees as changed during the turn, since a shell command names nothing. */
async function changedFiles(project: Project, { files = [], asked, booted }: HookSession): Promise<string[]> {
  const since = (asked ?? booted?.at ?? Infinity) - CLOCK_TICK;
  const dirty = (await workingTree(project))?.changed ?? [];
  const all = [
    ...files.flatMap((path) => inProject(project, path) ?? []),
    ...dirty.filter((path) => changedAt(join(project.root, path)) >= since),
  ];
  const named = [...new Set(all)].filter((path) => path !== project.file && !isOwnPath(path));
  // Git gives a new folder as one entry.
  const isCovered = (path: string) =>
    path.endsWith('/') && named.some((other) => other !== path && other.startsWith(path));
  return named
    .slice(0, MOST_FILES)
    .filter((path) => !isCovered(path))
    .map((path) => redact(flatten(path)));
}

function inProject({ root }: Project, path: string): string | undefined {
  try {
    return relativePath(root, resolveInside(root, path)) || undefined;
  } catch {
    return undefined;
  }
}

/** A deleted file changed when its folder did. */
function changedAt(path: string): number {
  try {
    return lstatSync(path).mtimeMs;
  } catch {
    return dirname(path) === path ? 0 : changedAt(dirname(path));
  }
}
