import type { TurnEnding } from '../record/model';
import { shorten } from '../text/words';
import { fits, REPLY_CUES } from './cues';
import type { Handover } from './model';
import { openSteps } from './plans';
import { titleOf } from './requests';
import { tellingIn } from './subjects';
import type { Round, TouchedFile, Work } from './work';

/** What is known of a thread without reading its sessions: enough to list it, to find it, and to ask git how it stands. */
export interface Card {
  readonly id: string;
  readonly goal: string;
  /** The assistant that worked on it last, and when. */
  readonly by: string;
  readonly at: string;
  readonly began: string;
  /** The name that its branch had then; empty for none. */
  readonly branch: string;
  readonly worktree: string;
  /** The commits on which its first and its last turn began. */
  readonly base?: string;
  readonly seen?: string;
  /** The latest last. */
  readonly sessions: readonly string[];
  /** Newest first, with a few marks of each. */
  readonly files: readonly Omit<TouchedFile, 'at'>[];
  /** The subject of a commit that was made for its goal. */
  readonly subject?: string;
  /** It made a commit after its last edit. */
  readonly committed?: boolean;
  /** Some of it was done in another clone, so edits that are missing here need not be lost. */
  readonly imported?: boolean;
  readonly ending: TurnEnding;
  /** What waits for the user. An offer to do the next chore does not. */
  readonly question?: string;
  /** The last check that is red, and whether the code has changed since. */
  readonly red?: { readonly command: string; readonly failing: readonly string[]; readonly isOutdated?: boolean };
  /** The first open step, and how many there are. */
  readonly next?: { readonly text: string; readonly steps: number };
  /** The mark of the plan that its last turn wrote, and did not begin. */
  readonly plan?: string;
  /** The user has closed it. */
  readonly done?: boolean;
  /** Its most telling words with a space on each side, in three classes by weight, which `|` separates. */
  readonly terms: string;
}

const MOST = { files: 12, marked: 6, marks: 6, terms: 300, sessions: 25 };

export function cardOf(handover: Handover, works: readonly Work[], done: boolean): Card {
  const { thread: id, goal, requests, by, at, branch = '', worktree, ending, questions, checks } = handover;
  const inOrder = works.toSorted((a, b) => (a.at < b.at ? -1 : 1));
  const rounds = works.flatMap((work) => work.rounds).sort((a, b) => (a.at < b.at ? -1 : 1));
  const touched = inOrder.flatMap(({ files }) => files).reverse();
  const files = touched.filter((file, index) => touched.findIndex(({ path }) => path === file.path) === index);
  const red = checks.findLast(({ passed }) => passed === false);
  const steps = openSteps(handover);
  const latest = inOrder.at(-1);
  const question = questions.findLast((text) => !fits(REPLY_CUES.offer, text));
  const subject = subjectFor(handover.replacedGoal ?? goal, inOrder, rounds);
  return {
    id,
    goal: shorten(titleOf(goal ?? requests.at(-1)?.text ?? ''), 300),
    by,
    at,
    began: rounds[0]?.at ?? at,
    branch,
    worktree,
    base: rounds[0]?.commit,
    seen: rounds.at(-1)?.commit,
    sessions: inOrder.map(({ session }) => session).slice(-MOST.sessions),
    files: files.slice(0, MOST.files).map(({ path, added, removed, wasDirty }, index) => {
      const some = (marks: readonly string[]) => (index < MOST.marked ? spread(marks) : []);
      return { path, added: some(added), removed: added.length > 0 ? [] : some(removed), wasDirty };
    }),
    subject: subject && shorten(subject, 64),
    committed:
      rounds.some(({ commits = '' }) => files.every((file) => commits > file.at) && commits !== '') || undefined,
    ending,
    question: question && shorten(question, 200),
    red: red && {
      command: shorten(red.command, 60),
      failing: red.failing.slice(0, 3).map((name) => shorten(name, 80)),
      isOutdated: red.changedSince || undefined,
    },
    next: steps[0] && { text: shorten(steps[0].text, 80), steps: steps.length },
    plan: latest?.plan?.isBegun ? undefined : latest?.offered,
    imported: works.some(({ imported }) => imported) || undefined,
    done: done || undefined,
    terms: termsFor(handover, works),
  };
}

/** The first commit says most. But in a long thread the goal moves on, and the first was made for an earlier one. */
function subjectFor(goal: string | undefined, works: readonly Work[], rounds: readonly Round[]): string | undefined {
  const subjects = works.flatMap(({ published }) => published.flatMap((it) => /^[\da-f]{7,} (.+)/.exec(it)?.[1] ?? []));
  const from = rounds.findIndex(({ request }) => request === goal);
  const hasCommitted = ({ commits }: Round) => commits !== undefined;
  if (rounds.findIndex(hasCommitted) >= from) return subjects[0];
  return rounds.findLastIndex(hasCommitted) >= from ? subjects.at(-1) : undefined;
}

/** The last mark, and others from all over. */
function spread(marks: readonly string[]): string[] {
  const step = Math.ceil(marks.length / MOST.marks);
  return marks.filter((_, index) => (marks.length - 1 - index) % step === 0);
}

function termsFor({ goal = '', branch = '', questions, files, published }: Handover, works: readonly Work[]): string {
  const weights = new Map<string, number>();
  const add = (text: string, weight: number) => {
    for (const term of tellingIn(text)) weights.set(term, (weights.get(term) ?? 0) + weight);
  };
  add(`${goal.slice(0, 300)} ${branch}`, 4);
  add(questions.join(' '), 3);
  add([...files.slice(0, 30), ...published].join(' '), 2);
  for (const { request, replies } of works.flatMap(({ rounds }) => rounds).slice(-40)) {
    add(request, 2);
    add(replies.at(-1)?.text.slice(0, 5000) ?? '', 1);
  }
  const ranked = [...weights].sort((a, b) => b[1] - a[1]).slice(0, MOST.terms);
  const of = (least: number, below: number) =>
    ranked.flatMap(([term, weight]) => (weight >= least && weight < below ? [term] : []));
  return [of(5, Infinity), of(2, 5), of(0, 2)].map((terms) => ` ${terms.join(' ')} `).join('|');
}
