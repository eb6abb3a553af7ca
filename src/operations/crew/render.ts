import { basename, join } from 'node:path';
import { ago, listSome, shorten } from '../../core/text/words';
import { type Format, paragraphs, titledList } from '../format';
import type { Crew, LiveSession } from './crew';

export function renderCrew({ sessions, collisions, at }: Crew, format: Format): string {
  if (sessions.length === 0)
    return `No assistant is at work in this repository. One shows here once ${format.code('handshake connect')} has given it hooks.`;
  const nameOf = (session: LiveSession) => {
    const { assistant, branch, worktree } = session;
    const hasTwin = sessions.some(
      (other) => other !== session && other.assistant === assistant && other.worktree === worktree,
    );
    return `${assistant}${branch === null ? '' : `@${branch}`}${hasTwin ? ` (${session.session.slice(-6)})` : ''}`;
  };
  const blocks = sessions.map((session) => {
    const { goal, files, worktree, lastActive } = session;
    const links = files.map((path) => format.link(path, join(worktree, path)));
    return titledList(format, nameOf(session), [
      `In ${format.code(basename(worktree))}, last active ${ago(Date.parse(at) - Date.parse(lastActive))}`,
      ...(goal === null ? [] : [`Goal: ${format.text(shorten(goal, 200))}`]),
      ...(files.length > 0 ? [`Files: ${listSome(links, 8)}`] : []),
    ]);
  });
  const shared = collisions.map(({ path, sessions: ids }) => {
    const names = sessions.filter(({ session }) => ids.includes(session)).map(nameOf);
    return `${format.code(path)}: ${format.text(names.join(', '))}`;
  });
  return paragraphs(...blocks, titledList(format, 'Changed by more than one session', shared));
}
