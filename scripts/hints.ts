import { LANGUAGES } from '../src/core/profile/languages';
import { patternsOf } from '../src/core/profile/languages/language';

const TOKEN =
  /\(\?<?[=!]|\((?:\?:|\?<key>)?|\)(?:[?*]|\{0[\d,]*\})?|\||\\.|\[[^\]]*\]|\{[\d,]*\}|[.^$+*?]|[^()|\\[][?*]|(?:[^()|\\[{.^$+*?](?![?*]))+/g;

/** For each language and kind, the texts without which its pattern cannot match: see `Hints`. */
export function hints(): Record<string, string>[] {
  return LANGUAGES.map((language) =>
    Object.fromEntries(
      Object.entries(patternsOf(language)).map(([kind, source]) => {
        const needs = needsOf(source.match(TOKEN) ?? []).map((all) =>
          all
            .slice(0, 2)
            .map((any) => any.join('|'))
            .join('&'),
        );
        return [kind, [...new Set(needs)].join(';')];
      }),
    ),
  );
}

/** For each alternative up to the group's end, lists of texts, the most telling first. A match holds one text of each list. */
function needsOf(tokens: string[]): string[][][] {
  const alternatives: string[][][] = [[]];
  const shortest = (texts: readonly string[]) => Math.min(...texts.map(({ length }) => length));
  while (tokens[0] !== undefined && !tokens[0].startsWith(')')) {
    const token = tokens.shift() ?? '';
    if (token === '|') alternatives.push([]);
    else if (token.startsWith('(')) {
      const inner = needsOf(tokens).flatMap(([best = ['']]) => best);
      if (tokens.shift() === ')' && !/[=!]/.test(token)) alternatives.at(-1)?.push([...new Set(inner)]);
    } else if (!/[\\[{.^$+*?]/.test(token)) alternatives.at(-1)?.push([token]);
  }
  return alternatives.map((all) => all.filter((any) => shortest(any) > 1).sort((a, b) => shortest(b) - shortest(a)));
}
