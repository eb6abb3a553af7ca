import type { Document } from '../document/model';
import { describeAge } from '../freshness/freshness';
import type { Change } from '../journal/records';
import { type ClosedSession, type JournalState, latestUpdate, type Session } from '../journal/state';
import { logEntry, STATE_BLOCK } from '../project/changes';
import { contains } from '../text/edits';
import { toCodeSpan, toInline, toQuoted } from '../text/inline';
import { excerpt } from '../text/secrets';
import { ago, count, dayOf, listSome, shorten } from '../text/words';
import { countRot, partsOf, type Rot, type Topic } from './boot-parts';
import { type Part, type Unit } from './budget';
import { onlyNamesThread } from './summary';

/** How much of the past a boot carries. Rules, critical context and open tasks always come. */
export type Memory = 'fresh-start' | 'carry-context' | 'full-history';

export interface WorkingTree {
  readonly branch?: string;
  readonly head?: string;
  readonly ahead: number;
  readonly behind: number;
  readonly changed: readonly string[];
  readonly operation?: string;
}

export interface BootFacts {
  /** The session's task is not known yet. */
  readonly brief?: boolean;
  readonly now: Date;
  readonly project: string;
  readonly file: string;
  /** Where the file is, if that is not `file`. */
  readonly shownAs?: string;
  readonly branch?: string;
  readonly state: JournalState;
  /** Absent when the file cannot be read. */
  readonly document?: Document;
  /** The project's own handshake, when a further crew member boots: its rules bind everyone. */
  readonly shared?: { readonly file: string; readonly document: Document };
  readonly age?: { readonly updated: Date; readonly stale: boolean };
  /** Subjects of the commits since the last update, newest first. */
  readonly commits: readonly string[];
  readonly rot: readonly Rot[];
  readonly tree?: WorkingTree;
  readonly warnings: readonly string[];
  readonly continuations: readonly { readonly paragraphs: readonly string[]; readonly source: string }[];
  readonly unfinished: readonly (Session | ClosedSession)[];
  /** A line for each other live session. */
  readonly crew: readonly string[];
  /** The rules that are kept outside the file, and what the user has said. */
  readonly rules: readonly Part[];
  /** Parts from elsewhere: the user's style, waiting messages, how to record a note. */
  readonly extra: readonly Part[];
  readonly memory: Memory;
}

const LOG_LEAD = /^[-*+] \d{4}-\d\d-\d\d \([^)]*\): /;
const RECENT = { history: 3, done: 5 };

/** A boot context before it is fitted. The handover goes between `before` and `after`, in the room that they leave. */
export interface Outline {
  readonly head: string;
  readonly before: readonly Part[];
  readonly after: readonly Part[];
}

/** However long the handshake is, the handover may have this share of the budget. */
const HANDOVER_SHARE = 0.5;

/** The bytes that the handover may take of a budget. */
export function roomForHandover({ head: opening, before, after }: Outline, bytes: number): number {
  const essential = [...before, ...after].filter(({ tier, units }) => tier === 1 && units.length > 0);
  const text = essential.flatMap(({ title, units }) => [`\n## ${title}`, ...units.map((unit) => unit.text)]).join('\n');
  return Math.max(0.88 * bytes - Buffer.byteLength(opening + text), HANDOVER_SHARE * bytes);
}

/** What a new session starts from. */
export function bootOutline(facts: BootFacts): Outline {
  const { document, shared, memory } = facts;
  const own = document && withLocalHistory(partsOf(document, facts.rot), document, facts);
  const common = shared && partsOf(shared.document);
  const carries = memory !== 'fresh-start';
  const isWanted = (text: string) => !facts.brief || memory === 'full-history' || !onlyNamesThread(text);
  const told = carries ? facts.continuations.flatMap(({ paragraphs }) => paragraphs).filter(isWanted) : [];
  const past = (part: Part | undefined, units: (all: readonly Unit[]) => Unit[], recent: number) =>
    part && carries && { ...part, units: units(part.units).slice(0, memory === 'full-history' ? undefined : recent) };
  const log = (all: readonly Unit[]) =>
    all.filter(({ text }) => {
      const summary = text.replace(LOG_LEAD, '');
      return isWanted(summary) && !told.some((paragraph) => paragraph.startsWith(summary));
    });

  const before = [
    listPart('Warnings', facts.warnings),
    own?.identity,
    own?.rules,
    common && { ...common.rules, title: 'Project rules', source: shared.file },
    ...facts.rules,
    own?.critical,
    common && { ...common.critical, title: 'Critical for the project', source: shared.file },
    own?.inflight,
    own?.blocked,
    own?.next,
    listPart(
      `Queued, not yet in ${facts.file}`,
      facts.state.pending.flatMap((change) => (change.file === facts.file ? queuedLine(change, facts.branch) : [])),
    ),
  ];
  const after = [
    {
      title: 'Continuation note',
      tier: 1,
      units: told.map((text) => ({ text })),
      source: facts.continuations.at(-1)?.source,
    } as const,
    listPart(
      'Unfinished sessions',
      carries
        ? facts.unfinished
            .slice(-3)
            .reverse()
            .map((session) => unfinishedLine(session, facts.now))
        : [],
    ),
    listPart('Repository now', liveLines(facts)),
    ...facts.extra,
    own?.state,
    own?.questions,
    own?.decisions,
    own?.context,
    own?.tools,
    own?.parked,
    past(own?.history, log, own?.history.units.some(({ heading }) => heading) ? Infinity : RECENT.history),
    past(own?.done, (all) => all.toReversed(), RECENT.done),
    own?.crew,
    own?.other,
  ];
  const present = (parts: readonly (Part | false | undefined)[]) =>
    parts.filter((part) => part !== undefined && part !== false);
  return { head: head(facts), before: present(before), after: present(after) };
}

