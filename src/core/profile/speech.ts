/** A stretch of the user's own words between punctuation marks: lower case, without accents or apostrophes. */
export interface Clause {
  readonly text: string;
  /** Clauses of one sentence share a number. */
  readonly sentence: number;
  readonly question: boolean;
  /** It follows a colon, so the clause before may be introducing somebody else's words. */
  readonly introduced: boolean;
  /** Its message also holds pasted lines, which "this" may mean. */
  readonly besidePaste: boolean;
}

/** Of a longer message only this much at each end is read: what lies between is pasted. */
const END_LENGTH = 2000;
const LINES_AT_EACH_END = 3;
const CLAUSES_AT_EACH_END = 20;

/** Punctuation, and a conjunction that starts a new statement. */
const BOUNDARY =
  /([.!?;:,…]+(?=\s|$)|[!?,…\n。！？，]|\.{2,}|\s-+\s|[—–)]|(?<!\w)\(| (?:but|aber|pero|asi que) | (?:and|so|und|also|y) (?=(?:way |viel )?(?:too|this is|thats?|youre|you are|you do|just|please|let me|give me|zu|das ist|gib|lass|mach du|demasiado|vas|dame)\b))/;

/** What the user says in a message, without what they quote or paste. */
export function clausesOf(message: string): Clause[] {
  const own = ownLines(message);
  const besidePaste = own.length < (message.match(/\S.*/g)?.length ?? 0);
  const parts = fold(withoutQuotes(own.join('\n'))).split(BOUNDARY);
  const clauses: Clause[] = [];
  let sentence = 0;
  let introduced = false;
  for (let index = 0; index < parts.length; index += 2) {
    const mark = parts[index + 1] ?? '';
    const text = bareWords(parts[index] ?? '');
    const question = /[?？]/.test(mark) && !mark.includes('!');
    if (text !== '') clauses.push({ text, sentence, question, introduced, besidePaste });
    if (mark.includes(':')) introduced = true;
    if (/[!?\n。！？]|^\.$/.test(mark)) sentence++;
    if (mark === '\n') introduced = false;
  }
  return endsOf(clauses, CLAUSES_AT_EACH_END);
}

export function fold(text: string): string {
  return text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f'’´]/g, '')
    .replaceAll('ß', 'ss');
}

/** Folded text without emphasis, emoji or drawn-out letters. */
export function bareWords(folded: string): string {
  return folded
    .replace(/[\s*~¡¿\u2600-\u27bf]+|\u200d|\ufe0f|[\ud83c-\ud83e][\udc00-\udfff]|(?<!\w)_+|_+(?!\w)|:-?[dp/]?$/g, ' ')
    .replace(/([a-z])\1{2,}/g, (run, letter: string, at: number, all: string) =>
      letter === 'o' && all[at - 1] === 't' ? run.slice(0, 2) : letter,
    )
    .replace(/ +/g, ' ')
    .trim();
}

const PASTED_LINE =
  /^(?: {4}|\t|\s*(?:[>#$|+[{<]|\/[/*]|--|[-*] |\d+[.)] |\d{4}-\d\d|\d\d:\d\d|at \S+ \(|[A-Z]{4,}:|\w*(?:Error|Exception)\b:))|[{}]\s*$|\);\s*$| = /;

function ownLines(message: string): string[] {
  if (!/[\r\n]/.test(message) && message.length < END_LENGTH) return PASTED_LINE.test(message.trim()) ? [] : [message];
  const own: string[] = [];
  let fence: string | undefined;
  let pasted: 'announced' | 'running' | undefined;
  for (const line of message.trim().split(/\r\n?|\n/)) {
    const mark = /^\s*(```|~~~|""")(?!.*\1)/.exec(line)?.[1];
    if (fence !== undefined || mark !== undefined) {
      fence = fence === undefined ? mark : line.includes(fence) ? undefined : fence;
      pasted = undefined;
    } else if (line.trim() === '') {
      if (pasted === 'running') pasted = undefined;
    } else if (pasted) {
      pasted = 'running';
    } else {
      if (line.trimEnd().endsWith(':')) pasted = 'announced';
      if (!PASTED_LINE.test(line.slice(0, END_LENGTH))) own.push(line);
    }
  }
  return endsOf(own, LINES_AT_EACH_END).map((line) => line.slice(0, END_LENGTH));
}

function endsOf<T>(list: T[], kept: number): T[] {
  return list.length > 2 * kept ? [...list.slice(0, kept), ...list.slice(-kept)] : list;
}

/** A quotation leaves a word in its place, so that what is around it does not read as a phrase either. */
function withoutQuotes(text: string): string {
  return text.replace(
    /`+[^`]*`+|"[^"]*"|[“„][^“”]*[”“]|[«»][^«»]*[«»]|(?<![\w’'])['‘](?:[^'’\n]|['’](?=\w)){1,200}['’](?!\w)/g,
    ' quotation ',
  );
}
