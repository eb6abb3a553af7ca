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
import { isTaskList, readTasks } from '../document/tasks';
import { contains } from '../text/edits';
import { toInline } from '../text/inline';
import { flatten } from '../text/words';
import { ancestry, byRecency, episodeOf, isPast, sourceOf } from './past';

/** Where one block of another tool's file belongs. */
export type Piece = { readonly block: Block } & (
  | { readonly to: 'list'; readonly list: ListRole; readonly item: ItemLines }
  | { readonly to: 'section'; readonly role: SectionRole; readonly heading: string | undefined; readonly text: string }
  | { readonly to: 'archive' | 'nowhere' }
);

/** What a memory bank's file is about, which holds for whatever has no heading of a known meaning. */
const FILE_ROLES: Record<string, SectionRole> = { projectbrief: 'identity', techcontext: 'tools' };
const HEADING_ROLES: readonly (readonly [RegExp, SectionRole])[] = [
  [/^(?:project goals?|why this (?:project )?exists|problems? (?:it solves|solved|statement))$/, 'identity'],
  [/^(?:priorities|current priorities|sprint goals?\b.*)$/, 'context'],
  [/^(?:coding|testing|architectural) patterns$/, 'rules'],
];

/** Sorts the content of a handoff or memory-bank file into the six sections and their lists. */
export function sortOut(path: string, document: Document): Piece[] {
  const name = normalise(path.replace(/^.*\/|\.\w+$/g, '')).replaceAll(' ', '');
  const stamp = readStamp(document)?.span;
  const tasks = new Map(readTasks(document).map(({ item, list }) => [item, list]));
  const latest = latestEpisode(document);
  const listed = new Set(document.blocks.flatMap(({ item, section }) => (item ? [section] : [])));
  const isSound = (block: Block) => !document.problems.some(({ span }) => span.start === block.span.start);

  const place = (block: Block): Piece[] => {
    const { section, item, kind } = block;
    const text = sourceOf(document, block);
    const isStamp = stamp && contains(block.span, stamp) && text.length < 80 && !tasks.has(item);
    if (kind === 'rule' || isStamp || /^\s*<!--[^]*-->$/.test(text)) return [];
    if (kind === 'html' || !isSound(block)) return [{ block, to: 'nowhere' }];

    const stillOpen = episodeOf(block) === latest ? openListOf(block) : undefined;
    const inLog = name === 'decisionlog' && !isPast(section) ? 'decisions' : undefined;
    // A tick in an account of the state belongs to that account.
    const task = tasks.get(item) === 'done' && section?.role && !section.list ? undefined : tasks.get(item);
    const list = task ?? stillOpen ?? section?.list ?? inLog;
    if (list === 'history' || (!list && isPast(section))) return [{ block, to: 'archive' }];
    if (list) {
      if (item && isTaskList(list) && !tasks.has(item) && !stillOpen) return [];
      const isEntry = item ?? (kind === 'paragraph' && !(isTaskList(list) && listed.has(section)));
      return [isEntry ? { block, to: 'list', list, item: entryOf(document, block, list) } : { block, to: 'nowhere' }];
    }
    const role = roleOf(section) ?? (Object.hasOwn(FILE_ROLES, name) ? FILE_ROLES[name] : undefined);
    return [
      role
        ? { block, to: 'section', role, heading: headingOf(document, section, role), text }
        : { block, to: 'nowhere' },
    ];
  };
  return nestUnderLeadIns(document.blocks.flatMap(place));
}

function latestEpisode(document: Document): Section | undefined {
  const episodes = new Set(document.blocks.filter(({ section }) => isPast(section)).map(episodeOf));
  return byRecency(
    [...episodes].filter((episode) => 'title' in episode),
    ({ title }) => title,
  ).at(-1);
}

/** What the latest entry of a log leaves open has not been overtaken. */
function openListOf({ item, section }: Block): ListRole | undefined {
  const list = section?.named.list;
  if (!item || item.checkbox?.checked) return undefined;
  if (list && list !== 'done' && list !== 'history') return list;
  return item.checkbox ? 'inflight' : undefined;
}

function roleOf(section: Section | undefined): SectionRole | undefined {
  const titles = ancestry(section).map(({ title }) => normalise(title));
  return section?.role ?? HEADING_ROLES.find(([pattern]) => titles.some((title) => pattern.test(title)))?.[1];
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
  return repeats ? undefined : flatten(section.title);
}

function entryOf(document: Document, block: Block, list: ListRole): ItemLines {
  const { item, section } = block;
  const lifted = item && liftItem(document, item, item.checkbox ? [{ span: item.checkbox.span, text: '' }] : []);
  const [first, ...rest] = lifted ?? [toInline(sourceOf(document, block))];
  if (isTaskList(list))
    return [`[${list === 'done' || item?.checkbox?.checked ? 'x' : ' '}] ${first.trimStart()}`, ...rest];
  const topic = section && section.level > 1 && !section.named.list ? `${toInline(section.title)}: ` : '';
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
      nested[nested.length - 1] = { ...lead, item: [...lead.item, `- ${first}`, ...rest.map((line) => `  ${line}`)] };
    } else nested.push(piece);
  }
  return nested;
}
