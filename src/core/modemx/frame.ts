import { checksumOf, isSameChecksum, writtenLike } from './checksum';
import { contentOf, describeFinding, type Judgement, reported } from './content';
import { identifyPair, isRefusal, type Setting } from './identity';
import { type Channel, findChannel, fingerprint, type Ledger, ringIndex } from './ledger';
import { type Content, type Frame, type FrameClaim, type FrameReply, LIMITS, type Refusal } from './model';
import type { Decision } from './opening';
import type { FrameRequest } from './requests';
import { isGuest } from './roster';

/** Steps 4 to 6: accepts a frame, or says what to correct. Only an accepted frame uses up its `seq`. */
export function receiveFrame(
  ledger: Ledger,
  request: FrameRequest,
  judgement: Judgement,
  setting: Setting,
): Decision<FrameReply> {
  const { seq, payload, topic, phase, timestamp, nonce, resends } = request;
  const checksum = checksumOf(payload);
  const intact = isSameChecksum(request.checksum, checksum);
  const pair = identifyPair(request, setting);
  const from = isRefusal(pair) ? request.from : pair.sender.callsign;
  const to = isRefusal(pair) ? request.to : pair.receiver.callsign;
  const channel = isRefusal(pair) ? undefined : findChannel(ledger, from, to);

  // Only a guest may go unchecked and unrecorded; its words reach no member of the crew.
  const transient = request.transient && isGuest(from) ? 'held' : undefined;

  const decide = (refusal?: Refusal, content: Content = 'skipped', findings: readonly FrameClaim[] = []) => {
    const id = ledger.lastId + 1;
    const event: Frame = {
      kind: 'frame',
      id,
      at: setting.at,
      from,
      to,
      seq,
      payload,
      checksum,
      content,
      findings,
      branch: isRefusal(pair) || setting.branches.length < 2 ? undefined : pair.sender.branch,
      topic,
      phase,
      timestamp,
      nonce,
      resends,
      transient,
      refusal,
    };
    if (!refusal)
      return {
        event,
        reply: { ack: true, seq, checksum_valid: true, gloss_verified: content === 'verified', content, findings, id },
      };
    const reply: FrameReply = {
      ack: false,
      seq,
      checksum_valid: intact,
      gloss_verified: false,
      content,
      findings,
      id,
      expected_checksum: intact ? undefined : writtenLike(request.checksum, checksum),
      expected_seq: channel?.next,
      ...refusal,
    };
    return { event, reply };
  };

  if (isRefusal(pair)) return decide(pair);
  if (!intact) return decide(badChecksum(seq));
  if (!channel) return decide(noSession(from, to));
  if (seq !== channel.next) {
    const content = earlierContent(channel, seq, fingerprint({ checksum, topic, nonce }));
    if (!content) return decide(badSeq(seq, channel.next));
    return {
      reply: {
        ack: true,
        seq,
        checksum_valid: true,
        gloss_verified: content === 'verified',
        content,
        findings: [],
        duplicate: true,
      },
    };
  }

  const strict = setting.strict || request.strict;
  const isChecked = !transient && (request.verify || judgement.mandatory || strict);
  const content = isChecked ? contentOf(judgement.findings) : 'skipped';
  const findings = isChecked ? reported(judgement.findings) : [];
  const refusal = badContent(seq, findings, strict) ?? fullInbox(ledger, to, payload);
  return decide(refusal, content, findings);
}

/** What was said of this very frame when it was accepted; undefined if it never was, or too long ago to tell. */
function earlierContent({ next, recent }: Channel, seq: number, print: string): Content | undefined {
  const isKept = seq >= 1 && seq < next && next - seq <= LIMITS.repeats;
  const [earlier, content] = (isKept ? recent[ringIndex(seq)]?.split(' ') : undefined) ?? [];
  return earlier === print ? (content as Content) : undefined;
}

function badChecksum(seq: number): Refusal {
  return {
    error: 'bad-checksum',
    message: `Frame ${seq} failed verification: its checksum is not that of its payload.`,
    remedy: "Resend it with the SHA-256 of the payload's UTF-8 bytes, in hex.",
  };
}

function noSession(from: string, to: string): Refusal {
  return {
    error: 'no-session',
    message: `${from} and ${to} have no session.`,
    remedy: 'Open one with POST /handshake, then resend.',
  };
}

function badSeq(seq: number, next: number): Refusal {
  const fault =
    seq > next ? 'would leave a gap' : seq === 0 ? 'comes before the first' : 'has a number that is used already';
  return { error: 'bad-seq', message: `Frame ${seq} ${fault}.`, remedy: `Send frame ${next} next.` };
}

/** The findings come worst first. */
function badContent(seq: number, [worst]: readonly FrameClaim[], strict: boolean): Refusal | undefined {
  if (!worst || worst.verdict === 'match' || (worst.verdict === 'unknown' && !strict)) return undefined;
  const message = `Frame ${seq} failed verification: ${describeFinding(worst)}`;
  return worst.verdict === 'mismatch'
    ? { error: 'contradiction', message, remedy: 'Correct the claim, and resend.' }
    : {
        error: 'unconfirmed',
        message,
        remedy: 'Strict mode delivers only confirmed facts: leave it out, or add it to the glossary.',
      };
}

function fullInbox(ledger: Ledger, to: string, payload: string): Refusal | undefined {
  const inbox = ledger.inboxes.get(to);
  if (!inbox || (inbox.count < LIMITS.inbox.count && inbox.size + payload.length <= LIMITS.inbox.size))
    return undefined;
  return {
    error: 'inbox-full',
    message: `The inbox of ${to} is full: ${inbox.count} frames wait there.`,
    remedy: `Resend once ${to} has read them with \`handshake modemx inbox\`.`,
  };
}
