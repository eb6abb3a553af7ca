import { sentencesOf } from '../language/sentences';
import { toCodeSpan } from '../text/inline';
import { flatten, shorten } from '../text/words';
import { fits, REMARK_CUES, REPLY_CUES } from './cues';
import type { Remark } from './model';

/** A piece of a reply that can be quoted by itself: a few sentences, a list's item or a table's row. */
export interface Passage {
  readonly text: string;
  /** `narration` announces a change; an `aside` is bare code, or announces a look at something. */
  readonly kind: Remark['kind'] | 'narration' | 'aside';
  /** It says how the checks stand, so a later run can outdate it. */
  readonly claims?: 'green' | 'red';
  /** It is one of several: an item, a row, or what follows a numbered heading. */
  readonly isListed?: boolean;
  /** It begins with the heading or lead-in that it stands under. */
  readonly isLed?: boolean;
}

/** A paragraph, item, row or code block, on one line. */
export interface Piece {
  readonly text: string;
  readonly shape: 'heading' | 'paragraph' | 'item' | 'code';
  /** For an item: its number or checkbox, and whether it stands under another. */
  readonly marker?: string;
  readonly nested?: boolean;
  /** The heading or lead-in that it stands under. */
  readonly under?: string;
}

/** "2. Cache it", "#2 | Cache it", "Option B: Cache it" and "Bug 2 — The cache". */
export const LABELLED = /^\W{0,3}(?:([A-Za-z]+) #?)?(\d\d?|[A-D])(?:[.:)]| [|(—–-]|$) ?(?!\d)/;

/** Between the lines of a code block. Without it, two commands would read as one with more arguments. */
const LINE_BREAK = '⏎';

const LENGTH = { passage: 360, code: 160, label: 70 };

/** A reply as passages. A heading or lead-in goes in front of the first passage under it. */
export function passagesOf(reply: string): Passage[] {
  const passages: Passage[] = [];
  let labels: string[] = [];
  const pieces = joinShort(piecesOf(reply));
  for (const [index, { text, shape, marker, under = '' }] of pieces.entries()) {
    if (fits(REPLY_CUES.filler, text)) continue;
    const leadsIn =
      text.endsWith(':') && text.length < LENGTH.label && !text.includes('? ') && index < pieces.length - 1;
    if (shape === 'heading' || leadsIn) {
      labels = [
        ...labels.slice(-1),
        `${withoutFiller(text)
          .join(' ')
          .replace(/[.!:]+$/, '')
          .replace(/^(\d+)\. /, '($1) ')}: `,
      ];
      continue;
    }
    const lead = labels.join('') + (marker && /\d/.test(marker) ? `(${marker.slice(0, -1)}) ` : '');
    const isLed = labels.length > 0;
    labels = [];
    if (shape === 'code') {
      const last = passages.at(-1);
      if (!lead && last?.text.endsWith(':') && text.length <= LENGTH.code && !text.includes(LINE_BREAK))
        passages[passages.length - 1] = { ...last, text: `${last.text} ${toCodeSpan(text)}` };
      else passages.push({ text: lead + shorten(text, LENGTH.code), kind: lead ? kindOf(lead, 'other') : 'aside' });
      continue;
    }
    const inherited = shape === 'item' ? kindOf(under, 'other') : 'other';
    const isListed = shape === 'item' || [text, under].some((each) => LABELLED.test(each));
    for (const [position, sentences] of groupSentences(text).entries()) {
      const whole = shorten((position === 0 ? lead : '') + sentences, 2 * LENGTH.passage);
      const claims = (['red', 'green'] as const).find((colour) =>
        fits(REPLY_CUES[colour], colour === 'red' ? whole : sentences),
      );
      // A reply that ends in a colon leads in to a tool call.
      const announces = fits(REPLY_CUES.narration, whole) || (index === pieces.length - 1 && whole.endsWith(':'));
      const isEmpty = shape === 'paragraph' && !claims && fits(REPLY_CUES.empty, whole);
      const isAside = isEmpty || fits(REPLY_CUES.looking, whole) || (!claims && fits(REPLY_CUES.nods, whole));
      const kind = isAside ? 'aside' : kindOf(whole, announces ? 'narration' : inherited);
      passages.push({ text: whole, kind, ...(claims && { claims }), isListed, isLed: isLed && position === 0 });
    }
  }
  return passages;
}

/** Markdown's blocks, without the marks of emphasis. Replies are read at every turn's end, so no tree is built. */
export function piecesOf(markdown: string): Piece[] {
  const pieces: Piece[] = [];
  let under: string | undefined;
  let open = false;
  const prose = markdown.replace(
    /^\s*(`{3,}|~{3,}).*\n([^]*?)(?:^\s*\1\s*$|(?![^]))/gm,
    (_, __, code: string) => `\0${code.trim().replace(/\s*[\r\n]\s*/g, ` ${LINE_BREAK} `)}`,
  );
  for (const line of prose.split(/\r\n?|\n/)) {
    const [, indent = '', marker, rest] =
      /^(\s*)(?:[-*+•] (?=\[[ xX]\] ))?([-*+•]|\d{1,3}[.)]|\[[ xX]\]) +(.*)/.exec(line) ?? [];
    const heading = /^#{1,6} +(.*)|^\*\*([^*]{1,70}?)(?::\*\*|\*\*:?)\s*$/.exec(line)?.slice(1).join('');
    const text = plain(heading ?? rest ?? line);
    const last = pieces.at(-1);
    const continues = open;
    open = false;
    if (line.startsWith('\0')) pieces.push({ text, shape: 'code', under });
    else if (!/[\p{L}\p{N}]/u.test(text) || text.includes('─────')) {
      // The row above a table's rule holds only the columns' names.
      if (/^\s*\|[-: |]+$/.test(line) && last?.shape === 'item') pieces.pop();
    } else if (heading !== undefined) pieces.push({ text: (under = text), shape: 'heading' });
    else if (line.trimStart().startsWith('|'))
      pieces.push({ text: text.replace(/^\| *| *\|$/g, ''), shape: 'item', under });
    else {
      open = true;
      if (marker) pieces.push({ text, shape: 'item', marker, nested: indent.length > 1, under });
      else if (continues && last) pieces[pieces.length - 1] = { ...last, text: `${last.text} ${text}` };
      else pieces.push({ text, shape: 'paragraph', under });
      if (!marker && text.endsWith(':')) under = sentencesOf(text).at(-1)?.slice(0, -1);
    }
  }
  return pieces;
}

function plain(text: string): string {
  return flatten(
    text
      .replace(/^\s*> ?|[\u{1F300}-\u{1FAFF}]\uFE0F?/gu, '')
      .replace(/\*\*(?=\S)([^*]*?\S)\*\*/g, '$1')
      .replace(/\[([^\]]+)\]\((?!http)[^)]+\)/g, '$1'),
  );
}

/** Short items of one list make sense only together, and an item's sub-items only with it. */
function joinShort(pieces: readonly Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    const isBullet = piece.shape === 'item' && !/\d/.test(piece.marker ?? '');
    const most = piece.nested ? LENGTH.passage : LENGTH.passage / 2;
    if (
      last?.shape !== 'item' ||
      !(isBullet || piece.nested) ||
      last.text.length + piece.text.length > most ||
      /\?$/.test(last.text)
    )
      joined.push(piece);
    else
      joined[joined.length - 1] = { ...last, text: `${last.text}${/[.:]$/.test(last.text) ? '' : ';'} ${piece.text}` };
  }
  return joined;
}

/** Sentences stay together, but a question, a word on the checks and what comes next each go out of date by themselves. */
function groupSentences(text: string): string[] {
  const groups: string[] = [];
  let before = '';
  for (const sentence of withoutFiller(text)) {
    const role = [REMARK_CUES.question, REPLY_CUES.narration, REPLY_CUES.green, REPLY_CUES.red]
      .findIndex((cue) => fits(cue, sentence))
      .toString();
    const last = groups.at(-1);
    if (last !== undefined && role === before && last.length + sentence.length < LENGTH.passage)
      groups[groups.length - 1] = `${last} ${sentence}`;
    else groups.push(sentence);
    before = role;
  }
  return groups;
}

function withoutFiller(text: string): string[] {
  return sentencesOf(text).filter((each) => !fits(REPLY_CUES.filler, each));
}

function kindOf(text: string, otherwise: Passage['kind']): Passage['kind'] {
  const kinds = Object.keys(REMARK_CUES) as (keyof typeof REMARK_CUES)[];
  return kinds.find((kind) => fits(REMARK_CUES[kind], text)) ?? otherwise;
}
