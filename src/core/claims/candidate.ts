import type { Span } from '../text/edits';
import { toCodeSpan } from '../text/inline';
import { shorten } from '../text/words';
import type { Evidence } from './evidence';
import type { Known } from './known';
import type { Claim, ClaimKind, Match, Mismatch, Unknown, Verifier } from './model';
import type { Passage } from './passages';

/** Words that look like a claim: with their verdict, or with the test that gives it. */
export type Candidate = {
  readonly claim: Claim;
  /** Default: nexus. */
  readonly verifiers?: readonly Verifier[];
} & ({ readonly outcome: Proof } | { test(evidence: Evidence): Promise<Proof> });

export type Contradiction = Omit<Mismatch, 'code'>;

/** Undefined when the evidence shows that the words were no claim, as with `lat/lng`. */
export type Proof = Match | Contradiction | Unknown | undefined;

/** The text that claims are looked for in. */
export interface Subject {
  /** From the project's root; empty for a message. */
  readonly path: string;
  /** Its folder in the project, with a final slash; empty for the root. */
  readonly folder: string;
  /** The more a text is meant to be about this project as it is now, the less proof a mismatch needs. A guide, such as a skill, may be about any project. */
  readonly genre: 'message' | 'handshake' | 'context' | 'guide';
  /** It is of a kind that people copy between projects: a guide, or a file of rules. */
  readonly mayBeBorrowed?: boolean;
  /** All of it tells of the past, as an entry in a journal folder does. */
  readonly isRecord?: boolean;
  readonly known: Known;
}

export type Finder = (passages: readonly Passage[], subject: Subject) => Candidate[];

/** A kind of claim. `find` sees only the text; `judge` asks the project about one thing that it found. */
export function finder<Found extends { readonly claim: Claim }>(
  find: (passages: readonly Passage[], subject: Subject) => readonly Found[],
  judge: (found: Found, subject: Subject, evidence: Evidence) => Promise<Proof>,
): Finder {
  return (passages, subject) =>
    find(passages, subject).map((found) => ({
      claim: found.claim,
      test: (evidence) => judge(found, subject, evidence),
    }));
}

/** Works something out once for all the claims and files that are judged on the same evidence. */
export function oncePer<T extends object>(compute: (evidence: Evidence) => T): (evidence: Evidence) => T {
  const results = new WeakMap<Evidence, T>();
  return (evidence) => {
    const result = results.get(evidence) ?? compute(evidence);
    results.set(evidence, result);
    return result;
  };
}

/** The claim that `text` makes at an offset of a passage. */
export function claimAt(kind: ClaimKind, passage: Passage, offset: number, text: string): Claim {
  return { kind, text, span: spanAt(passage, offset, text) };
}

export function spanAt({ start }: Passage, offset: number, text: string): Span {
  return { start: start + offset, end: start + offset + text.length };
}

export function unknown(reason: string, rule?: string): Unknown {
  return rule === undefined ? { kind: 'unknown', reason } : { kind: 'unknown', reason, rule };
}

/** Someone else's text inside evidence. */
export function quote(text: string): string {
  return toCodeSpan(shorten(text, 160));
}

export function inCommit(commit: string | undefined): string {
  return commit ? `in ${commit.slice(0, 7)}` : 'in the working tree';
}

/** Why nothing can be proved from history; undefined when it is all there. */
export function lackOfHistory({ history }: Evidence): Unknown | undefined {
  if (history === 'full') return undefined;
  return unknown(
    history === 'shallow' ? 'A shallow clone has no history to tell.' : 'There is no git history to tell.',
  );
}
