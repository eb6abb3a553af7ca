import { isRecord } from '../data';
import { type DateReading, readDate } from '../document/dates';
import { DAY, dayOf } from '../text/words';

/** The dates in a declaration of sources, whatever its shape. Digits in a URL are no date. */
export function sourceDates(value: unknown): DateReading[] {
  if (Array.isArray(value)) return value.flatMap(sourceDates);
  if (isRecord(value)) {
    const dated = Object.entries(value).filter(([key]) => DATE_KEY.test(key));
    const stated = dated.flatMap(([, entry]) => sourceDates(entry));
    const others = Object.values(value).filter((entry) => stated.length === 0 || typeof entry === 'object');
    return [...stated, ...others.flatMap(sourceDates)];
  }
  if (typeof value !== 'string') return [];
  const text = value.replace(/\b(?:https?:\/\/|www\.)\S+/g, ' ');
  const dates: DateReading[] = [];
  for (let from = 0; from < text.length;) {
    const date = readDate(text.slice(from, from + 200));
    if (date) dates.push(date);
    from += date ? date.span.end : 150;
  }
  return dates;
}

/** Whether the sources are at most `days` calendar days old. A date that cannot be read shows nothing, so it is stale. */
export function currencyOf(value: unknown, days: number, now: Date): 'current' | 'stale' | 'undated' {
  const age = (time: Date) => (Date.parse(dayOf(now)) - Date.parse(dayOf(time))) / DAY;
  if (sourceDates(value).some((date) => date.kind !== 'date' || age(date.time) > days)) return 'stale';
  return [value].flat().every((source) => sourceDates(source).length > 0) ? 'current' : 'undated';
}

// Beside such a key, a date in a source's title is part of the title.
const DATE_KEY = /date|as.?of|retrieved|accessed|reviewed|current|checked/i;
