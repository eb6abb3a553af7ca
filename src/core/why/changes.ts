import { type Act, filesOf, type Turn } from '../record/acts';
import type { Session } from '../record/weave';
import { flatten } from '../text/words';
import { fits } from '../threads/cues';
import { type RequestKind, requestKind } from '../threads/subjects';
import { WHY_CUES } from './cues';

/** What one turn's edits of one file add up to. Lines are known by their marks. */
export interface LineChange {
  readonly path: string;
  readonly session: string;
  readonly turn: string;
  readonly thread?: string;
  /** When the turn began, and the commit that was checked out then. */
  readonly at: string;
  readonly base?: string;
  readonly added: readonly string[];
  /** Without those that the turn put into another file. */
  readonly removed: readonly string[];
  /** The file was written whole, so it may have had these lines before. */
  readonly whole?: boolean;
  /** The user reported a fault, or asked for something to go; or the turn settled a merge's conflicts. */
  readonly aim?: 'fix' | 'removal' | 'merge';
}

/** A session's changes, oldest first. One that only git or a command showed has no marks. */
export function changesOf({ head, turns }: Session): LineChange[] {
  let aim: LineChange['aim'];
  return turns.flatMap((turn, index) => {
    const request = flatten(turn.request?.text.slice(0, 600) ?? '');
    // "Yes" and "go on" carry on with what was asked before, and so does the work after a word in between.
    const isAside = turn.request?.midTurn === true;
    const kind = requestKind(request);
    const carriesOn = isAside || kind === 'assent' || (kind === 'go-on' && !isDetour(turns[index - 1], turn));
    if (turn.opens || !carriesOn) aim = aimOf(request, kind);
    const own = turn.acts.some(isConflict) ? 'merge' : isAside && aimOf(request, kind) === 'removal' ? 'removal' : aim;
    const files = netEdits(turn);
    const arrived = new Set([...files.values()].flatMap(({ added }) => [...added]));
    const { id, thread, at, commit: base } = turn;
    return [...files].map(([path, { added, removed, whole }]) => ({
      ...{ path, session: head.session, turn: id, thread, at, base, whole, aim: own },
      added: [...added],
      removed: [...removed].filter((mark) => !arrived.has(mark)),
    }));
  });
}

/** A request that was dealt with and changed nothing, after which the user said to go on with the work before it. */
export function isDetour(turn: Turn | undefined, next: Turn | undefined): boolean {
  if (!turn || turn.opens || requestKind(flatten(next?.request?.text || '?')) !== 'go-on') return false;
  const ending = turn.acts.findLast((act) => act.kind === 'ended')?.ending ?? 'finished';
  return ending === 'finished' && turn.acts.length > 0 && filesOf(turn).length === 0;
}

function isConflict(act: Act): boolean {
  return act.kind === 'ran' && /\bgit (?:merge|rebase|pull|cherry-pick)\b/.test(act.command) && Boolean(act.status);
}

function aimOf(request: string, kind: RequestKind): LineChange['aim'] {
  if (fits(WHY_CUES.removal, request.slice(0, 200))) return 'removal';
  return kind === 'complaint' || fits(WHY_CUES.fix, request.slice(0, 200)) ? 'fix' : undefined;
}

function netEdits({ acts }: Turn) {
  const files = new Map<string, { added: Set<string>; removed: Set<string>; whole?: boolean }>();
  const fileAt = (path: string, whole?: boolean) => {
    const file = files.get(path) ?? { added: new Set<string>(), removed: new Set<string>(), whole };
    files.set(path, file);
    return file;
  };
  for (const act of acts) {
    if (act.kind === 'changed') for (const path of act.files) fileAt(path);
    for (const { path, added = [], removed = [], whole } of act.kind === 'edited' ? act.files : []) {
      const file = fileAt(path, whole);
      for (const mark of removed) if (!file.added.delete(mark)) file.removed.add(mark);
      for (const mark of added) if (!file.removed.delete(mark)) file.added.add(mark);
    }
  }
  return files;
}
