import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hasActivity, type JournalState } from '../../core/journal/state';
import type { BootFacts } from '../../core/session/boot-context';
import { DAY } from '../../core/text/words';
import { readSmallFile } from '../../io/files';
import { listJournals, readJournalAt } from '../../io/journal';
import type { Project } from '../../io/project';

type Unfinished = BootFacts['unfinished'];

/**
 * The other sessions on a file that did something and never closed. Of one that stands in several `states`, the
 * first account counts: closing an idle session drops its details.
 */
export function unfinishedSessions(
  states: readonly JournalState[],
  own: { session: string; file: string },
): Unfinished {
  const all = states.flatMap(({ closed, sessions }) => [
    ...closed.filter(({ unfinished, reported }) => unfinished && !reported),
    ...sessions.filter(hasActivity),
  ]);
  const ids = all.map((other) => ('type' in other ? other.session : other.id));
  return all.filter(
    ({ file }, index) => file === own.file && ids[index] !== own.session && ids.indexOf(ids[index] ?? '') === index,
  );
}

/** The other worktrees that have had an open session within a day. */
export function otherWorktrees(project: Project): BootFacts['worktrees'] {
  const { repository, environment } = project;
  if (!repository) return [];
  return listJournals(project).flatMap(({ own, worktree, path }) => {
    const link =
      worktree === 'main'
        ? repository.commonDir
        : readSmallFile(join(repository.commonDir, 'worktrees', worktree.slice(3), 'gitdir'))?.trim();
    if (own || !link || !existsSync(link)) return [];
    const session = readJournalAt(path).sessions.at(-1);
    const isAtWork = session && environment.now().getTime() - Date.parse(session.active) < DAY;
    return isAtWork ? [{ name: basename(join(link, '..')), session }] : [];
  });
}
