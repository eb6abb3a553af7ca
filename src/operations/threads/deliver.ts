import { LOSSES } from '../../core/claims/model';
import { parseDocument } from '../../core/document/parse';
import { toInline } from '../../core/text/inline';
import { shorten } from '../../core/text/words';
import { describeContradiction } from '../../core/threads/completion';
import { layOut } from '../../core/threads/fit';
import type { Line } from '../../core/threads/lines';
import type { Handover } from '../../core/threads/model';
import type { Thread } from '../../core/threads/state';
import { tell } from '../../core/threads/text';
import type { Card } from '../../core/threads/card';
import { LEAST_WEIGHT } from '../../core/threads/weigh';
import type { Project } from '../../io/project';
import { findRot } from '../claims/rot';
import { contradictedReport } from './completion';
import type { Threads } from './current';

/** How much of a thread is told: when the user says to go on, when it is asked for, and with a request that follows from it. */
export const EXTENT = {
  whole: { bytes: 3950, least: LEAST_WEIGHT },
  asked: { bytes: 7000, least: 0.1 },
  card: { bytes: 2000, least: 0 },
};
/** Room for what the repository says against the assistant's words. */
const MARKS = { most: 3, length: 110 };

/** A thread as text. The assistant's words are held against the repository, like the claims of a handshake. */
export async function deliver(
  threads: Threads,
  card: Card,
  { bytes, least, about, lead: first }: { bytes: number; least: number; about?: string; lead?: string },
): Promise<{ thread: Thread; handover: Handover; text: string } | undefined> {
  const read = await threads.read(card, { lead: first, least });
  if (!read) return undefined;
  const { thread, handover } = read;
  const { project } = threads;
  const now = project.environment.now();
  const disproved = thread.state === 'merged' ? [] : await contradictedReport(project, handover);
  const warnings = disproved
    .map((each) => `CONTRADICTED: the last report says ${describeContradiction(each)}`)
    .join('\n');
  const told = (room: number) =>
    tell(handover, thread, now, {
      bytes: room - Buffer.byteLength(warnings),
      about,
      least: about === undefined ? least : LEAST_WEIGHT,
    });
  const { lead, lines } = told(bytes);
  // The thread's own edits may be what removed a thing, and work that is elsewhere is not contradicted by what is here.
  const isJudged = handover.worktree === project.root && (handover.files.length === 0 || thread.fate.changedSince);
  const marks = isJudged ? await contradictions(project, lines) : new Map<string, string>();
  const room = [...marks.values()].reduce((left, mark) => left - Buffer.byteLength(mark), bytes);
  const marked = (marks.size > 0 ? told(room).lines : lines).map((line) => ({
    ...line,
    text: line.text + (marks.get(line.text) ?? ''),
  }));
  return { ...read, text: [lead, warnings, layOut(marked)].filter(Boolean).join('\n\n') };
}

async function contradictions(project: Project, lines: readonly Line[]): Promise<Map<string, string>> {
  // Without a code span or a slash, a sentence of this kind names nothing that can be looked up.
  const claims = lines.filter(({ isClaim, text }) => isClaim && /`|\w\/\w/.test(text)).map(({ text }) => text);
  if (claims.length === 0) return new Map();
  const document = parseDocument(claims.join('\n'));
  const rot = await findRot(project, { path: 'handover', document });
  return new Map(
    rot
      // What this project never had, a conversation may mean of another.
      .filter(({ rule = '' }) => LOSSES.has(rule))
      .slice(-MARKS.most)
      .map(({ span, message }) => [
        claims[document.lines.indexOf(span.start)] ?? '',
        ` [STALE: ${toInline(shorten(message, MARKS.length))}]`,
      ]),
  );
}
