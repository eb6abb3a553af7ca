import { shorten } from '../text/words';
import { ANTI_PATTERNS, isAntiPattern } from './anti-patterns';
import { BASELINE, gearOf } from './baseline';
import {
  DEFAULT_STYLE,
  type Dimension,
  DIMENSION_NAMES,
  type Phrase,
  PHRASES,
  type Style,
  type Value,
} from './dimensions';
import { activeHabits, habitLine } from './learning';
import type { Book, SessionState } from './ledger';

export const MOST_TOKENS = 250;

/** What each value asks of the model. Pacing is about what a person must carry out, and never stops an agent. */
export const DIRECTIVES: Readonly<Record<Value, string>> = {
  serial: 'Where the user must act, give one step at a time; that is no limit on your own work.',
  batch: 'Where the user must act, give at most three steps at a time; that is no limit on your own work.',
  parallel: 'Where the user must act, give the whole plan up front.',
  'action-first': 'Lead with the action; explain only if asked.',
  'brief-context': 'Give brief context, then the action.',
  'full-explanation': 'Explain fully before the action.',
  'silent-fix': 'Fix mistakes without comment.',
  acknowledge: 'Mistakes get two lines: what was wrong, what is right. No apology.',
  explain: 'Explain why a mistake happened, then fix it. No apology.',
  'non-technical': 'Use plain words, no jargon.',
  intermediate: 'Define uncommon terms.',
  technical: 'Use technical terms.',
  expert: 'Write for an expert; skip basics.',
  'do-it-for-me': 'Do what you can yourself.',
  'guide-me': 'Guide the user through the work; ask before you change things.',
  'let-me-drive': 'Advise only; change nothing yourself.',
  direct: 'Be direct.',
  diplomatic: 'Be tactful.',
  collaborative: 'Offer options and decide together.',
  'fresh-start': 'Leave past sessions out.',
  'carry-context': 'Do not repeat known context.',
  'full-history': 'Draw on past sessions without retelling them.',
};

/** For a phrase that is said when its dimension can go no further. It holds for the rest of the session. */
export const FURTHER: Partial<Record<Phrase, string>> = {
  'too fast': "Make the user's steps smaller, and check that each worked.",
  'too slow': 'Stop asking for confirmation.',
  'too much': 'Be shorter still.',
  'too little': 'Go deeper still.',
  'you do it': 'Work through to the end, including what you had left to the user.',
};

/** The rules that no dimension changes. */
const CONSTANT = [
  "Say where a user's step happens; it is done once they say so.",
  'Track active, deferred and done; park what is interrupted.',
  "Match the length of the user's message.",
];

const MOST_HABITS = 2;

/** Precedence: this session, the profile, the defaults. */
export function styleOf({ profile }: Book, { overrides }: SessionState): Style {
  return Object.fromEntries(DIMENSION_NAMES.map((name) => [name, overrides[name] ?? profile[name]])) as Style;
}

/** What the model is asked beyond the end of a dimension's scale, after the session's last phrase about it. */
export function furtherIn({ said }: SessionState, dimension: Dimension): string | undefined {
  const last = said.findLast(({ phrase }) => PHRASES[phrase].dimension === dimension);
  return last?.further ? FURTHER[last.phrase] : undefined;
}

/**
 * The Ten Rules for this user and session, within the budget when set as a list. `heldBack` is for a host that paces
 * the steps itself, and so wants all of them. Any other assistant has a manner of its own, and gets three lines at most
 * until the user has chosen a style.
 */
export function directivesFor(
  book: Book,
  session: SessionState,
  options: { now: Date; countTokens: (text: string) => number; heldBack?: boolean },
): string[] {
  const gear = gearOf(session.heat);
  const baseline = gear > 1 ? [BASELINE[gear]] : [];
  if (book.profile.directives === 'off') return baseline;

  const style = styleOf(book, session);
  const about = (...names: Dimension[]) =>
    names.flatMap((name) => [DIRECTIVES[style[name]], (gear === 1 && furtherIn(session, name)) || []].flat()).join(' ');
  const isWhole = options.heldBack === true || hasChosenStyle(book);
  const learnt = (['errors', 'vocab', 'feedback', 'memory'] as const).filter(
    (name) => style[name] !== DEFAULT_STYLE[name],
  );
  const lines = isWhole
    ? [...baseline, ...DIMENSION_NAMES.map((name) => about(name)), ...CONSTANT]
    : [...baseline, about('delegation', 'pacing'), about('depth', ...learnt)];
  if (options.heldBack && style.pacing !== 'parallel')
    lines.push('If more steps follow, number them all; they are shown in turn.');

  const added: string[] = [];
  const fits = (line: string) =>
    options.countTokens(`- ${[...lines, ...added, line].join('\n- ')}`) <= MOST_TOKENS - 10;
  // Baseline outranks the user's own instructions, so the model is not given both.
  if (book.profile.special !== '' && gear === 1) {
    let special = shorten(`The user adds: ${book.profile.special}`, 1000);
    while (!fits(special) && special.length > 20) special = shorten(special, Math.floor(special.length * 0.9));
    added.push(special);
  }
  for (const name of activeHabits(book.ledger, options.now).slice(0, MOST_HABITS)) {
    const line = habitLine(name);
    if (line !== undefined && fits(line)) added.push(line);
  }
  return [...lines, ...(isWhole || added.length === 0 ? added : [added.toReversed().join(' ')])];
}

/** The user has set a value, or has answered the three questions since the last reset. */
function hasChosenStyle({ byHand, ledger }: Book): boolean {
  return (
    byHand.size > 0 || ledger.history.findLast(({ cause }) => cause === 'setup' || cause === 'reset')?.cause === 'setup'
  );
}

export function correctionsFor(findings: readonly string[]): string[] {
  return findings
    .filter(isAntiPattern)
    .slice(0, 3)
    .map((name) => `Your last reply ${ANTI_PATTERNS[name].fault}. ${ANTI_PATTERNS[name].fix}`);
}
