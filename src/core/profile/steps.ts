import { isInstruction } from './instructions';
import { fold } from './speech';
import { isWarning } from './warnings';

/** A list in a model's reply. Offsets are into the reply. */
export interface List {
  readonly kind: 'titled' | 'numbered' | 'bulleted';
  /** The last line of prose before it. */
  readonly intro: string;
  readonly items: { readonly start: number; readonly title: string }[];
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
  /** What the reply warns of elsewhere, and which concerns this step. */
  readonly warning?: string;
}

/** A step with its place in the reply. */
export interface PlacedStep extends Step {
  readonly start: number;
  readonly end: number;
}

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
  /\b(?:steps?|follow|instructions|how to|heres how|do (?:this|these|the following)|you (?:need|should|must|have) to|to-?do|checklist|in order|schritte?|anleitung|pasos?|instrucciones)\b|^to \w+/;
const FOR_YOU =
  /(?:^|, |please )(?:follow|do) (?:these|this|the)\b|\b(?:you (?:need|should|must|have) to|for you to|(?:next|these|the) steps:?$|walk you)/;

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
      list.items.push({ start, title: item.title });
      Object.assign(list, { end, interrupted: false });
    } else if (isOpen && belongs(list, item?.kind, { line, code, nested: depth > indent + 1, afterBlank })) {
      list.end = end;
    } else if (item) {
      lists.push({ kind: item.kind, intro, items: [{ start, title: item.title }], end, interrupted: false });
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
  const sentence =
    fold(intro)
      .replace(/\*/g, '')
      .trim()
      .split(/[.!?] /)
      .at(-1) ?? '';
  return NOT_STEPS.test(sentence) && !FOR_YOU.test(sentence);
}

/** The steps that a reply gives the user. The title of a second list, such as "Frontend:", goes with its first step. */
export function findSteps(reply: string): PlacedStep[] {
  const lists = findLists(reply).filter(isSteps);
  return lists.flatMap((list, index) =>
    list.items.map((item, place) => {
      const before = place === 0 ? lists[index - 1] : undefined;
      const start = before ? titleStart(reply, before.end, item.start) : item.start;
      const end = list.items[place + 1]?.start ?? item.start + lastStepLength(reply.slice(item.start, list.end), list);
      const title = item.title.replace(/\*\*/g, '').replace(/:$/, '');
      return { start, end, title, text: reply.slice(start, end).trimEnd() };
    }),
  );
}

/** Where the heading or label starts that ends the text between two lists; `end` when there is none. */
function titleStart(reply: string, start: number, end: number): number {
  const last = [...linesOf(reply.slice(start, end))].findLast(({ line }) => line !== '');
  const isTitle = last && !last.code && !isWarning(last.line) && /^#|^\*\*.*\*\*$|:$/.test(last.line);
  return isTitle ? start + last.start : end;
}

/**
 * Nothing marks the end of a list's last step. It ends before a warning or a rule that is not indented, and a step
 * under a heading ends with its last code block or list, or else with its first paragraph.
 */
function lastStepLength(text: string, { kind }: List): number {
  const [, ...body] = linesOf(text);
  const stop = body.find(
    ({ line, code }) => !code && /^\S/.test(line) && (isWarning(line) || /^[-*_]{3,}$/.test(line)),
  );
  const limit = stop?.start ?? text.length;
  if (kind !== 'titled') return limit;
  const own = body.filter(({ start }) => start < limit);
  const last =
    own.findLast(({ line, code }) => code || /^\s+\S/.test(line) || readItem(line)) ?? own.find(({ line }) => line);
  return own.find(({ line, start }) => line === '' && start > (last?.start ?? 0))?.start ?? limit;
}

/** Each line with its offsets, and whether it is part of a fenced block. */
export function* linesOf(text: string): Generator<{ line: string; start: number; end: number; code: boolean }> {
  let fence: string | undefined;
  let start = 0;
  for (const line of text.split('\n')) {
    const end = Math.min(text.length, start + line.length + 1);
    const [, lead, mark, rest = ''] = /^\s*((?:\d+[.)]|[-*+]) +)?(`{3,}(?=[^`]*$)|~{3,})(.*)/.exec(line) ?? [];
    const wasOpen = fence !== undefined;
    if (fence === undefined) fence = mark;
    else if (mark?.startsWith(fence) && !lead && rest.trim() === '') fence = undefined;
    yield { line: line.trimEnd(), start, end, code: wasOpen || (fence !== undefined && !lead) };
    start = end;
  }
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
    return { kind, number: Number(groups.find(Boolean)), title };
  }
  return undefined;
}

function continues({ kind, items, interrupted }: List, item: Marked): boolean {
  if (item.kind !== kind) return false;
  return kind === 'bulleted' || item.number === 1
    ? !interrupted && kind !== 'titled'
    : !interrupted || item.number === items.length + 1;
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
