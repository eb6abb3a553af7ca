import { parseDocument } from '../../core/document/parse';
import { describeContradiction } from '../../core/threads/completion';
import { layOut } from '../../core/threads/fit';
import type { Line } from '../../core/threads/lines';
import type { Handover } from '../../core/threads/model';
import { oneLine, openWork, type Standing, standingOf, tell } from '../../core/threads/text';
import { toCodeSpan, toInline } from '../../core/text/inline';
import { DAY, shorten } from '../../core/text/words';
import { type Captured, readHandover } from '../../io/handovers';
import { fateOf } from '../../io/merged';
import type { Project } from '../../io/project';
import { defaultBranch, resolveRef } from '../../io/repository';
import { findRot } from '../claims/rot';
import { contradictedReport } from './completion';

/** More than this adds little that a successor needs, and more that is out of date. */
export const HANDOVER_BYTES = 5600;
const OTHER_BRANCHES = { shown: 3, days: 21 };
/** Room for what the repository says against the assistant's words. */
const MARKS = { most: 3, length: 110 };

export interface Delivery {
  readonly bytes: number;
  /** The working tree's changed files. */
  readonly uncommitted?: readonly string[];
  /** Tells all of it, however old or finished the work is. */
  readonly whole?: boolean;
}

/** A handover as text. The assistant's words are held against the repository, like the claims of a handshake. */
export async function deliver(
  project: Project,
  captured: Captured,
  handover: Handover,
  { bytes, uncommitted = [], whole }: Delivery,
): Promise<{ text: string; standing: Standing }> {
  const now = project.environment.now();
  // Work that is going on at this moment is not over, even on a branch that was merged before.
  const isMerged =
    handover.branch !== undefined &&
    handover.ending === 'finished' &&
    !handover.files.some((path) => uncommitted.includes(path)) &&
    (await fateOf(project, handover.branch)) === 'merged';
  const standing = standingOf(handover, now, isMerged, uncommitted);
  const capture = captured.captures.find(({ session }) => session === handover.session);
  const disproved =
    standing === 'merged' || standing === 'old' ? [] : await contradictedReport(project, handover, captured);
  const warnings = disproved
    .map((each) => `CONTRADICTED: the last report says ${describeContradiction(each)}`)
    .join('\n');
  const isClosed = capture?.closed ?? capture?.adopted ?? false;
  const told = (room: number) =>
    tell(handover, whole || warnings ? 'current' : standing, now, room - Buffer.byteLength(warnings), isClosed);
  const { lead, lines } = told(bytes);
  const marks = await contradictions(project, lines);
  const room = [...marks.values()].reduce((left, mark) => left - Buffer.byteLength(mark), bytes);
  const marked = (marks.size > 0 ? told(room).lines : lines).map((line) => ({
    ...line,
    text: line.text + (marks.get(line.text) ?? ''),
  }));
  return { text: [lead, warnings, layOut(marked)].filter(Boolean).join('\n\n'), standing };
}

/** A line for each other branch that is not merged and has open work, the latest first. */
export async function otherBranches(project: Project, captured: Captured, here: string | undefined): Promise<string[]> {
  const { repository, environment } = project;
  const now = environment.now();
  const since = new Date(now.getTime() - OTHER_BRANCHES.days * DAY).toISOString();
  const worked = captured.captures.flatMap(({ branches = {} }) =>
    Object.entries(branches).filter(([, at]) => at >= since),
  );
  const lines: string[] = [];
  for (const branch of new Set(worked.sort(([, a], [, b]) => (a < b ? 1 : -1)).map(([name]) => name))) {
    if (!repository || lines.length === OTHER_BRANCHES.shown) break;
    if (branch === here || branch === defaultBranch(repository) || !resolveRef(repository, `refs/heads/${branch}`))
      continue;
    const handover = readHandover(project, branch, captured);
    if (handover && openWork(handover).length > 0 && (await fateOf(project, branch)) === 'open')
      lines.push(`${toCodeSpan(branch)}, not merged: ${oneLine(handover, now)}`);
  }
  return lines;
}

async function contradictions(project: Project, lines: readonly Line[]): Promise<Map<string, string>> {
  // Without a code span or a slash, a sentence of this kind names nothing that can be looked up.
  const claims = lines.filter(({ isClaim, text }) => isClaim && /`|\w\/\w/.test(text)).map(({ text }) => text);
  if (claims.length === 0) return new Map();
  const document = parseDocument(claims.join('\n'));
  const rot = await findRot(project, { path: 'handover', document });
  return new Map(
    rot
      .slice(-MARKS.most)
      .map(({ span, message }) => [
        claims[document.lines.indexOf(span.start)] ?? '',
        ` [STALE: ${toInline(shorten(message, MARKS.length))}]`,
      ]),
  );
}
