/** A piece of code or a quotation within a line. */
export const QUOTED =
  /`+[^`\n]+`+|"[^"\n]*"|[“„][^“”\n]*[”“]|[«»][^«»\n]*[«»]|「[^「」\n]*」|(?<![\w’'])['‘](?:[^'’\n]|['’](?=\w)){1,200}['’](?!\w)/g;

/** An abbreviation, an item's number and an ellipsis in mid-sentence end nothing. */
export const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|etc|vs|cf|approx)|(?:^|\n|: ) *\d{1,3}|\.)(?:[.!?]+(?<!\.\.)|\.{2,}(?!\)* [a-z]))["'”)*_]*(?=\s|$)|[。！？]+|\n/g;

/** The sentences of a text, without the space around them. */
export function sentencesOf(text: string): string[] {
  return piecesOf(text)
    .map((piece) => piece.trim())
    .filter(Boolean);
}

/** A text cut after each sentence and each line, with nothing left out. No cut lies inside a quotation or code. */
export function piecesOf(text: string): string[] {
  const masked = /[`"“„«»「'‘]/.test(text) ? text.replace(QUOTED, mask) : text;
  const ends = [...masked.matchAll(SENTENCE_END)].map(({ 0: { length }, index }) => index + length);
  return [...ends, text.length].map((end, index) => text.slice(ends[index - 1], end)).filter(Boolean);
}

/** A quotation's own full stop ends the sentence if a capital follows. */
function mask(quoted: string, at: number, text: string): string {
  const ends = /[.!?]["”] [A-Z]/.test(text.slice(at + quoted.length - 2, at + quoted.length + 2));
  return 'x'.repeat(quoted.length - 1) + (ends ? '.' : 'x');
}
