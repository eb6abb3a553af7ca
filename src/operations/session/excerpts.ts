import { mayHoldSecret } from '../../core/text/secret-hint';
import { flatten, shorten } from '../../core/text/words';

/** Passed in, so that a prompt which cannot hold a secret does not load the scanners. */
type Redact = (text: string) => string;

const REQUEST_LENGTH = 300;
const REPORT = { head: 350, tail: 149 };
/** Texts are redacted before they are cut, over enough to hold the longest key. */
const SCANNED = 20_000;

/** What the journal keeps of a request, for a later boot to quote. */
export function requestExcerpt(text: string, redact: Redact): string {
  const scanned = text.trimStart().slice(0, SCANNED);
  return shorten(flatten(mayHoldSecret(scanned) ? redact(scanned) : scanned), REQUEST_LENGTH);
}

/** A long report keeps its end too, which is where it says what is left to do. */
export function reportExcerpt(text: string, redact: Redact): string {
  const flat = flatten(redact(text));
  if (flat.length <= REPORT.head + REPORT.tail) return flat;
  return `${shorten(flat, REPORT.head)} ${flat.slice(-REPORT.tail).replace(/^\S{0,30} |^[\uDC00-\uDFFF]/, '')}`;
}
