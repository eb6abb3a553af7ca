import type { Run, TurnEnding } from '../record/model';
import type { Plan } from './model';
import type { Passage } from './passages';

/** What is kept of one session, redacted and bounded. Each piece names its turn, and through that its branch. */
export interface Work {
  readonly session: string;
  readonly by: string;
  /** The time of its latest act. */
  at: string;
  turns: Turn[];
  /** From which turn on it was on which branch. The empty name stands for none. */
  stints: { readonly branch: string; readonly from: number }[];
  plans: OfTurn<Plan>[];
  runs: OfTurn<DatedRun>[];
  files: OfTurn<{ readonly path: string; readonly at: string }>[];
  published: OfTurn<{ readonly text: string }>[];
  summary?: OfTurn<{ readonly text: string; readonly at: string }>;
}

export type OfTurn<T> = T & { readonly turn: number };

export type DatedRun = Run & { readonly at: string; readonly session: string };

/** A request, and what the assistant said until the next one. */
export interface Turn {
  readonly number: number;
  readonly at: string;
  /** Empty where the capture began in the middle of a turn. */
  readonly request: string;
  /** Names the whole request, which may come again from a second source. */
  readonly digest: string;
  readonly answers?: string;
  /** Earlier questions of the assistant's that this request, a chore, has left open. */
  readonly unanswered?: readonly string[];
  readonly kind: 'assent' | 'go-on' | 'routine' | 'complaint' | 'task';
  /** The sentences of the request that say how the work is to be done. */
  readonly directions?: string;
  /** It came while the assistant was at work. */
  midTurn?: boolean;
  /** Only a hook has brought it so far, and a transcript that is written late may bring it again. */
  fromHook?: boolean;
  replies: Reply[];
  ending: TurnEnding;
  edits?: boolean;
  commits?: boolean;
  /** The checkboxes that it ticked in a file. They may be steps of an earlier session's plan. */
  ticked?: string[];
  /** The files that it read last, newest first. */
  read?: string[];
  /** The last command that failed and was no check, until its program is run again. */
  failure?: { readonly program: string; readonly text: string };
}

export interface Reply {
  readonly at: string;
  readonly digest: string;
  passages: Passage[];
}

export function emptyWork(session: string, by: string): Work {
  return { session, by, at: '', turns: [], stints: [], plans: [], runs: [], files: [], published: [] };
}

export function branchOf({ stints }: Work, turn: number): string {
  return (stints.findLast(({ from }) => from <= turn) ?? stints[0])?.branch ?? '';
}

/** For each branch that it worked on, when it last did. */
export function branchesOf(work: Work): Record<string, string> {
  return Object.fromEntries(work.turns.map((turn) => [branchOf(work, turn.number), endOf(work, turn)]));
}

export function endOf(work: Work, turn: Turn): string {
  return turn === work.turns.at(-1) ? work.at : (turn.replies.at(-1)?.at ?? turn.at);
}

/** Every text in a session's work, with what it is and who said it. */
export function piecesOfWork({ by, turns, plans, runs, files, summary }: Work) {
  const piece = (kind: string, at: string, text: string, speaker = by) => ({ kind, at, text, by: speaker });
  return [
    ...turns.flatMap(({ at, request, replies }) => [
      piece('request', at, request, 'user'),
      ...replies.flatMap((reply) => reply.passages.map(({ text }) => piece('reply', reply.at, text))),
    ]),
    ...plans.flatMap(({ at, steps }) => steps.map(({ text }) => piece('step', at, text))),
    ...runs.map(({ at, command, passed, failing, errors }) =>
      piece(
        'check',
        at,
        [command, passed === undefined ? 'ran' : passed ? 'passed' : 'failed:', ...failing, ...errors].join(' '),
      ),
    ),
    ...files.map(({ at, path }) => piece('changed file', at, path)),
    ...(summary ? [piece('summary', summary.at, summary.text)] : []),
  ].filter(({ text }) => text !== '');
}
