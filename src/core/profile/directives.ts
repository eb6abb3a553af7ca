import { shorten } from '../text/words';
import { ANTI_PATTERNS, isAntiPattern } from './anti-patterns';
import { BASELINE, gearOf } from './baseline';
import { DIMENSION_NAMES, type Style, type Value } from './dimensions';
import { activeHabits, habitLine } from './learning';
import type { Book, SessionState } from './ledger';

export const MOST_TOKENS = 250;

/** What each value asks of the model. */
export const DIRECTIVES: Readonly<Record<Value, string>> = {
  serial: 'Give the user one step at a time, then wait.',
  batch: 'Give the user at most three steps at a time, then wait.',
  parallel: 'Give the whole plan up front.',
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

/** The rules that no dimension changes. */
const CONSTANT = [
  'Say where each step happens. It is done only once confirmed.',
  'Track active, deferred and done; park what is interrupted.',
  "Match the length of the user's message.",
];

const MOST_HABITS = 2;

/** Precedence: this session, the profile, the defaults. */
export function styleOf({ profile }: Book, { overrides }: SessionState): Style {
  return Object.fromEntries(DIMENSION_NAMES.map((name) => [name, overrides[name] ?? profile[name]])) as Style;
}

/**
 * The Ten Rules for this user and session, within the budget when set as a list. `heldBack` is for a host that paces
 * the steps itself, and so wants all of them.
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
  const lines = [...baseline, ...DIMENSION_NAMES.map((name) => DIRECTIVES[style[name]]), ...CONSTANT];
  if (options.heldBack && style.pacing !== 'parallel')
    lines.push('If more steps follow, number them all; they are shown in turn.');
  const fits = (line: string) => options.countTokens(`- ${[...lines, line].join('\n- ')}`) <= MOST_TOKENS - 10;
  // Baseline outranks the user's own instructions, so the model is not given both.
  if (book.profile.special !== '' && gear === 1) {
    let special = shorten(`The user adds: ${book.profile.special}`, 1000);
    while (!fits(special) && special.length > 20) special = shorten(special, Math.floor(special.length * 0.9));
    lines.push(special);
  }
  for (const name of activeHabits(book.ledger, options.now).slice(0, MOST_HABITS)) {
    const line = habitLine(name);
    if (line !== undefined && fits(line)) lines.push(line);
  }
  return lines;
}

export function correctionsFor(findings: readonly string[]): string[] {
  return findings
    .filter(isAntiPattern)
    .slice(0, 3)
    .map((name) => `Your last reply ${ANTI_PATTERNS[name].fault}. ${ANTI_PATTERNS[name].fix}`);
}
