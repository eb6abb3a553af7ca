import type { Judged } from '../claims/model';
import type { Config } from '../config/model';
import { readInstance } from '../convention/read';
import { type Document, type DocumentKind, HANDSHAKE_TYPES, type HandshakeType } from '../document/model';
import type { Secret } from '../text/secrets';
import { type AgeEvidence, ageFindings } from './age';
import { claimFindings } from './claims';
import { customerFindings, type Product } from './customer';
import { type Finding, finding, lineSpan } from './finding';
import { hiddenFindings } from './hidden';
import { secretFindings } from './secrets';
import { sectionFindings } from './sections';
import { asShown } from './shown';
import { sizeFindings } from './size';
import { structureFindings } from './structure';
import { typoFindings } from './typos';

/** A file, and all that was found out about it from outside its text. */
export interface Subject {
  readonly document: Document;
  readonly kind: DocumentKind;
  readonly config: Config;
  readonly now: Date;
  readonly secrets: readonly Secret[];
  readonly claims: readonly Judged[];
  readonly age: AgeEvidence | undefined;
  /** Present for a customer handshake. */
  readonly product: Product | undefined;
}

/** Everything that is wrong in a file, in the order of its text. The editor and `check` both show exactly this. */
export function diagnose(subject: Subject): Finding[] {
  return asShown(allFindings(subject), subject);
}

function allFindings(subject: Subject): Finding[] {
  const { document, kind, now, secrets, age, product } = subject;
  if (kind === 'other') return [];
  const structure = structureFindings(document, kind);
  if (kind === 'convention')
    return [...structure, ...unfenced(document), ...hiddenFindings(document), ...instanceFindings(document, now)];
  return [
    ...structure,
    ...(kind === 'context' ? [] : shapeFindings(subject, kind)),
    ...(age ? ageFindings(document, kind, age, now) : []),
    ...hiddenFindings(document),
    ...secretFindings(secrets, kind, document.text),
    ...claimFindings(subject.claims, secrets),
    ...(product ? customerFindings(document, product) : []),
  ];
}

function shapeFindings({ document, config }: Subject, type: HandshakeType): Finding[] {
  // An open fence hides the sections below it; calling them missing would only mislead.
  const isReadWhole = document.problems.every(({ code }) => code === 'frontmatter' || code === 'marker');
  const stated = document.frontmatter?.fields.get('handshake');
  const word = typeof stated?.value === 'string' ? stated.value.toLowerCase() : '';
  return [
    ...(stated ? typoFindings('schema', word, stated.span, HANDSHAKE_TYPES) : []),
    ...(isReadWhole ? sectionFindings(document, type) : []),
    ...(type === 'crew' ? sizeFindings(document, config) : []),
  ];
}

function unfenced({ frontmatter, problems, lines }: Document): Finding[] {
  if (frontmatter || problems.length > 0) return [];
  const message = 'This Instance has no frontmatter. Put its fields between two --- lines at the top of the file.';
  return [finding('frontmatter', lineSpan(lines, 0), message)];
}

function instanceFindings(document: Document, now: Date): Finding[] {
  return readInstance(document, now).problems.map(({ code, severity, span, message, fix }) =>
    finding(code === 'expired-mandate' ? 'schema' : code, span, message, {
      severity,
      fixes: fix ? [{ ...fix, edits: () => fix.edits }] : [],
    }),
  );
}
