import { HandshakeError } from '../errors';
import { refused, type Refused } from './delivery';
import { identify, isRefusal, type Setting } from './identity';
import { type Ledger, nextSlot } from './ledger';
import { LIMITS, type SlotChange, type State } from './model';
import type { Decision } from './opening';
import type { SyncRequest } from './requests';
import { findMember } from './roster';

export interface SyncReply {
  readonly ack: true;
  readonly delta: {
    readonly previous_occupant: string | null;
    readonly last_operation: string | null;
    readonly state: State;
  };
  readonly slot_occupant: string | null;
}

/** The member that has worked since the slot last changed, by the handover. It is in the slot without having said so. */
export function lastWorker({ slot }: Ledger, { worked, roster }: Setting): string | undefined {
  if (!worked || worked.at <= (slot.at ?? '')) return undefined;
  return findMember(roster, worked.by)?.callsign ?? worked.by;
}

/** A brain enters or leaves the slot. The delta is what the last occupant changed, and never the whole state. */
export function syncSlot(ledger: Ledger, request: SyncRequest, setting: Setting): Decision<SyncReply | Refused> {
  const member = identify(request.brain, setting);
  if (isRefusal(member)) return refused(member);
  const { occupant } = ledger.slot;
  if (request.slot === 'exiting' && occupant !== null && occupant !== member.callsign) {
    const message = `${member.callsign} cannot leave the slot: ${occupant} is in it.`;
    return refused({ error: 'not-in-slot', message, remedy: 'Enter it first.' });
  }
  const worker = lastWorker(ledger, setting);
  const after = request.slot === 'entering' ? worker : undefined;
  const event: SlotChange = {
    kind: 'slot',
    id: ledger.lastId + 1,
    at: setting.at,
    ...request,
    brain: member.callsign,
    after,
  };
  const slot = nextSlot(ledger.slot, event);
  if (JSON.stringify(slot.state).length > LIMITS.bodyBytes) {
    throw new HandshakeError('too-large', {
      problem: "The slot's state would pass 1 MB.",
      remedy: 'Use keys that it already has, or set large ones to null.',
    });
  }
  const { brain = null, operation = null, changes = {} } = slot.previous ?? {};
  // The user's request is given from the handover each time, so that MODEMX's state never holds it.
  const asked = brain !== null && brain === worker ? setting.worked?.request : undefined;
  const delta = { previous_occupant: brain, last_operation: asked ?? operation, state: changes };
  return { reply: { ack: true, delta, slot_occupant: slot.occupant }, event };
}
