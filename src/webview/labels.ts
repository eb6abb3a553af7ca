import type { ProtocolEvent, Receipt } from '../core/modemx/model';

/** An event that has a row. */
export type Shown = Exclude<ProtocolEvent, Receipt>;

/** The text of a row. The list draws it and the filter searches it, so the two agree. */
export function labelsOf(event: Shown): { route: string; tag?: string; time: string; phase?: string; words: string } {
  const frame = event.kind === 'frame' ? event : undefined;
  const sender = frame?.branch ? `${frame.from}@${frame.branch}` : frame?.from;
  return {
    route: frame ? `${sender} → ${frame.to} #${frame.seq}` : titleOf(event),
    tag: frame?.refusal && 'refused',
    time: new Date(event.at).toTimeString().slice(0, 8),
    phase: frame?.phase,
    words: wordsOf(event),
  };
}

export function titleOf(event: Shown): string {
  switch (event.kind) {
    case 'frame':
      return `Frame ${event.seq} from ${event.from} to ${event.to}: ${event.refusal ? 'refused' : 'accepted'}`;
    case 'handshake':
      return `Handshake from ${event.from} to ${event.to}${event.refusal ? ': refused' : ''}`;
    case 'broadcast':
      return `Broadcast from ${event.from}: unverified`;
    case 'slot':
      return `${event.brain} ${event.slot === 'entering' ? 'enters' : 'leaves'} the slot`;
  }
}

export function wordsOf(event: Shown): string {
  switch (event.kind) {
    case 'frame':
      return event.transient ? '(payload not kept)' : event.payload;
    case 'handshake':
      return event.refusal?.message ?? `Session open, in ${event.register ?? 'any register'}`;
    case 'broadcast':
      return event.payload;
    case 'slot':
      return event.operation ?? '';
  }
}
