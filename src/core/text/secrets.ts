import { applyEdits } from './edits';
import { formattedSecrets } from './secret-formats';
import { mayHoldSecret } from './secret-hint';
import { namedSecrets } from './secret-names';
import { placedSecrets } from './secret-places';
import type { Secret } from './secret-values';
import { flatten, shorten } from './words';

export type { Secret };

export const REDACTED = '[redacted]';

/** Give it the whole text: once that is cut, split or put on one line, a secret may have lost what tells it apart. */
export function redact(text: string): string {
  return applyEdits(
    text,
    findSecrets(text).map(({ span }) => ({ span, text: REDACTED })),
  );
}

/** One line of at most `length` characters, without the secrets that the whole text held. */
export function excerpt(text: string, length: number): string {
  return shorten(flatten(redact(text)), length);
}

/** The value of a field in data. A password is known only by the key that it stands under. */
export function redactUnder(key: string, value: string): string {
  const named = findSecrets(`${key}: ${JSON.stringify(value)}`).some(({ span }) => span.start === key.length + 3);
  return named ? REDACTED : redact(value);
}

/** Each line without its part of any secret, for showing lines apart: a private key spans many. */
export function redactLines(text: string): string[] {
  const edits = findSecrets(text).map(({ span }) => ({
    span,
    text: text.slice(span.start, span.end).replace(/[^\r\n]+/g, REDACTED),
  }));
  return applyEdits(text, edits).split(/\r\n|\r|\n/);
}

/** Secrets in order of appearance, without overlaps. No comment in the text turns the search off. */
export function findSecrets(text: string): Secret[] {
  if (!mayHoldSecret(text)) return [];
  const found = [...formattedSecrets(text), ...placedSecrets(text), ...namedSecrets(text)];
  const merged: Secret[] = [];
  for (const secret of found.sort((a, b) => a.span.start - b.span.start)) {
    const last = merged.at(-1);
    if (!last || secret.span.start >= last.span.end) merged.push(secret);
    else merged[merged.length - 1] = { ...last, span: { ...last.span, end: Math.max(last.span.end, secret.span.end) } };
  }
  return merged;
}
