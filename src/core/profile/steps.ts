import { sentencesOf } from '../language/sentences';
import { type Block, blocksOf, introduces, linesOf } from './blocks';
import { isInstruction } from './instructions';
import { fold } from './speech';

/** A list in a model's reply. Offsets are into the reply. */
export interface List {
  readonly kind: 'titled' | 'numbered' | 'bulleted';
  /** The last line of prose before it. */
  readonly intro: string;
  readonly items: { readonly start: number; readonly number: number; readonly title: string }[];
  /** After its last item and whatever belongs to that item. */
  end: number;
  /** Prose has come after it. A numbered list may still go on. */
  interrupted: boolean;
}

export interface Step {
  /** Its first line, without the marker. */
  readonly title: string;
  /** Markdown, as the model wrote it. */
  readonly text: string;
  /** What the reply says of this step elsewhere. */
  readonly warning?: string;
}

/** A step with its place in the reply. */
export interface PlacedStep extends Pick<Step, 'title'> {
  readonly list: List;
  /** As the reader sees it. */
  readonly number: number;
  readonly start: number;
  /** Where the layout last ties text to it. */
  readonly end: number;
  /** Its first line, and then all up to the next step. */
  readonly blocks: readonly Block[];
}

/** In characters. A longer line between two lists says more than the name of the second. */
const LONGEST_LABEL = 40;
const STEP_WORD = '(?:step|schritt|paso) ';
const MARKERS = {
  titled: new RegExp(
    `^(?:(?:#{1,6} +\\**|\\*\\*)(?:${STEP_WORD}(\\d{1,3})\\b[.:)]?|(\\d{1,3})[.:)](?!\\d))|${STEP_WORD}(\\d{1,3}) ?[.:)–—-])(.*)`,
    'i',
  ),
  numbered: /^(\d{1,3})[.)] +(.*)/,
  bulleted: /^[-*+•] +(?![-* ]+$)(.*)/,
};

/** An introduction to a list of choices, advice, findings, or what the assistant or a program does. */
const NOT_STEPS =
  /\b(?:options?|alternatives?|approaches|ways|choices|either|one of|any of|tips|practices|ideas|suggestions|principles|guidelines|reasons|causes|benefits|advantages|pros|cons|features|examples|summary|changes|changelog|works|happens|algorithm|(?:it|this|that|which|function|script|code|method|pipeline|hook|workflow) (?:will|does|performs)|lets you|allows you|i (?:will|did|have|made|am going|plan|can)|ill|ive|im going|my plan|let me|optionen|moglichkeiten|grunde|vorteile|tipps|ich (?:habe|werde)|opciones|alternativas|razones|ventajas|consejos|voy a)\b/;
const STEPS =
  /\b(?:steps?|follow|instructions|how to|heres how|do (?:this|these|the following)|you (?:need|have) to|to-?do|checklist|in order|schritte?|anleitung|pasos?|instrucciones)\b|^to \w+/;
const FOR_YOU =
  /(?:^|, |please )(?:follow|do) (?:these|this|the)\b|\b(?:you (?:need|have) to|for you to|(?:next|these|the) steps:?$|walk you)/;

/** The top-level lists of a reply, outside code. */
export function findLists(reply: string): List[] {
  const lists: List[] = [];
  let intro = '';
  let afterBlank = false;
  let indent = 0;
  for (const { line, start, end, code } of linesOf(reply)) {
    const list = lists.at(-1);
    const depth = line.length - line.trimStart().length;
    const isOpen = list !== undefined && !list.interrupted;
    const item = code || depth > (isOpen ? indent + 1 : 3) ? undefined : readItem(line.trim());
    if (line.trim() === '' && !code) {
      afterBlank = true;
      continue;
    }
    if (item && list && continues(list, item)) {
      list.items.push({ start, ...item });
      Object.assign(list, { end, interrupted: false });
    } else if (isOpen && belongs(list, item?.kind, { line, code, nested: depth > indent + 1, afterBlank })) {
      list.end = end;
    } else if (item) {
      lists.push({ kind: item.kind, intro, items: [{ start, ...item }], end, interrupted: false });
      indent = depth;
    } else {
      if (list) list.interrupted = true;
      if (!code) intro = line;
    }
    afterBlank = false;
  }
  return lists;
}

