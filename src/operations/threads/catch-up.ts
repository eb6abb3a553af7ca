import type { Observed } from '../../core/record/observed';
import type { JournalState } from '../../core/journal/state';
import { DAY } from '../../core/text/words';
import { type Capture, capturesSessions, listCaptures, readCapture } from '../../io/captures';
import { rootsInWorktrees } from '../../io/crew/worktrees';
import { removeQuotingNotes } from '../../io/excerpts';
import type { Captured } from '../../io/handovers';
import type { Project } from '../../io/project';
import { stateFile } from '../../io/store/state';
import { statTranscript } from '../../io/transcripts/read';

/** Captured sessions are deleted past this age or number. */
const KEPT = { days: 60, sessions: 100 };
/** How far `adoptTranscripts` looks back. */
const ADOPTED = { days: 14, sessions: 10 };

/**
 * The captured sessions, after reading what has been recorded since each one's last capture: a session that was killed
 * sent no event. `journal` may hold the last request and report of a session that an earlier release followed.
 */
export async function catchUp(project: Project, journal?: JournalState): Promise<Captured> {
  const captures = withinBounds(project, listCaptures(project));
  const works: Captured['works'] = new Map();
  if (!capturesSessions(project.environment.variables)) return { captures, works };
  const older = journal
    ? journalled(project, journal).filter(({ known }) => !captures.some(({ session }) => session === known.session))
    : [];
  const behind = captures.filter(isBehind).map((known) => ({ known, acts: [] }));
  for (const { known, acts } of [...older, ...behind]) {
    const { captureLate } = await import('./capture');
    works.set(known.session, (await captureLate(project, known, acts, !project.preview)).work);
  }
  return { captures: [...older.map(({ known }) => known), ...captures], works };
}

/** Captures this project's recent sessions that no hook has seen, and gives the assistant of each. */
export async function adoptTranscripts(project: Project): Promise<string[]> {
  const { environment } = project;
  if (!capturesSessions(environment.variables)) return [];
  const [{ findTranscripts }, { captureLate }] = await Promise.all([
    import('../../io/transcripts/find'),
    import('./capture'),
  ]);
  const since = new Date(environment.now().getTime() - ADOPTED.days * DAY);
  const unseen = findTranscripts(rootsInWorktrees(project.root), environment)
    .filter(({ modified }) => modified >= since)
    .slice(-ADOPTED.sessions)
    .filter(({ session }) => !readCapture(project, session));
  const read: string[] = [];
  for (const { modified, ...source } of unseen) {
    const { work } = await captureLate(project, { ...source, at: modified.toISOString(), adopted: true }, [], true);
    if (work.turns.length > 0) read.push(source.by);
  }
  return read;
}

function isBehind({ held = [], transcript, size }: Capture): boolean {
  return held.length > 0 || (statTranscript(transcript)?.size ?? size) !== size;
}

function withinBounds(project: Project, captures: readonly Capture[]): Capture[] {
  const oldest = new Date(project.environment.now().getTime() - KEPT.days * DAY).toISOString();
  const kept = captures.slice(-KEPT.sessions).filter(({ at }) => at >= oldest);
  const dropped = project.preview ? [] : captures.slice(0, captures.length - kept.length).map(({ session }) => session);
  if (dropped.length > 0) removeQuotingNotes(project, (session) => dropped.includes(session));
  for (const session of dropped) {
    stateFile(project, 'handovers', session).remove();
    stateFile(project, 'captures', session).remove();
  }
  return kept;
}

function journalled({ root, environment }: Project, { sessions, closed }: JournalState) {
  const all = [
    ...closed.map((close) => ({ ...close, closed: !close.unfinished })),
    ...sessions.map((open) => ({ ...open, session: open.id, at: open.active, closed: false })),
  ];
  return all
    .filter(
      ({ request, report, at }) =>
        (request ?? report) && environment.now().getTime() - Date.parse(at) < KEPT.days * DAY,
    )
    .map(({ session, by, at, branch = '', request, report, closed: isClosed, ...rest }) => {
      const acts: (Observed | undefined | false | '')[] = [
        request && { kind: 'said', text: request },
        'files' in rest && { kind: 'changed', files: rest.files },
        report && { kind: 'replied', text: report },
        isClosed && { kind: 'ended', ending: 'finished' },
      ];
      const known: Capture = { session, by, root, at, closed: isClosed };
      return { known, acts: acts.flatMap((act) => (act ? [{ ...act, at, branch }] : [])) };
    });
}
