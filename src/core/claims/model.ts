import type { Span, TextEdit } from '../text/edits';

/** Each kind of claim, with the code of its diagnostic. */
export const CLAIM_CODES = {
  path: 'dead-path',
  link: 'dead-path',
  module: 'dead-path',
  script: 'dead-script',
  option: 'dead-script',
  body: 'wrong-fact',
  dependency: 'dead-ref',
  setting: 'wrong-fact',
  branch: 'dead-ref',
  tag: 'dead-ref',
  commit: 'dead-ref',
  symbol: 'dead-ref',
  version: 'wrong-fact',
  port: 'wrong-fact',
  constant: 'wrong-fact',
  callsign: 'wrong-fact',
  arithmetic: 'wrong-fact',
} as const;
export type ClaimKind = keyof typeof CLAIM_CODES;
export type FactCode = (typeof CLAIM_CODES)[ClaimKind];

/** `gloss` knows the glossary and the roster; `nexus` computes, and reads the repository. */
export type Verifier = 'gloss' | 'nexus';

export interface Claim {
  readonly kind: ClaimKind;
  readonly span: Span;
  readonly text: string;
}

export interface Match {
  readonly kind: 'match';
  readonly evidence: string;
  /** The project's file or folder that bears it out. */
  readonly path?: string;
}

export interface Mismatch {
  readonly kind: 'mismatch';
  readonly code: FactCode;
  /** The id of the rule that found it false. */
  readonly rule: string;
  /** Quotes the claim, and holds the correction where one is known. */
  readonly evidence: string;
  /** The true value, and where it is from. */
  readonly known?: string;
  readonly source?: string;
  readonly fix?: Fix;
  /** It fails no build: the claim is in a record of the past, or is likely but not proved to be false. */
  readonly info?: boolean;
}

/** The rules by which history shows that the project has lost a thing, and not just that it lacks it. */
export const LOSSES: ReadonlySet<string> = new Set([
  'deleted',
  'moved',
  'perhaps-moved',
  'left-the-file',
  'definition-removed',
  'name-removed',
  'script-removed',
  'dependency-left',
  'member-left',
  'submodule-left',
  'already-merged',
  'merged-and-gone',
]);

export interface Fix extends TextEdit {
  /** Proved, so that it may be applied without a look. */
  readonly safe: boolean;
}

export interface Unknown {
  readonly kind: 'unknown';
  readonly reason: string;
  /** The id of the rule that excused it, if one did. */
  readonly rule?: string;
  /** Time ran out; asking again may give a verdict. */
  readonly late?: boolean;
}

export type Verdict = Match | Mismatch | Unknown;

export interface Judged {
  readonly claim: Claim;
  readonly verdict: Verdict;
  readonly verifiers: readonly Verifier[];
}

export interface JudgedMessage extends Readonly<Record<Verifier, Verdict['kind'] | 'none'>> {
  readonly claims: readonly Judged[];
  /** It holds a constant, a callsign or a port, so it must be verified whatever its sender asks. */
  readonly mandatory: boolean;
}
