import type { Head } from '../../core/record/head';
import { DAY, MINUTE } from '../../core/text/words';
import { rootsInWorktrees } from '../../io/crew/worktrees';
import { capturesSessions } from '../../io/environment';
import type { Project } from '../../io/project';
import { readBarrier } from '../../io/record/barrier';
import { liveLogs, logOf } from '../../io/record/log';
import { putToRest } from '../../io/record/views';
import type { Found } from '../../io/transcripts/find';
import { statTranscript } from '../../io/transcripts/read';
import { migrate } from './migrate';
import { isBehind, readInto } from './read';

/** A session that has ended stays listed for a while, since another may still have to hear what it changed. */
const LINGERS = { ended: 30 * MINUTE, idle: DAY, mostEnded: 5 };

/** Reads what the live sessions' transcripts have gained, since one that was killed sent no event. `budget` is in milliseconds. */
export function catchUp(project: Project, budget = Infinity): void {
  const { environment } = project;
  const [now, deadline] = [environment.now(), performance.now() + budget];
  migrate(project, now);
  const live = liveLogs(project);
  const lately = live.filter(({ head }) => head.ended).slice(-LINGERS.mostEnded);
  for (const log of live.toReversed()) {
    if (isBehind(log.head)) {
      if (!capturesSessions(environment.variables) || performance.now() > deadline) continue;
      readInto(log, project, now, { deadline });
      log.save();
    }
    const isOver = hasLeft(log.head, now) || (log.head.ended && !lately.includes(log));
    if (isOver && performance.now() <= deadline) putToRest(project, log);
  }
}

interface Adopting {
  readonly only?: (found: Found) => boolean;
  /** The share is of the bytes. */
  readonly onProgress?: (done: number, all: number, share: number) => void;
  readonly signal?: AbortSignal;
}

/**
 * Reads this project's transcripts on disk that the record lacks, oldest first, and gives the assistant of each. Each
 * piece is stored with its cursor, so a call that was cut short is finished by the next.
 */
export async function adoptTranscripts(
  project: Project,
  { only = () => true, onProgress, signal }: Adopting = {},
): Promise<string[]> {
  const { environment } = project;
  if (!capturesSessions(environment.variables)) return [];
  migrate(project, environment.now());
  const { findTranscripts } = await import('../../io/transcripts/find');
  const { expired = '', days = Infinity } = readBarrier(project);
  const isKept = ({ modified }: Found) =>
    modified.getTime() > (Date.parse(expired) || 0) && environment.now().getTime() - modified.getTime() < days * DAY;
  const found = findTranscripts(rootsInWorktrees(project.root), environment).filter(
    (each) => isKept(each) && only(each),
  );
  const sizes = found.map(({ transcript }) => statTranscript(transcript)?.size ?? 0);
  const bytes = { all: sizes.reduce((sum, size) => sum + size, 1), done: 0 };
  const read: string[] = [];
  for (const [index, { root: worktree, modified, ...source }] of found.entries()) {
    if (signal?.aborted) break;
    onProgress?.(index + 1, found.length, bytes.done / bytes.all);
    bytes.done += sizes[index] ?? 0;
    const log = logOf(project, source.session);
    const { hooked, reading, revision, transcript } = log.head;
    // A transcript that was archived or compressed after it had been read has only a new name.
    const isMoved = reading.cursor && !statTranscript(transcript) && modified.toISOString() <= log.head.at;
    if (isMoved || (hooked && transcript !== source.transcript && statTranscript(transcript))) continue;
    if (!isBehind({ ...log.head, transcript: source.transcript })) continue;
    const now = environment.now();
    readInto(log, project, modified < now && !hooked ? modified : now, { source: { ...source, worktree } });
    if (revision === 0 && log.head.revision > 0) read.push(source.by);
    if (hasLeft(log.head, now)) putToRest(project, log);
    // An editor must stay free to draw, and a terminal to be interrupted.
    await new Promise(setImmediate);
  }
  return read;
}

function hasLeft({ hooked, ended, at }: Head, now: Date): boolean {
  return !hooked || Math.abs(now.getTime() - Date.parse(at)) > (ended ? LINGERS.ended : LINGERS.idle);
}
