import type { Turn } from '../../core/record/acts';
import type { Session } from '../../core/record/weave';
import { shortHash } from '../../core/text/hash';
import { type Card, cardOf } from '../../core/threads/card';
import { choose, isUnfinished } from '../../core/threads/choose';
import { openingsOf } from '../../core/threads/divide';
import { workOf } from '../../core/threads/fold';
import { handoverOf, type Viewpoint, weighty } from '../../core/threads/handover';
import type { Handover } from '../../core/threads/model';
import type { Project } from '../../io/project';
import { keyOf, logOf, type SessionLog, type Store } from '../../io/record/log';
import { sessionIn } from '../../io/record/session';
import { upToDate, type View, waitingIn } from '../../io/record/views';
import { defaultBranch } from '../../io/repository';
import { BranchNames } from '../../io/threads/branches';
import {
  findCard,
  listCards,
  recentCards,
  preparedHandover,
  saveCards,
  saveHandover,
  SEARCHED_BYTES,
} from '../../io/threads/cards';
import { catchUp } from '../record/catch-up';

/** Gives each turn its thread, which the log then keeps, and each thread its card. */
export const THREADS: View = { name: 'threads', version: 7, open: (store) => new Shelf(store) };

/** Brings the record and the threads up to date, within `budget` milliseconds each. Read threads from the project that it gives. */
export async function withThreads(project: Project, budget = Infinity, except?: string): Promise<Project> {
  catchUp(project, budget);
  return upToDate(project, THREADS, { budget, except }, (preview) => catchUp(preview, budget));
}

/** A thread's sessions, folded. `whole` has what weighs too little for `handover`, too. */
export function readThread(store: Store, id: string, ids: readonly string[], viewpoint: Viewpoint = {}) {
  const sessions = ids.map((each) => sessionIn(logOf(store, each)));
  const works = sessions.flatMap((session) => workOf(session, id) ?? []);
  const steered = sessions
    .flatMap((session) => session.steered.filter(({ thread }) => thread === id))
    .sort((a, b) => (a.at < b.at ? -1 : 1));
  const whole = handoverOf(id, works, {
    ...viewpoint,
    goal: steered.findLast(({ goal }) => goal)?.goal,
    settled: steered,
  });
  // New work opens it again.
  const asked = works.flatMap(({ rounds }) => rounds.filter(({ edits }) => edits).map(({ at }) => at));
  const closed = steered.findLast(({ done }) => done)?.at;
  const done = closed !== undefined && asked.every((at) => at <= closed);
  return { whole, handover: whole && weighty(whole), works, sessions, done };
}

/** A thread's whole handover: the one that the last turn's end has prepared, if that still holds. */
export function handoverFor(store: Store, { id, sessions }: Card, lead?: string): Handover | undefined {
  const prepared = preparedHandover(store, id);
  const isLedAlike = lead === undefined || lead === prepared?.session || !sessions.includes(lead);
  const keys = sessions.map(keyOf);
  if (prepared && isLedAlike && !waitingIn(store, THREADS).some((key) => keys.includes(key))) return prepared;
  return readThread(store, id, sessions, { lead }).whole;
}

/** An id that no thread has yet. */
export function newThreadId(store: Store, turn: string, isTaken: (id: string) => boolean = () => false): string {
  for (let salt = 0; ; salt++) {
    const id = `t-${shortHash(`${turn} ${salt}`).slice(-6)}`;
    if (!isTaken(id) && !findCard(store, id)) return id;
  }
}

class Shelf {
  private readonly changed = new Map<string, Card | undefined>();
  private latest: Handover | undefined;
  private stored: Card[] | undefined;
  private readonly names: BranchNames;
  private readonly trunk: string | undefined;

  constructor(private readonly store: Store) {
    this.names = new BranchNames(store.repository);
    this.trunk = store.repository && defaultBranch(store.repository);
  }

  add(session: Session, log: SessionLog, since: string): void {
    const { trunk, names } = this;
    const openings = openingsOf(session.turns, { trunk, isRenamed: (from, to) => names.renamed(from) === to }, since);
    const own = new Set(session.turns.flatMap(({ thread }) => thread ?? []));
    for (const turn of openings) {
      const thread = this.threadFor(turn, own, session.head);
      own.add(thread);
      log.append({ type: 'took', at: turn.at, turn: turn.id, thread, byView: true });
    }
    const id = session.head.session;
    // Its turns in a thread may all have been taken back.
    const before = recentCards(this.store).filter(({ sessions }) => sessions.includes(id));
    for (const thread of new Set([...own, ...before.map((card) => card.id)])) {
      const others = (this.changed.get(thread) ?? findCard(this.store, thread))?.sessions ?? [];
      const { whole, handover, works, done } = readThread(this.store, thread, [...new Set([...others, id])]);
      this.changed.set(thread, handover && cardOf(handover, works, done));
      if (thread === this.latest?.thread || (whole && whole.at >= (this.latest?.at ?? ''))) this.latest = whole;
    }
  }

  save(): void {
    if (this.changed.size > 0) saveHandover(this.store, this.latest);
    saveCards(this.store, this.changed);
  }

  /** No hook has decided it: the session was read from disk, or has changed its subject. */
  private threadFor(turn: Turn, own: ReadonlySet<string>, { hooked }: Session['head']): string {
    const { request, at } = turn;
    const { branch = '', worktree } = request ?? turn.acts[0] ?? {};
    const cards = this.cards().filter(({ began }) => began <= at);
    const here = cards.filter((card) => card.branch === branch && (branch !== '' || card.worktree === worktree));
    const isTrunk = branch === '' || branch === (this.trunk ?? branch);
    const { clear, goesOn, isApart, isItsPlan } =
      turn.who === 'script' ? { goesOn: false } : choose(request?.text ?? '', cards, { here, isTrunk });
    // The prompt's own hook may still be choosing. Until it has, the session is not told of as part of other work.
    const isChoosing = hooked && own.size === 0 && turn.acts.length === 0;
    const carriesOn =
      clear &&
      (isItsPlan === true ||
        (here.includes(clear) && (goesOn || (!isApart && !isChoosing && isUnfinished(clear, turn.commit)))));
    if (carriesOn && (own.size === 0 || clear.id !== [...own].at(-1))) return clear.id;
    return newThreadId(this.store, turn.id, (id) => own.has(id) || this.changed.has(id));
  }

  private cards(): Card[] {
    this.stored ??= listCards(this.store, SEARCHED_BYTES / 10);
    const changed = [...this.changed.values()].filter((card) => card !== undefined);
    return [...changed, ...this.stored.filter(({ id }) => !this.changed.has(id))].sort((a, b) =>
      a.at < b.at ? 1 : -1,
    );
  }
}
