import { shortHash } from '../text/hash';
import { shorten } from '../text/words';
import { fits, REPLY_CUES } from './cues';
import type { PlanStep } from '../record/model';
import type { Handover } from './model';
import { type Piece, piecesOf } from './passages';

const MOST = { steps: 30, length: 200 };
const NUMBERED = /^(?:(?:step|phase|task|part|milestone) ?\d+|\d+[.):])/i;

export interface WrittenPlan {
  readonly title?: string;
  readonly steps: readonly PlanStep[];
}

/** The steps of a plan: its checkboxes, else its numbered headings, else its numbered list. */
export function readPlan(markdown: string): WrittenPlan | undefined {
  const pieces = piecesOf(markdown);
  const items = pieces.filter(({ shape, nested }) => shape === 'item' && !nested);
  const numbered = items.filter(
    ({ marker = '', under = '' }) => /\d/.test(marker) && !fits(REPLY_CUES.listsNoSteps, under),
  );
  const chosen = [
    items.filter(({ marker }) => marker?.startsWith('[')),
    pieces.filter(
      ({ shape, text }) =>
        shape === 'heading' &&
        NUMBERED.test(text) &&
        !fits(REPLY_CUES.listsNoSteps, text.replace(NUMBERED, '').slice(0, 14)),
    ),
    numbered.filter(({ under = '' }) => /\b(?:steps|implementation|changes|tasks|plan|order)\b/i.test(under)),
    numbered,
  ].find((list) => list.length > 1);
  const title = pieces.find(({ shape, text }) => shape === 'heading' && !NUMBERED.test(text))?.text;
  return chosen && { title: title && shorten(title.replace(/^Plan: /, ''), 100), steps: stepsOf(chosen) };
}

/** What knows a plan again when it is pasted into another session. The end of a long one may have been cut off. */
export function markOf({ title = '', steps }: WrittenPlan): string {
  return shortHash([title, ...steps.slice(0, 2).map(({ text }) => text)].join('\n')).slice(-8);
}

/** Whether a request is a plan to carry out, and not a list of observations or a pasted log. */
export function isPastedPlan(request: string): boolean {
  return (
    /\b(?:plan|steps|in (?:this )?order|to-?do)\b/i.test(request.slice(0, 300)) || /^\s*[-*] \[ \] /m.test(request)
  );
}

/** The list in a reply of what is left to do. */
export function remainingIn(reply: string): PlanStep[] {
  // The boxes of a pull request's "Test plan" are for its reviewer.
  const items = piecesOf(reply).filter(
    ({ shape, nested, marker, under = '' }) => shape === 'item' && !nested && marker && !/^test plan/i.test(under),
  );
  const listed = items.filter(({ under = '' }) => fits(REPLY_CUES.listsRemaining, under));
  return stepsOf(
    items.some(({ marker }) => marker === '[ ]') ? items.filter(({ marker }) => marker?.startsWith('[')) : listed,
  );
}

/** The steps after a to-do tool has changed some of them. A change without an id finds its step by the text. */
export function mergeSteps(steps: readonly PlanStep[], changes: readonly PlanStep[]): PlanStep[] {
  const merged = [...steps];
  for (const change of changes) {
    const index = merged.findIndex(({ id, text }) =>
      change.id === undefined ? text === change.text : id === change.id,
    );
    const known = merged[index];
    if (known) merged[index] = { ...known, text: change.text || known.text, state: change.state };
    else if (change.text && change.id !== undefined) merged.push(change);
  }
  return merged.slice(-MOST.steps);
}

/** A written plan is never ticked by a tool, so a reply's "Steps 1 and 2 are done" does it. */
export function tickByWords(steps: readonly PlanStep[], reply: string): PlanStep[] {
  const numbers = String.raw`(?:step|phase|task)s? (\d+(?:(?:,|,? and|-|–| to| through) ?\d+)*)`;
  const said = new RegExp(
    String.raw`(?<!(?:once|when|after|until|if) )\b${numbers}(?: of \d+| \([^)]*\))?:? (?:is |are )?(?:now )?(?:done|complete|finished|implemented)|\b(?:finished|completed|done with) ${numbers}`,
    'gi',
  );
  const ranges = [...reply.matchAll(said)].flatMap(([, a, b]) => [
    ...(a ?? b ?? '').matchAll(/(\d+)(?:(?:-|–| to | through )(\d+))?/g),
  ]);
  const isAllDone =
    /(?<!(?:once|when|after|until|if|not) )\ball (?:\w+ ){0,2}(?:steps|tasks|phases) (?:are |have been )?(?:now )?(?:done|complete|finished|implemented)/i.test(
      reply,
    );
  return steps.map((step, index) => {
    const number = Number(/\d+/.exec(NUMBERED.exec(step.text)?.[0] ?? '')?.[0] ?? index + 1);
    const isDone = isAllDone || ranges.some(([, from, to]) => number >= Number(from) && number <= Number(to ?? from));
    return isDone && step.state !== 'done' ? { ...step, state: 'done' } : step;
  });
}

/** The plan's open steps, the one in progress first. One that nobody ticks, or that several requests have passed by, has none. */
export function openSteps({ plan }: Handover): PlanStep[] {
  const isLive = plan && plan.requestsSince < 3 && plan.progress !== 'reported' && !plan.isUnapproved;
  const steps = isLive && (plan.source !== 'reply' || plan.progress === 'tracked') ? plan.steps : [];
  return [...steps.filter(({ state }) => state === 'active'), ...steps.filter(({ state }) => state === 'open')];
}

export function stepText(text: string): string {
  return shorten(
    piecesOf(text)
      .map((piece) => piece.text)
      .join(' '),
    MOST.length,
  );
}

function stepsOf(pieces: readonly Piece[]): PlanStep[] {
  return pieces.slice(0, MOST.steps).map(({ text, marker = '' }) => ({
    text: shorten(text, MOST.length),
    state: /x/i.test(marker) || /^✅|✅$|^~~|\(done\)$/.test(text) ? 'done' : 'open',
  }));
}
