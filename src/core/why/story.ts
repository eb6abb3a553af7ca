import type { Run } from '../record/model';
import type { Session } from '../record/weave';
import { shorten } from '../text/words';
import { workOf } from '../threads/fold';
import { type Passage, passagesOf } from '../threads/passages';
import { tellingIn } from '../threads/subjects';
import { isDetour, type LineChange } from './changes';

/** The conversation around one change. All that the assistant said is unverified. */
export interface Story {
  readonly thread: string;
  readonly by: string;
  /** The user's words. Empty where the record has none. */
  readonly request: string;
  /** A short answer or a message in mid-turn that came after the request, and the proposal that it took up. */
  readonly answer?: { readonly text: string; readonly to?: string };
  readonly reason?: string;
  /** The assistant's last words in that turn. */
  readonly report: string;
  /** What was tried and given up, or turned down by the user. */
  readonly dropped: readonly string[];
  /** The last run of each check after the edit. */
  readonly checks: readonly Pick<Run, 'command' | 'passed' | 'tally'>[];
}

const MOST = { request: 400, answer: 160, reason: 400, report: 500, dropped: 3, checks: 3, rounds: 3 };

/** `code` is the text in question, by which the reason is chosen. Undefined when the turn is gone or has no thread. */
export function storyOf(session: Session, { turn: id, path }: LineChange, code: string): Story | undefined {
  const index = session.turns.findIndex((each) => each.id === id);
  const turn = session.turns[index];
  if (!turn?.thread) return undefined;
  const near = session.turns.slice(Math.max(0, index - 20), index + 1);
  const turns = near.filter((each, place) => !isDetour(each, near[place + 1]));
  const { rounds = [] } = workOf({ ...session, turns }, turn.thread) ?? {};
  const round = rounds.at(-1);
  const asking =
    rounds.findLast(({ kind, request, midTurn }) => request && !midTurn && (kind === 'task' || kind === 'complaint')) ??
    round;
  const edit = turn.acts.findLastIndex((act) => act.kind === 'edited' && act.files.some((file) => file.path === path));
  const replies = turn.acts.flatMap((act, position) => (act.kind === 'replied' ? [{ ...act, position }] : []));
  const passages = replies.flatMap(({ text, position }) =>
    passagesOf(text).map((passage) => ({ ...passage, leads: position === edit - 1 })),
  );
  // The cause is often found in one turn, and the edit made after a "yes" in the next.
  const earlier = rounds
    .slice(asking ? rounds.indexOf(asking) : 0, -1)
    .slice(-MOST.rounds)
    .flatMap((each) => each.replies.flatMap((reply) => reply.passages));
  const all = [...earlier, ...passages];
  const reason = reasonIn(all, `${code} ${path.replace(/.*\//, '')}`);
  const refused = turns
    .slice(-2)
    .flatMap(({ acts, thread }) => (thread === turn.thread ? acts : []))
    .flatMap((act) => (act.kind === 'refused' && act.what === 'edit' && act.text?.includes(path) ? [act] : []));
  const since = { ...turn, acts: turn.acts.slice(Math.max(0, edit)) };
  const { runs = [] } = workOf({ ...session, turns: [since] }, turn.thread) ?? {};
  const last = replies.at(-1);
  const report = last && last.position > edit ? passagesOf(last.text).filter(({ kind }) => kind !== 'aside') : [];
  return {
    thread: turn.thread,
    by: session.head.by,
    request: shorten(asking?.request ?? '', MOST.request),
    answer: round && round !== asking ? { text: shorten(round.request, MOST.answer), to: round.answers } : undefined,
    reason: reason && shorten(reason, MOST.reason),
    report: shorten(report.map(({ text }) => text).join(' ') || (last?.text ?? ''), MOST.report),
    dropped: [
      ...all.flatMap(({ kind, text }) => (kind === 'failed' && text !== reason ? [shorten(text, 240)] : [])),
      ...refused.slice(0, 1).map(() => 'The user turned down an edit of this file.'),
    ].slice(-MOST.dropped),
    checks: runs.slice(-MOST.checks).map(({ command, passed, tally }) => ({ command, passed, tally })),
  };
}

/** The passage that gives a cause or a choice, and has most to do with the code. */
function reasonIn(passages: readonly (Passage & { leads?: boolean })[], code: string): string | undefined {
  const wanted = new Set(tellingIn(code));
  const explains = ({ kind }: Passage) => kind === 'finding' || kind === 'decision';
  const scored = passages.flatMap((passage) => {
    if (passage.kind === 'aside' || passage.kind === 'question' || (passage.kind === 'narration' && !passage.leads))
      return [];
    const shared = Math.min(4, tellingIn(passage.text).filter((term) => wanted.has(term)).length);
    // Among many findings, one that names little of the code is about something else.
    const isApt = shared > 1 || passage.leads === true || passages.filter(explains).length <= 2;
    const score = shared + (explains(passage) ? 3 : 0) + (passage.leads ? 1 : 0);
    return isApt && score >= 3 ? [{ text: passage.text, score }] : [];
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.text;
}
