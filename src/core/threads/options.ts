import { matchesIn } from '../text/matches';
import { AFTER_LABEL } from './cues';
import { LABELLED, piecesOf } from './passages';

/** A numbered or lettered entry of a reply: a list's item, a table's row, a heading or a paragraph. */
interface Option {
  readonly label: string;
  readonly text: string;
}

const NAMED = new RegExp(
  String.raw`(?<=ption |#)(?:\d\d?|[A-Da-d])\b|(?<![\w.]|all )(?:(\d) ?- ?(\d)|\d\d?|[A-D])${AFTER_LABEL}`,
  'g',
);

/** The labels that an answer names: "fix 1-3" gives three. A user's own numbered list gives none. */
export function labelsIn(answer: string): string[] {
  if (/(?:^|: )1[.)] .+ 2[.)] /.test(answer)) return [];
  return matchesIn(answer, NAMED)
    .filter(({ index }) => index < 40)
    .flatMap(([label, from, to]) =>
      from
        ? Array.from({ length: Number(to) - Number(from) + 1 }, (_, at) => `${Number(from) + at}`)
        : label.toUpperCase(),
    );
}

/** The reply's entries that have these labels, all from one list: the last that has them. */
export function optionsIn(reply: string, labels: readonly string[]): string[] {
  const list = listsIn(reply).findLast((each) => labels.every((label) => each.some((it) => it.label === label))) ?? [];
  return list.filter(({ label }) => labels.includes(label)).map(({ text }) => text);
}

/** In the order of their last entries. Steps under "Option 2" are no options themselves. */
function listsIn(reply: string): Option[][] {
  const lists = new Set<Option[]>();
  const latest = new Map<string, Option[]>();
  for (const { text, shape, marker = '', nested, under = '' } of piecesOf(reply)) {
    const number = /\d+/.exec(marker)?.[0];
    const [, word = '', label = number] = number ? [] : (LABELLED.exec(text) ?? []);
    if (!label || nested || shape === 'code' || (number && LABELLED.test(under))) continue;
    const kind = `${word} ${/\d/.test(label)}`;
    const list = (/^[1A]$/.test(label) ? undefined : latest.get(kind)) ?? [];
    list.push({ label, text: number ? `(${number}) ${text}` : text });
    latest.set(kind, list);
    lists.delete(list);
    lists.add(list);
  }
  return [...lists];
}
