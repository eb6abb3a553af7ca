import { join } from 'node:path';
import { HandshakeError } from '../../core/errors';
import { termsOf } from '../../core/language/terms';
import { digestOf, placesOf, scrub } from '../../core/record/barrier';
import { peekProjectFile } from '../../io/files';
import { git } from '../../io/git';
import { crewFiles, type Project } from '../../io/project';
import { changeBarrier } from '../../io/record/barrier';
import { allKeys, SessionLog } from '../../io/record/log';
import { scrubState } from '../../io/record/scrub';
import { dropViews } from '../../io/record/views';
import { withProjectLock } from '../../io/writer';
import { catchUp } from '../record/catch-up';

export interface ForgottenText {
  readonly sessions: readonly string[];
  /** How many other files of state held it. */
  readonly files: number;
  /** The user's own files in which it still stands. */
  readonly stands: readonly { readonly path: string; readonly line?: number }[];
  /** It is a part of the project's path or of a transcript's, which the record needs. */
  readonly inPaths: boolean;
}

const LONGEST = 500;

/** Takes each sentence that holds a text out of all state, and bars it from coming in again. */
export async function forgetText(project: Project, text: string): Promise<ForgottenText> {
  const digest = text.length <= LONGEST ? digestOf(text) : undefined;
  if (!digest)
    throw new HandshakeError('usage', {
      problem: `That text is too ${text.length > LONGEST ? 'long' : 'short'} to forget.`,
      remedy: `Give a name or a phrase of 3 to ${LONGEST} letters and digits.`,
    });
  if (termsOf(text).length === 0 && !/\d/.test(text))
    throw new HandshakeError('usage', {
      problem: `"${text}" is so common that most of the record would go with it.`,
      remedy: 'Give the whole name or a longer phrase, or use `handshake forget --all`.',
    });
  // The barrier comes first, so that no hook can bring the text back while it is taken out.
  await changeBarrier(project, ({ texts }) => ({
    texts: [...texts.filter(({ hash }) => hash !== digest.hash), digest],
  }));
  catchUp(project);
  dropViews(project);
  const sessions: string[] = [];
  const paths = new Set<string>();
  for (const key of allKeys(project)) {
    const log = new SessionLog(project, key);
    const entries = log.entries();
    for (const entry of entries)
      if ('worktree' in entry)
        paths.add(
          `${entry.worktree}\n${entry.transcript ?? ''}\n${entry.type === 'read' ? (entry.reading.cwd ?? '') : ''}`,
        );
    const scrubbed = scrub(entries, [digest]);
    if (scrubbed === entries) continue;
    sessions.push(log.head.session);
    log.rewrite(scrubbed);
  }
  const { changed, left } = await withProjectLock(project, () => scrubState(project, [digest]));
  dropViews(project);

  // Git finds the candidates by the text's words, however they are joined.
  const pattern = (text.match(/[\p{L}\p{N}]+/gu) ?? []).join('[^[:alnum:]]*');
  const listed = await git(project, ['grep', '-lzIiE', '--untracked', '-e', pattern], { accept: [1], timeout: 60_000 });
  const stands = [...new Set([...crewFiles(project), ...(listed?.split('\0').filter(Boolean) ?? [])])].flatMap(
    (path) => {
      const content = peekProjectFile(project.root, path);
      const start = content === undefined ? undefined : placesOf(content, [digest])[0]?.[0];
      if (content === undefined) return [{ path }];
      return start === undefined ? [] : [{ path, line: content.slice(0, start).split('\n').length }];
    },
  );
  const others = left.filter((path) => !stands.some((each) => path.endsWith(join('private', each.path))));
  return {
    sessions,
    files: changed,
    stands: [...stands, ...others.map((path) => ({ path }))],
    inPaths: [...paths].some((path) => placesOf(path, [digest]).length > 0),
  };
}
