/** A number as people write it: 0.042, 1,024, 10_000, 6.02e23. */
export const NUMBER = String.raw`(?:\d{1,3}(?:[,_]\d{3}){1,6}(?!\d)|\d{1,24})(?:\.\d{1,24})?(?:[eE][-+]?\d{1,3})?|\.\d{1,24}`;

const WHOLE = new RegExp(`^[-+−]?(?:${NUMBER})$`);

export function toNumber(text: string): number | undefined {
  return WHOLE.test(text) ? Number(text.replace(/[,_]/g, '').replace('−', '-')) : undefined;
}

/** Equal but for the error of binary fractions. */
export function isSameNumber(a: number, b: number): boolean {
  if (Number.isSafeInteger(a) && Number.isSafeInteger(b)) return a === b;
  return Math.abs(a - b) <= 1e-12 * Math.max(Math.abs(a), Math.abs(b));
}

/** Whether `stated` is `exact`, rounded or cut off at its own last digit. */
export function isRounded(stated: string, exact: number): boolean {
  const [, decimals = '', exponent = '0'] = /^[^.e]*(?:\.(\d+))?(?:e(.+))?$/i.exec(stated) ?? [];
  const step = 10 ** (Number(exponent) - decimals.length);
  const value = toNumber(stated) ?? NaN;
  return [Math.round, Math.trunc].some((cut) => isSameNumber(cut(exact / step) * step, value));
}

export function showNumber(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(12)));
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}
