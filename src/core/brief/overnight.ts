import { MOST_COMMITS } from '../freshness/freshness';
import type { JournalRecord, NoteKind } from '../journal/records';
import { excerpt } from '../text/secrets';
import { count, listSome, shorten } from '../text/words';

/** What has happened since the brief was last read. */
export interface Activity {
  /** Newest first. */
  readonly commits: readonly { readonly author: string; readonly subject: string }[];
  /** Of each worktree, in order. The main one has no name. */
  readonly journals: readonly { readonly worktree?: string; readonly records: readonly JournalRecord[] }[];
  /** The oldest records were not read. */
  readonly partial: boolean;
}

const SHOWN = { authors: 4, subjects: 3, sessions: 4, events: 4 };

/** The lines of Overnight: a bounded number, however long the absence. */
export function overnightLines({ commits, journals, partial }: Activity): string[] {
  const lines = [...commitLines(commits), ...sessionLines(journals), ...eventLines(journals)];
  if (partial) lines.push('Earlier sessions are left out; `handshake recall` searches them.');
  return lines;
}

/** The texts of one kind of note, newest first. */
export function notesOf(journals: Activity['journals'], ...kinds: NoteKind[]): string[] {
  return journals
    .flatMap(({ records }) =>
      records.flatMap((record) => (record.type === 'note' && kinds.includes(record.kind) ? [record] : [])),
    )
    .sort((a, b) => a.at.localeCompare(b.at))
    .map(({ text }) => text)
    .reverse();
}

function commitLines(commits: Activity['commits']): string[] {
  const byAuthor = new Map<string, string[]>();
  for (const { author, subject } of commits)
    byAuthor.set(author, [...(byAuthor.get(author) ?? []), excerpt(subject, 72)]);
  const authors = [...byAuthor].sort((a, b) => b[1].length - a[1].length);
  const least = commits.length >= MOST_COMMITS ? 'at least ' : '';
  const others = authors
    .slice(SHOWN.authors)
    .map(([author, subjects]) => `${shorten(author, 40)} (${subjects.length})`);
  return [
    ...authors
      .slice(0, SHOWN.authors)
      .map(
        ([author, subjects]) =>
          `${shorten(author, 40)}, ${least}${count(subjects.length, 'commit')}: ${listSome(subjects, SHOWN.subjects, '; ')}`,
      ),
    ...(others.length > 0 ? [`Also commits by ${listSome(others, 6)}`] : []),
  ];
}

interface Worked {
  readonly who: string;
  readonly at: string;
  readonly told: string;
}

function sessionLines(journals: Activity['journals']): string[] {
  const sessions = journals
    .flatMap(sessionsIn)
    .sort((a, b) => a.at.localeCompare(b.at))
    .reverse();
  // Each assistant's latest session comes before anybody's second, so that a busy one hides no other.
  const firsts = sessions.filter(({ who }, index) => sessions.findIndex((other) => other.who === who) === index);
  const shown = new Set([...new Set([...firsts, ...sessions])].slice(0, SHOWN.sessions));
  const rest = new Map<string, number>();
  for (const session of sessions) if (!shown.has(session)) rest.set(session.who, (rest.get(session.who) ?? 0) + 1);
  const others = [...rest].map(
    ([who, total]) => `${rest.size > 1 ? `${total} ` : ''}by ${who === 'user' ? 'you' : who}`,
  );
  return [
    ...sessions
      .filter((session) => shown.has(session))
      .map(({ who, told }) => `${who === 'user' ? 'Your session' : `Session of ${who}`}: ${shorten(told, 200)}`),
    ...(others.length > 0
      ? [`${count(sessions.length - shown.size, 'more session')}${rest.size > 1 ? ':' : ''} ${listSome(others, 6)}`]
      : []),
  ];
}

function sessionsIn({ worktree, records }: Activity['journals'][number]): Worked[] {
  const open = new Map<string, Worked>();
  const closed: Worked[] = [];
  for (const record of records) {
    if (record.type !== 'note' && record.type !== 'turn' && record.type !== 'close') continue;
    const where = worktree ? ` in worktree ${worktree}` : '';
    const base = { who: shorten(record.by, 40) + where, at: record.at };
    if (record.type === 'close') {
      open.delete(record.session);
      if (record.summary) closed.push({ ...base, told: record.summary });
    } else if (record.type === 'note' && record.kind !== 'event') {
      open.set(record.session, { ...base, told: `not closed; its last note was ${record.kind}: ${record.text}` });
    } else if (record.type === 'turn' && !open.has(record.session)) {
      // What was asked and answered stays out, since a brief can be committed.
      open.set(record.session, { ...base, told: 'not closed' });
    }
  }
  return [...closed, ...open.values()];
}

function eventLines(journals: Activity['journals']): string[] {
  const events = [...new Set(notesOf(journals, 'event'))];
  const earlier = events.length - SHOWN.events;
  return [
    ...events.slice(0, SHOWN.events).map((text) => `Event: ${shorten(text, 160)}`),
    ...(earlier > 0 ? [count(earlier, 'earlier event')] : []),
  ];
}
