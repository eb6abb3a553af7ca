import { readSync } from '../../../src/core/modemx/requests';
import { readInstance } from '../../../src/core/convention/read';
import { sourceDates } from '../../../src/core/convention/sources';
import { parseDocument } from '../../../src/core/document/parse';
import { rosterWith } from '../../../src/core/modemx/roster';

/** The first complaint about an Instance with this criterion. */
export function problem(criterion) {
  const head = 'convention: ai-handshake\nconvention_version: 0.1.0\nparty: { role: work, id: me }';
  const { problems } = readInstance(parseDocument(`---\n${head}\ncriteria:\n  ${criterion}\n---\n`), new Date(2030, 0));
  return problems[0]?.severity;
}

/** How many dates count, in a source whose title holds one and that has another under this key. */
export const datesBeside = (key) => sourceDates({ title: 'Fares of 2020-01-01', [key]: '2026-03-01' }).length;
export const dates = (text) => sourceDates(text).length;

export const isAssistant = (callsign) =>
  rosterWith([{ callsign, registers: [], source: 'HANDSHAKE.md' }], () => ['other']).length === 1;

export const hasFrontmatter = (field) => parseDocument(`# Shop\n\n---\n${field}: x\n---\n`).frontmatter !== undefined;
export const headings = (text) => parseDocument(text).sections.filter(({ title }) => title).length;
export const isBroken = (text) => parseDocument(text).problems.length > 0;

export const slot = (word) => readSync({ brain: 'NEXUS', slot: word }).slot;
