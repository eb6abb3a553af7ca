import { normalise } from '../document/headings';
import { type Block, type Document, LIST_TITLES, SECTION_TITLES } from '../document/model';
import { readTasks } from '../document/tasks';
import { applyEdits, contains, insertAt, type Span } from '../text/edits';
import { dropHidden } from '../text/hidden';
import type { Part, Unit } from './budget';

/** A claim in the file that the repository contradicts. */
export interface Rot {
  readonly span: Span;
  /** What is wrong, with the correction where one is known. */
  readonly message: string;
  /** It is in a record of the past: marked for the assistant, but not counted against the file. */
  readonly info?: boolean;
  /** The rule that found it. */
  readonly rule?: string;
}

export function countRot(rot: readonly Rot[]): number {
  return rot.filter(({ info }) => !info).length;
}

const TITLES = { ...SECTION_TITLES, ...LIST_TITLES, context: 'Context', other: 'Other notes' } as const;
export type Topic = keyof typeof TITLES;

const TIERS: Record<Topic, Part['tier']> = {
  identity: 1,
  rules: 1,
  critical: 1,
  inflight: 1,
  blocked: 1,
  next: 1,
  state: 2,
  questions: 2,
  decisions: 2,
  context: 2,
  tools: 2,
  parked: 2,
  history: 2,
  crew: 3,
  done: 3,
  other: 3,
};

/** A handshake's content by topic, in the order in which boot gives it, with each rotted line marked. */
export function partsOf(document: Document, rot: readonly Rot[] = []): Record<Topic, Part> {
  const topics = Object.keys(TIERS) as Topic[];
  const units = new Map(topics.map((topic) => [topic, [] as Unit[]]));
  const lists = new Map<unknown, Topic>();
  for (const { item, list } of readTasks(document)) {
    let top = item;
    while (top?.parent) top = top.parent;
    // A finished task with an open subtask is still shown among the open ones.
    if (!lists.has(top) || lists.get(top) === 'done') lists.set(top, list);
  }

  for (const block of document.blocks) {
    const text = textOf(document, block, rot);
    if (block.kind === 'rule' || text.trim() === '') continue;
    const topic = lists.get(block.item) ?? topicOf(document, block);
    const title = block.section?.title;
    const isOwn =
      title === undefined ||
      isTitle(document, block) ||
      [TITLES[topic], SECTION_TITLES.context].some((own) => normalise(own) === normalise(title));
    const heading = isOwn || (topic === 'done' && block.section?.list !== 'done') ? undefined : title;
    units.get(topic)?.push({ text, heading, line: document.lines.position(block.span.start).line });
  }
  const parts = topics.map((topic) => [
    topic,
    { title: TITLES[topic], tier: TIERS[topic], units: units.get(topic) ?? [] },
  ]);
  return Object.fromEntries(parts) as Record<Topic, Part>;
}

function topicOf(document: Document, block: Block): Topic {
  const { section } = block;
  return section?.list ?? section?.role ?? (!section || isTitle(document, block) ? 'identity' : 'other');
}

function isTitle(document: Document, { section }: Block): boolean {
  return section === document.sections[0] && section?.level === 1;
}

function textOf({ text, lines }: Document, { span }: Block, rot: readonly Rot[]): string {
  const marks = rot
    .filter((claim) => contains(span, { start: claim.span.start, end: claim.span.start + 1 }))
    .map(({ span: claim, message }) => {
      const index = lines.indexOf(Math.min(claim.end, span.end - 1));
      return insertAt(lines.start(index) + lines.at(index).length - span.start, ` [STALE: ${message}]`);
    });
  return dropHidden(applyEdits(text.slice(span.start, span.end), marks))
    .replace(/\r\n?/g, '\n')
    .replace(/\u00A0/g, ' ')
    .trimEnd();
}
