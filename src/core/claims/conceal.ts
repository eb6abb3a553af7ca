import { mayHoldSecret } from '../text/secret-hint';
import type { Judged } from './model';

/** A contradiction quotes the project's files, and goes on to a model. It must carry none of their secrets there. */
export async function withoutSecrets(judged: Judged): Promise<Judged> {
  const { claim, verdict } = judged;
  if (verdict.kind !== 'mismatch') return judged;
  if (claim.text.includes('[redacted]'))
    return { ...judged, verdict: { kind: 'unknown', reason: 'A part of it is redacted.' } };
  const evidence = await concealed(verdict.evidence);
  return evidence === verdict.evidence
    ? judged
    : { ...judged, verdict: { ...verdict, evidence, known: undefined, fix: undefined } };
}

/** Redacted, without loading the scanners for a text that cannot hold a secret. */
export async function concealed(text: string): Promise<string> {
  return mayHoldSecret(text) ? (await import('../text/secrets')).redact(text) : text;
}
