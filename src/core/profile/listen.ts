import { type Phrase, PHRASES } from './dimensions';
import { LANGUAGES } from './languages';
import HINTS from './languages/hints.json';
import type { Cue, Form, Hints, Kind, Language } from './languages/language';
import { bareWords, type Clause, clausesOf, fold } from './speech';

/** What one message of the user's says about how to work. */
export interface Said {
  /** At most one for each dimension: the last said, or the one that jumps. */
  readonly phrases: readonly Phrase[];
  readonly cues: readonly (Cue | 'wrong-terminal')[];
  /** The message is that cue and nothing else, so it needs no model. */
  readonly only: Cue | 'phrase' | undefined;
  readonly abusive: boolean;
}

/** No phrase takes more words to say, and the limit bounds the patterns' backtracking. */
const LONGEST_CLAUSE = 24;
/** Past this, it is quicker to drop what is pasted before looking for hints. */
const LONG_MESSAGE = 2000;
const WRONG_TERMINAL =
  /command not found|is not recognized as|fatal: not a git repository|could not read package\.json|no configuration file provided/i;
/** Filler anywhere else, but "done, but no" does not finish a step. */
const HEDGE = /\b(?:but|no|nope|nah|still|kinda|(?:kind|sort) of|aber|nein|noch|pero)\b|[(❌✗]/i;

/** Reads a message in every language at once, since people mix them. `own` are the user's own phrases. */
export function listen(message: string, own: Readonly<Record<string, Phrase>> = {}): Said {
  const hinted = hintsIn(
    message.length > LONG_MESSAGE
      ? clausesOf(message)
          .map(({ text }) => text)
          .join(' ')
      : bareWords(fold(message)),
  );
  const clauses = hinted.length > 0 || Object.keys(own).length > 0 ? clausesOf(message) : [];
  const found = clauses.map(({ text }, index) => {
    const hints = hintsIn(text, hinted).filter(({ kind }) => kind === 'abuse' || isShort(text));
    const languages = (kind: Kind) => hints.filter((hint) => hint.kind === kind).map(({ language }) => language);
    const phrases = languages('phrase').flatMap((language) => phrasesIn(clauses, index, language));
    return {
      phrases: [...phrases, ...ownPhrases(clauses, index, own)],
      cues: hints.flatMap(({ kind, language }) =>
        kind !== 'phrase' && kind !== 'abuse' && isCue(clauses, index, kind, language) ? [kind] : [],
      ),
      abusive: languages('abuse').some((language) => isAbuse(clauses, index, language)),
    };
  });
  const phrases = onePerDimension(found.flatMap((entry) => entry.phrases));
  const cues = [...new Set(found.flatMap((entry) => entry.cues))];
  const isBare = () =>
    !/[`"\n]/.test(message.trim()) &&
    clauses.every(
      ({ text }, index) =>
        found[index]?.phrases.length || found[index]?.cues.length || LANGUAGES.some((known) => isFiller(text, known)),
    );
  const only = phrases.length > 0 ? 'phrase' : cues.length === 1 ? cues[0] : undefined;
  return {
    phrases,
    cues: WRONG_TERMINAL.test(message) ? [...cues, 'wrong-terminal'] : cues,
    only: only && isBare() && !(only === 'done' && HEDGE.test(message)) ? only : undefined,
    abusive: found.some((entry) => entry.abusive),
  };
}

interface Hint {
  readonly language: Language;
  readonly kind: Kind;
  readonly needs: string;
}

/** What is worth looking for in a folded text. */
function hintsIn(text: string, among: readonly Hint[] = allHints()): Hint[] {
  const holds = (any: string) => any.split('|').some((each) => text.includes(each));
  return among.filter(({ needs }) => needs.split(';').some((all) => all.split('&').every(holds)));
}

function allHints(): Hint[] {
  const hints: readonly Hints[] = HINTS;
  return LANGUAGES.flatMap((language, index) =>
    Object.entries(hints[index] ?? {}).map(([kind, needs]) => ({ language, kind: kind as Kind, needs })),
  );
}

function phrasesIn(clauses: readonly Clause[], index: number, language: Language): Phrase[] {
  const clause = clauses[index];
  if (!clause || !has(clause.text, language.forms.map(({ core }) => core).join('|'))) return [];
  return language.forms
    .filter(
      (form) =>
        fillsClause(clause.text, form, language) &&
        !isAsked(clause, form) &&
        !isDistanced(clauses, index, language) &&
        (form.addressed ?? (has(clause.text, language.anchors) || !isAboutSoftware(clauses, index, form, language))),
    )
    .map(({ phrase }) => phrase);
}

/** Whether the clause says the phrase and names no other subject or object for it. */
function fillsClause(text: string, { core, before, after }: Form, language: Language): boolean {
  if (!has(text, core)) return false;
  const either = (words: string | undefined) => (words ? `${words}|${language.filler}` : language.filler);
  const rest = `(?:(?:${either(before)}) )*(?:${core})(?: (?:${either(after)}))*(?:$| (?:${language.breaks})\\b)`;
  if (new RegExp(`^${rest}`).test(text)) return true;
  // Without a comma, another thought may come first: "i am lost you are going too fast".
  const start = new RegExp(` (?=(?:youre|you are|thats|du bist|das ist|vas) )${rest}`).exec(text)?.index;
  const lead = text.slice(0, start);
  return start !== undefined && has(lead, language.manner) && !has(lead, language.distancing);
}

/** "Too slow?" asks for an opinion; "one at a time?" and "can you slow down?" still ask for a change. */
function isAsked({ question, text }: Clause, { phrase }: Form): boolean {
  return question && !PHRASES[phrase].jumps && !has(text, 'can|could|would|will');
}

/** Whether an earlier part of the sentence makes this clause a supposition or somebody else's words. */
function isDistanced(clauses: readonly Clause[], index: number, language: Language): boolean {
  const clause = clauses[index];
  const before = clauses[index - 1];
  const after = clauses[index + 1];
  if (!clause) return false;
  if (after?.sentence === clause.sentence && has(after.text, '^(?:\\w+ ){1,2}(?:said|says|sagte|dijo)$')) return true;
  if (clause.introduced) {
    const label = clauses.slice(0, index).findLast(({ introduced }) => !introduced)?.text ?? '';
    return !isFiller(label, language) && !has(label, '^(?:\\w+ )?(?:feedback|note|request|rule|ps|again)$');
  }
  if (before?.sentence !== clause.sentence) return false;
  const withoutNegation = before.text.replace(/\b(?:not|never|\w+nt|nicht|nie|keine?|no|nunca)\b/g, 'x');
  return has(withoutNegation, language.distancing) && !has(before.text, 'you (?:dont )?mind');
}

/** "The query takes 4 s. Too slow." A bare phrase is about whatever the clauses around it are about. */
function isAboutSoftware(clauses: readonly Clause[], index: number, form: Form, language: Language): boolean {
  const hasSubstance = ({ text }: Clause) =>
    !isFiller(text, language) && !language.forms.some(({ core }) => has(text, `^(?:${core})$`));
  const before = clauses.slice(0, index).findLast(hasSubstance);
  const after = clauses.slice(index + 1).find(hasSubstance);
  const names = (clause: Clause | undefined, words: string) => clause !== undefined && has(clause.text, words);
  const isSoftware = (clause: Clause | undefined) => names(clause, language.software) || names(clause, language.speed);
  const isManner = (clause: Clause | undefined) => names(clause, language.manner) && !isSoftware(clause);
  if (isSoftware(before)) return true;
  if (isManner(before) || isManner(after)) return false;
  if (names(clauses[index], language.pointers) && (clauses[index]?.besidePaste || after?.introduced)) return true;
  if (before === undefined || isInterjection(before, clauses[index]))
    return PHRASES[form.phrase].dimension === 'depth' ? names(after, language.software) : isSoftware(after);
  return !(before.question && form.phrase === 'one at a time');
}

/** "Good grief, too much": a word or two that no list could hold, and that name no thing. */
function isInterjection({ text, sentence }: Clause, next: Clause | undefined): boolean {
  const names = 'the|a|an|my|our|it|its|this|that|works?|worked|runs?|der|die|das|es|lauft|el|la|los|las|funciona';
  return sentence === next?.sentence && text.split(' ').length <= 2 && !has(text, names);
}

function ownPhrases(clauses: readonly Clause[], index: number, own: Readonly<Record<string, Phrase>>): Phrase[] {
  return Object.entries(own).flatMap(([words, phrase]) => {
    const wanted = clausesOf(words).map(({ text }) => text);
    const text = clauses
      .slice(index, index + wanted.length)
      .map((clause) => clause.text)
      .join(' ');
    const core = (wanted.join(' ') || bareWords(fold(words))).replace(/[^\w\s\u0080-\uffff]/g, '\\$&');
    if (core === '' || !new RegExp(core).test(text)) return [];
    const fits = (language: Language) => isWhole(text, core, language) && !isDistanced(clauses, index, language);
    return isShort(text) && LANGUAGES.some(fits) ? [phrase] : [];
  });
}

function isCue(clauses: readonly Clause[], index: number, cue: Cue, language: Language): boolean {
  const { text = '', question = false } = clauses[index] ?? {};
  if (!isWhole(text, language.cues[cue], language) || isDistanced(clauses, index, language)) return false;
  return !(cue === 'done' && question && !has(text, 'next|weiter|siguiente'));
}

function isAbuse(clauses: readonly Clause[], index: number, language: Language): boolean {
  const text = clauses[index]?.text ?? '';
  const at = new RegExp(`\\b(?:${language.abuse})\\b`).exec(text)?.index;
  return at !== undefined && !has(text.slice(0, at), language.distancing) && !isDistanced(clauses, index, language);
}

function onePerDimension(phrases: readonly Phrase[]): Phrase[] {
  const chosen = new Map<string, Phrase>();
  for (const phrase of phrases) {
    const { dimension, toward } = PHRASES[phrase];
    const earlier = chosen.get(dimension);
    if (!earlier || !PHRASES[earlier].jumps || PHRASES[earlier].toward !== toward) chosen.set(dimension, phrase);
  }
  return [...chosen.values()];
}

/** Whether a clause is these words, with nothing but filler around them. */
function isWhole(text: string, pattern: string, language: Language): boolean {
  const whole = new RegExp(`^(?:${pattern})$`);
  const words = text.split(' ');
  return fillerEnds(words, 0, language).some((start) =>
    words.some(
      (_, last) =>
        whole.test(words.slice(start, last + 1).join(' ')) &&
        fillerEnds(words, last + 1, language).includes(words.length),
    ),
  );
}

function isFiller(text: string, language: Language): boolean {
  const words = text.split(' ');
  return isShort(text) && fillerEnds(words, 0, language).includes(words.length);
}

/** Every place that can be reached from `start` over filler alone. */
function fillerEnds(words: readonly string[], start: number, { filler }: Language): number[] {
  const known = `|${filler}|`;
  const ends = [start];
  for (let end = start + 1; end <= words.length; end++)
    if (ends.some((from) => known.includes(`|${words.slice(from, end).join(' ')}|`))) ends.push(end);
  return ends;
}

function isShort(text: string): boolean {
  return text.split(' ').length <= LONGEST_CLAUSE;
}

function has(text: string, words: string): boolean {
  return new RegExp(`\\b(?:${words})\\b`).test(text);
}
