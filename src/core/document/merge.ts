import { applyEdits, type Span, type TextEdit } from '../text/edits';
import { Lines } from '../text/lines';
import { readDate } from './dates';
import { readHeading } from './headings';
import { DONE_NOTE, itemKey } from './items';
import { removeItem } from './lists';
import { findConflicts } from './markers';
import { parseDocument } from './parse';
import { readTasks, type TaskList } from './tasks';

export interface Merged {
  readonly text: string;
  /** Hunks that are left with their markers, because both sides changed the same prose. */
  readonly unresolved: number;
}

/**
 * Resolves git's conflict hunks by item: both sides' items are kept, what one side removed stays removed where the
 * hunk shows its base, and a task that ends up in two lists keeps its furthest state.
 */
export function mergeConflicts(text: string): Merged {
  const conflicts = findConflicts(new Lines(text));
  const units = (span: Span) => readUnits(text.slice(span.start, span.end));
  const edits: TextEdit[] = [];
  const touched = new Set<string>();
  for (const { span, ours, base, theirs } of conflicts) {
    const sides = { ours: units(ours), theirs: units(theirs), base: base && units(base) };
    const inState = /handshake:begin state -->(?![^]*handshake:end state)/.test(text.slice(0, span.start));
    const merged =
      inState && sides.ours.every(({ kind }) => kind === 'item' || kind === 'blank') ? sides.ours : mergeHunk(sides);
    if (!merged) continue;
    edits.push({ span, text: merged.map((unit) => unit.text).join('') });
    for (const unit of [...sides.ours, ...sides.theirs]) if (unit.kind === 'item') touched.add(unit.key);
  }
  const unresolved = conflicts.length - edits.length;
  const merged = applyEdits(text, edits);
  return { text: unresolved === 0 ? dropDoubledTasks(merged, (key) => touched.has(key)) : merged, unresolved };
}

const PROGRESS: readonly TaskList[] = ['next', 'inflight', 'blocked', 'parked', 'done'];

/**
 * Leaves each task once. Git merges a move as a removal and an addition, so a task that two sides moved stands in
 * two lists without any conflict.
 */
export function dropDoubledTasks(text: string, mayChange: (key: string) => boolean): string {
  const document = parseDocument(text);
  const kept = new Map<string, number>();
  const tasks = readTasks(document).filter(
    ({ item, text: words }) => item && !item.parent && !item.quoted && mayChange(itemKey(words)),
  );
  for (const [index, { text: words, list }] of tasks.entries()) {
    const rival = tasks[kept.get(itemKey(words)) ?? -1];
    if (!rival || PROGRESS.indexOf(list) > PROGRESS.indexOf(rival.list)) kept.set(itemKey(words), index);
  }
  const extra = tasks.find(({ text: words }, index) => kept.get(itemKey(words)) !== index)?.item;
  return extra ? dropDoubledTasks(applyEdits(text, [removeItem(document, extra)]), mayChange) : text;
}

interface Unit {
  readonly kind: 'heading' | 'item' | 'marker' | 'date' | 'blank' | 'prose';
  readonly key: string;
  text: string;
}

interface Sides {
  readonly ours: Unit[];
  readonly theirs: Unit[];
  readonly base: Unit[] | undefined;
}

function readUnits(source: string): Unit[] {
  const units: Unit[] = [];
  for (const line of source.match(/[^\r\n]*(?:\r\n|\r|\n)/g) ?? []) {
    const last = units.at(-1);
    const item = /^ ?(?:[-+*]|\d+[.)])\s+(?:\[.?\]\s*)?(.*)/.exec(line)?.[1];
    if (last?.kind === 'item' && item === undefined && /^\s+\S/.test(line)) last.text += line;
    else if (/^\W*(?:last[ _-]?)?updated\b/i.test(line) && readDate(line))
      units.push({ kind: 'date', key: 'date', text: line });
    else if (item !== undefined)
      units.push({ kind: 'item', key: itemKey(item.trimEnd().replace(DONE_NOTE, '')), text: line });
    else if (/^#{1,6}\s/.test(line)) units.push({ kind: 'heading', key: itemKey(line), text: line });
    else if (/^<!-- handshake:/.test(line)) units.push({ kind: 'marker', key: line.trim(), text: line });
    else units.push({ kind: line.trim() === '' ? 'blank' : 'prose', key: line.trim(), text: line });
  }
  return units;
}

/** What stands before the first heading has the key "". */
function byHeading(units: readonly Unit[]): Map<string, Unit[]> {
  const groups = new Map<string, Unit[]>([['', []]]);
  let key = '';
  for (const unit of units) {
    if (unit.kind === 'heading') key = unit.key;
    groups.set(key, [...(groups.get(key) ?? []), unit]);
  }
  return groups;
}