export function listPart(title: string, lines: readonly string[], tier: Part['tier'] = 1): Part {
  return { title, tier, units: lines.map((line) => ({ text: `- ${line}` })) };
}

/** Splices in the summaries and facts that a side branch keeps out of the file. */
function withLocalHistory(
  parts: Record<Topic, Part>,
  document: Document,
  { state, file, branch }: BootFacts,
): Record<Topic, Part> {
  const summaries = state.closed
    .filter((close) => close.summary && !close.write && close.file === file && close.branch === branch)
    .map((close) => ({ text: `- ${logEntry(close, close.summary ?? '')}` }));
  const history = { ...parts.history, units: [...summaries.reverse(), ...parts.history.units] };
  const local = latestUpdate(state, { file, branch }, (update) => update.state !== undefined);
  if (!local?.state || local.write) return { ...parts, history };
  const block = document.generated.find(({ name }) => name === STATE_BLOCK)?.span;
  const isOwn = ({ line = 0 }: Unit) => !block || !contains(block, document.lines.span(line - 1));
  const units = [...parts.state.units.filter(isOwn), ...local.state.map((text) => ({ text }))];
  return { ...parts, history, state: { ...parts.state, units } };
}

function head({ project, file, shownAs = file, age, commits, rot, now }: BootFacts): string {
  const dated =
    age && `Last updated ${dayOf(age.updated)} (${describeAge(age.updated, now, commits.length, countRot(rot))}).`;
  const sentences = [
    `This is your handshake, ${shownAs}: what earlier sessions left for you.`,
    dated,
    age?.stale && 'It is stale, so check what you rely on.',
    rot.length > 0 && 'The repository contradicts each line marked STALE.',
  ];
  return `# Handshake: ${toInline(shorten(project, 60))}\n${sentences.filter(Boolean).join(' ')}`;
}

function liveLines({ brief, tree, commits, crew }: BootFacts): string[] {
  const lines: string[] = [];
  if (tree) {
    const where = tree.branch ? `Branch ${toCodeSpan(tree.branch)}` : 'Detached HEAD';
    const facts = [
      tree.head ? `${where} at ${tree.head.slice(0, 7)}` : `${where}, no commits yet`,
      tree.ahead > 0 && `${tree.ahead} ahead of its upstream`,
      tree.behind > 0 && `${tree.behind} behind its upstream`,
      tree.operation && `a ${tree.operation} is in progress`,
    ];
    const changed =
      tree.changed.length > 0
        ? `Uncommitted: ${listSome(tree.changed.map(toCodeSpan), brief ? 3 : 6)}`
        : 'Nothing uncommitted';
    lines.push(`${facts.filter(Boolean).join(', ')}. ${changed}.`);
  }
  if (commits.length > 0) {
    lines.push(
      `Committed since the last update: ${listSome(
        commits.map((subject) => toQuoted(excerpt(subject, 72))),
        brief ? 2 : 5,
      )}.`,
    );
  }
  return [...lines, ...crew];
}

function unfinishedLine(session: Session | ClosedSession, now: Date): string {
  const isOpen = 'notes' in session;
  const sentences = [
    `Session ${toCodeSpan(shorten(isOpen ? session.id : session.session, 40))} (${toInline(session.by)}) did not close; last active ${since(isOpen ? session.active : session.at, now)}.`,
    isOpen && session.notes.length > 0 && `Its ${count(session.notes.length, 'note is', 'notes are')} kept.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function queuedLine(change: Change, branch: string | undefined): string[] {
  const elsewhere = change.branch && change.branch !== branch ? ` (for branch ${toCodeSpan(change.branch)})` : '';
  if (change.type === 'task')
    return [`${change.to ? `renamed to ${toQuoted(change.to)}` : 'deleted'}: ${toInline(change.text)}${elsewhere}`];
  if (change.type === 'note') return [`${change.kind}: ${toInline(change.text)}${elsewhere}`];
  return change.type === 'close' && change.summary ? [logEntry(change, change.summary) + elsewhere] : [];
}

function since(time: string, now: Date): string {
  return ago(now.getTime() - Date.parse(time));
}
