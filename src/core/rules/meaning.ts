import { stemOf, subjectTermsOf } from '../language/terms';
import { plainOf } from '../language/wordings';
import { TOOLS } from './cues';
import { deriveGuard } from './derive';
import type { Sentence } from './instructions';

/** What a sentence is about, in a form that is quick to compare. */
export interface Meaning {
  /** A path is one term. Those that the sentence forbids start with "!". */
  readonly terms: readonly string[];
  /** The guard that its words give. */
  readonly guard?: string;
  /** It chooses a tool for the whole project. */
  readonly chooses?: true;
}

/** A sentence that takes an instruction back. */
export interface Lift {
  /** What it is about. Empty for "you may touch it now". */
  readonly terms: readonly string[];
  readonly verb?: string;
  /**
   * `outright` withdraws a rule as such. `leave` gives the leave that a rule may ask for. `wish` only asks for the thing,
   * which ends no more than a dislike of it.
   */
  readonly kind: 'outright' | 'leave' | 'wish';
}

/** Words of an instruction that do not say what it is about. */
const FILLER =
  'anything|pls|ever|always|oh|told|said|already|remember|forward|file|folder|directory|under|inside|rule|earlier|anymore|repo|actually|add|new|yeah|hmm'
    .split('|')
    .map(stemOf);