/** Whether a list is of steps for the user. In doubt it is not, since then it passes whole. */
export function isSteps(list: List): boolean {
  const { kind, items } = list;
  if (items.length < 2 || isRuledOut(list)) return false;
  const share = items.filter(({ title }) => isInstruction(title)).length / items.length;
  const announced = STEPS.test(fold(list.intro));
  if (kind !== 'bulleted') return share >= (announced ? 0.3 : 0.6);
  return share >= 0.6 && (announced || items.filter(({ title }) => title.includes('`')).length >= items.length / 2);
}

export function isRuledOut({ intro }: List): boolean {
  const sentence = sentencesOf(fold(intro).replace(/\*/g, '')).at(-1) ?? '';
  return NOT_STEPS.test(sentence) && !FOR_YOU.test(sentence);
}

/** The steps that a reply gives the user. The title of a second list, such as "Frontend:", goes with its first step. */
export function findSteps(reply: string): PlacedStep[] {
  const lists = findLists(reply)
    .filter(isSteps)
    .filter((list, index, [first]) => index === 0 || mayFollow(list, first));
  const items = lists.flatMap((list, index) => {
    // A last bullet that gives no order is a remark on the others.
    const count =
      list.kind === 'bulleted' ? list.items.findLastIndex(({ title }) => isInstruction(title)) + 1 : Infinity;
    return list.items.slice(0, count).map(({ start: line, title }, place) => {
      const before = place === 0 ? lists[index - 1] : undefined;
      const label = before && blocksOf(reply, before.end, line).at(-1);
      const start = label && introduces(label) && label.text.length <= LONGEST_LABEL ? label.start : line;
      const number = (list.items[0]?.number ?? 1) + place;
      return { list, number, start, line, title: title.replace(/\*\*/g, '').replace(/:$/, '') };
    });
  });
  return items.map(({ line, ...item }, index) => {
    const next = items[index + 1]?.start ?? reply.length;
    // A fence that opens on the step's own line must be read from there.
    const split = line + (/^(?!.*(?:```|~~~)).*\r?\n/.exec(reply.slice(line, next))?.[0].length ?? 0);
    const blocks = [...blocksOf(reply, line, split), ...blocksOf(reply, split, next)];
    return { ...item, blocks, end: tiedUpTo(blocks, item.list) };
  });
}

/** A step under a heading ends with its last code block or list, or else with its first paragraph. */
function tiedUpTo([first, ...blocks]: readonly Block[], { kind, end }: List): number {
  const body = blocks.filter(({ start, depth }) => start < end && (kind !== 'bulleted' || depth > (first?.depth ?? 0)));
  const last =
    kind === 'titled'
      ? (body.findLast((block, place) => block.kind !== 'prose' || body[place - 1]?.end === block.start) ?? body[0])
      : body.at(-1);
  return (last ?? first)?.end ?? end;
}

/** Bullets after numbered steps are remarks on them, and so is a list of what comes first. */
function mayFollow({ kind, intro }: List, first: List | undefined): boolean {
  const comesFirst = /\b(?:before\w*|first|bevor|vorher|zuerst|antes|primero)\b/.test(fold(intro));
  return !comesFirst && (kind !== 'bulleted' || first?.kind === kind);
}

interface Marked {
  readonly kind: List['kind'];
  readonly number: number;
  readonly title: string;
}

function readItem(line: string): Marked | undefined {
  for (const [kind, marker] of Object.entries(MARKERS) as [List['kind'], RegExp][]) {
    const groups: (string | undefined)[] | undefined = marker.exec(line)?.slice(1);
    if (!groups) continue;
    const title = (groups.pop() ?? '').replace(/^[\s*:.–—-]+(?=\S)|^\[[ x]\] /i, '').trim();
    return { kind, number: Number(groups.find(Boolean) ?? 1), title };
  }
  return undefined;
}

function continues({ kind, items, interrupted }: List, item: Marked): boolean {
  if (item.kind !== kind) return false;
  // After step 3, "**Step 2** deletes everything" is no further step.
  if (kind === 'titled' && item.number <= (items.at(-1)?.number ?? 0)) return false;
  return kind === 'bulleted' || item.number === 1 ? !interrupted : !interrupted || item.number === items.length + 1;
}

function belongs(
  list: List,
  marker: List['kind'] | undefined,
  { line, code, nested, afterBlank }: { line: string; code: boolean; nested: boolean; afterBlank: boolean },
): boolean {
  if (code || nested) return true;
  if (marker === 'titled' || line.startsWith('#')) return false;
  if (list.kind === 'titled') return true;
  return marker ? list.kind === 'numbered' : !afterBlank;
}
