import { DONE_NOTE } from '../document/items';
import type { Block, Document } from '../document/model';
import { LOG_BLOCK } from '../project/changes';
import { contains } from '../text/edits';
import { holdsOpenTask } from './binding';
import { sourceOf } from './past';

/** A close cuts to this share of the budget, so that it is many sessions before the next cut. */
const LOW_WATER = 0.75;
/** A cut that cannot reach the budget waits for this many lines, or every close would add a file to the archive. */
const LEAST_LINES = 10;
const KEPT = { log: 3, done: 5, decisions: 10 };

/**
 * What a close moves out of a file that has reached its budget: the oldest summaries and finished tasks that the
 * product wrote, and only if that is not enough, the oldest decisions that it recorded.
 */
export function blocksToTrim(
  document: Document,
  budget: number,
  isRecorded: (decision: string) => boolean,
): Set<Block> {
  const { lines, blocks } = document;
  const moving = new Set<Block>();
  if (lines.count < budget) return moving;
  let left = lines.count;
  const cutTo = (target: number, candidates: readonly Block[]) => {
    for (const block of candidates) {
      if (left <= target || moving.has(block)) continue;
      moving.add(block);
      left -= lines.indexOf(block.span.end - 1) - lines.indexOf(block.span.start) + 1;
    }
  };

  const logSpan = document.generated.find(({ name }) => name === LOG_BLOCK)?.body;
  const log = blocks.filter(({ item, span }) => item && logSpan && contains(logSpan, span)).reverse();
  const done = blocks.filter((block) => wasTicked(document, block));
  const low = Math.floor(budget * LOW_WATER);
  cutTo(low, interleave(log.slice(0, -KEPT.log), done.slice(0, -KEPT.done)));
  if (left > budget - LEAST_LINES) {
    const decisions = blocks.filter(
      ({ item, section }) => item && section?.list === 'decisions' && section.role !== 'rules',
    );
    const older = decisions.slice(0, -KEPT.decisions).filter((block) => !holdsOpenTask(document, block));
    cutTo(
      low,
      older.filter(({ item }) => isRecorded(item?.text ?? '')),
    );
  }
  const least = interleave(log.slice(0, -1), done);
  const spare = least.filter((block) => !moving.has(block)).length;
  if (left - spare < budget) cutTo(budget - 1, least);
  return left < budget || lines.count - left >= LEAST_LINES ? moving : new Set();
}

function wasTicked(document: Document, block: Block): boolean {
  const { item, section } = block;
  if (!item?.checkbox?.checked || section?.role === 'rules' || section?.list === 'critical') return false;
  const text = sourceOf(document, { span: item.content }).replace(/\s+/g, ' ');
  return DONE_NOTE.test(text) && !holdsOpenTask(document, block);
}

/** Takes from both lists in proportion, so that neither is used up first. */
function interleave<T>(first: readonly T[], second: readonly T[]): T[] {
  return [first, second]
    .flatMap((list) => list.map((entry, index) => ({ entry, share: index / list.length })))
    .sort((a, b) => a.share - b.share)
    .map(({ entry }) => entry);
}
