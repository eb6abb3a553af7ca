import { count } from '../text/words';
import { type Contradiction, quote } from './candidate';
import { hasAllDefinitions } from './definitions';
import type { Usage } from './evidence';

/** The number of items in the brackets that `text` starts with; undefined when they do not close or may hold any number. */
export function countArguments(text: string): number | undefined {
  const plain = text.replace(/"[^"]*"|'[^']*'|`[^`]*`/g, 'x').replace(/[=-]>/g, '');
  let [depth, commas] = [0, 0];
  for (let index = 0; index < plain.length; index++) {
    const mark = plain.charAt(index);
    if ('([{<'.includes(mark)) depth++;
    else if (mark === ',' && depth === 1) commas++;
    else if (')]}>'.includes(mark) && --depth === 0) {
      const inside = plain.slice(1, index).trim();
      if (mark !== ')' || /\.\.\.|…|(?:^|, ?)(?:\*|vararg |params )/.test(inside)) return undefined;
      return inside === '' ? 0 : commas + Number(!inside.endsWith(','));
    }
  }
  return undefined;
}

/** A call with more arguments than any definition takes. Fewer prove nothing, since samples leave some out. */
export function judgeArguments(name: string, given: number, usage: Usage): Contradiction | undefined {
  const start = new RegExp(String.raw`\b(?:function|def|fn|func|fun) +${name}(?=\()`);
  const takes = usage.definitions.map(({ text }) => {
    const found = start.exec(text);
    return (found ? countArguments(text.slice(found.index + found[0].length)) : undefined) ?? Infinity;
  });
  const most = Math.max(...takes);
  // One that takes nothing is more likely a namesake of the function that the sample means.
  if (most <= 0 || given <= most || !hasAllDefinitions(usage)) return undefined;
  return {
    kind: 'mismatch',
    rule: 'too-many-arguments',
    source: usage.path,
    evidence: `${quote(name)} is given ${count(given, 'argument')}, but takes ${most} (${quote(usage.path)}).`,
  };
}
