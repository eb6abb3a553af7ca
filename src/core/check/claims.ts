import type { Judged } from '../claims/model';
import type { Secret } from '../text/secrets';
import { type Finding, finding } from './finding';

/** A finding for each claim that the project contradicts. */
export function claimFindings(claims: readonly Judged[], secrets: readonly Secret[]): Finding[] {
  return claims.flatMap(({ claim: { span }, verdict }) => {
    // A diagnostic quotes its claim, and this one would quote part of a secret.
    const isSecret = () => secrets.some((secret) => secret.span.start < span.end && span.start < secret.span.end);
    if (verdict.kind !== 'mismatch' || isSecret()) return [];
    const { code, evidence, info, fix, rule } = verdict;
    const fixes = fix ? [{ title: `Change to ${fix.text}`, safe: fix.safe && !info, edits: () => [fix] }] : [];
    return [{ ...finding(code, span, evidence, { severity: info ? 'info' : undefined, fixes }), rule }];
  });
}
