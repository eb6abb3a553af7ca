import type { Document } from '../document/model';
import type { Span, TextEdit } from '../text/edits';

export interface VersionDrift {
  /** The version in the frontmatter. */
  readonly span: Span;
  readonly stated: string;
  readonly current: string;
  /** Continues the file's name. */
  readonly message: string;
  /** Sets the version, for when the steps have been reviewed. */
  readonly fix: TextEdit;
}

const FIELDS = ['product_version', 'product-version', 'productversion', 'version'];

/** A customer handshake is stale when, and only when, the product's version is no longer the one that it names. */
export function versionDrift(document: Document, current: string | undefined): VersionDrift | undefined {
  const span = FIELDS.map((name) => document.frontmatter?.fields.get(name)).find(Boolean)?.span;
  // Read as written, since YAML takes 1.10 for the number 1.1.
  const stated = span && document.text.slice(span.start, span.end).replace(/^["']|["']$/g, '');
  if (!span || !stated || current === undefined || bare(stated) === bare(current)) return undefined;
  const message = `is written for version ${stated}, and the product is now at ${current}`;
  return { span, stated, current, message, fix: { span, text: JSON.stringify(current) } };
}

function bare(version: string): string {
  return version.trim().replace(/^v(?=\d)/i, '');
}
