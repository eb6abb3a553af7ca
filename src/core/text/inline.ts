import { flatten } from './words';

const CODE_OR_TEXT = /(?<![`\\])(`+)(?!`).{1,2000}?(?<!`)\1(?!`)|[^`]+|`+/gs;

/** Outside text as one line of Markdown that opens no heading, list, fence, comment, tag or image. */
export function toInline(text: string): string {
  return flatten(text)
    .replace(CODE_OR_TEXT, (part, ticks?: string) =>
      ticks
        ? part
        : part
            .replace(/&(?=#?\w+;)/g, '&amp;')
            .replace(/<(?=[!?/a-z])/gi, '&lt;')
            .replace(/(?<=--)>/g, '&gt;')
            .replace(/(?<=!)\[/g, '&#91;'),
    )
    .replace(/^(?:```|~~~|#+(?= |$)|>|[-+*](?= |$)|[-*_](?=[-*_ ]+$)|\[(?=[ xX]\]|[^\]]*\]:)|\\)/, '\\$&')
    .replace(/^(\d{1,9})([.)])(?= |$)/, '$1\\$2');
}

/** The same between quotation marks, where it starts no line. */
export function toQuoted(text: string): string {
  return toInline(`"${flatten(text)}"`);
}

const NAMED: Record<string, string> = { amp: '&', lt: '<', gt: '>', nbsp: ' ' };

/** The inverse of `toInline`. Emphasis, links and code stay as they were written. */
export function fromInline(markdown: string): string {
  const text = flatten(markdown).replace(/^\\(?=[-`~#>+*_[\\])|(?<=^\d{1,9})\\(?=[.)])/, '');
  if (!text.includes('&')) return text;
  return text.replace(CODE_OR_TEXT, (part, ticks?: string) =>
    ticks
      ? part
      : part.replace(/&(?:(amp|lt|gt|nbsp)|#(\d{2,7}));/g, (whole, name?: string, code?: string) => {
          if (name) return NAMED[name] ?? whole;
          return Number(code) >= 32 && Number(code) <= 0x10ffff ? String.fromCodePoint(Number(code)) : whole;
        }),
  );
}

/** Text as a code span, whatever backticks it holds. */
export function toCodeSpan(text: string): string {
  const flat = flatten(text);
  const ticks = '`'.repeat(Math.max(0, ...(flat.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return ticks.length > 1 ? `${ticks} ${flat} ${ticks}` : `${ticks}${flat}${ticks}`;
}
