import type { DocumentKind } from '../document/model';
import { applyEdits } from '../text/edits';
import { REDACTED, type Secret } from '../text/secrets';
import { type Finding, finding } from './finding';

/** Context files often give a development password on purpose, so there only an issuer's key format counts. */
export function secretFindings(secrets: readonly Secret[], kind: DocumentKind, text: string): Finding[] {
  return secrets
    .filter(
      (secret) => kind !== 'context' || !(/^(?:password|credential)$/.test(secret.kind) || isSpecimen(secret, text)),
    )
    .map(({ span, kind: what }) => {
      const fix = { title: 'Redact it', safe: false, edits: () => [{ span, text: REDACTED }] };
      const message = `This looks like a secret (${what}). Remove it, and replace it if the file was ever shared.`;
      return finding('secret', span, message, { fixes: [fix] });
    });
}

/** A token that is cut short, or a JSON web token without a signature, opens nothing. */
function isSpecimen({ span: { start, end } }: Secret, text: string): boolean {
  const word = text.slice(start, end) + (/^[\w.…-]*/.exec(text.slice(end, end + 100))?.[0] ?? '');
  return /(?:\.{3}|…)$/.test(word) || (word.startsWith('eyJ') && /^[\w-]+\.[\w-]+\.[\w-]{0,20}$/.test(word));
}

/**
 * Takes every secret of a text out of a message about that text. A password such as `postgres`, which the text also
 * uses as a word, stays: to blank the word would spoil the message and give the password away.
 */
export function concealer(text: string, secrets: readonly Secret[]): (message: string) => string {
  if (secrets.length === 0) return (message) => message;
  const open = applyEdits(
    text,
    secrets.map(({ span }) => ({ span, text: ' ' })),
  );
  const words = new Set(open.match(/[a-z]+/g));
  const values = [...new Set(secrets.map(({ span }) => text.slice(span.start, span.end)))].filter(
    (it) => !words.has(it),
  );
  // A file full of secrets has as many findings, nearly all in the same words.
  const done = new Map<string, string>();
  return (message) => {
    const concealed = done.get(message) ?? values.reduce((rest, value) => rest.replaceAll(value, REDACTED), message);
    done.set(message, concealed);
    return concealed;
  };
}
