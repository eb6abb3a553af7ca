export const PRICES = { wool: 1200, cotton: 700 };

export function cartTotal(names) {
  return names.reduce((cents, name) => cents + (PRICES[name] ?? 0), 0);
}
