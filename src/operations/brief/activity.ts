import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Activity } from '../../core/brief/overnight';
import { DAY } from '../../core/text/words';
import { listFolder } from '../../io/files';
import { type Commit, commitsSince } from '../../io/git';
import { listJournals, readRecords } from '../../io/journal';
import type { Project } from '../../io/project';
import { currentHead, type Repository } from '../../io/repository';
import { mappingAt, stateFile } from '../../io/store/state';

/** How far the reader of the brief has got: in time, in each journal, and in each worktree's commits. */
export interface Bookmark {
  readonly read: string;
  readonly offsets: Readonly<Record<string, number>>;
  readonly heads: Readonly<Record<string, string>>;
}

export interface News {
  readonly activity: Activity;
  /** When the brief was last read; undefined if never. */
  readonly since: string | undefined;
  /** Where this news begins. */
  readonly from: string;
  /** Where its reader is once this has been read. */
  readonly bookmark: Bookmark;
}

/**
 * What has happened in every worktree since the brief was last read. At most the last `bytes` of each journal are
 * read. A first brief reaches back to the first session, to `updated`, or a day, whichever is longest ago.
 */
export async function newsOf(project: Project, bytes: number, updated: string | undefined): Promise<News> {
  const stored = stateFile(project, 'bookmark').read();
  const since = typeof stored.read === 'string' && Date.parse(stored.read) ? stored.read : undefined;
  const journals = listJournals(project).map(({ worktree, path }) => {
    const unread = Number(mappingAt(stored, 'offsets')[worktree]) || 0;
    const { size } = statSync(path);
    const from = Math.max(unread > size ? 0 : unread, size - bytes);
    return { key: worktree, worktree: /^wt-(.+)/.exec(worktree)?.[1], cut: from > unread, ...readRecords(path, from) };
  });

  const now = project.environment.now();
  const firsts = journals.map(({ records }) => records.find((record) => 'at' in record)?.at);
  const starts = [...firsts, updated].map((time) => Date.parse(time ?? '') || Infinity);
  // Whole days, so that one answer from git serves all of a day's closes.
  const time = new Date(since ?? Math.floor(Math.min(now.getTime() - DAY, ...starts) / DAY) * DAY);
  const commits = new Map<string, Commit>();
  const heads: Record<string, string> = {};
  for (const [key, repository] of worktreesOf(project)) {
    const head = mappingAt(stored, 'heads')[key];
    heads[key] = currentHead(repository) ?? '';
    const found = await commitsSince(
      { ...project, repository },
      { head: typeof head === 'string' ? head : undefined, time },
    );
    for (const commit of found) commits.set(commit.id, commit);
  }
  return {
    activity: {
      commits: [...commits.values()].sort((a, b) => Date.parse(b.at) - Date.parse(a.at)),
      journals,
      partial: journals.some(({ cut }) => cut),
    },
    since,
    from: time.toISOString(),
    bookmark: {
      read: now.toISOString(),
      heads,
      offsets: Object.fromEntries(journals.map(({ key, offset }) => [key, offset])),
    },
  };
}

export function markRead(project: Project, bookmark: Bookmark): void {
  stateFile(project, 'bookmark').update(bookmark);
}

/** The repository as each of its worktrees sees it, which differs in HEAD. */
function worktreesOf({ repository }: Project): [string, Repository][] {
  if (!repository) return [];
  const linked = join(repository.commonDir, 'worktrees');
  const folders = [
    ['main', repository.commonDir],
    ...listFolder(linked).map((name) => [`wt-${name}`, join(linked, name)]),
  ];
  return folders.flatMap(([key = '', gitDir = '']) =>
    existsSync(join(gitDir, 'HEAD')) ? [[key, { ...repository, gitDir }]] : [],
  );
}
