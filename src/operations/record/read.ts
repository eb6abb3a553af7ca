import { isUsersCommand, type StoredAct } from '../../core/record/acts';
import { admit, overhear, type Surroundings } from '../../core/record/admit';
import { type Barrier, isPausedAt } from '../../core/record/barrier';
import type { ReadingState, Source } from '../../core/record/entries';
import { cleanText, withoutPrivate } from '../../core/record/exchange';
import { type Head, promptMark } from '../../core/record/head';
import type { PlanStep } from '../../core/record/model';
import type { Observed, Recorded } from '../../core/record/observed';
import { joinCalls, type Waiting } from '../../core/record/tools';
import { shortHash } from '../../core/text/hash';
import { readBarrier } from '../../io/record/barrier';
import type { SessionLog, Store } from '../../io/record/log';
import { NOBODY, own, ownerOf } from '../../io/record/owners';
import { holderOf, surroundingsOf } from '../../io/record/surroundings';
import { readTranscript, removeOwnTranscript, statTranscript } from '../../io/transcripts/read';

const LONGEST_WAITING = 8000;
const MOST_STEPS = 40;

/** Whether a session's transcript holds rows that its log does not. */
export function isBehind({ transcript, reading }: Head): boolean {
  const size = statTranscript(transcript)?.size;
  return Boolean(size) && (reading.transcript !== transcript || reading.cursor?.size !== size);
}

/**
 * Adds to a log what its transcript has gained. `source` names a session that no hook has seen, with the worktree
 * where it ran. After `deadline`, on the clock of `performance`, the rest is left for the next call.
 */
export function readInto(
  log: SessionLog,
  store: Store,
  now: Date,
  { source = log.head, deadline = Infinity }: { source?: Source & { worktree: string }; deadline?: number } = {},
): void {
  const { session, by, transcript, worktree } = source;
  if (transcript === undefined) return;
  const around = surroundingsOf(store, worktree);
  const intake = new Intake(log, store, by, around);
  const state = () => intake.state;
  const known = log.head.reading;
  const isSameFile = known.transcript === transcript;
  intake.begin(
    isSameFile ? known : { ...known, cursor: undefined, waiting: undefined, subagent: undefined, transcript },
  );

  let restarted = false;
  const commit = () => {
    const branch = log.head.hooked ? log.head.branch : around.branch;
    const { acts, claimed, barred } = intake.take();
    own(store, claimed, log.key);
    own(store, barred, NOBODY);
    const place = { at: now.toISOString(), session, by, transcript, worktree, branch };
    const read = { serial: log.head.readings, acts, reading: state(), restarted: restarted || undefined };
    return log.append({ type: 'read', ...place, ...read }) !== undefined;
  };
  for (const piece of readTranscript(by, transcript, state().cursor)) {
    if (piece.restarted) intake.begin({ transcript, since: known.since });
    restarted ||= piece.restarted === true;
    intake.add(piece.recorded);
    state().cursor = piece.cursor;
    if (piece.rows > 0)
      state().unreadable = (piece.recorded.length === 0 && piece.rows > 2 && !state().count) || undefined;
    // A conversation that was rewritten is stored in one step, since what it lacks counts as taken back.
    if (restarted) continue;
    // Another process has read these rows first, and reads on.
    if (!commit() || performance.now() > deadline) return;
  }
  if ((restarted && !commit()) || store.preview) return;
  if (state().cursor && removeOwnTranscript(transcript, state().cursor)) {
    state().cursor = undefined;
    restarted = false;
    commit();
  }
}

/** Decides which of a transcript's turns are this project's to keep, and makes acts of them. */
class Intake {
  state: ReadingState = {};
  private acts: StoredAct[] = [];
  private claimed: string[] = [];
  private barred: string[] = [];
  private waiting = new Map<string, Waiting>();
  private readonly barrier: Barrier;
  private readonly holders = new Map<string, ReturnType<typeof holderOf>>();

  constructor(
    private readonly log: SessionLog,
    private readonly store: Store,
    private readonly by: string,
    private readonly around: Surroundings,
  ) {
    this.barrier = readBarrier(store);
  }

  begin(state: ReadingState): void {
    this.state = { ...state, secrets: this.log.head.exchange.secrets };
    this.waiting = new Map(Object.entries(state.waiting ?? {}));
  }

  add(recorded: readonly Recorded[]): void {
    const { state } = this;
    let branch: string | undefined;
    for (const row of recorded) {
      if (!row.subagent) state.cwd = row.cwd ?? state.cwd;
      if (row.kind === 'header') {
        Object.assign(state, {
          subagent: row.isSubagent || state.subagent,
          headless: row.isHeadless ?? state.headless,
        });
        branch = row.branch ?? branch;
        continue;
      }
      for (const observed of joinCalls([row], this.waiting)) {
        this.observe({ ...observed, cwd: observed.cwd ?? state.cwd, branch: observed.branch ?? branch });
        branch = undefined;
      }
    }
  }

