import { readMessage } from '../language/message';
import { QUOTED } from '../language/sentences';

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

/** Of a longer message only this much at each end is read. */
const LINES_AT_EACH_END = 3;
const CLAUSES_AT_EACH_END = 20;

/** Punctuation, and a conjunction that starts a new statement. */
const BOUNDARY =
  /([.!?;:,…]+(?=\s|$)|[!?,…\n。！？，]|\.{2,}|\s-+\s|[—–)]|(?<!\w)\(| (?:but|aber|pero|asi que) | (?:and|so|und|also|y) (?=(?:way |viel )?(?:too|this is|thats?|youre|you are|you do|just|please|let me|give me|zu|das ist|gib|lass|mach du|demasiado|vas|dame)\b))/;

/** What the user says in a message, without what they quote or paste. */
export function clausesOf(message: string): Clause[] {
  const { lines, pasted } = readMessage(message);
  const own = endsOf(
    lines.filter(({ listed }) => !listed),
    LINES_AT_EACH_END,
  );
  const besidePaste = pasted || own.length < lines.length;
  // A quotation leaves a word in its place, so that what is around it does not read as a phrase either.
  const parts = fold(own.map(({ text }) => text.replace(QUOTED, ' quotation ')).join('\n')).split(BOUNDARY);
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

function endsOf<T>(list: T[], kept: number): T[] {
  return list.length > 2 * kept ? [...list.slice(0, kept), ...list.slice(-kept)] : list;
}
