import { dayOf } from '../text/words';
import { type Amount, exceeds, formatAmount } from './amount';
import type { Mandate } from './instance';

/** Why a mandate does not cover an offer, and what its owner can do. Neither quotes the mandate. */
export const GATE_FAULTS = {
  none: {
    reason: 'there is no mandate',
    recommendation: 'Decide on this offer yourself, or give your agent a mandate and run again.',
  },
  unreadable: {
    reason: 'the mandate cannot be read',
    recommendation: 'Correct the mandate (`handshake check` shows where) and run again.',
  },
  expired: {
    reason: 'the mandate has expired',
    recommendation: 'Decide on this offer yourself, or renew the mandate and run again.',
  },
  currency: {
    reason: 'the mandate is in another currency',
    recommendation: "Ask for an offer in the mandate's currency, or decide on this one yourself.",
  },
  exceeded: {
    reason: 'the offer exceeds the mandate',
    recommendation: 'Decline or ask for a lower offer, unless it is worth raising the mandate.',
  },
} as const;
export type GateFault = keyof typeof GATE_FAULTS;

/** Undefined when the mandate covers the offer. Nothing is rounded or converted. */
export function gateFault(mandate: Mandate, offer: Amount, now: Date): GateFault | undefined {
  if (mandate.kind !== 'limit') return mandate.kind;
  if (mandate.until && mandate.until < now) return 'expired';
  if (mandate.limit.currency !== offer.currency) return 'currency';
  return exceeds(offer, mandate.limit) ? 'exceeded' : undefined;
}

/** For its owner's eyes only. */
export function describeMandate(mandate: Mandate, file: string): string {
  if (mandate.kind !== 'limit') return `${mandate.kind} in ${file}`;
  return `up to ${formatAmount(mandate.limit)}${mandate.until ? ` until ${dayOf(mandate.until)}` : ''}, in ${file}`;
}
