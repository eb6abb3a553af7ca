import { parseDocument } from '../../../src/core/document/parse';
import { givesOrder, isBinding } from '../../../src/core/history/binding';
import { duplicates } from '../../../src/core/history/duplicates';
import { readPast } from '../../../src/core/history/episodes';
import { sortOut } from '../../../src/core/history/import';
import { fileKindOf, NOTES } from '../../../src/core/history/import-words';
import { isPast } from '../../../src/core/history/past';

const parsed = (text) => parseDocument(`# Shop\n\n${text}\n`);
const sectionOf = (title) => parsed(`## ${title}\n\nFares are cents.`).sections.at(-1);

export const rank = (path) => fileKindOf(path).rank;
export const past = (title) => isPast(sectionOf(title));
export const binding = (title) => isBinding(sectionOf(title));

export function order(text) {
  const document = parsed(text);
  return givesOrder(document, document.blocks.at(-1));
}

export function logged(text) {
  const document = parsed(text);
  return readPast(document, document.blocks, '2026-12-31').size > 0;
}

export function copies(text) {
  const document = parsed(text);
  return duplicates(document, document.blocks, new Map(), new Set()).length;
}

/** Where the import puts the last block of a file. */
export function placed(text, heading?) {
  const piece = sortOut('HANDOFF.md', parsed(heading ? `## ${heading}\n\n${text}` : text)).at(-1);
  return piece?.topic ?? piece?.to;
}

export const under = (heading, outer) => placed(`${outer ? '###' : '##'} ${heading}\n\n- Round the fares`, outer);

export const decisions = (text) =>
  sortOut('decisionLog.md', parseDocument(text)).filter(({ list }) => list === 'decisions').length;

export const isNotes = (name) => NOTES.test(name);
