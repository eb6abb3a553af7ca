import { normalise } from '../document/headings';
import { itemKey } from '../document/items';
import type { Block, Document, Section } from '../document/model';
import { givesOrder, isFinished, leadIns } from './binding';
import type { Past } from './episodes';
import { sourceOf } from './past';

/**
 * Later copies. The same words can mean something else under another heading, so a copy counts only in the same
 * place, or in a record of the past when the original is sure to stay.
 */
export function duplicates(
  document: Document,
  blocks: readonly Block[],
  past: Past,
  standing: ReadonlySet<Block>,
): Block[] {
  const placed = new Map<string, Section | undefined>();
  const staying = new Set<string>();
  const leads = leadIns(document);
  const ordered = [...blocks.filter((block) => !past.has(block)), ...blocks.filter((block) => past.has(block))];
  return ordered.filter((block) => {
    const source = sourceOf(document, block);
    // A numbered step may well repeat an earlier one.
    const isStep = block.item && /^\s*\d/.test(source) && !past.has(block) && !standing.has(block);
    if (source.endsWith(':') || isStep) return false;

    const lead = leads.get(block);
    const key = keyOf(document, block);
    const meaning = `${givesOrder(document, lead) ? keyOf(document, lead) : ''} ${key}`;
    const here = `${placeOf(block.section)} ${keyOf(document, lead)} ${key}`;
    // Within one section, a command can be needed twice.
    const repeats = placed.has(here) && (block.kind !== 'code' || placed.get(here) !== block.section);
    if (past.has(block) ? staying.has(meaning) : repeats) return true;
    placed.set(here, block.section);
    const mayMove = past.has(block) || isFinished(block) || block.section?.list === 'decisions';
    if (standing.has(block) || !mayMove) staying.add(meaning);
    return false;
  });
}

function keyOf(document: Document, block: Block | undefined): string {
  const source = block ? sourceOf(document, block) : '';
  return block?.kind === 'code' ? source : itemKey(source.replace(/^\s*(?:[-+*]|\d+[.)])\s+/, ''));
}

function placeOf(section: Section | undefined): string {
  if (!section) return '';
  const { named, title, parent, level } = section;
  const isUnderTitle = !parent || (parent.level === 1 && level > 1) || parent.named.role === 'context';
  const own = /^(?:what not|do not|dont)/.test(normalise(title))
    ? normalise(title)
    : (named.role ?? named.list ?? normalise(title));
  return isUnderTitle ? own : `${placeOf(parent)}/${own}`;
}
