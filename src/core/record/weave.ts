import { flatten } from '../text/words';
import type { Act, StoredAct, Turn, Where } from './acts';
import type { Entry, EventEntry, ReadEntry } from './entries';
import { emptyHead, foldHead, hasHad, type Head } from './head';
import type { Said } from './observed';

/** A session as it stands: each thing once, in its order, without what the user took back. */
export interface Session {
  readonly head: Head;
  readonly turns: readonly Turn[];
  readonly told: readonly (Entry & { type: 'told' })[];
  readonly steered: readonly (Entry & { type: 'steered' })[];
  readonly heard?: readonly (Entry & { type: 'heard' })[];
}

/** Milliseconds between a prompt's hook and its row. */
const SAME_MOMENT = 3000;

/** The loom's own copy of a stored act. A long session has thousands, so each is completed in place. */
type Dated = StoredAct & { at: string; worktree: string; branch?: string };

interface Strand {
  readonly id: string;
  at: string;
  request?: Dated & Said;
  /** The prompt as its hook brought it. */
  readonly hook?: EventEntry;
  /** The transcript that has its request; absent while only a hook does. */
  from?: string;
  recorded: Dated[];
  readonly hooked: Dated[];
}

/**
 * One sequence from what hooks brought at once and what the transcript brought later. What both have is taken from
 * the transcript, which knows the order.
 */
export function weave(entries: readonly Entry[]): Session {
  const head = emptyHead();
  const loom = new Loom();
  const threads = new Map<string, string>();
  const told: Session['told'][number][] = [];
  let clock = '';
  for (const entry of entries) {
    // Of two hooks that had the same thing to say, only the first said it.
    if (entry.type === 'told') told.push({ ...entry, told: entry.told.filter((offer) => !hasHad(head, offer)) });
    if (!foldHead(head, entry)) continue;
    if (entry.type === 'took') threads.set(entry.turn, entry.thread);
    if (entry.type !== 'event' && entry.type !== 'read') continue;
    clock = latest(clock, entry.at, entry.type === 'event' ? entry.after : undefined);
    if (entry.type === 'event') loom.addEvent(entry, clock);
    else loom.addReading(entry, clock);
  }
  const strands = head.reading.subagent ? [] : loom.finish();
  const requests = strands.filter(({ request }) => request && !request.midTurn && !request.byClient);
  const who = head.headless && requests.length <= 1 ? 'script' : 'user';
  const place = placer(loom.branches);
  let [thread, commit]: (string | undefined)[] = [];
  const turns = strands.map((strand, index): Turn => {
    const { id, hook } = strand;
    const branch = hook?.branch ?? strand.request?.branch;
    const request = strand.request && place({ ...strand.request, at: strand.at, branch });
    const acts = inOrder(strand, strands.slice(index + 1, index + 4)).map(place);
    const taken = threads.get(id) ?? threads.get(hook?.acts?.[0]?.id ?? '');
    thread = taken ?? thread;
    commit = hook?.commit ?? commit;
    const at = request?.at ?? acts[0]?.at ?? strand.at;
    return {
      id,
      at,
      request,
      who: request?.byClient ? 'client' : who,
      commit,
      thread,
      opens: taken !== undefined,
      acts,
    };
  });
  const heard = entries.filter((entry) => entry.type === 'heard');
  return { head, turns, told, heard, steered: entries.filter((entry) => entry.type === 'steered') };
}

class Loom {
  private strands: Strand[] = [];
  /** The turn that the transcript has reached. */
  private current: Strand | undefined;
  /** What hooks have brought since the last reading, besides prompts. */
  private loose: Dated[] = [];
  /** Each worktree's branch, as its first entry has it. */
  readonly branches = new Map<string, string>();
  private readonly known = new Set<string>();
  private readonly parents = new Set<string | undefined>();

  addEvent(entry: EventEntry, at: string): void {
    for (const stored of entry.acts ?? []) {
      const act = this.dated(stored, entry, at);
      act.branch ??= entry.branch;
      if (act.kind !== 'said') {
        this.loose.push(act);
        continue;
      }
      this.placeLoose();
      const last = this.strands.at(-1);
      const strand = { id: act.id, at, request: act, hook: entry, recorded: [], hooked: [] };
      // The transcript was read before the hook ran.
      const isTwin = last?.request && !last.hook && last.recorded.length + last.hooked.length === 0;
      if (isTwin && last.from !== undefined && isSame(act.text, last.request?.text ?? '')) {
        this.current = { ...last, hook: entry };
        this.strands.splice(-1, 1, this.current);
      } else this.strands.push(strand);
    }
  }

