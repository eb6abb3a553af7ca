import { statSync } from 'node:fs';
import { type Config, DEFAULTS } from '../../core/config/model';
import type { DocumentKind } from '../../core/document/model';
import { readStamp } from '../../core/document/stamp';
import { explain } from '../../core/errors';
import {
  type AgeLimit,
  type AlertLevel,
  type Freshness,
  isStale,
  judgeFreshness,
} from '../../core/freshness/freshness';
import type { Update } from '../../core/journal/records';
import { type JournalState, latestUpdate } from '../../core/journal/state';
import { countRot } from '../../core/session/boot-parts';
import { HOUR } from '../../core/text/words';
import { resolveInside } from '../../io/files';
import { type Commit, commitsSince, lastCommit } from '../../io/git';
import { listJournals, readJournalAt } from '../../io/journal';
import { type Loaded, type Project, structureError, tryLoadDocument } from '../../io/project';
import { currentBranch } from '../../io/repository';

export interface FileStatus {
  readonly path: string;
  readonly type: DocumentKind;
  /** Null for a watched file that is missing. */
  readonly updated: string | null;
  readonly stale: boolean;
  /** How loudly its staleness is said. */
  readonly level: AlertLevel;
  /** When it turns, or turned, stale. */
  readonly staleAt: string | null;
  readonly source: Freshness['source'];
  /** Commits since the update, and claims that the repository contradicts. */
  readonly commits: number;
  readonly rotted: number;
  readonly problems: readonly string[];
}

export interface Age {
  readonly freshness: Freshness;
  readonly commits: readonly Commit[];
}

/** When a file was last brought up to date, and what has been committed since. */
export async function ageOf(
  project: Project,
  file: Pick<Loaded, 'path' | 'document' | 'modified'>,
  state: JournalState,
): Promise<Age> {
  const place = { file: file.path, branch: project.repository && currentBranch(project.repository) };
  const stamp = readStamp(file.document);
  const own = latestUpdate(state, place, ({ renews }) => renews);
  const renewal = [own ?? [], sideRenewals(project, state, file.path, stamp?.text ?? '')]
    .flat()
    .sort((a, b) => (a.at < b.at ? -1 : 1))
    .at(-1);
  const evidence = {
    stamp,
    modified: file.modified,
    renewal,
    commit: await lastCommit(project, file.path),
  };
  const freshness = judgeFreshness(evidence, project.environment.now());
  const commits = await commitsSince(project, { head: freshness.head, time: freshness.updated });
  // Git counts in whole seconds, so the commit that brought a new file in can seem to follow it.
  return {
    freshness,
    commits: commits.filter(({ at }) => freshness.head !== undefined || Date.parse(at) > freshness.updated.getTime()),
  };
}

/**
 * The closes on side branches, in any worktree, of the file as it is dated now. Where all work goes through pull
 * requests no close ever writes a date, and the next branch starts from the same one.
 */
function sideRenewals(project: Project, state: JournalState, file: string, stamp: string): Update[] {
  const others = listJournals(project).filter(({ own, path }) => !own && isRecent(path, project));
  return [state, ...others.map(({ path }) => readJournalAt(path))]
    .flatMap(({ updates }) => updates)
    .filter((update) => update.file === file && update.renews && !update.write && update.stamp === stamp);
}

/** The journals of removed worktrees stay, and there may be hundreds. */
function isRecent(journal: string, { config, environment }: Project): boolean {
  const written = statSync(journal, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Math.min(Date.now(), environment.now().getTime()) - written < ageLimit(config, 'crew').hours * HOUR;
}

export function ageLimit(config: Config, kind: keyof typeof DEFAULTS.staleness): AgeLimit {
  return { ...DEFAULTS.staleness[kind], ...config.staleness?.[kind] };
}

/** The status of a crew handshake. A file that cannot be read is dated by the file system. */
export async function crewStatus(project: Project, path: string, state: JournalState): Promise<FileStatus> {
  const limit = ageLimit(project.config, 'crew');
  const { loaded, error } = tryLoadDocument(project, path);
  if (!loaded) return { ...watchedStatus(project, path, limit), type: 'crew', problems: error ? [error.problem] : [] };
  const { findRot } = await import('../claims/rot');
  const [{ freshness, commits }, rot] = await Promise.all([ageOf(project, loaded, state), findRot(project, loaded)]);
  const fault = structureError(path, loaded.document);
  return {
    ...dated(project, path, freshness, limit),
    type: 'crew',
    commits: commits.length,
    rotted: countRot(rot),
    problems: [...(fault ? [fault.problem] : []), ...freshness.doubts.map((doubt) => `${path} ${doubt}.`)],
  };
}

/** The status of each file that the config watches. */
export function watchedStatuses(project: Project): FileStatus[] {
  return (project.config.watch ?? []).map((entry) => {
    const { path, ...own } = typeof entry === 'string' ? { path: entry } : entry;
    return watchedStatus(project, path, { ...ageLimit(project.config, 'watched'), ...own });
  });
}

/** The status of any file by its modification time. */
export function watchedStatus(project: Project, path: string, limit: AgeLimit): FileStatus {
  const plain = { type: 'other', commits: 0, rotted: 0 } as const;
  try {
    const updated = statSync(resolveInside(project.root, path)).mtime;
    return {
      ...dated(project, path, { updated, source: 'mtime', uncertain: false, doubts: [] }, limit),
      ...plain,
      problems: [],
    };
  } catch (error) {
    const problems = [explain(error, path).problem];
    return { path, ...plain, updated: null, stale: true, level: limit.level, staleAt: null, source: 'mtime', problems };
  }
}

function dated(project: Project, path: string, freshness: Freshness, limit: AgeLimit) {
  return {
    path,
    updated: freshness.updated.toISOString(),
    stale: isStale(freshness, limit, project.environment.now()),
    level: limit.level,
    staleAt: new Date(Math.min(freshness.updated.getTime() + limit.hours * HOUR, 8e15)).toISOString(),
    source: freshness.source,
  };
}
