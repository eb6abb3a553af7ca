import type { Span } from '../text/edits';
import { dropHidden } from '../text/hidden';
import { fromInline } from '../text/inline';
import type { Lines } from '../text/lines';
import type { Item, Section } from './model';

/** What the product appends to a task that it ticks. */
export const DONE_NOTE = / \(done (\d{4}-\d\d-\d\d), said ([^()]{1,80})\)$/;

const PREFIX = /^([\s>]*)([-+*]|\d{1,9}[.)])(\s*)(\[[ \u00A0xX✓✔~/-]?\](?=\s|$)|[✅✔☑✓☐⬜🔲⏳🚧🔄]\uFE0F?)?\s*/u;

export interface ItemSource {
  /** The item's lines, and the end of its first paragraph. */
  readonly from: number;
  readonly to: number;
  readonly paragraphTo: number;
  readonly parent: Item | undefined;
  readonly section: Section | undefined;
  readonly quoted: boolean;
}

export function readItem(text: string, lines: Lines, source: ItemSource): Item {
  const { from, to, parent, section, quoted } = source;
  // In "- - a" the inner item starts on its parent's line.
  const skip = parent && parent.span.start === lines.start(from) ? parent.marker.end - parent.span.start : 0;
  const start = lines.start(from) + skip;
  const [prefix = '', indent = '', bullet = '', gap = '', box] = PREFIX.exec(lines.at(from).slice(skip)) ?? [];
  const marker = { start: start + indent.length, end: start + indent.length + bullet.length };
  const boxStart = marker.end + gap.length;
  const checkbox =
    box === undefined
      ? undefined
      : { span: { start: boxStart, end: boxStart + box.length }, checked: /[xX✅✔☑✓]/u.test(box) };

  const last = Math.max(from, source.paragraphTo - 1);
  const contentStart = start + prefix.length;
  const content: Span = {
    start: contentStart,
    end: Math.max(contentStart, lines.start(last) + lines.at(last).trimEnd().length),
  };
  const raw = text.slice(content.start, content.end);
  const flat = fromInline(dropHidden(quoted ? raw.replace(/^[ \t]*>/gm, '') : raw)).replace(DONE_NOTE, '');
  return { span: lines.span(from, to), marker, checkbox, content, text: flat, parent, section, quoted };
}

/**
 * What identifies an item: its text without emphasis, spacing, a final stop or the capital that starts it. Any other
 * case counts, as do a lone `*` and `_`: `-O2` is not `-o2`, and `_id` is not `id`.
 */
export function itemKey(text: string): string {
  return text
    .normalize('NFC')
    .replace(/(?<![\p{L}\p{N}*_./])(\*{1,3}|~~|_)(?=[\p{L}\p{N}`])([^*~]{1,300}?)(?<=\S)\1(?![\p{L}\p{N}*_/])/gu, '$2')
    .replaceAll('`', '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[.。]$/, '')
    .replace(/^(?:\[.\] |#+ )?\p{Lu}\p{Ll}*(?![\p{L}\p{N}._/(])/u, (word) => word.toLowerCase());
}

/** For finding an item from what somebody types: no case counts, and no `*` or `_` around a word. */
export function searchKey(text: string): string {
  return itemKey(text.normalize('NFKC').replace(/\*|(?<![\p{L}\p{N}])_+|_+(?![\p{L}\p{N}])/gu, '')).toLowerCase();
}
