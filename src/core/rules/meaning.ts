import { TOOL } from './cues/cue';
import { deriveGuard } from './derive';
import { mayHold, ownSentences, plainOf } from './sentences';

/** A sentence that takes an instruction back. */
export interface Lift {
  /** What it is about. Empty for "you may touch it now". */
  readonly words: readonly string[];
  readonly verb?: string;
  /** It withdraws the rule as such, and does not merely give the leave that a rule asks for. */
  readonly outright: boolean;
}

const FILLER = new Set(
  `a an the any all anything to of in on at for with and or but so is are be it its that this them those these i ive we you your our my me
  please pls just also again ever always should must can may do now then ok okay yes oh told said already remember from here going forward
  file files folder directory under inside rule about what earlier before more anymore after repo project actually really if want need add new`.split(
    /\s+/,
  ),
);
const NEGATION = /^(?:never|not|dont|no|stop|avoid|shouldnt|mustnt|instead|rather)$/;
const EDIT = /^(?:touch|edit|modify|chang|alter|updat)$/;
const SAME_WORD = new Map(Object.entries({ using: 'use', dep: 'dependenc', dependency: 'dependenc' }));
const VERB = /^(?:edit|use|run|writ|mak|call)$/;

const IS_TOOL = new RegExp(`^${TOOL}$`);

/** Each captures what is allowed. */
const ALLOWS = [
  /(?:\b(?:you (?:can|may)(?! not| never| only)|(?:you are|youre) (?:now )?(?:allowed|free) to|feel free to|go ahead and(?=.* from now on))|(?:^|\bits |\bit is )(?:now )?(?:fine|ok|okay) to) (.+?)(?=[,;]| but |$)/,
  /(?:^|, | so )([^,;]+) (?:is|are) (?:(?:fine|ok|okay|allowed|fair game) (?:now|again)|no longer (?:frozen|off.limits|read.only|forbidden))/,
  /\b(?:freeze|ban) on ([^,;]+) (?:is|has been) (?:lifted|over)/,
];
const WITHDRAWS =
  /\b(?:(?:forget|ignore|disregard|drop|scrap|scratch|never ?mind) (?:what i said|(?:the|that|my) (?:\w+ )?(?:rule|instruction))|you (?:no longer|dont) (?:need|have) to(?=.*any ?more)|you no longer (?:need|have) to|no need to(?=.*any ?more))([^,;]*)/;
/** `ALLOWS` and `WITHDRAWS` each need one of these. */
const LIFT_NEEDS =
  'you|free|fine|ok|allowed|ahead|fair game|no longer|ban on|forget|ignore|disregard|drop|scra|mind|no need';
const ONCE = /\?|\b(?:this (?:once|time)|just once|for now|for this|if|when|after (?!all)|once)\b/;

/** Whether two instructions say the same, or the later one turns the earlier round. */
export function compare(a: string, b: string): 'same' | 'opposite' | undefined {
  const [first, second] = [a, b].map((text) => {
    const guard = deriveGuard(text, () => false);
    return guard && JSON.stringify(guard).replaceAll('/**', '');
  });
  if (first !== undefined && first === second) return 'same';
  const [one, other] = [signedWords(a), signedWords(b)];
  const unsigned = (words: readonly string[]) => words.map((word) => word.replace('!', ''));
  const turned = one.filter((word) => !other.includes(word) && unsigned(other).includes(word.replace('!', '')));
  const names = (words: readonly string[]) =>
    words
      .filter((word) => /[/.\d]/.test(word))
      .sort()
      .join();
  // "Use yarn, not pnpm" shares few words with "Use pnpm, not npm", and still replaces it.
  const isChoice = [a, b].every(
    (text) => /\buse\b/i.test(text) && !/\b(?:for|in|when) (?!this|everything)/i.test(text),
  );
  if (isChoice && unsigned(turned).some((word) => IS_TOOL.test(word))) return 'opposite';
  if (overlap(unsigned(one), unsigned(other)) < 0.7) return undefined;
  if (turned.length > 0) return turned.length * 2 >= one.length ? 'opposite' : undefined;
  return names(one) === names(other) && (first === undefined || second === undefined) ? 'same' : undefined;
}

