import { normalise } from '../document/headings';
import { itemKey } from '../document/items';
import { isGenerated } from '../document/lists';
import type { Block, Document, Section } from '../document/model';
import { readStamp } from '../document/stamp';
import { isTaskList, readTasks } from '../document/tasks';
import { LOG_BLOCK } from '../handshake/changes';
import { contains } from '../text/edits';
import { moveOut } from './move';
import { ancestry, byRecency, dayIn, episodeOf, isPast, sourceOf } from './past';
import { holdsOpenTask } from './settle';

export type Reason = 'duplicate' | 'history' | 'finished' | 'decision';

const KEPT = { episodes: 3, episodeLines: 30, done: 5, decisions: 10 };

/**
 * The blocks that `compress` moves, each with its reason. Of a rule, an open task or a critical item one copy always
 * stays, even inside a record of the past. Decisions move only while the file is over its budget.
 */
export function planCompression(document: Document, budget: number): Map<Block, Reason> {
  const stamp = readStamp(document);
  const stampSpan = stamp?.settable ? stamp.span : undefined;
  const blocks = document.blocks.filter(
    (block) =>
      block.kind !== 'rule' && !isStructure(document, block) && !(stampSpan && contains(block.span, stampSpan)),
  );
  const past = pastBlocks(document, blocks);
  const open = openTaskBlocks(document);
  const stays = (block: Block) => open.has(block) || binds(document, block);
  const plan = new Map<Block, Reason>();
  const mark = (reason: Reason, marked: readonly Block[]) => {
    for (const block of marked) if (!plan.has(block)) plan.set(block, reason);
  };
  const free = (test: (block: Block) => boolean) => blocks.filter((it) => !plan.has(it) && test(it) && !stays(it));
  const oldest = (candidates: readonly Block[], kept: number) =>
    byRecency(candidates, (block) => sourceOf(document, block).replace(/^.*\(done /, '')).slice(0, -kept);

  mark('duplicate', duplicates(document, blocks, past, stays));
  mark(
    'history',
    overtaken(
      document,
      blocks.filter((block) => past.has(block) && !isBinding(block.section)),
    ),
  );
  mark(
    'history',
    olderEpisodes(
      document,
      free((block) => past.has(block)),
      past,
    ),
  );
  mark(
    'finished',
    oldest(
      free((block) => !past.has(block) && isFinished(block)),
      KEPT.done,
    ),
  );
  const over = moveOut(document, new Set(plan.keys())).lines.length < document.lines.count - budget;
  if (over)
    mark(
      'decision',
      oldest(
        free(({ section }) => section?.list === 'decisions'),
        KEPT.decisions,
      ),
    );
  keepLeadIns(document, blocks, plan);
  return plan;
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

/** Each block that records the past, with the episode that it belongs to. */
function pastBlocks(document: Document, blocks: readonly Block[]): Map<Block, Section | Block> {
  const snapshots = document.sections.filter(
    (section) => section.named.role === 'state' && !isPast(section) && dayIn(section.title) !== undefined,
  );
  const superseded = new Set(byRecency(snapshots, ({ title }) => title).slice(0, -1));
  const past = new Map<Block, Section | Block>();
  for (const block of blocks) {
    const { section, item } = block;
    const snapshot = ancestry(section).find((outer) => superseded.has(outer));
    const isLogLine =
      item && section?.list === undefined && section?.role !== 'state' && /^\W{0,3}\d{4}-\d\d-\d\d/.test(item.text);
    if (isPast(section)) past.set(block, episodeOf(block));
    else if (snapshot ?? isLogLine) past.set(block, snapshot ?? block);
  }
  return past;
}

function openTaskBlocks(document: Document): Set<Block> {
  const tasks = new Set(readTasks(document).flatMap(({ item, list }) => (list === 'done' ? [] : [item])));
  return new Set(
    document.blocks.filter((block) => {
      const list = block.section?.list;
      const isOpenList = list === 'questions' || (isTaskList(list) && list !== 'done' && !block.item);
      return tasks.has(block.item) || isOpenList || holdsOpenTask(document, block);
    }),
  );
}

const ORDER =
  /(?:^|[.!:] )[^\p{L}\p{N}\n]{0,12}(?:(?:Never|Always|Do not|Don['’]t|Must)\b|(?:[Nn]ew )?(?:[Rr]ule|RULE|[Cc]ritical|[Ii]mportant|[Ww]arning|[Ss]tanding order|[Ii]nvariant|TODO)\b[*_]{0,2}(?: #?\d+)?:)|\b(?:NEVER|ALWAYS|DO NOT|MUST|CRITICAL|IMPORTANT|must (?:never|always|not))\b/mu;

/** A rule or a critical item: by its heading, or by its wording wherever it stands. */
function binds(document: Document, block: Block): boolean {
  return isBinding(block.section) || (block.kind !== 'code' && ORDER.test(sourceOf(document, block)));
}

function isBinding(section: Section | undefined): boolean {
  if (!section) return false;
  const { named, title, parent } = section;
  if (named.role === 'rules' || named.list === 'critical') return true;
  if (named.role ?? named.list) return !isPast(section) && isBinding(parent);
  return /\b(?:rules?|invariants?|standing orders?)\W*$/i.test(title) || isBinding(parent);
}

function isFinished({ item, section }: Block): boolean {
  if (section?.list === 'done') return true;
  const isBox = item?.checkbox?.checked === true && !/checklist/i.test(section?.title ?? '');
  return isBox && (isTaskList(section?.list) || section?.role === 'context' || section?.role === 'state');
}

/**
 * Later copies. The same words can mean something else under another heading, so a copy counts only under the same
 * headings, in the same list, or in a record of the past.
 */
function duplicates(
  document: Document,
  blocks: readonly Block[],
  past: ReadonlyMap<Block, unknown>,
  stays: (block: Block) => boolean,
): Block[] {
  const placed = new Map<string, Section | undefined>();
  const staying = new Set<string>();
  const leads = leadIns(document, blocks);
  const ordered = [...blocks.filter((block) => !past.has(block)), ...blocks.filter((block) => past.has(block))];
  return ordered.filter((block) => {
    const source = sourceOf(document, block);
    const key = block.kind === 'code' ? source : itemKey(source.replace(/^\s*(?:[-+*]|\d+[.)])\s+/, ''));
    // A numbered step may well repeat an earlier one.
    if (source.endsWith(':') || (/^\s*\d/.test(source) && block.item && !past.has(block) && !stays(block)))
      return false;
    const lead = leads.get(block);
    const here = `${placeOf(block.section)} ${lead ? itemKey(sourceOf(document, lead)) : ''} ${key}`;
    // Within one section, a command can be needed twice.
    const repeats = placed.has(here) && (block.kind !== 'code' || placed.get(here) !== block.section);
    if (past.has(block) ? staying.has(key) : repeats) return true;
    placed.set(here, block.section);
    if (stays(block) || (!past.has(block) && !isFinished(block) && block.section?.list !== 'decisions'))
      staying.add(key);
    return false;
  });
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

/** Tasks that an old record shows as open, and that are ticked somewhere else. */
function overtaken(document: Document, past: readonly Block[]): Block[] {
  const ticked = new Map(
    document.items.filter(({ checkbox }) => checkbox?.checked).map((it) => [itemKey(it.text), it]),
  );
  const parents = new Set(document.items.map(({ parent }) => parent));
  return past.filter(
    ({ item }) => item?.checkbox?.checked === false && !parents.has(item) && ticked.has(itemKey(item.text)),
  );
}

/** All but the latest few episodes, as far as those are short. */
function olderEpisodes(
  document: Document,
  blocks: readonly Block[],
  past: ReadonlyMap<Block, Section | Block>,
): Block[] {
  const episodes = new Map<Section | Block, Block[]>();
  for (const block of blocks) {
    const episode = past.get(block) ?? block;
    episodes.set(episode, [...(episodes.get(episode) ?? []), block]);
  }
  const log = document.generated.find(({ name }) => name === LOG_BLOCK)?.body;
  const isLogged = ({ span }: Section | Block) => log !== undefined && contains(log, span);
  const all = [...episodes.keys()];
  const label = (episode: Section | Block) => ('title' in episode ? episode.title : sourceOf(document, episode));
  const newestFirst = [
    ...all.filter(isLogged),
    ...byRecency(
      all.filter((it) => !isLogged(it)),
      label,
    ).reverse(),
  ];
  let room = KEPT.episodeLines;
  return newestFirst.flatMap((episode, index) => {
    room -= document.lines.indexOf(episode.span.end - 1) - document.lines.indexOf(episode.span.start) + 1;
    return index < KEPT.episodes && room >= 0 ? [] : (episodes.get(episode) ?? []);
  });
}

/** For each item or code block, the paragraph that introduces it with a colon. */
function leadIns(document: Document, blocks: readonly Block[]): Map<Block, Block> {
  const leads = new Map<Block, Block>();
  let lead: Block | undefined;
  for (const block of blocks) {
    if (block.kind === 'paragraph') lead = /:[*_]{0,2}$/.test(sourceOf(document, block)) ? block : undefined;
    else if (lead && lead.section === block.section) leads.set(block, lead);
  }
  return leads;
}

/** A lead-in and what it introduces make sense only together: "Never touch:" keeps its list, and a list its lead-in. */
function keepLeadIns(document: Document, blocks: readonly Block[], plan: Map<Block, Reason>): void {
  const leads = leadIns(document, blocks);
  for (const [block, lead] of leads)
    if (plan.get(block) !== 'duplicate' && ORDER.test(sourceOf(document, lead))) plan.delete(block);
  for (const [block, lead] of leads) {
    const reason = plan.get(block);
    if (reason && !plan.has(lead)) plan.set(lead, reason);
  }
  for (const [block, lead] of leads) if (!plan.has(block)) plan.delete(lead);
}
