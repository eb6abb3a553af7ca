import { isRecord } from '../core/data';
import type { Location } from './location';
import { stateFile } from './store/state';

const FAILURES_KEPT = 20;

export interface HookFailure {
  readonly at: string;
  readonly agent: string;
  readonly cause: string;
}

/** Notes that an assistant was given a boot context. */
export function noteDelivery(location: Location, agent: string, at: Date): void {
  stateFile(location, 'delivery', agent).update({ at: at.toISOString() });
}

export function lastDelivery(location: Location, agent: string): string | undefined {
  const { at } = stateFile(location, 'delivery', agent).read();
  return typeof at === 'string' ? at : undefined;
}

export function logHookFailure(location: Location, failure: HookFailure): void {
  const others = hookFailures(location).filter(
    ({ agent, cause }) => agent !== failure.agent || cause !== failure.cause,
  );
  stateFile(location, 'hookFailures').update({ failures: [...others, failure].slice(-FAILURES_KEPT) });
}

/** The latest time of each cause, oldest first. */
export function hookFailures(location: Location): HookFailure[] {
  const { failures } = stateFile(location, 'hookFailures').read();
  const isWhole = (entry: unknown): entry is HookFailure =>
    isRecord(entry) && [entry.at, entry.agent, entry.cause].every((field) => typeof field === 'string');
  return Array.isArray(failures) ? failures.filter(isWhole) : [];
}
