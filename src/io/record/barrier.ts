import { records } from '../../core/data';
import { type Barrier, isPausedAt } from '../../core/record/barrier';
import type { Location } from '../location';
import { stateFile, type Stored } from '../store/state';

export function readBarrier(location: Location): Barrier {
  return barrierIn(stateFile(location, 'barred').read());
}

/** Whether the user has paused Handshake in this project. It reads one small file. */
export function isPaused(location: Location): boolean {
  return isPausedAt(readBarrier(location));
}

export async function changeBarrier(location: Location, change: (barrier: Barrier) => Partial<Barrier>): Promise<void> {
  await stateFile(location, 'barred').change((stored) => Object.assign(stored, change(barrierIn(stored))));
}

function barrierIn(stored: Stored): Barrier {
  return { ...stored, pauses: records(stored.pauses), texts: records(stored.texts) } as unknown as Barrier;
}
