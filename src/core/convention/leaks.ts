import { isRecord } from '../data';
import { applyEdits, type Span } from '../text/edits';
import { findPrivateHosts } from '../text/hosts';
import { spansOf } from '../text/matches';
import { findSecrets, redact, REDACTED } from '../text/secrets';
import type { InstanceProblem } from './instance';

/** Secrets and private hosts anywhere in the file: the Convention allows neither in an Instance. */
export function findLeaks(text: string): InstanceProblem[] {
  const problem = (code: InstanceProblem['code'], span: Span, what: string): InstanceProblem => {
    const message = `This looks like ${what}, which must not be in an Instance. Remove it.`;
    return { code, severity: 'error', span, message, summary: message, blocking: false };
  };
  return [
    ...findSecrets(text).map(({ span, kind }) => problem('secret', span, `a secret (${kind})`)),
    ...findTopology(text).map((span) => problem('internal-leak', span, 'a private host')),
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
    findTopology(clean).map((span) => ({ span, text: REDACTED })),
  );
}

const LOOPBACK =
  /(?<![\w.])127(?:\.\d{1,3}){3}(?!\.?\d)|(?<=\/\/)localhost(?![\w-]|\.\w)|(?<![\w.-])localhost(?=:\d)/gi;

/** Private hosts, without overlaps. Loopback counts too: it tells the other side what runs on this machine. */
function findTopology(text: string): Span[] {
  const found = [...findPrivateHosts(text), ...spansOf(text, LOOPBACK)].sort((a, b) => a.start - b.start);
  const merged: Span[] = [];
  for (const span of found) {
    const last = merged.at(-1);
    if (!last || span.start >= last.end) merged.push(span);
    else merged[merged.length - 1] = { start: last.start, end: Math.max(last.end, span.end) };
  }
  return merged;
}