  take() {
    const isKept =
      this.waiting.size > 0 && this.state.away === undefined && !this.log.head.off && !isPausedAt(this.barrier);
    const clean = (_: string, value: unknown) =>
      typeof value === 'string' ? cleanText(value, LONGEST_WAITING, this.state) : value;
    this.state.waiting = isKept
      ? (JSON.parse(JSON.stringify(Object.fromEntries(this.waiting), clean)) as ReadingState['waiting'])
      : undefined;
    return { acts: this.acts.splice(0), claimed: this.claimed.splice(0), barred: this.barred.splice(0) };
  }

  private observe(observed: Observed): void {
    const { state, log } = this;
    const id = this.idOf(observed);
    const isWords = observed.kind === 'said' || observed.kind === 'replied' || observed.kind === 'compacted';
    const wasAway = state.away;
    const isPaused = isPausedAt(this.barrier, observed.at);
    if (log.head.off || isPaused || state.subagent || (observed.at ?? '~') <= (state.since ?? '')) {
      state.away = 'barred';
      if (isWords && !state.subagent) this.barred.push(id);
    } else if (observed.kind === 'said') state.away = this.whoseTurn(observed, id);
    // A conversation that goes on from another may start with that one's summary, or in the middle of its turn.
    else if ((isWords || isUsersCommand(observed)) && !state.began)
      state.away = this.claim(id) ?? state.away ?? this.whoseFolder(observed.cwd);

    const isPrivate = observed.kind === 'said' && withoutPrivate(observed.text) !== observed.text;
    state.partial ||= isPrivate || (state.away && state.away !== 'replayed') || undefined;
    if (observed.kind === 'listed') observed = { ...observed, steps: this.ownSteps(observed.steps) };
    if (observed.kind === 'compacted' && state.partial) return;
    if (observed.kind === 'compacted' && state.began) this.claimed.push(id);
    // A later turn that is kept may use a password from this one.
    if (state.away !== undefined) overhear(observed, state);
    if (state.away === undefined || observed.kind === 'rewound')
      this.acts.push(...admit(observed, id, state, this.around));
    else if (
      observed.kind === 'said' &&
      !observed.midTurn &&
      (state.began || wasAway === undefined) &&
      state.count !== 1
    )
      // It still ends the turn before it, and counts when turns are taken back.
      this.acts.push(...admit({ ...observed, answers: undefined, byClient: true }, id, {}, this.around));
    else if (state.away === 'foreign' && observed.kind === 'edited')
      this.acts.push(...admit(observed, id, state, this.around));
  }

  /** A to-do list is given whole each time, also with the steps from a turn that was not kept. */
  private ownSteps(steps: readonly PlanStep[]): PlanStep[] {
    const { state } = this;
    const isKept = state.away !== 'foreign' && state.away !== 'barred';
    const known = new Map(state.steps);
    const own = steps.filter(({ text }) => {
      const mark = promptMark(text);
      if (!known.has(mark)) known.set(mark, isKept || text === '');
      return known.get(mark);
    });
    state.steps = [...known].slice(-MOST_STEPS);
    return own;
  }

  /** A turn's words belong to the project in which its request was typed, and to the session in which it first stood. */
  private whoseTurn({ text, cwd, midTurn }: Observed & { kind: 'said' }, id: string): ReadingState['away'] {
    const { state, log } = this;
    const isHooked = log.head.awaited.includes(promptMark(cleanText(text, Infinity, state)));
    const elsewhere = this.claim(id);
    if (elsewhere === 'barred' || (elsewhere && !isHooked)) return elsewhere;
    const away = midTurn && state.count !== 1 ? state.away : isHooked ? undefined : this.whoseFolder(cwd);
    state.began ||= away === undefined || undefined;
    return away;
  }

  private whoseFolder(cwd: string | undefined): ReadingState['away'] {
    if (cwd === undefined) return undefined;
    const holder = this.holders.get(cwd) ?? holderOf(this.store, cwd);
    this.holders.set(cwd, holder);
    const isOurs = holder === 'this' || holder === 'gone' || (holder !== 'other' && this.state.began);
    return isOurs ? undefined : 'foreign';
  }

  private claim(id: string): ReadingState['away'] {
    const owner = ownerOf(this.store, id);
    if (owner === undefined) this.claimed.push(id);
    return owner === undefined || owner === this.log.key ? undefined : owner === NOBODY ? 'barred' : 'replayed';
  }

  /** A fork keeps each row's time and content, though some give it a new name. */
  private idOf(observed: Observed): string {
    const count = (this.state.count = (this.state.count ?? 0) + 1);
    const { kind, at, id } = observed;
    const content =
      'text' in observed
        ? observed.text?.slice(0, 2000)
        : kind === 'ran'
          ? `${observed.exitCode} ${observed.running} ${observed.command}`
          : JSON.stringify(observed).slice(0, 2000);
    const isWords = kind === 'said' || kind === 'replied' || kind === 'compacted';
    const name = at === undefined ? `${this.log.key} ${id} ${count}` : isWords ? at : `${at} ${id ?? count}`;
    return shortHash(`${this.by} ${kind} ${name} ${content}`).slice(-12);
  }
}
