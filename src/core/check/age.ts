import type { Document, DocumentKind } from '../document/model';
import { readStamp, setStamp, type Stamp } from '../document/stamp';
import { type AgeLimit, describeAge, type Freshness, isStale } from '../freshness/freshness';
import { count } from '../text/words';
import { type Finding, finding, type Fix } from './finding';
import { titleSpan } from './sections';

export interface AgeEvidence {
  readonly freshness: Freshness;
  /** Commits since the file was brought up to date. */
  readonly commits: number;
  /** Absent for a type that does not go stale with time. */
  readonly limit: AgeLimit | undefined;
}

/** So many commits are worth a word even when the file is young. */
const MUCH_DRIFT = 20;

const REMEDIES: Partial<Record<DocumentKind, string>> = {
  crew: 'Read it through, then run `handshake refresh`.',
  captain: 'Run `handshake brief`.',
  continuation: 'Bring it up to date, or delete it if the work has moved on.',
};

/** Staleness, and doubts about the date that it rests on. */
export function ageFindings(document: Document, kind: DocumentKind, age: AgeEvidence, now: Date): Finding[] {
  const stamp = readStamp(document);
  const span = stamp?.span ?? titleSpan(document);
  const isUnreadable = stamp !== undefined && stamp.reading?.kind !== 'date';
  const doubts = age.freshness.doubts.map((doubt) =>
    finding('unclear-date', span, `This file ${doubt}.`, {
      severity: isUnreadable && kind !== 'context' ? 'warning' : 'info',
      fixes: dateFixes(stamp),
    }),
  );
  const stale = staleness(kind, age, now);
  if (!stale) return doubts;
  // Only a person can say that a file is still right, so `--fix` never sets the date.
  const refresh = {
    title: 'Refresh the date: the file is still right',
    safe: false,
    edits: () => setStamp(document, now),
  };
  const canRefresh = document.problems.length === 0 && (kind === 'crew' || stamp?.source === 'frontmatter');
  return [finding('stale', span, stale.message, { ...stale, fixes: canRefresh ? [refresh] : [] }), ...doubts];
}

function staleness(kind: DocumentKind, { freshness, commits, limit }: AgeEvidence, now: Date) {
  if (!limit) return undefined;
  const updated = `updated ${describeAge(freshness.updated, now, commits)}`;
  const isOld = isStale({ ...freshness, uncertain: false }, limit, now);
  if (kind !== 'context' && isStale(freshness, limit, now)) {
    const cause = isOld ? `${updated}; the limit is ${count(limit.hours, 'hour')}` : 'its age cannot be told';
    return { severity: 'warning', message: `This file is stale: ${cause}. ${REMEDIES[kind] ?? ''}` } as const;
  }
  // Standing instructions do not age by themselves, but a note that gives its own date does.
  const isDated = freshness.source === 'frontmatter' || freshness.source === 'line';
  const hasDrifted = commits >= MUCH_DRIFT || (isOld && (commits > 0 || isDated));
  return hasDrifted ? ({ severity: 'info', message: `This file may be stale: ${updated}.` } as const) : undefined;
}

function dateFixes(stamp: Stamp | undefined): Fix[] {
  const written = stamp && /\d+[-/.] ?\d+[-/.] ?\d+/.exec(stamp.text);
  if (!written || stamp.reading?.kind !== 'ambiguous') return [];
  const start = stamp.span.start + written.index;
  const span = { start, end: start + written[0].length };
  return stamp.reading.readings.map((text) => ({ title: `Write ${text}`, safe: false, edits: () => [{ span, text }] }));
}