  addReading(entry: ReadEntry, now: string): void {
    const from = entry.transcript ?? '';
    if (entry.restarted) this.takeBackAllBut(entry.acts, from);
    const prompts = entry.acts.flatMap((act) => (act.kind === 'said' && !this.known.has(act.id) ? [act] : []));
    const twins = this.twinsOf(prompts);
    const awaited = new Set(twins.values());
    for (const stored of entry.acts) {
      if (this.known.has(stored.id)) {
        if (entry.restarted)
          this.current = this.strands.find(({ request }) => request?.id === stored.id) ?? this.current;
        continue;
      }
      this.known.add(stored.id);
      const before = this.current?.recorded.at(-1)?.at ?? this.current?.at;
      const given = stored.at && stored.at > now ? now : stored.at;
      const act = this.dated(stored, entry, given ?? before ?? this.strands[0]?.at ?? now);
      if (act.kind === 'rewound') this.rewind(act);
      else if (act.kind === 'said') this.begin(act, twins.get(stored), from, given);
      else {
        if (act.kind === 'ran' && act.byUser) this.unqueue(act.command);
        // The transcript may lack a prompt that a hook brought.
        const passed = this.after().findLast(
          (each) => !awaited.has(each) && (!this.current || each.at <= (given ?? '')),
        );
        this.current =
          passed ?? this.current ?? this.insert({ id: act.id, at: act.at, from, recorded: [], hooked: [] }, 0);
        act.at = latest(act.at, before, this.current.at);
        this.current.recorded.push(act);
      }
    }
    this.placeLoose();
  }

  finish(): Strand[] {
    this.placeLoose();
    // The transcript has gone past such a prompt, and nothing came of it: another hook blocked it, or the user withdrew it.
    const reached = this.strands.findLastIndex(({ from }) => from !== undefined);
    return this.strands.filter(
      ({ from, recorded, hooked }, index) =>
        from !== undefined || index > reached || recorded.length + hooked.length > 0,
    );
  }

  private dated(stored: StoredAct, entry: Where, at: string): Dated {
    const worktree = stored.worktree ?? entry.worktree;
    if (!this.branches.has(worktree)) this.branches.set(worktree, entry.branch);
    return Object.assign({}, stored, { at, worktree });
  }

  /** The same words may have been said before, so of several the nearest in time is taken, and else the last. */
  private twinsOf(prompts: readonly (StoredAct & Said)[]): Map<StoredAct, Strand> {
    const twins = new Map<StoredAct, Strand>();
    const waiting = this.strands
      .slice(-40)
      .filter(({ from }) => from === undefined)
      .reverse();
    const apart = (strand: Strand, { at = strand.at }: StoredAct) => Math.abs(Date.parse(at) - Date.parse(strand.at));
    const pair = (fits: (hooked: string, act: StoredAct & Said, strand: Strand) => boolean) => {
      const paired = new Set(twins.values());
      for (const strand of waiting.filter((each) => !paired.has(each))) {
        const gap = (act: StoredAct & Said) => Math.floor(apart(strand, act) / 2000) + (act.midTurn ? 1e9 : 0);
        const [twin] = prompts
          .filter((act) => !twins.has(act) && strand.request && fits(strand.request.text, act, strand))
          .reverse()
          .sort((a, b) => gap(a) - gap(b));
        if (twin) twins.set(twin, strand);
      }
    };
    pair((hooked, { text }) => isSame(hooked, text));
    // A command or a timer's prompt may reach the hook in one form, and the transcript in another.
    pair((_, act, strand) => act.at !== undefined && !act.midTurn && apart(strand, act) < SAME_MOMENT);
    return twins;
  }

  private begin(act: Dated & Said, twin: Strand | undefined, from: string, given: string | undefined): void {
    const isRepeated = act.parent !== undefined && this.parents.has(act.parent);
    const sibling = isRepeated && this.strands.find(({ request }) => request?.parent === act.parent);
    if (sibling) this.cut(sibling);
    this.parents.add(act.parent);
    const { current } = this;
    if (!act.midTurn) this.unqueue(act.text);
    if (twin) {
      const byClient = twin.request?.byClient ?? act.byClient;
      this.current = Object.assign(twin, { from, request: { ...act, byClient, text: byClient ? '' : act.text } });
      return;
    }
    const earlier = this.after().filter(({ at, from: read }) => read === undefined && at <= (given ?? '')).length;
    const at = latest(act.at, current?.recorded.at(-1)?.at, current?.at);
    this.current = this.insert({ id: act.id, at, request: act, from, recorded: [], hooked: [] }, earlier);
  }

