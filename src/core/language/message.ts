/** A line of a message that is not plainly pasted. */
export interface Line {
  /** Without a list's marker. */
  readonly text: string;
  /** How many of its characters are surely the user's own. What follows a paste, or "it says:", may be somebody else's. */
  readonly sure: number;
  readonly listed: boolean;
}

/** A message longer than this is mostly pasted, and so is one with headings. */
const TYPED_LENGTH = 1500;
/** Of a long message only this many lines at each end are read. */
const LINES_AT_EACH_END = 40;

/** Code, logs, diffs, tables, quoted lines, and what a terminal or a review bot prints. */
const PASTED_LINE =
  /^(?: {4}|\t| {2}(?![-*•] |\d+[.)] ))|^\s*(?:[>#$|+{}<⎿⏺●│❯✓✗⚠]|\/[/*]|--|\*\*[^*]+\*\*:|\*\*[^*]+:\*\*|\[|\d{4}-\d\d|\d\d:\d\d|at \S+ \(|(?!IMPORTANT|NOTE|RULE|ALWAYS|NEVER)[A-Z]{4,}:|\w*(?:[Ee]rror|Exception|[Ww]arning|hint|fatal)\b:|npm (?:ERR|warn)|\S+:\d+)|[{}]\s*$|\);\s*$| :?= |\S {6}| # /;
const LIST_MARKER = /^\s*(?:[-*•]|\d+[.)])\s+/;

/** What follows these words is somebody else's text. */
const INTRODUCES =
  /\b(?:following|below|says?|said|wrote|writes|reads|prints?|shows?|output|errors?|logs?|comments?|feedback|review(?:er)?|message|response|reply|plan|readme|docs?|issue|ticket|e-?mail|got|get(?:ting)?|this|these|(?:here|translate|proofread|rephrase|summari[sz]e)[^:]{0,43})(?:(?<=error|message|output) (?:is|was))?\s*:(?:\s|$)/i;
/** What stands above a mail or a chat's message: a header, or a name and a time. Above a review bot's finding, its grade. */
const BYLINE = /^(?:From|Subject): |^\w+ Severity$|^(?:[A-Z@]\S* +){1,3}(?:— \w+ at |\[)?\d\d?:\d\d(?: ?[AP]M)?\]?\s*$/;
const OWN_LIST = /\b(?:rules?|remember|from now on|going forward|I (?:\w+ )?(?:said|told you))\b[^:]*:/i;

/** What the user typed in a message, and whether something was pasted beside it. */
export function readMessage(message: string): { lines: Line[]; pasted: boolean } {
  const all = message.trim().replace(/^\/[\w:-]+ /, '');
  const text = /\n|\r|```|~~~|"""/.test(all) ? withoutBlocks(all) : all;
  const given = text.split('\n');
  const isDocument = text.length > TYPED_LENGTH || given.some((line) => /^#{1,4} \S/.test(line));
  const lines: Line[] = [];
  let isSure = !isDocument || text.split(/\n\s*\n/, 1).every((lead) => lead.length <= TYPED_LENGTH / 2);
  let paste: 'announced' | 'running' | undefined;
  for (const [index, whole] of given.entries()) {
    const line = whole.slice(0, TYPED_LENGTH);
    if (line.trim() === '') {
      if (paste === 'running') paste = undefined;
      if (isDocument) isSure = false;
      continue;
    }
    const isFar = index >= LINES_AT_EACH_END && index < given.length - LINES_AT_EACH_END;
    const listed = !isFar && LIST_MARKER.test(line);
    if (paste && !(listed && isSure)) {
      [paste, isSure] = ['running', false];
      continue;
    }
    paste = undefined;
    if ((isDocument && line.startsWith('#')) || BYLINE.test(line)) isSure = false;
    if (isFar || PASTED_LINE.test(line)) continue;
    const own = line.replace(LIST_MARKER, '').trim();
    const mayIntroduce = own.includes(':') && !OWN_LIST.test(own);
    const introduction = mayIntroduce ? INTRODUCES.exec(own) : null;
    const sure = introduction ? introduction.index + introduction[0].length : own.length;
    lines.push({ text: own, sure: isSure ? sure : 0, listed });
    if (introduction) isSure = false;
    if (mayIntroduce && own.endsWith(':')) paste = 'announced';
  }
  return { lines, pasted: lines.length < given.filter((line) => line.trim()).length };
}

/** A fenced block or a quotation of several lines leaves a quoted line in its place. */
function withoutBlocks(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/(```|~~~|""")[^]*?(?:\1|$)/g, '\n>\n\n')
    .replace(/["“][^"“”\n]*\n[^"“”]*["”]|"[^"\n]*"/g, (quoted) => (quoted.includes('\n') ? '\n>\n\n' : quoted));
}
