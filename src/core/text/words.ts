import { dropInvisible } from './invisible';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** "1 commit", "3 commits". */
export function count(n: number, singular: string, plural = `${singular}s`): string {
  return `${n} ${n === 1 ? singular : plural}`;
}

/** "just now", "5 minutes ago", "3 days ago". */
export function ago(milliseconds: number): string {
  if (milliseconds < MINUTE) return 'just now';
  if (milliseconds < HOUR) return `${count(Math.floor(milliseconds / MINUTE), 'minute')} ago`;
  if (milliseconds < 2 * DAY) return `${count(Math.floor(milliseconds / HOUR), 'hour')} ago`;
  return `${count(Math.floor(milliseconds / DAY), 'day')} ago`;
}

/** One line, with no control characters and no invisible ones. */
export function flatten(text: string): string {
  return dropInvisible(text)
    .replace(/[\s\0- \x7F-\x9F]+/g, ' ')
    .trim();
}

/** Without a terminal's escape sequences. */
export function withoutColours(text: string): string {
  return text.replace(/(?!\s)\p{Cc}\[[\d;]*[A-Za-z]/gu, '');
}

/** At most `length` characters, cut at a word where one is near, and marked when cut. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = text.slice(0, Math.max(0, length - 1)).replace(/[\uD800-\uDBFF]$/, '');
  const space = head.lastIndexOf(' ');
  return `${space > length * 0.7 ? head.slice(0, space) : head}…`;
}

/** The first `most` entries joined, and how many more there are. */
export function listSome(entries: readonly string[], most: number, separator = ', '): string {
  const shown = entries.slice(0, most).join(separator);
  return entries.length > most ? `${shown} and ${entries.length - most} more` : shown;
}

/** The calendar day on this machine, as YYYY-MM-DD. */
export function dayOf(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * MINUTE).toISOString().slice(0, 10);
}

/** Whether one word of a line stands in quotes. */
export function quotesName(line: string): boolean {
  return /(['"`])\S+\1/.test(line);
}