  /** A message or a command that waits in the queue is written when it is typed, and again when its time comes. */
  private unqueue(text: string): void {
    const strand = this.strands
      .slice(Math.max(0, this.index() - 2), this.index() + 1)
      .find(({ request }) => request?.midTurn && !request.answers && request.text === text);
    if (!strand) return;
    const index = this.strands.indexOf(strand);
    const before = this.strands[index - 1];
    if (!before) return;
    before.recorded.push(...strand.recorded);
    before.hooked.push(...strand.hooked);
    this.strands.splice(index, 1);
    if (this.current === strand) this.current = before;
  }

  private rewind({ from, turns }: Dated & { kind: 'rewound' }): void {
    const read = this.strands.slice(0, this.index() + 1);
    const first = turns
      ? read.filter(({ request }) => request && !request.midTurn).slice(-turns)[0]
      : read.find(({ request, recorded }) => from && [request, ...recorded].some((act) => act?.row === from));
    if (first) this.cut(first);
  }

  /** Takes back a turn, and those after it that the transcript has reached. */
  private cut(first: Strand): void {
    this.placeLoose();
    const start = this.strands.indexOf(first);
    this.strands.splice(start, Math.max(1, this.index() + 1 - start));
    this.current = this.strands[start - 1];
  }

  private takeBackAllBut(acts: readonly StoredAct[], from: string): void {
    const kept = new Set(acts.map(({ id }) => id));
    const start = this.strands.findIndex((each) => each.from === from || kept.has(each.request?.id ?? ''));
    // A client that compacts by rewriting its file has taken nothing back.
    if (start < 0 || acts[0]?.kind === 'compacted') return;
    this.placeLoose();
    this.strands = this.strands.filter(
      (each, index) => index < start || each.from === undefined || !each.request || kept.has(each.request.id),
    );
    this.current = this.strands.findLast((each) => each.from !== undefined);
  }

  private placeLoose(): void {
    for (const act of this.loose.splice(0)) {
      const strand = this.strands.findLast(({ at }) => at <= act.at);
      if (strand) strand.hooked.push(act);
      else if (act.kind !== 'ended') this.strands.unshift({ id: act.id, at: act.at, recorded: [], hooked: [act] });
    }
  }

  private insert(strand: Strand, skipped: number): Strand {
    this.strands.splice(this.index() + 1 + skipped, 0, strand);
    return strand;
  }

  private index(): number {
    return this.current ? this.strands.lastIndexOf(this.current) : -1;
  }

  private after(): Strand[] {
    return this.strands.slice(this.index() + 1);
  }
}

/** A turn's acts by time, without those of the hooks that the transcript has too. */
function inOrder({ recorded, hooked }: Strand, next: readonly Strand[]): Dated[] {
  if (hooked.length === 0) return recorded.sort(byTime);
  const written = [...recorded, ...next.flatMap((each) => (each.request?.midTurn ? each.recorded : []))];
  const isWritten = (act: Dated) =>
    written.some((other) => {
      // Gemini CLI reports all of a turn's replies as one text.
      if (act.kind === 'replied') return other.kind === 'replied' && flatten(act.text).endsWith(flatten(other.text));
      if (act.kind === 'ran')
        return other.kind === 'ran' && other.command === act.command && other.status !== undefined;
      return act.kind === 'edited' && other.kind === 'edited' && other.files[0]?.path === act.files[0]?.path;
    });
  return [...recorded, ...hooked.filter((act) => !isWritten(act))].sort(byTime);
}

function byTime(a: Dated, b: Dated): number {
  return Number(a.at > b.at) - Number(a.at < b.at);
}

/** Gives each act its place, and a time of its own, since times decide what outdates what. */
function placer(branches: Map<string, string>) {
  let clock = '';
  return <A extends Dated>(act: A) => {
    act.at = clock = act.at > clock ? act.at : new Date(Date.parse(clock) + 1).toISOString();
    act.branch ??= branches.get(act.worktree) ?? '';
    branches.set(act.worktree, (act.kind === 'ran' ? act.switched : undefined) ?? act.branch);
    return act as Act & A;
  };
}

/** A client may add a picture's or a file's name to what was typed. */
function isSame(hooked: string, recorded: string): boolean {
  const [a, b] = [flatten(hooked), flatten(recorded)];
  const overlaps = a !== '' && (b.includes(a.slice(0, 200)) || a.includes(b.slice(0, 200)));
  return a === b || (Math.min(a.length, b.length) >= 20 && overlaps);
}

function latest(...times: (string | undefined)[]): string {
  return times.reduce<string>((last, time = '') => (time > last ? time : last), '');
}
