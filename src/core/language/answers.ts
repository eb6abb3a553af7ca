import { NO_LETTER } from './letters';

/** An answer ends its clause, and asks nothing. "Allow it once the tests pass" sets a condition. */
const END = String.raw`(?:,? (?:please|thanks))?(?!${NO_LETTER}*[?？])(?:${NO_LETTER}*$|${NO_LETTER}*?[.,:;!\n–—]| - )`;
const YES = `^${NO_LETTER}*(?:(?:yes|yeah|sure|ok(?:ay)?|please)${NO_LETTER}+){0,2}`;
const KEEP = `${YES}keep (?:the |that |this )?rule`;

/** The first row that fits decides. */
const ANSWERS = {
  allow: `${YES}allow (?:it |this |that )?(?:just )?(?:this )?once(?!.*[?？])(?: more)?(?: (?:and|then|for) |${END})`,
  personal: `${KEEP}${NO_LETTER}+(?:but |as )?personal(?:ly)?${END}`,
  keep: KEEP + END,
  drop: `^${NO_LETTER}*(?:no${NO_LETTER}+)?(?:drop|dismiss) (?:the )?rule${END}`,
};

/** How a prompt's start answers the line that Handshake last showed, and whether that is all it says. */
export function answerIn(prompt: string): { kind: keyof typeof ANSWERS; isAll: boolean } | undefined {
  // An ordinary prompt compiles none of the patterns.
  if (!/once|rule/i.test(prompt.slice(0, 60))) return undefined;
  for (const kind of Object.keys(ANSWERS) as (keyof typeof ANSWERS)[]) {
    const said = new RegExp(ANSWERS[kind], 'i').exec(prompt.slice(0, 2000))?.[0];
    if (said !== undefined) return { kind, isAll: said === prompt };
  }
  return undefined;
}
