/** Money, as decimal digits so that no comparison rounds. */
export interface Amount {
  /** Digits, with at most one point: "1200.50". */
  readonly decimal: string;
  /** Three capital letters. */
  readonly currency: string;
}

export type AmountReading =
  | { readonly ok: true; readonly amount: Amount }
  | { readonly ok: false; /** Continues the amount's name, and never quotes it. */ readonly fault: string };

/** An amount in any ordinary spelling. One that could mean two things is refused. */
export function readAmount(written: string): AmountReading {
  const text = written.length > 80 ? '' : written.normalize('NFKC').trim();
  const { before = '', digits = '', after = '' } = SHAPE.exec(text)?.groups ?? {};
  const refuse = (fault: string) => ({ ok: false, fault }) as const;
  if (/^\D*[-−] ?\D*\d/.test(text)) return refuse('is negative');
  const [decimal, other] = readings(digits);
  if (decimal === undefined) return refuse('is not an amount with a currency');
  if (other !== undefined) return refuse('is ambiguous: its separator could mark thousands or decimals');

  const signs = [before, after].filter(Boolean).map((sign) => sign.toUpperCase());
  if (signs.length === 0) return refuse('has no currency');
  const named = signs.filter((sign) => !SHARED_SIGNS.includes(sign)).map((sign) => CURRENCIES.get(sign) ?? sign);
  const [currency] = named;
  if (currency === undefined) return refuse('is ambiguous: several currencies share that sign or word');
  if (!isCurrency(currency) || named.some((code) => code !== currency)) {
    return refuse('has a currency that is not known');
  }
  return { ok: true, amount: { decimal: decimal.replace(/^0+(?=\d)/, ''), currency } };
}

export function formatAmount({ decimal, currency }: Amount): string {
  return `${decimal} ${currency}`;
}

/** Whether `a` is more than `b`. The caller compares the currencies. */
export function exceeds(a: Amount, b: Amount): boolean {
  const scale = a.decimal.length + b.decimal.length;
  const units = ({ decimal }: Amount) => {
    const [whole = '', fraction = ''] = decimal.split('.');
    return BigInt(whole + fraction.padEnd(scale, '0'));
  };
  return units(a) > units(b);
}

// "40,- €" is how whole amounts are written in German.
const SHAPE =
  /^(?<before>[\p{L}\p{Sc}]*) *\+?(?<digits>\d(?:[\d.,'’ _]*\d)?)(?:[.,][-–—]{1,2})? *(?<after>[\p{L}\p{Sc}]*)$/u;

const SHARED_SIGNS = ['$', '¥', 'KR', 'DOLLAR', 'DOLLARS', 'POUND', 'POUNDS', 'FRANC', 'FRANCS'];

const CURRENCIES = new Map(
  Object.entries({
    '€': 'EUR',
    EURO: 'EUR',
    EUROS: 'EUR',
    '£': 'GBP',
    '₹': 'INR',
    '₩': 'KRW',
    YEN: 'JPY',
    円: 'JPY',
    US$: 'USD',
    CA$: 'CAD',
    AU$: 'AUD',
    A$: 'AUD',
    NZ$: 'NZD',
    R$: 'BRL',
    ZŁ: 'PLN',
  }),
);

/** By ISO 4217, with the codes in common use that it lacks. */
function isCurrency(code: string): boolean {
  return [...Intl.supportedValuesOf('currency'), 'BTC', 'ETH', 'RMB'].includes(code);
}

/** What the digits mean with a decimal point, and with a decimal comma, without repeats. */
function readings(digits: string): string[] {
  const read = (point: string, other: string) => {
    const group = `[${other}'’ _]`;
    const thousands = `[1-9]\\d{0,2}(?:${group}\\d{3})+|[1-9]\\d?(?:,\\d\\d)+,\\d{3}`;
    const [, whole, fraction] = new RegExp(`^(\\d+|${thousands})(?:[${point}](\\d+))?$`).exec(digits) ?? [];
    return whole === undefined ? [] : [whole.replace(/\D/g, '') + (fraction === undefined ? '' : `.${fraction}`)];
  };
  return [...new Set([...read('.', ','), ...read(',', '.')])];
}
