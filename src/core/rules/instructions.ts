import { cueAt } from './cues/cue';
import { DOUBTS, HEDGES } from './cues/doubts';
import { FIRM_CUES } from './cues/firm';
import { LIKELY_CUES } from './cues/likely';
import { mayHold, ownSentences, plainOf, type Sentence } from './sentences';

export interface Instruction {
  /** The user's own sentence. */
  readonly text: string;
  /** It says outright that it is meant to last. Any other is offered only once it is repeated, or if it gives a guard. */
  readonly firm: boolean;
}

/** One message gives no more than this: a longer list is a specification. */
const MOST_INSTRUCTIONS = 6;

/** "Could you stop …?" and "…, ok?" ask nothing. */
const POLITE =
  /^(?:please,? )?(?:can|could|would|will) you (?:please )?(?=never |always |stop |avoid |not )|, (?:ok|okay|understood|got it)\?$/;
/** It means nothing without what was said before it. */
const POINTS_BACK =
  /^(?:\w+,? )?(?:ask(?: me)? first|(?:never|dont|do not|you cant)(?: ever)? [\w-]+ (?:it|that|this|them|those|anything (?:in )?there)(?: files?| folder| directory)?(?: ever)?(?: again| by hand| manually)?|stop(?: doing)?(?: it| that)?)(?:,? please)?\W*$/;
/** It is about something that the sentence before it names. */
const CONTINUES = /^(?:it|its|they|theyre|that|thats|those)\b/;

/** The sentences of a message that sound like standing instructions. */
export function instructionsIn(message: string): Instruction[] {
  const plain = plainOf(message);
  if (!Object.values({ ...FIRM_CUES, ...LIKELY_CUES }).some(({ needs }) => mayHold(plain, needs))) return [];
  return ownSentences(message)
    .flatMap((sentence, index, all) => instruction(sentence, all.slice(0, index)) ?? [])
    .slice(0, MOST_INSTRUCTIONS);
}

function instruction(sentence: Sentence, earlier: readonly Sentence[]): Instruction | undefined {
  if (!POINTS_BACK.test(sentence.plain)) return judge(sentence);
  const context = earlier.slice(CONTINUES.test(earlier.at(-1)?.plain ?? '') ? -2 : -1);
  // What an instruction points back to may be a question or a complaint; one that is an instruction itself stands alone.
  if (context.length === 0 || context.some(judge)) return undefined;
  const whole = [...context, sentence];
  const plain = whole.map((each) => each.plain.replace(/[.!?]+$/, '')).join(', ');
  const heard = judge(sentence) ?? (cueAt(FIRM_CUES, plain) === undefined ? undefined : { firm: true });
  return heard && { text: whole.map(({ text }) => text).join(' '), firm: heard.firm };
}

function judge({ text, plain: typed }: Sentence): Instruction | undefined {
  const plain = POLITE.test(typed) ? typed.replace(POLITE, '').replace(/^not /, 'dont ').replace(/\?+$/, '') : typed;
  if (!plain.includes(' ') || plain.endsWith(':')) return undefined;
  const firmAt = cueAt(FIRM_CUES, plain);
  if (firmAt === undefined && cueAt(LIKELY_CUES, plain) === undefined) return undefined;
  const hedgeAt = cueAt(HEDGES, plain);
  const isHedged =
    hedgeAt !== undefined && (firmAt === undefined || !/[,;(–—]| - |because/.test(plain.slice(firmAt + 2, hedgeAt)));
  return isHedged || cueAt(DOUBTS, plain) !== undefined ? undefined : { text, firm: firmAt !== undefined };
}
