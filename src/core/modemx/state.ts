import { isRecord } from '../data';
import type { Mismatch, State } from './model';

/** The keys that both sides report, with different values. A key that only one side knows is no disagreement. */
export function findMismatches(sender: State, receiver: State): Mismatch[] {
  return Object.entries(sender)
    .filter(([key, value]) => Object.hasOwn(receiver, key) && !isSame(value, receiver[key]))
    .map(([key, value]) => ({ key, sender: value, receiver: receiver[key] }));
}

/** The part of `after` that is new or different. */
export function changedKeys(before: State, after: State): State {
  return Object.fromEntries(
    Object.entries(after).filter(([key, value]) => !Object.hasOwn(before, key) || !isSame(value, before[key])),
  );
}

export function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1));
}

function isSame(one: unknown, other: unknown): boolean {
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((entry, index) => isSame(entry, other[index]));
  if (!isRecord(one) || !isRecord(other)) return one === other;
  return Object.keys(one).length === Object.keys(other).length && Object.keys(changedKeys(one, other)).length === 0;
}
