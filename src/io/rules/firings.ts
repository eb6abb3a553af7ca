import { shortHash } from '../../core/text/hash';
import type { Location } from '../location';
import { mappingAt, stateFile, type Stored } from '../store/state';

/** How long a denial can be answered with "allow once", and how long that leave then lasts. */
const PATIENCE = 30 * 60_000;

/** How often each guard has fired, by its rule's id. */
export function timesFired(location: Location): (id: string) => number {
  const fired = mappingAt(stateFile(location, 'guardCounts').read(), 'fired');
  return (id) => Number(fired[id]) || 0;
}

/**
 * Counts the guards that a tool call meets, and gives those that hold. One that the user has allowed once does not hold,
 * and the leave is used up unless another guard stops the call.
 */
export function fire<T extends { id: string; action: string }>(
  location: Location,
  met: readonly T[],
  session: string,
  now: Date,
): Promise<T[]> {
  return stateFile(location, 'guardCounts').change((stored) => {
    const leaves = recent(stored, 'leaves', now);
    const holding = met.filter(
      ({ id }) => !leaves.some((leave) => leave.id === id && (leave.session ?? session) === session),
    );
    const stopping = holding.filter(({ action }) => action !== 'warn');
    const fired = mappingAt(stored, 'fired');
    stored.fired = { ...fired, ...Object.fromEntries(holding.map(({ id }) => [id, (Number(fired[id]) || 0) + 1])) };
    if (stopping.length === 0) stored.leaves = leaves.filter((leave) => !met.some(({ id }) => id === leave.id));
    else {
      const others = recent(stored, 'stops', now).filter((stop) => stop.session !== session);
      stored.stops = [...others, ...stopping.map(({ id }) => ({ id, session, at: now.getTime() }))];
    }
    return holding;
  }, 1000);
}

/** Lets the next call through that one rule's guard would stop, or that which last stopped a session. False if none did. */
export function allowOnce(
  location: Location,
  wanted: { id: string } | { session: string },
  now: Date,
): Promise<boolean> {
  return stateFile(location, 'guardCounts').change((stored) => {
    const stops = recent(stored, 'stops', now);
    const given = 'id' in wanted ? [wanted] : stops.filter(({ session }) => session === wanted.session);
    if (given.length === 0) return false;
    stored.stops = stops.filter((stop) => !given.includes(stop));
    stored.leaves = [...recent(stored, 'leaves', now), ...given.map((each) => ({ ...each, at: now.getTime() }))];
    return true;
  });
}

/** Those of the guards' faults that the user has not been told, which now count as told. */
export async function untold(location: Location, faults: readonly string[]): Promise<string[]> {
  const file = stateFile(location, 'guardCounts');
  const fresh = (stored: Stored) => faults.filter((fault) => !mappingAt(stored, 'told')[shortHash(fault)]);
  // A fault can last for months, and a call should not wait for a lock because of it.
  if (fresh(file.read()).length === 0) return [];
  return file.change((stored) => {
    const told = fresh(stored);
    stored.told = { ...mappingAt(stored, 'told'), ...Object.fromEntries(told.map((fault) => [shortHash(fault), 1])) };
    return told;
  }, 1000);
}

interface Entry {
  readonly id: string;
  readonly session?: string;
  readonly at: number;
}

function recent(stored: Stored, key: 'stops' | 'leaves', now: Date): Entry[] {
  const entries = Array.isArray(stored[key]) ? (stored[key] as (Entry | null)[]) : [];
  return entries.filter((entry): entry is Entry => now.getTime() - Number(entry?.at) < PATIENCE);
}
