import { getNodeValue, type Node } from 'jsonc-parser';
import { isRecord } from '../data';
import type { TextEdit } from '../text/edits';
import type { Flaw, Replaced } from './commands';

/** Edits of the values in one of our entries that are to be replaced. Its other values, and its layout, stay. */
export function upgrades(entry: Node, wanted: object, replaced: Replaced): (TextEdit & { flaw: Flaw })[] {
  const flawOf = (node: Node | undefined) => node && replaced.get(JSON.stringify(getNodeValue(node)));
  const found = fieldsOf(entry);
  const values = valuesOf(wanted);
  return [...found].flatMap(([key, node]) => {
    // A server's program goes with its arguments.
    const flaw = flawOf(node) ?? (key === 'command' ? flawOf(found.get('args')) : undefined);
    const span = { start: node.offset, end: node.offset + node.length };
    const text = JSON.stringify(values[key]);
    // What a release wrote for one event may be right for another now.
    return flaw && key in values && text !== JSON.stringify(getNodeValue(node)) ? [{ span, text, flaw }] : [];
  });
}

/** The fields of an entry, with those of the handler that it holds. */
function fieldsOf(entry: Node | undefined): Map<string, Node> {
  const members = entry?.type === 'object' ? (entry.children ?? []) : [];
  return new Map(
    members.flatMap(({ children: [key, value] = [] }) => {
      if (key?.value === 'hooks') return [...fieldsOf(value?.children?.[0])];
      return value ? [[String(key?.value), value] as const] : [];
    }),
  );
}

function valuesOf(entry: unknown): Record<string, unknown> {
  return isRecord(entry) ? { ...entry, ...(Array.isArray(entry.hooks) && valuesOf(entry.hooks[0])) } : {};
}
