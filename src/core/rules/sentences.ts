/** One sentence that the user typed. */
export interface Sentence {
  readonly text: string;
  /** In lower case, without apostrophes or emphasis, and with a plain word for each quotation and piece of code. */
  readonly plain: string;
}

/** A message longer than this is mostly pasted, and so is one with headings. */
const TYPED_LENGTH = 1500;
const LONGEST_SENTENCE = 320;

/** Code, logs, diffs, tables, quoted lines, and what a terminal or a review bot prints. */
const PASTED_LINE =
  /^(?: {4}|\t| {2}(?![-*•] |\d+[.)] ))|^\s*(?:[>#$|+{}<⎿⏺●│❯✓✗⚠]|\/[/*]|--|\*\*|\[|\d{4}-\d\d|\d\d:\d\d|at \S+ \(|(?!IMPORTANT|NOTE|RULE|ALWAYS|NEVER)[A-Z]{4,}:|\w*(?:[Ee]rror|Exception|[Ww]arning|hint|fatal)\b:|npm (?:ERR|warn)|\S+:\d+)|[{}]\s*$|\);\s*$| :?= |\S {6}| # /;

/** What follows these words is somebody else's text. */
const INTRODUCES =
  /\b(?:following|below|says?|said|wrote|writes|reads|prints?|shows?|output|errors?|logs?|comments?|feedback|review(?:er)?|message|response|reply|plan|readme|docs?|issue|ticket|e-?mail|got|get(?:ting)?|this|these|here(?: is|['’]s)?[^:]{0,40})\s*:(?:\s|$)/i;
const OWN_LIST = /\b(?:rules?|remember|from now on|going forward|I (?:\w+ )?(?:said|told you))\b[^:]*:/i;

const QUOTED = /`[^`\n]+`|"[^"\n]*"|[“„][^“”\n]*[”“]|(?<![\w’'])['‘](?:[^'’\n]|['’](?=\w)){1,200}['’](?!\w)/g;
const SENTENCE = /\S.*?(?:(?<!\b(?:e\.g|i\.e|etc|vs))[.!?]+[)"”]?(?=\s)|[。！？]|$)/g;

/** The sentences of a message, without what the user pasted or quoted. */
export function ownSentences(message: string): Sentence[] {
  return ownLines(message)
    .flatMap((line) => {
      const masked = line.replace(QUOTED, (quoted) => '_'.repeat(quoted.length));
      return [...masked.matchAll(SENTENCE)].map(({ 0: { length }, index }) => line.slice(index, index + length));
    })
    .filter(({ length }) => length <= LONGEST_SENTENCE)
    .map((text) => ({ text, plain: plainOf(text.replace(QUOTED, 'quotation')) }));
}

export function plainOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/['’*]|(?<!\w)_|_(?!\w)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Whether a text holds one of some words or parts of words, given with `|` between them. It compiles no pattern. */
export function mayHold(text: string, words: string): boolean {
  return words.split('|').some((word) => text.includes(word));
}

function ownLines(message: string): string[] {
  const text = message
    .replace(/\r\n?/g, '\n')
    .replace(/^\/[\w:-]+ /, '')
    .replace(/(```|~~~|""")[^]*?(?:\1|$)/g, '\n')
    .replace(/["“][^"“”\n]*\n[^"“”]*["”]|"[^"\n]*"/g, (quoted) => (quoted.includes('\n') ? '\n' : quoted))
    .trim();
  const isDocument = text.length > TYPED_LENGTH || /^#{1,4} \S/m.test(text);
  const lines: string[] = [];
  for (const line of (isDocument ? leadOf(text) : text).split('\n')) {
    if (PASTED_LINE.test(line)) continue;
    const introduction = OWN_LIST.test(line) ? null : INTRODUCES.exec(line);
    lines.push(line.slice(0, introduction ? introduction.index + introduction[0].length : undefined));
    if (introduction) break;
  }
  return lines.map((line) => line.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, '').trim());
}

/** What the user wrote above a long paste. */
function leadOf(text: string): string {
  const [first = ''] = text.split(/\n\s*\n/, 1);
  return first.length <= TYPED_LENGTH / 2 && !/^#{1,4} /m.test(first) ? first : '';
}
