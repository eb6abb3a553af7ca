import type { Span } from '../text/edits';

export type DateReading =
  | { readonly kind: 'date'; readonly time: Date; readonly hasTime: boolean; readonly span: Span }
  | { readonly kind: 'ambiguous'; readonly readings: readonly [string, string]; readonly span: Span }
  | { readonly kind: 'impossible'; readonly span: Span };

/** The first date in a labelled value, in any ordinary spelling. Without a zone it is this machine's time. */
export function readDate(value: string): DateReading | undefined {
  const text = value
    .slice(0, 200)
    .replace(/[\u00A0\u202F]/g, ' ')
    .replace(/[\u2010-\u2013]/g, '-');
  const found = FORMS.map(({ pattern, order }) => ({ match: pattern.exec(text), order }))
    .filter(({ match, order }) => match && !(order.includes('M') && monthOf(match[order.indexOf('M') + 1]) === 0))
    .sort((a, b) => (a.match?.index ?? 0) - (b.match?.index ?? 0))[0];
  if (!found?.match) return undefined;

  const { match, order } = found;
  const part = (letter: string) => match[order.indexOf(letter) + 1] ?? '';
  const clock = CLOCK.exec(text.slice(match.index + match[0].length));
  const span = { start: match.index, end: match.index + match[0].length + (clock?.[0].length ?? 0) };
  const year = Number(part('y')) + (part('y').length === 2 ? 2000 : 0);
  let month = order.includes('M') ? monthOf(part('M')) : Number(part(order.includes('m') ? 'm' : 'a'));
  let day = Number(part(order.includes('d') ? 'd' : 'b'));
  if (order.includes('a')) {
    if (month > 12) [month, day] = [day, month];
    else if (day <= 12 && day !== month && exists(year, month, day)) {
      return { kind: 'ambiguous', readings: [iso(year, day, month), iso(year, month, day)], span };
    }
  }

  const { hour = '0', minute = '0', second = '0', fraction = '0', half, zone, offset } = clock?.groups ?? {};
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  if (!exists(year, month, day) || hours > 24 || Number(minute) > 59 || Number(second) > 60)
    return { kind: 'impossible', span };
  const fields = [year, month - 1, day, hours, Number(minute), Number(second), Number(`0.${fraction}`) * 1000] as const;
  const shift = offset ? offsetMinutes(offset) : zone === undefined ? undefined : (ZONES[zone] ?? NaN) * 60;
  const time =
    shift === undefined || Number.isNaN(shift) ? new Date(...fields) : new Date(Date.UTC(...fields) - shift * 60_000);
  return { kind: 'date', time, hasTime: clock !== null, span };
}

// y year, m month, M month's name, d day; a and b are a day and a month in either order.
const FORMS = [
  { order: 'ymd', pattern: /(?<!\d)(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)日?/ },
  { order: 'ymd', pattern: /(?<![\w.])(20\d\d)(\d\d)(\d\d)(?![\d.])/ },
  { order: 'aby', pattern: /(?<![\w.])(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})(?!\d)/ },
  { order: 'aby', pattern: /(?<![\w./])(\d\d?)\/(\d\d?)\/(\d\d)(?![\d/])/ },
  { order: 'aby', pattern: /(?<![\w.])(\d\d)\.(\d\d)\.(\d\d)(?![\d.])/ },
  {
    order: 'dMy',
    pattern:
      /(?<!\d)(\d\d?)(?:st|nd|rd|th|er|\.)?[ /-]*(?:of |de )?([a-zà-ü]{3,10})\.?[, /-]*(?:de )?(\d{4}|(?<=-)\d\d)(?![\d:])/i,
  },
  {
    order: 'Mdy',
    pattern: /([a-zà-ü]{3,10})\.?[ -](\d\d?)(?:st|nd|rd|th)?[, -]+(?:[\d:]{8} (?:[A-Z]{3,4} )?)?(\d{4})(?!\d)/i,
  },
  { order: 'yMd', pattern: /(?<!\d)(\d{4})[ -]([a-zà-ü]{3,10})[ -](\d\d?)(?!\d)/i },
];

const CLOCK =
  /^(?:T|,? +(?:at |um |@ |- )?)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?(?: ?(?<half>[AaPp]\.?[Mm]\b\.?))?(?: ?(?:UTC|GMT)?(?<offset>[+-]\d\d?(?::?\d\d)?)(?!\d)| ?(?<zone>Z|[A-Z]{1,3}T|UTC)\b)?/;

// Abbreviations with one common meaning. Any other is read as local time.
const ZONES: Record<string, number> = {
  Z: 0,
  UTC: 0,
  GMT: 0,
  BST: 1,
  CET: 1,
  CEST: 2,
  EET: 2,
  EEST: 3,
  SGT: 8,
  HKT: 8,
  JST: 9,
  KST: 9,
  AEST: 10,
  AEDT: 11,
  NZST: 12,
  NZDT: 13,
  EST: -5,
  EDT: -4,
  CDT: -5,
  MST: -7,
  MDT: -6,
  PST: -8,
  PDT: -7,
};

/** A name's first three letters count too, which gives "May". */
const MONTHS = [
  'january|januar|enero|janvier',
  'february|februar|febrero|février',
  'march|märz|mrz|marzo|mars',
  'april|abril|avril',
  'mai|mayo',
  'june|juni|junio|juin',
  'july|juli|julio|juillet',
  'august|agosto|août',
  'september|septiembre|septembre',
  'october|oktober|octubre|octobre',
  'november|noviembre|novembre',
  'december|dezember|diciembre|décembre',
];

const MONTH_WORDS = MONTHS.flatMap((names) => names.split('|').flatMap((name) => [name, name.slice(0, 3)]));
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?\b`;

/** A pattern for a month's name, whole or in three letters. */
export const MONTH = String.raw`(?:${[...new Set(MONTH_WORDS)].join('|')}|sept)\b\.?`;

/** A pattern for "March 3rd" and "3. März". */
export const DAY_AND_MONTH = String.raw`(?:${MONTH} ${DAY}|${DAY}\.? ${MONTH})`;

/** From 1, by a month's name or its start; 0 for any other word. */
export function monthOf(name = ''): number {
  return MONTHS.findIndex((names) => `|${names}`.includes(`|${name.toLowerCase()}`)) + 1;
}

function exists(year: number, month: number, day: number): boolean {
  return month >= 1 && month <= 12 && day >= 1 && day <= new Date(Date.UTC(year, month, 0)).getUTCDate();
}

function iso(year: number, month: number, day: number): string {
  return new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10);
}

function offsetMinutes(offset: string): number {
  const [, sign, hours, minutes = '0'] = /^([+-])(\d\d?):?(\d\d)?$/.exec(offset) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}
