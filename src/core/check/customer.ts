import { findLeaks, type Internal } from '../customer/leaks';
import { versionDrift } from '../customer/version-drift';
import type { Document } from '../document/model';
import { type Finding, finding } from './finding';

export interface Product {
  readonly version: string | undefined;
  readonly internal: Internal;
}

/** What must not reach a customer, and whether the file still describes the version that they get. */
export function customerFindings(document: Document, { version, internal }: Product): Finding[] {
  const leaks = findLeaks(document.text, internal).map(({ span, message }) => finding('internal-leak', span, message));
  const drift = versionDrift(document, version);
  if (!drift) return leaks;
  const fix = { title: `Mark as reviewed for ${drift.current}`, safe: false, edits: () => [drift.fix] };
  return [...leaks, finding('stale', drift.span, `This file ${drift.message}.`, { fixes: [fix] })];
}
