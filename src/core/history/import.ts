import { normalise } from '../document/headings';
import { type ItemLines, liftItem } from '../document/lists';
import {
  type Block,
  type Document,
  type ListRole,
  type Section,
  SECTION_TITLES,
  type SectionRole,
} from '../document/model';
import { readStamp } from '../document/stamp';
import { isFiller, isTaskList, readTasks } from '../document/tasks';
import { contains } from '../text/edits';
import { toInline } from '../text/inline';
import { flatten } from '../text/words';
import { leadIns } from './binding';
import {
  BOILERPLATE,
  DETAIL,
  fileKindOf,
  GIVEN_UP,
  isPraise,
  NOT_DECIDED,
  tellsOfThePast,
  SHOUTED,
  STARTS_HERE,
  type Topic,
  topicUnder,
} from './import-words';
import { ancestry, byRecency, episodeOf, isPast, rowsOf, sourceOf } from './past';

/** Where one block of another tool's file belongs. What has a place still goes to the archive when there is no room. */
export type Piece = { readonly block: Block } & (Placed | { readonly to: 'archive' | 'nowhere' });

export type Placed = {
  readonly topic: Topic;
  /** Only its start is taken, so the archive gets the whole. */
  readonly partial?: boolean;
  /** It is an entry of a log, of which the newest come first. */
  readonly isLogged?: boolean;
} & (
  | { readonly to: 'list'; readonly list: ListRole; readonly item: ItemLines }
  | { readonly to: 'section'; readonly role: SectionRole; readonly heading: string | undefined; readonly text: string }
);

/** A heading that the parser does not take for a list of tasks: a known issue blocks no work. */
const ISSUES_HEADING = 'Known faults and limits';

/** Sorts the content of a handoff or memory-bank file into the six sections and their lists, the weightiest first. */
export function sortOut(path: string, document: Document): Piece[] {
  const stamp = readStamp(document)?.span;
  const tasks = new Set(readTasks(document).map(({ item }) => item));
  const listed = new Set(document.blocks.flatMap(({ item, section }) => (item ? ancestry(section) : [])));
  const isSound = (block: Block) => !document.problems.some(({ span }) => span.start === block.span.start);
  const topicOf = topicReader(path, document);

  const place = (block: Block): Piece[] => {
    const { section, item, kind } = block;
    const text = sourceOf(document, block);
    const isStamp = stamp && contains(block.span, stamp) && text.length < 80 && !tasks.has(item);
    if (kind === 'rule' || isStamp || /^\s*<!--[^]*-->$/.test(text) || BOILERPLATE.test(text)) return [];
    if (item && !item.checkbox && isFiller(item.text) && !text.includes('\n')) return [];
    if (kind === 'html' || !isSound(block)) return [{ block, to: 'nowhere' }];

    const topic = topicOf(block);
    if (topic === undefined || topic === 'history') return [{ block, to: topic ? 'archive' : 'nowhere' }];
    if (topic === 'issues')
      return [{ block, topic, to: 'section', role: 'state', heading: ISSUES_HEADING, ...startOf(text) }];
    if (topic in SECTION_TITLES) {
      const role = topic as SectionRole;
      return [{ block, topic, to: 'section', role, heading: headingOf(document, section, role), ...startOf(text) }];
    }
    // Under one decision's own heading, a table compares the choices.
    const isLog = !section || isLogTitle(section) || section === document.sections[0];
    if (topic === 'decisions' && kind === 'table' && isLog)
      return rowsOf(document, block).map((cells) =>
        cells.length === 0 || cells.some((cell) => GIVEN_UP.test(`Status: ${cell}`))
          ? { block, to: 'archive' }
          : { block, topic, to: 'list', list: topic, item: [toInline(cells.join(' · '))], partial: true },
      );
    const list = topic === 'start' ? 'next' : (topic as ListRole);
    const isAside =
      isTaskList(list) &&
      (text.replace(/[*_]+$/, '').endsWith(':') ||
        (section !== undefined && listed.has(section) && !STARTS_HERE.test(text)));
    if (!item && (kind !== 'paragraph' || isAside || /^\W*start here[^.:]*[.:]\P{L}*(?:in order\b.*)?$/iu.test(text))) {
      const isGuide = (topic === 'start' || topic === 'inflight') && !text.replace(/[*_]+$/, '').endsWith(':');
      return [
        isGuide
          ? {
              block,
              topic,
              to: 'section',
              role: topic === 'start' ? 'context' : 'state',
              heading: undefined,
              ...startOf(text),
            }
          : { block, to: 'archive' },
      ];
    }
    const start = startOf(entryOf(document, block, list).join('\n'));
    const [first = '', ...rest] = start.text.split('\n');
    return [{ block, topic, to: 'list', list, item: [first, ...rest], partial: start.partial }];
  };
  const pieces = withHeadings(document, nestUnderLeadIns(document.blocks.flatMap(place)), topicOf);
  return fileKindOf(path).isLog ? newestFirst(document, pieces) : pieces;
}

