import { NO_LETTER } from '../language/letters';
import { readMessage } from '../language/message';
import { QUOTED, sentencesOf } from '../language/sentences';
import { fits, mayFit, plainOf, wordingAt } from '../language/wordings';
import { dropInvisible } from '../text/invisible';
import { DOUBTS, FIRM, HEDGES, LIKELY, REPORTS, RULING_OUT } from './cues';

/** One sentence that the user typed, with what its wording shows. */
export interface Sentence {
  /** As it was typed, and with the sentence that it points back to. */
  readonly text: string;
  /** In lower case, without apostrophes or emphasis, and with a plain word for each quotation and piece of code. */
  readonly plain: string;
  /** `firm` says outright that it is meant to last. `pointer` asks for the sentence before it to be written down. */
  readonly form: 'firm' | 'likely' | 'pointer' | 'question' | 'passing' | 'report' | 'plain';
}

const LONGEST_SENTENCE = 320;
/** A longer sentence describes a task. */
const LONGEST_LIKELY = 160;
/** One message gives no more than this: a longer list is a specification. */
const MOST = { sentences: 20, instructions: 6 };

/** "Could you stop …?" and "…, ok?" ask nothing. */
const POLITE =
  /^(?:please,? )?(?:can|could|would|will) you (?:please )?(?=never |always |stop |avoid |not )|, (?:ok|okay|understood|got it)\?$/;
const QUESTION = new RegExp(
  String.raw`[?？]${NO_LETTER}*$|[吗嗎か]。?$|^(?:(?:so|and|but|also|ok|hmm),? )?(?:why|what|how(?! many times)|should (?:we|i)|is|are|does|did|do (?:we|you|i))\b`,
);
/** It means nothing without what was said before it. */
const POINTS_BACK = new RegExp(
  String.raw`^(?:\w+,? )?(?:ask(?: me)? first|(?:never|dont|do not|you cant)(?: ever)? [\w-]+ (?:it|that|this|them|those|anything (?:in )?there)(?: files?| folder| directory)?(?: ever)?(?: again| by hand| manually)?(?: on your own)?|always \w+ them\b.*|stop(?: doing)?(?: it| that)?)(?:,? please)?${NO_LETTER}*$`,
);
/** It goes on from what was said before: its subject is a pronoun or is left out, or it answers. */
const CONTINUES =
  /^(?:it|its|they|theyre|that|thats|those|yes|not|or|(?:could|would|should)(?! i\b| we\b| you\b))\b|^\.\./;
