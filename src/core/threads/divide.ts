import { filesOf, reportOf, type Turn } from '../record/acts';
import { flatten } from '../text/words';
import { fits, REQUEST_CUES } from './cues';
import { isWork } from './fold';
import { leavesSubject, requestKind, tellingIn } from './subjects';

/**
 * The share of a request's words that the work before it may have had: while that is uncommitted, and once it is
 * committed. And of the answer's words, where the turn changed nothing.
 */
const SHARED = { open: 0, committed: 0.34, answer: 0.34 };
/** A thread's subject is that of its first request and of this many turns before the one in question. */
const REMEMBERED = 4;

export interface Branches {
  readonly trunk: string | undefined;
  isRenamed(from: string, to: string): boolean;
}

/** The turns of a session that begin a piece of work and have no thread of their own yet. Those before `since` have been judged. */
export function openingsOf(turns: readonly Turn[], branches: Branches, since = ''): Turn[] {
  const decided = turns.findLastIndex(({ opens }) => opens);
  let stretch: Turn[] = [];
  return turns.slice(Math.max(0, decided)).filter((turn) => {
    const isFirst = stretch.length === 0;
    if (!turn.opens && (!isWork(turn) || (isFirst && isGreeting(turn)))) return false;
    const opens = turn.opens || isFirst || (turn.at >= since && beginsOtherWork(turn, stretch, branches));
    if (opens) stretch = [];
    stretch.push(turn);
    return opens && !turn.opens;
  });
}

const words = new WeakMap<Turn, Set<string>>();

function tellingOf(turn: Turn): Set<string> {
  const texts = () => [turn.request?.text.slice(0, 3000), reportOf(turn).slice(0, 3000), ...filesOf(turn)];
  const known = words.get(turn) ?? new Set(tellingIn(texts().join(' ')));
  words.set(turn, known);
  return known;
}

function isGreeting({ request, acts }: Turn): boolean {
  const isIdle = acts.every(({ kind }) => kind === 'replied' || kind === 'ended');
  return isIdle && request !== undefined && fits(REQUEST_CUES.greeting, request.text);
}

function beginsOtherWork(turn: Turn, stretch: readonly Turn[], branches: Branches): boolean {
  const { request } = turn;
  if (!request?.text || request.midTurn) return false;
  const recent = [...new Set([...stretch.slice(0, 1), ...stretch.slice(-REMEMBERED)])];
  const acts = recent.flatMap((each) => [...(each.request ? [each.request] : []), ...each.acts]);
  const edit = acts.findLast(({ kind }) => kind === 'edited' || kind === 'changed');
  const commit = acts.findLast((act) => act.kind === 'ran' && act.commits);
  const hasMoved =
    turn.commit !== undefined && turn.commit !== stretch.findLast((each) => filesOf(each).length > 0)?.commit;
  const isCommitted = edit !== undefined && ((commit?.at ?? '') > edit.at || hasMoved);

  const branch = (commit && commit.at > (edit?.at ?? '') ? commit : (edit ?? acts.at(-1)))?.branch ?? request.branch;
  const files = new Set(recent.flatMap(filesOf));
  const sharesFiles = filesOf(turn).some((path) => files.has(path));
  const isElsewhere =
    ![branch, acts.at(-1)?.branch].includes(request.branch) || (request.branch !== branch && isCommitted);
  if (isElsewhere && !branches.isRenamed(branch, request.branch)) {
    const kind = requestKind(flatten(request.text));
    // Work that began on the default branch goes along to a branch of its own.
    const isTakenAlong = branch === branches.trunk && !isCommitted && (sharesFiles || !leaves(SHARED.committed));
    if (!isTakenAlong && (kind === 'task' || kind === 'complaint' || (filesOf(turn).length > 0 && !sharesFiles)))
      return true;
  }
  // Another session may carry the plan out and join this thread, which must then not be that of the finished work.
  const onlyPlans = turn.acts.some(({ kind }) => kind === 'planned') && filesOf(turn).length === 0;
  if (onlyPlans && isCommitted && !fits(REQUEST_CUES.assent, request.text)) return true;
  const last = stretch.at(-1)?.acts.findLast((act) => act.kind === 'ended');
  if (edit === undefined || sharesFiles || (last && last.ending !== 'finished')) return false;
  return leaves(isCommitted ? SHARED.committed : SHARED.open);

  function leaves(share: number): boolean {
    const isKnown = (term: string) => recent.some((each) => tellingOf(each).has(term));
    if (!leavesSubject(request?.text ?? '', isKnown, share)) return false;
    // A remark such as "Not true" has no word of its subject, but the answer to it does.
    const answer = filesOf(turn).length > 0 ? [] : tellingIn(reportOf(turn).slice(0, 3000));
    return answer.filter(isKnown).length <= SHARED.answer * answer.length;
  }
}
