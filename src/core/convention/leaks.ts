import { isRecord } from '../data';
import { applyEdits, type Span } from '../text/edits';
import { findSecrets, REDACTED, redact } from '../text/secrets';
import type { InstanceProblem } from './instance';

/** Secrets and private hosts anywhere in the file: the Convention allows neither in an Instance. */
export function findLeaks(text: string): InstanceProblem[] {
  const problem = (code: InstanceProblem['code'], span: Span, what: string): InstanceProblem => {
    const message = `This looks like ${what}, which must not be in an Instance. Remove it.`;
    return { code, severity: 'error', span, message, summary: message, blocking: false };
  };
  return [
    ...findSecrets(text).map(({ span, kind }) => problem('secret', span, `a secret (${kind})`)),
    ...findPrivateHosts(text).map((span) => problem('internal-leak', span, 'a private host')),
  ];
}

/** JSON data with every secret and private host replaced. */
export function scrub(value: unknown): unknown {
  if (typeof value === 'string') return scrubText(value);
  if (Array.isArray(value)) return value.map(scrub);
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, entry]) => {
    // A password is known only by the key that it stands under.
    const named = typeof entry !== 'object' && findSecrets(`${key}: ${JSON.stringify(entry)}`).at(0);
    const isCredential = named && named.span.start <= key.length + 3;
    return [scrubText(key), isCredential ? REDACTED : scrub(entry)];
  });
  return Object.fromEntries(entries);
}

export function scrubText(text: string): string {
  const clean = redact(text);
  return applyEdits(
    clean,
    findPrivateHosts(clean).map((span) => ({ span, text: REDACTED })),
  );
}

const PRIVATE_HOST = new RegExp(
  [
    /(?<![\w.])(?:(?:10|127)\.\d{1,3}|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d{1,3}){2}(?!\.?\d)/,
    /(?<![\w.-])(?:[a-z\d-]{1,63}\.){1,8}(?:internal|intranet|local|localdomain|lan|corp|home\.arpa)(?![\w-]|\.\w)/,
    /(?<=\/\/)localhost(?![\w-]|\.\w)|(?<![\w.-])localhost(?=:\d)/,
    /(?<![\w:])(?:f[cd][\da-f]{2}|fe80):[\da-f]{0,4}:[\da-f:]{1,30}|\[::1\]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

function findPrivateHosts(text: string): Span[] {
  return [...text.matchAll(PRIVATE_HOST)].map((match) => ({ start: match.index, end: match.index + match[0].length }));
}