/** Tells what a block is about, from its file's name, its headings, the line that introduces it and its own words. */
function topicReader(path: string, document: Document): (block: Block) => Topic | undefined {
  const file = fileKindOf(path);
  const latest = latestEpisode(document);
  const leads = leadIns(document);
  const tasks = new Map(readTasks(document).map(({ item, list }) => [item, list]));
  const words = (block: Block) => block.item?.text ?? sourceOf(document, block);
  const isLabelled = (block: Block) => /^[*_]*(?:decision|pattern|chosen|choice)[*_]*:/i.test(words(block));
  const labelled = new Set(document.blocks.filter(isLabelled).map(({ section }) => section));

  const isStatus = (section?: Section) => /^status$/i.test(section?.title ?? '');
  const givenUp = new Set(
    document.blocks
      .filter((block) => GIVEN_UP.test(`${isStatus(block.section) ? 'Status: ' : ''}${sourceOf(document, block)}`))
      .map(({ section }) => (isStatus(section) ? section?.parent : section)),
  );
  const isGivenUp = (section: Section) =>
    NOT_DECIDED.test(section.title) ||
    GIVEN_UP.test(sourceOf(document, { span: section.heading })) ||
    (!isLogTitle(section) && givenUp.has(section));

  const byPlace = (block: Block): Topic | undefined => {
    const { section, item } = block;
    const lead = leads.get(block);
    const headings = ancestry(section).filter(
      (outer) => outer !== document.sections[0] || outer.level > 1 || document.sections.length === 1,
    );
    const episode = headings.findLastIndex((outer) => outer === latest || (isPast(outer) && !isPast(outer.parent)));
    if (file.isLog && section && (section.level > 1 || hasNoTitle(document)))
      return topicUnder(headings.slice(-1)) === 'questions' ? 'questions' : 'decisions';
    const isOld = episode >= 0 && episodeOf(block) !== latest;
    if (!isOld && [block, lead].some((one) => one && !one.item && STARTS_HERE.test(words(one).slice(0, 40))))
      return 'start';
    if (episode >= 0 && !STARTS_HERE.test(headings[episode]?.title ?? '')) {
      // What the latest entry of a log leaves open has not been overtaken.
      if (isOld) return 'history';
      const topic = topicUnder(headings.slice(episode + 1)) ?? (item?.checkbox ? 'inflight' : file.topic);
      return topic === undefined || topic === 'done' ? 'history' : topic;
    }
    const topic = topicUnder(headings);
    const task = tasks.get(item);
    // A tick in an account of the state belongs to that account.
    const isLoose = topic === undefined || topic in SECTION_TITLES;
    if (task && isLoose && (task !== 'done' || topic === undefined)) return task;
    return topic ?? file.topic;
  };

  return (block) => {
    const topic = byPlace(block);
    const [text, lead] = [words(block), leads.get(block)];
    if (topic !== 'history' && topic !== 'critical' && block.kind !== 'code' && SHOUTED.test(text)) return 'rules';
    if (topic === undefined || topic === 'history') return topic;
    // Under "Current focus", a heading of its own is over findings more often than over tasks.
    const isFinding =
      topic === 'inflight' && !block.item?.checkbox && block.section && topicUnder([block.section]) === undefined;
    if (isFinding && block.section.parent?.list === 'inflight' && /focus/i.test(block.section.parent.title))
      return 'state';
    if (topic === 'decisions') {
      if (/^[*_]*(?:strict )?rule[*_]*:/i.test(text)) return 'rules';
      const isDetail =
        DETAIL.test(block.section?.title ?? '') ||
        DETAIL.test(text) ||
        (labelled.has(block.section) && !isLabelled(block) && !(lead && isLabelled(lead)));
      return isDetail || ancestry(block.section).some(isGivenUp) ? 'history' : topic;
    }
    const isWork = ['start', 'inflight', 'blocked', 'next', 'parked', 'questions', 'done'].includes(topic);
    // The goals and checklists of a brief or a design are not today's work.
    if (isWork && file.isBackground) return 'history';
    if (!isWork && topic !== 'issues') return topic;
    if (block.item?.checkbox?.checked) return topic === 'issues' || topic === 'questions' ? 'history' : 'done';
    if (topic === 'done' || (block.item?.checkbox && !isPraise(text)))
      return block.item?.checkbox && topic === 'done' ? 'inflight' : topic;
    if (topic === 'inflight' && !block.item && tellsOfThePast(text) && !isFiller(text) && text.length > 80)
      return 'state';
    if (tellsOfThePast(text) || (lead && tellsOfThePast(words(lead)))) return 'history';
    return (topic === 'blocked' || topic === 'issues') && isPraise(text) ? 'history' : topic;
  };
}

/** Each entry has a heading of the top level. */
function hasNoTitle({ sections }: Document): boolean {
  return sections.some(({ level }, index) => level === 1 && index > 0) && !isLogTitle(sections[0]);
}

