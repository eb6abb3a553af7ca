import { alternativesOf } from '../../scripts/hints';

/** Each alternative of a pattern or else of its outermost groups, with the pattern that lacks it. */
export function mutantsOf({ source, flags }: RegExp) {
  const lacking = (alternatives: string[], rebuild: (rest: string) => string) =>
    alternatives.length < 2
      ? []
      : alternatives.map((alternative, index) => ({
          alternative,
          without: new RegExp(rebuild(alternatives.toSpliced(index, 1).join('|')), flags),
        }));
  const mutants = lacking(alternativesOf(source), (rest) => rest);
  if (mutants.length > 0) return mutants;
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of source.matchAll(/\\.|\[(?:\\.|[^\]])*\]|\(\?:|[()]/g)) {
    if (token.startsWith('(') && depth++ === 0) start = token === '(?:' ? index + token.length : 0;
    // An optional group only lets words through, and says nothing.
    if (token !== ')' || --depth > 0 || start === 0 || /[?*{]/.test(source.charAt(index + 1))) continue;
    const rebuild = (rest: string) => source.slice(0, start) + rest + source.slice(index);
    mutants.push(...lacking(alternativesOf(source.slice(start, index)), rebuild));
  }
  return mutants;
}
