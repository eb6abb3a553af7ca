import { parseDocument } from '../../core/document/parse';
import { toInline } from '../../core/text/inline';
import { shorten } from '../../core/text/words';
import { describeContradiction } from '../../core/threads/completion';
import { layOut } from '../../core/threads/fit';
import type { Line } from '../../core/threads/lines';
import type { Handover } from '../../core/threads/model';
import type { Thread } from '../../core/threads/state';
import { tell } from '../../core/threads/text';
import type { Project } from '../../io/project';
import { findRot } from '../claims/rot';
import { contradictedReport } from './completion';

/** Bytes. More than `whole` adds little that a successor needs. A card is for a request that follows from the thread. */
export const ROOM = { whole: 4300, card: 1700 };
/** Room for what the repository says against the assistant's words. */
const MARKS = { most: 3, length: 110 };

/** A thread as text. The assistant's words are held against the repository, like the claims of a handshake. */
export async function deliver(
  project: Project,
  { thread, handover }: { thread: Thread; handover: Handover },
  { bytes = ROOM.whole, about }: { bytes?: number; about?: string } = {},
): Promise<string> {
  const now = project.environment.now();
  const disproved = thread.state === 'merged' ? [] : await contradictedReport(project, handover);
  const warnings = disproved
    .map((each) => `CONTRADICTED: the last report says ${describeContradiction(each)}`)
    .join('\n');
  const told = (room: number) => tell(handover, thread, now, { bytes: room - Buffer.byteLength(warnings), about });
  const { lead, lines } = told(bytes);
  // The thread's own edits may be what removed a thing, and work that is elsewhere is not contradicted by what is here.
  const isJudged = handover.worktree === project.root && (handover.files.length === 0 || thread.fate.changedSince);
  const marks = isJudged ? await contradictions(project, lines) : new Map<string, string>();
  const room = [...marks.values()].reduce((left, mark) => left - Buffer.byteLength(mark), bytes);
  const marked = (marks.size > 0 ? told(room).lines : lines).map((line) => ({
    ...line,
    text: line.text + (marks.get(line.text) ?? ''),
  }));
  return [lead, warnings, layOut(marked)].filter(Boolean).join('\n\n');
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
