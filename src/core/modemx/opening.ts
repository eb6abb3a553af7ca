import { identifyPair, isRefusal, type Setting } from './identity';
import { findChannel, type Ledger } from './ledger';
import type { Handshake, HandshakeReply, ProtocolEvent, Refusal } from './model';
import type { HandshakeRequest } from './requests';
import { agreeOnRegister } from './roster';
import { findMismatches } from './state';

/** The answer to a request. Its event must be on disk before the reply leaves. */
export interface Decision<Reply> {
  readonly reply: Reply;
  readonly event?: ProtocolEvent;
}

/** Steps 1 to 3: identity, state sync and negotiation. A second handshake continues the session and its numbering. */
export function openSession(ledger: Ledger, request: HandshakeRequest, setting: Setting): Decision<HandshakeReply> {
  const pair = identifyPair(request, setting);
  const attempt = { kind: 'handshake', id: ledger.lastId + 1, at: setting.at, mismatches: [] } as const;
  const refuse = (refusal: Refusal, from: string, to: string, more = {}): Decision<HandshakeReply> => ({
    reply: { ack: false, synced: false, receiver_state: {}, mismatches: [], ...refusal, ...more },
    event: { ...attempt, from, to, refusal },
  });
  if (isRefusal(pair)) return refuse(pair, request.from, request.to);

  const [from, to] = [pair.sender.callsign, pair.receiver.callsign];
  const theirs = ledger.declared.get(to);
  const lists = {
    sender_registers: request.registers ?? pair.sender.registers ?? [],
    receiver_registers: pair.receiver.registers?.length ? pair.receiver.registers : (theirs?.registers ?? []),
  };
  const register = agreeOnRegister(lists.sender_registers, lists.receiver_registers);
  if (register === undefined) {
    const message = `No register in common: ${from} speaks ${lists.sender_registers.join(', ')}; ${to} speaks ${lists.receiver_registers.join(', ')}.`;
    return refuse(
      { error: 'no-common-register', message, remedy: 'Give both a register in the roster.' },
      from,
      to,
      lists,
    );
  }

  const receiver_state = theirs?.state ?? {};
  const mismatches = findMismatches(request.state ?? {}, receiver_state);
  const event: Handshake = { ...attempt, ...request, from, to, register: register ?? undefined, mismatches };
  const next_seq = findChannel(ledger, from, to)?.next ?? 1;
  return {
    reply: { ack: true, synced: mismatches.length === 0, receiver_state, mismatches, register, next_seq },
    event,
  };
}
