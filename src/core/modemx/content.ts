import type { Judged, JudgedMessage } from '../claims/model';
import { shorten } from '../text/words';
import { type Content, type FrameClaim, LIMITS, type Tool, type VerdictKind, type VerifyReply } from './model';

/** What the facts engine says of a text. */
export interface Judgement {
  /** Whether the text holds a constant, a callsign or a port. */
  readonly mandatory: boolean;
  readonly findings: readonly FrameClaim[];
}

export function toJudgement({ mandatory, claims }: JudgedMessage, text: string): Judgement {
  const findings = claims
    .map((judged) => unlessSaidGone(judged, text))
    .flatMap(({ claim, verdict, verifiers }) =>
      verifiers.map((tool) => ({
        claim: shorten(claim.text, LONGEST_QUOTE),
        verdict: verdict.kind,
        tool,
        ...(verdict.kind === 'mismatch' && { known: verdict.known, source: verdict.source }),
        reason: shorten(verdict.kind === 'unknown' ? verdict.reason : verdict.evidence, 3 * LONGEST_QUOTE),
      })),
    );
  return { mandatory, findings };
}

const SAID_GONE = {
  before: /\b(?:(?:deleted|removed|renamed|moved)(?: the)?(?: (?:old|file|folder))*|there is no) `?$/i,
  after:
    /^`? (?:(?:is|was|has been) (?:now )?(?:gone|missing|deleted|removed)|(?:does not|doesn['’]t|no longer) exists?)\b/i,
};

/** That a file exists does not bear out "I deleted it". It may be gone on another branch, so it disproves nothing either. */
function unlessSaidGone(judged: Judged, text: string): Judged {
  const { kind, span, text: path } = judged.claim;
  if (kind !== 'path' || judged.verdict.kind !== 'match') return judged;
  const [before, after] = [text.slice(Math.max(0, span.start - 40), span.start), text.slice(span.end, span.end + 40)];
  if (!SAID_GONE.before.test(before) && !SAID_GONE.after.test(after)) return judged;
  return { ...judged, verdict: { kind: 'unknown', reason: `\`${path}\` is said to be gone, but it is there.` } };
}

const LONGEST_QUOTE = 200;
const WORST_FIRST: readonly VerdictKind[] = ['mismatch', 'unknown', 'match'];
const CONTENT = { mismatch: 'contradicted', unknown: 'unverified', match: 'verified', none: 'none' } as const;

export function contentOf(findings: readonly FrameClaim[]): Content {
  return CONTENT[worst(findings)];
}

/** A tool that was left out confirms nothing, so a claim that only it could judge keeps the text from being verified. */
export function verifyReply({ findings }: Judgement, tools: readonly Tool[]): VerifyReply {
  const asked = findings.filter(({ tool }) => tools.includes(tool));
  const judged = new Set(asked.map(({ claim }) => claim));
  const left = findings
    .filter(({ claim }) => !judged.has(claim))
    .map(({ claim, tool }): FrameClaim => ({ claim, tool, verdict: 'unknown', reason: `${tool} was not asked` }));
  const content = contentOf([...asked, ...left]);
  return {
    ...Object.fromEntries(tools.map((tool) => [tool, worst(asked.filter((finding) => finding.tool === tool))])),
    verified: content === 'verified',
    content,
    findings: reported([...asked, ...left]),
  };
}

/** The findings worth keeping: each claim once, the worst first, and no more than the limit. */
export function reported(findings: readonly FrameClaim[]): readonly FrameClaim[] {
  if (findings.length < 2) return findings;
  const byClaim = new Map<string, FrameClaim>();
  for (const finding of WORST_FIRST.flatMap((outcome) => findings.filter(({ verdict }) => verdict === outcome))) {
    if (!byClaim.has(finding.claim) && byClaim.size < LIMITS.findings) byClaim.set(finding.claim, finding);
  }
  return [...byClaim.values()];
}

/** One sentence with the claim and, for a false one, the known value and its source. */
export function describeFinding({ claim, source, reason }: FrameClaim): string {
  const sentence = reason.replace(/\.$/, '');
  const where = source === undefined || reason.includes(source) ? '' : ` (${source})`;
  return `${reason.includes(claim) ? '' : `"${claim}": `}${sentence}${where}.`;
}

function worst(findings: readonly FrameClaim[]): VerdictKind | 'none' {
  return WORST_FIRST.find((outcome) => findings.some(({ verdict }) => verdict === outcome)) ?? 'none';
}
