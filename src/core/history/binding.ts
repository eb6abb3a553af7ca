import type { Block, Document, Section } from '../document/model';
import { isTaskList, readTasks } from '../document/tasks';
import type { Past } from './episodes';
import { ancestry, isPast, sourceOf } from './past';

/** The blocks that still hold, however old the text around them: rules, critical items, open tasks and questions. */
export function standingBlocks(document: Document, past: Past): Set<Block> {
  const open = new Set(readTasks(document).flatMap(({ item, list }) => (list === 'done' ? [] : [item])));
  const leads = leadIns(document);
  const latest = latestWord(document, past);
  return new Set(
    document.blocks.filter((block) => {
      const { section, item } = block;
      const isOpen = open.has(item) || (isOpenList(section?.list) && !item) || section?.list === 'questions';
      const binds = isBinding(section) || givesOrder(document, block) || givesOrder(document, leads.get(block));
      const isLatest = !item?.checkbox?.checked && ancestry(section).some((outer) => latest.has(outer));
      return isOpen || binds || isLatest || holdsOpenTask(document, block);
    }),
  );
}

export function holdsOpenTask(document: Document, block: Block): boolean {
  return /^[\s>]*(?:[-+*]|\d+[.)])\s+(?:\[[ \u00A0~/-]?\](?:\s|$)|[☐⬜🔲⏳🚧🔄])|\|\s*(?:\[ \]|[☐⬜🔲⏳🚧🔄])/mu.test(
    sourceOf(document, block),
  );
}

// How a sentence or a label starts, and what counts wherever it stands.
const OPENINGS = "Never|Always|Do not|Don['’]t|Must|(?:You|We) must|Niemals|Nunca|Siempre";
const LABELS =
  '(?:[Nn]ew )?(?:[Rr]ule|RULE)|[Cc]ritical|[Ii]mportant|[Ww]arning|WARNING|[Ss]tanding order|[Ii]nvariant|Gotcha|Remember|Blocke[dr]|BLOCKE[DR]|TODO|FIXME|Wichtig|Importante';
const ANYWHERE = 'NEVER|ALWAYS|DO NOT|MUST|CRITICAL|IMPORTANT|must (?:never|always|not)';
const ORDER = new RegExp(
  String.raw`(?:^|[.!:] )[^\p{L}\p{N}\n]{0,12}(?:(?:${OPENINGS})\b|(?:${LABELS})\b[*_]{0,2}(?: #?\d+)?:|[⚠🚨⛔])|\b(?:${ANYWHERE})\b`,
  'mu',
);

/** Whether a block is worded as a rule or a warning. */
export function givesOrder(document: Document, block: Block | undefined): boolean {
  return block !== undefined && block.kind !== 'code' && ORDER.test(sourceOf(document, block));
}

/** Whether a section holds rules or critical items. */
export function isBinding(section: Section | undefined): boolean {
  if (!section) return false;
  const { named, title, parent } = section;
  if (named.role === 'rules' || named.list === 'critical') return true;
  if (named.role ?? named.list) return !isPast(section) && isBinding(parent);
  return /\b(?:rules?|invariants?|standing orders?)\W*$/i.test(title) || isBinding(parent);
}

export function isFinished({ item, section }: Block): boolean {
  if (section?.list === 'done') return true;
  const isBox = item?.checkbox?.checked === true && !/checklist/i.test(section?.title ?? '');
  return isBox && (isTaskList(section?.list) || section?.role === 'context' || section?.role === 'state');
}

/** For each item or code block, the paragraph that introduces it with a colon. */
export function leadIns(document: Document): Map<Block, Block> {
  const leads = new Map<Block, Block>();
  let lead: Block | undefined;
  for (const block of document.blocks) {
    if (block.kind === 'paragraph') lead = /:[*_]{0,2}$/.test(sourceOf(document, block)) ? block : undefined;
    else if (lead && lead.section === block.section) leads.set(block, lead);
  }
  return leads;
}

/**
 * Sections inside records of the past that nothing has replaced: the newest record's open lists, and the last
 * Identity, State, Tools or Crew of a file that has none outside its records.
 */
function latestWord(document: Document, past: Past): Set<Section> {
  const live = new Set(document.blocks.flatMap((block) => (past.has(block) ? [] : [block.section?.role])));
  const newest = Math.min(
    Infinity,
    ...new Set([...past.values()].flatMap(({ age, episode }) => ('title' in episode ? [age] : []))),
  );
  const found = new Map<unknown, Section>();
  for (const [block, { age }] of [...past].sort((a, b) => b[1].age - a[1].age)) {
    for (const section of ancestry(block.section).filter(({ parent }) => isPast(parent))) {
      const { role, list } = section.named;
      if (role && role !== 'context' && !live.has(role)) found.set(role, section);
      if (age === newest && (isOpenList(list) || list === 'questions')) found.set(section, section);
    }
  }
  return new Set(found.values());
}

function isOpenList(list: Section['list']): boolean {
  return isTaskList(list) && list !== 'done';
}
