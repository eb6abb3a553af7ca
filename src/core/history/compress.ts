import { itemKey } from '../document/items';
import { isGenerated } from '../document/lists';
import type { Block, Document } from '../document/model';
import { readStamp } from '../document/stamp';
import { LOG_BLOCK } from '../project/changes';
import { contains } from '../text/edits';
import { givesOrder, isBinding, isFinished, leadIns, standingBlocks } from './binding';
import { duplicates } from './duplicates';
import { type Past, readPast } from './episodes';
import { moveOut } from './move';
import { byRecency, sourceOf } from './past';

export type Reason = 'duplicate' | 'history' | 'finished' | 'decision';

const KEPT = { episodes: 3, episodeLines: 30, done: 5, decisions: 10 };

/**
 * The blocks that `compress` moves, each with its reason. Of a rule, an open task or a critical item one copy always
 * stays, even inside a record of the past. Decisions move only while the file is over its budget.
 */
export function planCompression(document: Document, budget: number, today: string): Map<Block, Reason> {
  const blocks = contentOf(document);
  const past = readPast(document, blocks, today);
  const standing = standingBlocks(document, past);
  const plan = new Map<Block, Reason>();
  const mark = (reason: Reason, marked: readonly Block[]) => {
    for (const block of marked) if (!plan.has(block)) plan.set(block, reason);
  };
  const isFree = (block: Block) => !plan.has(block) && !standing.has(block);
  const allButLatest = (kept: number, test: (block: Block) => boolean) => {
    const candidates = blocks.filter((block) => isFree(block) && !past.has(block) && test(block));
    return byRecency(candidates, (block) => sourceOf(document, block).replace(/^.*\(done /, '')).slice(0, -kept);
  };

  mark('history', overtaken(document, past));
  mark(
    'duplicate',
    duplicates(
      document,
      blocks.filter((block) => !plan.has(block)),
      past,
      standing,
    ),
  );
  mark('history', olderEpisodes(document, past).filter(isFree));
  mark('finished', allButLatest(KEPT.done, isFinished));
  const left = document.lines.count - moveOut(document, new Set(plan.keys())).lines.length;
  if (left > budget) mark('decision', allButLatest(KEPT.decisions, isDecision));
  followLeadIns(document, plan);
  return plan;
}

/** The blocks that could move at all. */
function contentOf(document: Document): Block[] {
  const stamp = readStamp(document)?.span;
  return document.blocks.filter(
    (block) => block.kind !== 'rule' && !isStructure(document, block) && !(stamp && contains(block.span, stamp)),
  );
}

/** Markers, and every generated block but the session log. */
function isStructure(document: Document, block: Block): boolean {
  const log = document.generated.find(({ name }) => name === LOG_BLOCK);
  if (log && contains(log.body, block.span)) return false;
  return (
    isGenerated(document, block.span) ||
    (block.kind === 'html' && !/^\s*<!--(?!\s*handshake:)/.test(sourceOf(document, block)))
  );
}

function isDecision({ section }: Block): boolean {
  return section?.list === 'decisions';
}

/** Tasks that an older record shows as open, and that have been ticked since. */
function overtaken(document: Document, past: Past): Block[] {
  const tickedAt = new Map<string, number>();
  for (const block of document.blocks) {
    const key = block.item?.checkbox?.checked && itemKey(block.item.text);
    if (key) tickedAt.set(key, Math.min(tickedAt.get(key) ?? Infinity, past.get(block)?.age ?? 0));
  }
  const parents = new Set(document.items.map(({ parent }) => parent));
  return [...past].flatMap(([block, { age }]) => {
    const { item, section } = block;
    const isOpen = item?.checkbox?.checked === false && !parents.has(item) && !isBinding(section);
    return isOpen && (tickedAt.get(itemKey(item.text)) ?? Infinity) < age ? [block] : [];
  });
}

/** The blocks of all but the latest few episodes, as far as those are short. */
function olderEpisodes({ lines }: Document, past: Past): Block[] {
  const spans = new Map([...past.values()].map(({ age, episode }) => [age, episode.span]));
  let [kept, room] = [0, KEPT.episodeLines];
  for (let span = spans.get(0); span && kept < KEPT.episodes; span = spans.get(++kept)) {
    room -= lines.indexOf(span.end - 1) - lines.indexOf(span.start) + 1;
    if (room < 0) break;
  }
  return [...past].flatMap(([block, { age }]) => (age >= kept ? [block] : []));
}

/** A lead-in moves when all that it introduces does, and only then. */
function followLeadIns(document: Document, plan: Map<Block, Reason>): void {
  const leads = leadIns(document);
  for (const [block, lead] of leads) {
    const reason = plan.get(block);
    if (reason && !plan.has(lead) && movesWithItsList(document, lead, reason)) plan.set(lead, reason);
  }
  for (const [block, lead] of leads) if (!plan.has(block)) plan.delete(lead);
}

/** A lead-in that gives an order is a rule itself, unless it only repeats one. */
function movesWithItsList(document: Document, lead: Block, reason: Reason): boolean {
  return reason === 'duplicate' || !givesOrder(document, lead);
}