function isLogTitle(section: Section | undefined): boolean {
  return /decisions|decision (?:log|records)/i.test(section?.title ?? '');
}

/** A heading that states a decision, with nothing below it but reasons, is the entry itself, unless it was given up. */
function withHeadings(document: Document, pieces: Piece[], topicOf: (block: Block) => Topic | undefined): Piece[] {
  for (const section of document.sections.toReversed()) {
    const heading: Block = { kind: 'paragraph', span: section.heading, section };
    const isStatement = /\p{L}{2} \S*\p{L}|\p{Lo}{4}/u.test(section.title) && !isLogTitle(section);
    if (!isStatement || topicOf(heading) !== 'decisions' || GIVEN_UP.test(sourceOf(document, section))) continue;
    const own = pieces.filter(({ block }) => contains(section.span, block.span));
    if (own.some((piece) => piece.to === 'list' && piece.list === 'decisions')) continue;
    const entry = { topic: 'decisions', to: 'list', list: 'decisions', item: [toInline(section.title)] } as const;
    const at = pieces.findLastIndex(({ block }) => block.span.start < section.span.start) + 1;
    if (own[0]?.to === 'archive') pieces[at] = { ...entry, block: own[0].block, partial: true };
    else pieces.splice(at, 0, { ...entry, block: heading });
  }
  return pieces;
}

function latestEpisode(document: Document): Section | undefined {
  const episodes = new Set(document.blocks.filter(({ section }) => isPast(section)).map(episodeOf));
  const dated = [...episodes].filter((episode) => 'title' in episode).filter(({ title }) => /\d/.test(title));
  return byRecency(dated, ({ title }) => title).at(-1);
}

function newestFirst(document: Document, pieces: readonly Piece[]): Piece[] {
  const label = ({ block }: Piece) =>
    ancestry(block.section).findLast(({ title }) => /\d{4}/.test(title))?.title ?? sourceOf(document, block);
  return byRecency(pieces, label)
    .reverse()
    .map((piece) => ({ ...piece, isLogged: true }));
}

const MOST_LINES = 6;

/** An item with a long list of details keeps the first few. */
function startOf(text: string): { text: string; partial: boolean } {
  const lines = text.split(/\r\n|\r|\n/);
  const isCut = (line: string, index: number) => index >= MOST_LINES - 2 && /^\s*(?:[-+*]|\d+[.)]) /.test(line);
  const cut = lines.length > MOST_LINES && !/```|~~~|<!--/.test(text) ? lines.findIndex(isCut) : -1;
  return cut < 0 ? { text, partial: false } : { text: lines.slice(0, cut).join('\n').trimEnd(), partial: true };
}

/** The source's heading is kept, because a list under "What NOT to do" means nothing without it. */
function headingOf(document: Document, section: Section | undefined, role: SectionRole): string | undefined {
  if (!section || (section === document.sections[0] && section.level === 1)) return undefined;
  const title = normalise(section.title);
  const repeats = [
    role,
    normalise(SECTION_TITLES[role]),
    'current status',
    'status',
    'overview',
    'project overview',
  ].includes(title);
  // In the handshake, a heading that names a list would turn what stands under it into that list.
  return repeats || section.named.list || /\d{4}/.test(title) ? undefined : flatten(section.title);
}

function entryOf(document: Document, block: Block, list: ListRole): ItemLines {
  const { item, section } = block;
  const lifted = item && liftItem(document, item, item.checkbox ? [{ span: item.checkbox.span, text: '' }] : []);
  const [first, ...rest] = lifted ?? [toInline(sourceOf(document, block))];
  if (isTaskList(list))
    return [`[${list === 'done' || item?.checkbox?.checked ? 'x' : ' '}] ${first.trimStart()}`, ...rest];
  const topic =
    section && (section.level > 1 || hasNoTitle(document)) && !section.named.list && !isLogTitle(section)
      ? `${toInline(section.title)}: `
      : '';
  return [topic + first.trimStart(), ...rest];
}

/** The items that a decision introduces with a colon are its details, not decisions of their own. */
function nestUnderLeadIns(pieces: readonly Piece[]): Piece[] {
  const nested: Piece[] = [];
  for (const piece of pieces) {
    const lead = nested.at(-1);
    const introduces = lead?.to === 'list' && !lead.block.item && lead.item[0].endsWith(':') && !isTaskList(lead.list);
    if (introduces && piece.to === 'list' && piece.block.item && piece.block.section === lead.block.section) {
      const [first, ...rest] = piece.item;
      const item: ItemLines = [...lead.item, `- ${first}`, ...rest.map((line) => `  ${line}`)];
      if (item.length <= MOST_LINES) nested[nested.length - 1] = { ...lead, item };
      // The decision itself may find no room.
      nested.splice(-1, 0, { block: piece.block, to: 'archive' });
    } else nested.push(piece);
  }
  return nested;
}