function mergeHunk(sides: Sides): Unit[] | undefined {
  const [ours, theirs, base] = [byHeading(sides.ours), byHeading(sides.theirs), sides.base && byHeading(sides.base)];
  const blank = [...sides.ours, ...sides.theirs].find(({ kind }) => kind === 'blank');
  const merged: Unit[] = [];
  for (const key of interleave([...ours.keys()], [...theirs.keys()])) {
    const [mine, other] = [ours.get(key), theirs.get(key)];
    const before = base && (base.get(key) ?? []);
    const title = (mine ?? other)?.[0]?.text.replace(/^#+/, '').trim() ?? '';
    // Two new headings that mean nothing to us may be one heading that both sides renamed.
    if (!base && !(mine && other) && Object.keys(readHeading(title)).length === 0 && ours.size > 1 && theirs.size > 1)
      return undefined;
    const group = mergeGroup({ ours: mine ?? [], theirs: other ?? [], base: before });
    if (!group) return undefined;
    if (blank && group[0]?.kind === 'heading' && merged.length > 0 && merged.at(-1)?.kind !== 'blank')
      merged.push(blank);
    merged.push(...group);
  }
  return merged;
}

function mergeGroup({ ours, theirs, base }: Sides): Unit[] | undefined {
  const same = (a: readonly Unit[], b: readonly Unit[]) =>
    a.length === b.length && a.every((unit, index) => unit.text === b[index]?.text);
  if (same(ours, theirs) || (base ? same(theirs, base) : theirs.length === 0)) return ours;
  if (base ? same(ours, base) : ours.length === 0) return theirs;

  const prose = (units: readonly Unit[]) => units.filter(({ kind }) => kind === 'prose');
  const proseFrom =
    same(prose(ours), prose(theirs)) || same(prose(theirs), prose(base ?? []))
      ? ours
      : same(prose(ours), prose(base ?? []))
        ? theirs
        : undefined;
  if (!proseFrom) return undefined;
  const [frame, other] = proseFrom === ours ? [ours, theirs] : [theirs, ours];
  const find = (units: readonly Unit[] | undefined, { kind, key }: Unit) =>
    units?.find((unit) => unit.kind === kind && unit.key === key);
  const isEntry = ({ kind }: Unit) => kind !== 'blank' && kind !== 'prose';

  const merged: Unit[] = [];
  for (const unit of frame) {
    const [twin, old] = [find(other, unit), find(base, unit)];
    if (!isEntry(unit)) merged.push(unit);
    else if (twin) {
      const winner = chooseVersion(unit, twin, old);
      if (!winner) return undefined;
      merged.push(winner);
    } else if (old?.text !== unit.text || unit.kind !== 'item') merged.push(unit);
  }
  const added = other.filter((unit) => isEntry(unit) && !find(frame, unit) && find(base, unit)?.text !== unit.text);
  // New items go where the frame's items end, which inside a generated block is before its end marker.
  const lastItem = merged.findLastIndex(({ kind }) => kind === 'item');
  const at = lastItem >= 0 ? lastItem + 1 : merged.findLastIndex(({ kind }) => kind !== 'blank') + 1;
  const blank = other.find(({ kind }) => kind === 'blank');
  const lead = blank && lastItem < 0 && added.length > 0 && (at > 0 || other[0] === blank) ? [blank] : [];
  merged.splice(at, 0, ...lead, ...added);
  return merged.filter((unit, index) => unit.kind !== 'blank' || merged[index - 1]?.kind !== 'blank');
}

/** Of two versions of one entry: the changed one, the later date, the ticked one, or the one that holds the other. */
function chooseVersion(ours: Unit, theirs: Unit, base: Unit | undefined): Unit | undefined {
  if (ours.text === theirs.text || theirs.text === base?.text) return ours;
  if (ours.text === base?.text) return theirs;
  if (ours.kind === 'date') return timeOf(theirs) > timeOf(ours) ? theirs : ours;
  const details = ({ text }: Unit) => text.replace(/^[^\r\n]*/, '').trim();
  const isTicked = ({ text }: Unit) => /^\s*\S+\s+\[x\]/i.test(text);
  const [first, second] = isTicked(theirs) && !isTicked(ours) ? [theirs, ours] : [ours, theirs];
  if (details(first).includes(details(second))) return first;
  const head = /^[^\r\n]*/.exec(first.text)?.[0] ?? '';
  return details(second).includes(details(first))
    ? { ...first, text: second.text.replace(/^[^\r\n]*/, () => head) }
    : undefined;
}

function timeOf({ text }: Unit): number {
  const reading = readDate(text);
  return reading?.kind === 'date' ? reading.time.getTime() : 0;
}

/** All keys of both lists, each new one of `theirs` after the key that it follows there. */
function interleave(ours: readonly string[], theirs: readonly string[]): string[] {
  const keys = [...ours];
  for (const [index, key] of theirs.entries()) {
    if (!keys.includes(key)) keys.splice(keys.indexOf(theirs[index - 1] ?? '') + 1, 0, key);
  }
  return keys;
}