export function liftsIn(message: string): Lift[] {
  if (!mayHold(plainOf(message), LIFT_NEEDS)) return [];
  return ownSentences(message).flatMap(({ text, plain }) => {
    if (!(ALLOWS.some((pattern) => pattern.test(plain)) || WITHDRAWS.test(plain)) || ONCE.test(plain)) return [];
    const whole = plainOf(text);
    const withdrawn = WITHDRAWS.exec(whole);
    const allowed = ALLOWS.map((pattern) => pattern.exec(whole)?.[1]).find(Boolean);
    const words = wordsOf(withdrawn?.[1] ?? allowed ?? '').filter((word) => !NEGATION.test(word));
    const outright = withdrawn !== null || /\b(?:without asking|from now on|any ?more)\b/.test(plain);
    const lift = {
      words: words.filter((word) => !VERB.test(word)),
      verb: words.find((word) => VERB.test(word)),
      outright,
    };
    return lift.words.length > 0 || outright || /\b(?:now|again)\b/.test(plain) ? [lift] : [];
  });
}

/** The instructions that a lift takes back, of those given newest first. */
export function liftedBy<T extends { readonly text: string }>(
  { words, verb, outright }: Lift,
  instructions: readonly T[],
): T[] {
  const open = instructions.filter(({ text }) => outright || !/\b(?:without|unless|before|until)\b/i.test(text));
  const forbidden = ({ text }: T) =>
    signedWords(text).flatMap((word) => (outright || word.startsWith('!') ? word.replace('!', '') : []));
  if (words.length === 0) return open.filter((each) => (verb ? forbidden(each).includes(verb) : outright)).slice(0, 1);
  return open.filter((each) => {
    const ruledOut = forbidden(each);
    const shared = words.filter((word) => ruledOut.includes(word));
    // "You can read src/records/" leaves "Never edit src/records/" standing.
    if (shared.some((word) => word.includes('/')))
      return verb
        ? verb === 'edit' || verb === 'writ' || ruledOut.includes(verb)
        : outright || shared.length === words.length;
    // "Feel free to commit" says nothing of "No emojis in commit messages".
    const topic = ruledOut.find((word) => !VERB.test(word)) ?? '';
    return shared.length * 3 >= words.length * 2 && (outright || shared.includes(topic));
  });
}

/** The words that carry a sentence's meaning. Those that it forbids start with "!". */
function signedWords(text: string): string[] {
  const signed = plainOf(text)
    .split(/[,;] (?!or )| but | - /)
    .flatMap((clause) => {
      const words = wordsOf(clause);
      const negation = words.findIndex((word) => NEGATION.test(word));
      return words.flatMap((word, index) =>
        NEGATION.test(word) ? [] : negation >= 0 && index > negation ? `!${word}` : word,
      );
    });
  return [...new Set(signed)];
}

function wordsOf(plain: string): string[] {
  return (plain.match(/[\p{L}\p{N}][\p{L}\p{N}/._-]*/gu) ?? [])
    .map((word) => word.replace(/[/.]+$/, ''))
    .filter((word) => !FILLER.has(word))
    .map((word) =>
      NEGATION.test(word) || /[/.]/.test(word) ? word : word.replace(/(?<=\w{3})(?:ing|ies|e?s|ed|e)$/, ''),
    )
    .map((word) => (EDIT.test(word) ? 'edit' : (SAME_WORD.get(word) ?? word)));
}

function overlap(a: readonly string[], b: readonly string[]): number {
  return a.filter((word) => b.includes(word)).length / Math.max(1, new Set([...a, ...b]).size);
}