/** It points at something that only its own conversation shows, or gives the next step. */
const OF_THE_MOMENT = new RegExp(
  String.raw`\b(?:it|this(?! repo| project| machine)|that(?=${NO_LETTER}*$| \w+${NO_LETTER}*$)|these|those|now|first|next|again|lets|(?:a|the) new)\b|#\d|\b[\da-f]{7,}\b`,
);
/** "Add to AGENTS.md that …" brings its rule along. "Put this rule into AGENTS.md" does not. */
const TO_THE_GUIDE =
  /(?:^|,? (?:and|also) |, | - )(?:(?:ok|yes|yeah|also|please|you should|can you|let['’]?s),? )*(?:add|put|note|write|save|record|remember|update)\b(.{0,40}?)@?\b(?:(?:claude|agents|handshake|gemini|copilot-instructions)\.md|(?:your |to )memor(?:y|ies))\b(?:(?::| [-–—](?! and| also| then)|(?:,? (?:but|and) make sure| to (?:say|state|instruct))? that|(?: and add an? \w+)? to(?= always| never)) (.{10,}))?/i;
/** However the sentence began, what follows "to AGENTS.md that" is meant for it. */
const FOR_THE_GUIDE =
  /(?<!according|compared?|thanks) (?:in)?to @?(?:claude|agents|handshake|gemini)\.md that (?!ha[sd] |is |was |says |you )(.{10,})/i;
const EMOJI = /^[\u2600-\u27bf\ud83c-\udfff]+\ufe0f?/;
const LEAD_IN =
  /^(?:(?:no|nope|wrong|wait|again|note|important|remember|yes|well|sorry|please|heads up|by the way|(?:as|like) i said(?: before)?|i(?:['’]ve)? (?:already )?told you|for the (?!first)\w+ time|how many times[^,:!.]{0,40}|th(?:at|is)(?:['’]s| is) (?:wrong|important)|not like that|(?:one more|another) thing|come on|stop|nein|seriously|dude)(?: no)*(?:[,:!.]| [-–—]) +|(?:no )+(?=never)|(?:thanks|(?:looks )?good|great|nice)(?: work| job)?, but +|(?:ok|okay|oh|yeah|hmm+|ugh|argh|uh+|but|and|also|so|btw|fyi|actually|hey|i said(?=[,:]? never|[,:]? always):?),? +|(?:いや|いいえ|不对|不|不是)[、，] *)+(?=\S.{5})/i;

/** The sentences of a message, without what the user pasted or quoted. */
export function sentencesIn(message: string): Sentence[] {
  // What a timer is to do holds for that timer alone.
  if (message.startsWith('/loop ')) return [];
  const typed = readMessage(dropInvisible(message))
    .lines.flatMap(({ text, sure }) => sentencesOf(text.slice(0, sure)))
    .filter(({ length }) => length <= LONGEST_SENTENCE)
    .slice(0, MOST.sentences)
    .flatMap(read);
  let left = MOST.instructions;
  return typed
    .map((each, index) => (POINTS_BACK.test(each.plain) ? withContext(each, typed.slice(0, index)) : each))
    .filter((each) => !isInstruction(each) || left-- > 0);
}

/** Whether a prompt may give something to offer at once. It is quick to say no, and the turn's end finds what it misses. */
export function holdsInstruction(message: string): boolean {
  const start = message.slice(0, 1500);
  const wordings = { ...FIRM, ...RULING_OUT };
  return (
    mayFit(wordings, plainOf(start)) &&
    sentencesOf(start).some((text) => fits(wordings, plainOf(text.replace(QUOTED, 'quotation')))) &&
    sentencesIn(message).some(isInstruction)
  );
}

export function isInstruction({ form }: Pick<Sentence, 'form'>): boolean {
  return form === 'firm' || form === 'likely';
}

export function leansBack(text: string): boolean {
  return CONTINUES.test(plainOf(text));
}

/** Whether a reader in another session would know what it means. In other languages than English it is taken to. */
export function standsAlone(text: string): boolean {
  return !leansBack(text) && !OF_THE_MOMENT.test(plainOf(text));
}

/** Its wording may be a rule's, but it is one of a list of changes, or its subject or object was named before. */
export function isOfItsTask(text: string): boolean {
  return /^(?:it|firstly|secondly|then|\d+)\b(?! has to stay)|\bthat\W*$|\bcan (?:we|you) /.test(plainOf(text));
}

/** It proposes a change, which is over once it has been made. */
export function isForNow(text: string): boolean {
  return /\blets (?!always|never|stop)|(?<!from )\bnow\b/.test(plainOf(text));
}

/** "No, never push" is kept as "Never push". */
export function withoutLeadIn(text: string): string {
  const rest = text.replace(LEAD_IN, '');
  const isWord = /^(?:never|always|do|don|use|we|i|you|please|stop|keep|leave|ask|only|no|the)\b/.test(rest);
  return rest !== text && isWord ? rest.charAt(0).toUpperCase() + rest.slice(1) : rest;
}

function read(text: string): Sentence[] {
  const plain = plainOf(text.replace(QUOTED, 'quotation').replace(EMOJI, ''));
  const namesGuide = /\.md|memor/.test(plain);
  const guide = namesGuide && TO_THE_GUIDE.exec(text);
  const rule = guide ? guide[2] : namesGuide && FOR_THE_GUIDE.exec(text)?.[1];
  if (rule) return read(rule).map((sentence) => ({ ...sentence, form: 'firm' }));
  if (!guide) return [{ text, plain, form: formOf(plain) }];
  if (!/\b(?:this|that|it|rules?)\b/i.test(guide[1] ?? '')) return [{ text, plain, form: 'passing' }];
  const before = text.slice(0, guide.index);
  return [...(before.length > 15 ? read(before) : []), { text, plain, form: 'pointer' }];
}

/** What an instruction points back to may be a question or a complaint; one that is an instruction itself needs no "never again". */
function withContext(sentence: Sentence, earlier: readonly Sentence[]): Sentence {
  const context = earlier.slice(leansBack(earlier.at(-1)?.text ?? '') ? -2 : -1);
  const isEcho = context.some(isInstruction) && !sentence.plain.includes('always');
  if (context.length === 0 || isEcho) return { ...sentence, form: 'passing' };
  const whole = [...context, sentence];
  const plain = whole.map((each) => each.plain.replace(/[.!?]+$/, '')).join(', ');
  const form = isInstruction(sentence) ? sentence.form : fits(FIRM, plain) ? 'firm' : 'passing';
  return { text: whole.map(({ text }) => text).join(' '), plain, form };
}

function formOf(typed: string): Sentence['form'] {
  const plain = POLITE.test(typed) ? typed.replace(POLITE, '').replace(/^not /, 'dont ').replace(/\?+$/, '') : typed;
  if (QUESTION.test(plain)) return 'question';
  if (/^[ -~]*$/.test(plain) ? !plain.includes(' ') || plain.endsWith(':') : /[:：]$/.test(plain)) return 'passing';
  const firmAt = wordingAt(FIRM, plain);
  const hedgeAt = wordingAt(HEDGES, plain);
  const isHedged =
    hedgeAt !== undefined && (firmAt === undefined || !/[,;(–—]| - |because/.test(plain.slice(firmAt + 2, hedgeAt)));
  if (isHedged || fits(DOUBTS, plain)) return 'passing';
  if (firmAt !== undefined) return 'firm';
  if (plain.length <= LONGEST_LIKELY && (fits(RULING_OUT, plain) || fits(LIKELY, plain))) return 'likely';
  return fits(REPORTS, plain) ? 'report' : 'plain';
}

/** Whether a sentence gives the next piece of work or names a ticket's branch, and does not say how work is done instead. */
export function movesOn(text: string): boolean {
  return /^(?:create|add|build|implement|fix|merge) (?!.*\b(?:instead|not|only)\b)|\/[a-z]+-\d+-/i.test(text);
}