const NEGATION = /\b(?:never|not|dont|no|stop|avoid|shouldnt|mustnt|instead of|rather than)\b|不要|禁止|别/;
const EDITS = 'touch|modify|change|alter'.split('|').map(stemOf);
const VERBS = 'edit|run|write|call'.split('|').map(stemOf);
const NAME = /[\w.@*-]*\w(?:\/[\w./*-]*|\.[a-z]\w*)/g;

/** Each captures what is allowed. */
const ALLOWS = [
  /(?:\b(?:you (?:can|may)(?! not| never| only)|(?:you are|youre) (?:now )?(?:allowed|free) to|feel free to|go ahead and(?=.* from now on))|(?:^|\bits |\bit is )(?:now )?(?:fine|ok|okay) to) (.+?)(?=[,;]| but |$)/,
  /(?:^|, )([^,;]+) (?:is|are) (?:(?:fine|ok|okay|allowed) (?:now|again)|no longer (?:frozen|off.limits|read.only|forbidden))/,
  /\b(?:freeze|ban) on ([^,;]+) (?:is|has been) (?:lifted|over)/,
];
const WITHDRAWS =
  /\b(?:(?:forget|ignore|disregard|drop|scrap|scratch|never ?mind) (?:what i said|(?:the|that|my) (?:\w+ )?(?:rule|instruction))|(?:you dont (?:need|have)|no need) to(?=.*any ?more)|you no longer (?:need|have) to)([^,;]*)/;
const WISHES =
  /(?:^|[,;] | and | so )(?:(?:ok|please|actually|now|lets|just|then|(?:can|could) (?:i|we|you)|we should),? )*(?:set|enable|re-?enable|turn|switch|use|add|keep|bring back|put back|restore|reintroduce|(?:i|we) (?:do |now )?want)\b(?!.*\b(?:off|false)\b)([^;]+)/;
const ONCE = /\?|\b(?:this time|for now|for this|if|when|after (?!all)|once)\b/;

export function meaningOf(text: string, isInstruction = true): Meaning {
  const terms = text.split(/[,;，](?! ?or ) ?| but | - /).flatMap((clause) => {
    const plain = clause.replace(/['’]/g, '');
    const at = plain.toLowerCase().search(NEGATION);
    const [before, after] = at < 0 ? [plain, ''] : [plain.slice(0, at), plain.slice(at)];
    const forbidden = termsIn(after.replace(new RegExp(NEGATION, 'gi'), ' '));
    return [...termsIn(before), ...forbidden.map((term) => `!${term}`)];
  });
  const guard = isInstruction ? deriveGuard(text, () => false) : undefined;
  const chooses = /\buse\b/i.test(text) && !/\b(?:for|in|when) (?!this|everything)/i.test(text);
  return {
    terms: [...new Set(terms)],
    guard: guard && JSON.stringify(guard).replaceAll('/**', ''),
    chooses: (isInstruction && chooses) || undefined,
  };
}

/** Whether two instructions say the same, or the later one turns the earlier round. */
export function compare(a: string | Meaning, b: string | Meaning): 'same' | 'opposite' | undefined {
  const [one, other] = [typeof a === 'string' ? meaningOf(a) : a, typeof b === 'string' ? meaningOf(b) : b];
  if (one.guard !== undefined && one.guard === other.guard) return 'same';
  const turned = turnedTerms(one, other);
  // "Use yarn, not pnpm" shares few words with "Use pnpm, not npm", and still replaces it.
  if (one.chooses && other.chooses && turned.some((term) => TOOLS.split('|').map(stemOf).includes(term)))
    return 'opposite';
  if (likeness(one, other) < 0.8 || (one.guard !== undefined && other.guard !== undefined)) return undefined;
  if (turned.length > 0) return turned.length * 2 >= one.terms.length ? 'opposite' : undefined;
  return 'same';
}

/** The share of their terms that two sentences have in common. Two that name different paths have none. */
export function likeness(one: Meaning, other: Meaning): number {
  const [a, b] = [one.terms.map(unsigned), other.terms.map(unsigned)];
  const shared = a.filter((term) => b.includes(term));
  if (a.some(isName) && b.some(isName) && !shared.some(isName)) return 0;
  return (2 * shared.length) / Math.max(1, a.length + b.length);
}

/** What one of the two asks for and the other forbids. */
export function turnedTerms(one: Meaning, other: Meaning): string[] {
  const turn = (term: string) => (term.startsWith('!') ? term.slice(1) : `!${term}`);
  return one.terms.filter((term) => !other.terms.includes(term) && other.terms.includes(turn(term))).map(unsigned);
}

export function liftOf({ text, plain }: Sentence): Lift | undefined {
  const whole = plainOf(text);
  const withdrawn = WITHDRAWS.test(plain) ? WITHDRAWS.exec(whole) : null;
  const allowed = ALLOWS.find((pattern) => pattern.test(plain))?.exec(whole);
  if (!withdrawn && !allowed) {
    const wished = WISHES.test(plain) ? meaningOf(text, false).terms.filter((term) => !term.startsWith('!')) : [];
    return wished.length > 0 ? { terms: wished, kind: 'wish' } : undefined;
  }
  if (ONCE.test(plain)) return undefined;
  const named = withdrawn?.[1] ?? allowed?.[1] ?? '';
  // An identifier is known by its words, and only its capitals show them.
  const cased = text.replace(/['’*]/g, '').slice(whole.indexOf(named)).slice(0, named.length);
  const all = termsIn(cased.toLowerCase() === named ? cased : named);
  const terms = all.filter((term) => !VERBS.includes(term));
  const kind = withdrawn || /\b(?:without asking|from now on|any ?more)\b/.test(plain) ? 'outright' : 'leave';
  if (terms.length === 0 && kind === 'leave' && !/\b(?:now|again)\b/.test(plain)) return undefined;
  return { terms, verb: all.find((term) => VERBS.includes(term)), kind };
}

/** The instructions that a lift takes back, of those given newest first. */
export function liftedBy<T extends Meaning & { readonly text: string; readonly firm?: boolean }>(
  { terms, verb, kind }: Lift,
  instructions: readonly T[],
): T[] {
  const outright = kind === 'outright';
  const forbidden = (each: T) => each.terms.filter((term) => outright || term.startsWith('!')).map(unsigned);
  if (kind === 'wish')
    return instructions.filter((each) => {
      const ruledOut = each.firm ? [] : forbidden(each);
      return ruledOut.length > 0 && ruledOut.every((term) => terms.includes(term));
    });
  const open = instructions.filter(({ text }) => outright || !/\b(?:without|unless|before|until)\b/i.test(text));
  if (terms.length === 0) return open.filter((each) => (verb ? forbidden(each).includes(verb) : outright)).slice(0, 1);
  return open.filter((each) => {
    const ruledOut = forbidden(each);
    const shared = terms.filter((term) => ruledOut.includes(term));
    // "You can read src/records/" leaves "Never edit src/records/" standing.
    if (shared.some((term) => term.includes('/')))
      return verb
        ? verb === 'edit' || verb === 'writ' || ruledOut.includes(verb)
        : outright || (shared.length === terms.length && ruledOut.length > 0);
    // "Feel free to commit" says nothing of "No emojis in commit messages".
    const topic = ruledOut.find((term) => !VERBS.includes(term)) ?? '';
    return shared.length * 3 >= terms.length * 2 && (outright || shared.includes(topic));
  });
}

export function unsigned(term: string): string {
  return term.startsWith('!') ? term.slice(1) : term;
}

function termsIn(text: string): string[] {
  const linkless = text.replace(/https?:\S+/g, ' ');
  const names = (linkless.match(NAME) ?? []).map((name) => name.toLowerCase().replace(/^@|[/.]+$/g, ''));
  const words = subjectTermsOf(linkless.replace(NAME, ' ')).filter(
    (term) => !FILLER.includes(term) && !/^\d+$/.test(term),
  );
  return [...words.map((term) => (EDITS.includes(term) ? 'edit' : term === 'dep' ? 'dependency' : term)), ...names];
}

function isName(term: string): boolean {
  return term.includes('/') || term.includes('.');
}
