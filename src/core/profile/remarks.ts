import { sentencesOf } from '../language/sentences';
import { type Block, blocksOf, introduces } from './blocks';
import { isInstruction } from './instructions';
import { fold } from './speech';
import type { PlacedStep, Step } from './steps';
import { topicOf } from './topic';

/** Text of a reply that is not plainly one step's own. */
export interface Remark extends Block {
  readonly about: readonly PlacedStep[];
}

/**
 * Parts a reply into its steps and its remarks. No list of words can tell a warning, so a remark is known by where it
 * stands. A step may be shown days later, in another chat, so it carries the remarks that name it.
 */
export function separate(reply: string, placed: readonly PlacedStep[]): { steps: Step[]; remarks: Remark[] } {
  const remarks = attribute(blocksOf(reply, 0, placed[0]?.start), (block) => namedIn(block, placed));
  const named = (block: Block) => namedIn(block, placed, true);
  const kept = placed.map((step, index) => {
    const body = step.blocks.slice(1);
    const earlier = placed.slice(0, index).filter(({ list }) => list === step.list);
    const isLast = placed[index + 1]?.list !== step.list;
    const isForeign = (about: readonly PlacedStep[]) => about.some((other) => other !== step);
    const own = isLast
      ? ownOfLast(step, earlier, (block) => isForeign(named(block)))
      : body.filter((block) => isInside(block, step));
    const loose = attribute(
      body.filter((block) => !own.includes(block)),
      named,
    );
    // What a later step says of an earlier one would come too late.
    const late = [...step.blocks.slice(0, 1).map((block) => withoutOrders(block, step)), ...own.flatMap(proseOf)]
      .map((block) => ({ ...block, about: byNumber(block.text, earlier, placed) }))
      .filter(({ about }) => about.length > 0);
    remarks.push(...[...late, ...loose].sort((a, b) => a.start - b.start));
    // A step keeps a remark too, where the layout may mean it for that step.
    const foreign = isLast ? loose.find(({ start, about }) => start >= step.end || isForeign(about)) : undefined;
    return { step, end: foreign?.start ?? step.blocks.at(-1)?.end ?? step.end };
  });
  const steps = kept.map(({ step, end }) => {
    const own = remarks.filter(({ about, start }) => about.includes(step) && (start < step.start || start >= end));
    const text = reply.slice(step.start, end).trimEnd();
    return { title: step.title, text, ...(own.length > 0 && { warning: joinBlocks(own) }) };
  });
  return { steps, remarks };
}

/** As Markdown that stands by itself. */
export function joinBlocks(blocks: readonly Block[]): string {
  return blocks
    .map(({ text, start }, index) => (blocks[index - 1]?.end === start ? text : `\n${text}`))
    .join('\n')
    .trimStart();
}

/** "Repeat step 2" is this step's own, and "Step 2 deletes everything" on the same line is not. */
function withoutOrders(first: Block, { title }: PlacedStep): Block {
  const isOrder = (text: string) => isInstruction(text) && !/\b(?:note|before|bevor|vor|antes)\b/i.test(text);
  if (!isOrder(title)) return first;
  const [, ...later] = sentencesOf(first.text);
  return { ...first, kind: 'prose', text: later.filter((sentence) => !isOrder(sentence)).join(' ') };
}

