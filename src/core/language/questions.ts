import { NO_LETTER } from './letters';
import { piecesOf } from './sentences';

const AUXILIARY = String.raw`(?:is|are|was|were|does|do|did|has|have|can|could|should|shall|will|would|may)(?:n['’]t)?`;
const ASKING = String.raw`(?:${AUXILIARY}|what|which|where|who|why|how|when|any)\b`;
const OPENS_ASKING = new RegExp(String.raw`^${NO_LETTER}*${ASKING}`, 'i');
const TURNS_TO_ASKING = new RegExp(String.raw`(?:[,;:]| [-–—]|—) *(?:(?:so|but|and) )?${ASKING}(?! it\?| they\?)`, 'i');
/** A question that was typed without its mark. */
const UNMARKED = new RegExp(
  String.raw`^${NO_LETTER}*(?:is|are|does|did)(?:n['’]t)? (?:the|it|there|this|that|our|your|you|we)\b`,
  'i',
);
const INDIRECT = /\bwhether\b|(?<=\b(?:check|see|ask|asks|know|wonder|confirm|verify|tell me|find out|sure) )if\b/i;

/** A text with its questions blanked, so that offsets stay. "The port is 80; can you check?" keeps its first half. */
export function withoutQuestions(text: string): string {
  if (!/[?？]|\b(?:whether|if|is|are|does|did)/i.test(text)) return text;
  return piecesOf(text)
    .map((piece) => {
      const sentence = piece.replace(/[\s"'”)*_]+$/, '');
      const start = questionStart(sentence);
      return start < 0 ? piece : piece.slice(0, start).padEnd(sentence.length) + piece.slice(sentence.length);
    })
    .join('');
}

function questionStart(sentence: string): number {
  if (!/[?？]!*$/.test(sentence)) return UNMARKED.test(sentence) ? 0 : sentence.search(INDIRECT);
  return OPENS_ASKING.test(sentence) ? 0 : Math.max(0, sentence.search(TURNS_TO_ASKING));
}
