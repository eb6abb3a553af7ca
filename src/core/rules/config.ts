import { isMap, isNode, isScalar, isSeq, stringify } from 'yaml';
import type { Config } from '../config/model';
import { HandshakeError } from '../errors';
import { applyEdits, insertAt } from '../text/edits';
import { Lines } from '../text/lines';
import { parseYaml } from '../text/yaml';
import { describeGuard, type Guard, type Rule, ruleId } from './guard';

/** The rules that the config guards. One with no sentence is known by what it does. */
export function guardedRules({ guards = [] }: Config): Required<Rule>[] {
  return guards.map(({ rule, edit, run, except, existing, branch, action = 'deny' }) => {
    const guard = { edit, run, except, existing, branch, action };
    return { text: rule ?? `This project ${describeGuard(guard, (text) => text)}.`, guard };
  });
}

/** The config's text with one more entry under `guards`. Every other byte stays. */
export function withGuard(text: string, rule: string, guard: Guard, path: string): string {
  const { lines, list, key } = guardsIn(text, path);
  const entry = stringify([{ rule, ...guard }], { lineWidth: 0 })
    .trimEnd()
    .split('\n');
  const added = (offset: number, rows: readonly string[]) => {
    const isUnfinished = offset > 0 && !/[\r\n]/.test(text.charAt(offset - 1));
    return insertAt(offset, (isUnfinished ? lines.eol : '') + rows.map((row) => row + lines.eol).join(''));
  };
  const last = list.at(-1);
  const indent = last ? (/^\s*/.exec(text.slice(last.start))?.[0] ?? '') : '  ';
  const rows = entry.map((row) => indent + row);
  if (last) return applyEdits(text, [added(last.end, rows)]);
  if (!key) return applyEdits(text, [added(text.length, ['guards:', ...rows])]);
  const line = text.slice(key.start, key.end).replace(/ *(?:\[\s*\]|null|~)(?= *(?:#|$))/m, '');
  const joint = /[\r\n]$/.test(line) ? '' : lines.eol;
  return applyEdits(text, [{ span: key, text: line + joint + rows.map((row) => row + lines.eol).join('') }]);
}

/** The config's text without the guards of one rule, and without `guards` if that leaves none. */
export function withoutGuard(text: string, id: string, path: string): string {
  const { list, key } = guardsIn(text, path);
  const gone = list.filter((entry) => entry.id === id);
  const spans = key && gone.length > 0 && gone.length === list.length ? [key, ...gone] : gone;
  return applyEdits(
    text,
    spans.map((span) => ({ span, text: '' })),
  );
}

/** The line of the key `guards`, and the whole lines of each entry under it. */
function guardsIn(text: string, path: string) {
  const lines = new Lines(text);
  const yaml = parseYaml(text);
  const refuse = (fault: string, remedy: string) =>
    new HandshakeError('config', { problem: `${path} ${fault}.`, remedy: `${remedy}; nothing was changed.` });
  if (!yaml.ok)
    throw refuse(`has a fault on line ${lines.position(yaml.span.start).line}: ${yaml.message}`, 'Correct that line');
  const top = yaml.tree.contents;
  const pair = isMap(top)
    ? top.items.find(({ key }) => isScalar(key) && /^guards$/i.test(String(key.value)))
    : undefined;
  const entries = isSeq(pair?.value) ? pair.value.items : [];
  const isPlain = (yaml.value === null || (isMap(top) && !top.flow)) && !isMap(pair?.value);
  if (!isPlain || (isSeq(pair?.value) && pair.value.flow && entries.length > 0))
    throw refuse(
      'is in a layout that Handshake does not edit',
      'Put each setting on its own line, and each guard after a "-" under "guards:"',
    );
  const whole = (start: number, end: number) =>
    lines.span(lines.indexOf(start), lines.indexOf(text.slice(0, end).trimEnd().length - 1) + 1);
  const list = entries.filter(isNode).map((node) => {
    const [start, end] = node.range;
    const fields = Object.entries(isMap(node) ? (node.toJSON() as object) : {});
    const guards = [Object.fromEntries(fields.map(([name, value]) => [name.toLowerCase(), value]))];
    const [rule] = guardedRules({ guards });
    return { ...whole(text.lastIndexOf('-', start), end), id: ruleId(String(rule?.text)) };
  });
  return { lines, list, key: pair && whole(pair.key.range[0], pair.key.range[1]) };
}
