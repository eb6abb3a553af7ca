import { subjectTermsOf } from '../language/terms';
import { answerIn } from '../language/answers';
import { fits, REQUEST_CUES } from './cues';

/** What kind of thing a request is, by itself. */
export type RequestKind = 'assent' | 'go-on' | 'routine' | 'complaint' | 'task';

const LENGTH = { short: 120, read: 3000 };

/** `text` is on one line. */
export function requestKind(text: string): RequestKind {
  const kind = shortKind(text);
  if (kind && !fits(REQUEST_CUES.namesThing, text)) return kind;
  return fits(REQUEST_CUES.complaint, text.slice(0, 250)) && !/^implement\b/i.test(text) ? 'complaint' : 'task';
}

function shortKind(text: string): RequestKind | undefined {
  if (fits(REQUEST_CUES.routine, text) || (text.length < LENGTH.short / 2 && fits(REQUEST_CUES.endsPlan, text)))
    return 'routine';
  if (text.length < LENGTH.short && (fits(REQUEST_CUES.goOn, text) || answerIn(text)?.isAll)) return 'go-on';
  return text.length < LENGTH.short / 2 && fits(REQUEST_CUES.assent, text) ? 'assent' : undefined;
}

/** The different words that say what a request is about. Of a long one, the start and the end say that. */
export function subjectOf(request: string): string[] {
  const long = request.length > LENGTH.read;
  return tellingIn(long ? `${request.slice(0, LENGTH.read - 500)} ${request.slice(-500)}` : request);
}

/** A text's words, and its names whole: `redirectFrom`, ENT-53 and `lib/feed.ts` each say more than their parts. */
export function tellingIn(whole: string): string[] {
  // Of an address, only the end tells it from the project's others.
  const text = whole.replace(/https?:\/\/\S*\/(?=\w)/g, '');
  const names = text.match(/[A-Za-z][A-Za-z\d]*(?:[-_.][A-Za-z\d]+)+|\b[A-Za-z][a-z]+[A-Z]\w+/g) ?? [];
  return [
    ...new Set([
      ...subjectTermsOf(text),
      ...names.map((name) => name.toLowerCase().replace(/[-_.]/g, '').slice(0, 24)),
    ]),
  ];
}

/** Whether these words are enough for a subject, and at most `share` of them are a thread's. */
export function isOtherSubject(terms: readonly string[], isKnown: (term: string) => boolean, share: number): boolean {
  return terms.length >= 3 && terms.filter(isKnown).length <= share * terms.length;
}

/**
 * Whether a request may be about something else than a thread that has these words: it can stand alone, and at most
 * `share` of its own words are among them. In doubt it stays, since cutting one piece of work in two loses more.
 */
export function leavesSubject(request: string, isKnown: (term: string) => boolean, share: number): boolean {
  if (!isOtherSubject(subjectOf(request), isKnown, share)) return false;
  const line = request.slice(0, 300).replace(/\s+/g, ' ');
  const kind = requestKind(line);
  const { pointsBack, correction, wrapsUp, resumes } = REQUEST_CUES;
  return (
    (kind === 'task' || kind === 'complaint') &&
    ![pointsBack, correction, wrapsUp, resumes].some((cue) => fits(cue, line))
  );
}
