import { resolve } from 'node:path';
import { field } from '../../core/data';
import { HandshakeError, quietly } from '../../core/errors';
import type { Observed } from '../../core/record/observed';
import { foldActs } from '../../core/threads/fold';
import { joinCalls, type Waiting } from '../../core/record/tools';
import { weave } from '../../core/threads/weave';
import { branchesOf, emptyWork, type Work } from '../../core/threads/work';
import { redact } from '../../core/text/secrets';
import { asCapture, type Capture, capturesSessions, changeCapture, type Source } from '../../io/captures';
import { rootsInWorktrees } from '../../io/crew/worktrees';
import type { Environment } from '../../io/environment';
import { relativePath, resolveInside } from '../../io/files';
import { isOwnPath } from '../../io/location';
import { asWork } from '../../io/handovers';
import type { Location } from '../../io/location';
import { currentBranch, defaultBranch } from '../../io/repository';
import { mappingAt, stateFile } from '../../io/store/state';
import { type Cursor, readTranscript, statTranscript } from '../../io/transcripts/read';

export interface Taken {
  readonly work: Work;
  /** The acts that were new. They are not redacted. */
  readonly acts: readonly Observed[];
}

/**
 * Brings a live session's work up to date: from its transcript, from what hooks have held back, and from `acts`, which
 * happened here and now. A host with no transcript gives its whole turn as acts.
 */
export async function capture(
  location: Location,
  source: Source,
  acts: readonly Observed[],
  environment: Environment,
  closes = false,
): Promise<Taken | undefined> {
  if (!capturesSessions(environment.variables)) return undefined;
  const now = environment.now();
  const branch = (location.repository && currentBranch(location.repository)) ?? '';
  const stamped = acts.map((act) => ({ at: now.toISOString(), branch, ...act }));
  return changeCapture(location, source, now, (record) => {
    record.closed = closes || undefined;
    return advance(location, record, stamped, true);
  });
}

/** The same for a session that may have died, from wherever it was. A preview stores nothing. */
export async function captureLate(
  location: Location,
  known: Capture,
  acts: readonly Observed[],
  saves: boolean,
): Promise<Taken> {
  if (!saves) return advance(location, known, acts, false);
  try {
    return await stateFile(location, 'captures', known.session).change((stored) => {
      const record = asCapture(stored) ?? Object.assign(stored, known);
      const taken = advance(location, record, acts, true);
      Object.assign(known, record);
      return taken;
    }, 2000);
  } catch (error) {
    // The cursor has not moved, so a later call stores what this one only reads.
    if (error instanceof HandshakeError && error.code === 'locked') return advance(location, known, acts, false);
    throw error;
  }
}

/** The cursor is stored with the work, in one step, so a kill at any moment neither loses nor doubles a row. */
function advance(location: Location, record: Capture, given: readonly Observed[], saves: boolean): Taken {
  const { session, by, transcript, held = [] } = record;
  const file = stateFile(location, 'handovers', session);
  const stored = file.read();
  const work = asWork(stored.work) ?? emptyWork(session, by);
  const isSameFile = stored.transcript === transcript;
  const from = typeof stored.cursor === 'number' ? { offset: stored.cursor, size: 0 } : (stored.cursor as Cursor);
  const pieces = transcript
    ? (quietly(() => [...readTranscript(by, transcript, isSameFile ? from : undefined)]) ?? [])
    : [];
  const reading = pieces.at(-1);
  const waiting = new Map(Object.entries(mappingAt(stored, 'waiting')) as [string, Waiting][]);
  const rows = pieces.flatMap(({ recorded }) => recorded);
  const isAgain = pieces[0]?.restarted === true || !isSameFile;
  const known = work.at || (field(stored, 'forgotten') ?? '');
  const recorded = joinCalls(rows, waiting)
    .filter((act) => !('byClient' in act))
    .filter(({ at }) => !isAgain || known === '' || (at ?? '') > known);
  const hooked = [...held.filter(({ at = '' }) => at > (field(stored, 'held') ?? '')), ...given];
  const start = work.at || (hooked[0]?.at ?? statTranscript(transcript)?.mtime.toISOString() ?? record.at);
  const isForeign = stored.foreign === true || rows.some((row) => row.kind === 'header' && row.isSubagent);
  const acts = isForeign ? [] : weave(recorded, hooked, start);

  const { repository } = location;
  const trunk = repository && defaultBranch(repository);
  // Some transcripts name the branch only in their first row, and some not at all.
  const first = rows.find(({ branch }) => branch !== undefined)?.branch ?? hooked[0]?.branch;
  if (work.stints.length === 0)
    work.stints.push({ branch: (repository && (first ?? currentBranch(repository))) ?? '', from: 0 });
  const placed = repository ? acts : acts.map((act) => ({ ...act, branch: undefined }));
  foldActs(work, placed, { now: record.at, defaultBranch: trunk, inProject: pathsIn(record.root) });

  const typed = acts.flatMap((act) =>
    act.kind === 'said' && (act.midTurn ?? record.adopted) && !act.answers ? [act] : [],
  );
  const unheard = [
    ...(record.unheard ?? []),
    ...typed.map(({ text, at = record.at }) => ({ text: redact(text).slice(0, 4000), at })),
  ];
  Object.assign(record, {
    held: undefined,
    unheard: unheard.length > 0 ? unheard.slice(-40) : undefined,
    size: reading?.cursor.size ?? record.size,
    branches: branchesOf(work),
    busy: (!record.closed && work.turns.at(-1)?.ending === 'open') || undefined,
    unreadable: reading?.rows
      ? (rows.length === 0 && reading.rows > 2 && hooked.length > 0) || undefined
      : record.unreadable,
  });
  if (saves) {
    file.update({
      work,
      ...(reading && { transcript, cursor: reading.cursor }),
      waiting: JSON.parse(JSON.stringify(Object.fromEntries(waiting)), (_, value: unknown) =>
        typeof value === 'string' ? redact(value).slice(0, 8000) : value,
      ) as unknown,
      held: held.at(-1)?.at ?? stored.held,
      foreign: isForeign || undefined,
    });
  }
  return { work, acts };
}

/** A worktree may lie inside another, so the deepest root that holds a file is its own. */
function pathsIn(own: string): (path: string) => string | undefined {
  let roots: string[] | undefined;
  return (path) => {
    roots ??= [...new Set([own, ...rootsInWorktrees(own)])].sort((a, b) => b.length - a.length);
    const [found] = roots.flatMap(
      (root) => quietly(() => relativePath(root, resolveInside(root, resolve(own, path)))) ?? [],
    );
    return found && !isOwnPath(found) && !found.startsWith('.git/') ? found : undefined;
  };
}