/** Of code, the comments. A script may number its own parts, so "Step 1: …" there is no step of the reply. */
function proseOf(block: Block): Block[] {
  if (block.kind !== 'code') return [block];
  const comments = block.text.match(/(?<=(?:^|\s)(?:#|\/\/|--) )(?!\w+ \d+ ?[:.)–-])\S.*/gm) ?? [];
  return comments.map((text) => ({ ...block, kind: 'prose', text }));
}

function isInside({ kind, depth }: Block, { list, blocks }: PlacedStep): boolean {
  return kind !== 'prose' || list.kind === 'titled' || depth > (blocks[0]?.depth ?? 0);
}

/** Nothing marks the end of a list. Its last step owns the code under it, and what the steps before it have too. */
function ownOfLast(last: PlacedStep, earlier: readonly PlacedStep[], isForeign: (block: Block) => boolean): Block[] {
  const body = last.blocks.slice(1);
  const end = body.findIndex((block, place) => {
    if (block.kind === 'code') return false;
    const isLike = (other?: Block) => other?.kind === block.kind && other.depth === block.depth;
    const before = body[place - 1];
    const alike = earlier.filter((step) => isLike(step.blocks[place + 1]) && isInside(block, step)).length;
    const isUsual = alike === earlier.length || (alike > 0 && place === 0 && body[1]?.kind === 'code');
    const goesOn = block.kind === 'bullet' && isLike(before) && before?.end === block.start;
    return !(isUsual || goesOn) || body.slice(place, place + (introduces(block) ? 2 : 1)).some(isForeign);
  });
  return body.slice(0, end < 0 ? undefined : end);
}

/** A block that names no step goes with the one that it introduces, or else continues the one before it. */
function attribute(blocks: readonly Block[], named: (block: Block) => PlacedStep[]): Remark[] {
  const own = blocks.map(named);
  let about: PlacedStep[] = [];
  return blocks.map((block, index) => {
    const introduced = introduces(block) ? own[index + 1] : undefined;
    const isSibling = block.kind === 'bullet' && blocks[index - 1]?.kind === 'bullet' && own[index - 1]?.length;
    about = [own[index], introduced].find((steps) => steps?.length) ?? (isSibling ? [] : about);
    return { ...block, about };
  });
}

/** By number; else by a command or path of theirs; else, after the steps have begun, by two words of one title. */
function namedIn(block: Block, steps: readonly PlacedStep[], byTitle = false): PlacedStep[] {
  const { kind, text } = block;
  if (kind === 'code') return [];
  const numbered = byNumber(text, steps, steps);
  if (numbered.length > 0) return numbered;
  const spans = spansIn(text);
  const words = text.split(/[\s*`]+/).map((word) => word.replace(/^[("']+|[)"'.,:;!?]+$/g, ''));
  const quoted = steps.filter((step) =>
    commandsOf(step, block).some(
      (command) =>
        spans.some((span) => ` ${command} `.includes(` ${span} `)) ||
        command.split(' ').some((word, place) => words.includes(word) && (place ? /[./]\w/ : /.{5}/).test(word)),
    ),
  );
  if (quoted.length > 0 || !byTitle) return quoted;
  const marks = topicOf(text);
  const titled = steps.filter(({ title }) => topicOf(title).filter((mark) => marks.includes(mark)).length >= 2);
  return titled.length === 1 ? titled : [];
}

/** Those of a step's first line and first fenced block, unless that block is the remark's own. */
function commandsOf({ blocks }: PlacedStep, remark: Block): string[] {
  const code = blocks.slice(0, 3).find((block) => block.kind === 'code' || block === remark);
  const lines = code?.kind === 'code' ? code.text.split('\n').slice(1, -1) : [];
  return [...spansIn(blocks[0]?.text ?? ''), ...lines.map((line) => line.trim())];
}

function spansIn(text: string): string[] {
  return [...text.matchAll(/`([^`\n]+)`/g)].map(([, span = '']) => span.trim());
}

const PLACES = [
  'one|first|erste[nmrs]?|primero?',
  'two|second|zweite[nmrs]?|segundo',
  'three|third|dritte[nmrs]?|tercero?',
  'four|fourth|vierte[nmrs]?|cuarto',
  'five|fifth|funfte[nmrs]?|quinto',
  'six|sixth',
  'seven|seventh',
  'eight|eighth',
  'nine|ninth',
];
const STEP = '(?:steps?|items?|points?|commands?|schritte?[ns]?|befehl|pasos?|comando|number|no\\.)';
const RUN = '\\d+(?: ?(?:[-–,&/]|,? ?and|or|to|through|und|bis|y|a) ?#?\\d+)*';

/** Those of `steps` that a text names as "step 2", "steps 2-4", "#2", "the second step" or "the last step". */
function byNumber(text: string, steps: readonly PlacedStep[], all: readonly PlacedStep[]): PlacedStep[] {
  const plain = PLACES.reduce(
    (words, place, index) =>
      words.replace(new RegExp(`\\b(?:${place})\\b`, 'g'), (word) =>
        place.startsWith(`${word}|`) ? `${index + 1}` : `${index + 1}th`,
      ),
    fold(text).replace(/[*_]/g, '').replace(/\s+/g, ' '),
  ).replace(/\b(?:last|final|letzte[nmrs]?|ultimo)\b/g, `${all.at(-1)?.number}th`);
  const mention = new RegExp(
    `(?:\\b${STEP} #?|(?<![\\w#])#|\\((?=\\d+\\)))(${RUN})\\b|\\b(\\d+)(?:st|nd|rd|th) (?:${STEP}|1)\\b`,
    'g',
  );
  const ranges = [...plain.matchAll(mention)].flatMap(([, run, ordinal = '']) => [
    ...(run ?? ordinal).matchAll(/(\d+)(?: ?(?:[-–]|to|through|bis|a) ?#?(\d+))?/g),
  ]);
  return steps.filter(({ number }) =>
    ranges.some(([, from, to = from]) => number >= Number(from) && number <= Number(to)),
  );
}
