import { describeFinding } from '../../core/modemx/content';
import { type Broadcast, CONTENT_LABELS, type Frame, type FrameClaim, type VerifyReply } from '../../core/modemx/model';
import { NOT_INSTRUCTIONS } from '../../core/modemx/notice';
import { onBranch } from '../../core/modemx/roster';
import { count, listSome } from '../../core/text/words';
import { type Format, paragraphs, titledList } from '../format';
import type { ServiceStatus } from './control';
import type { Received, Sent } from './messages';

const NOTHING_ELSE = 'The rest of it was not checked.';

export function renderSent(sent: Sent, format: Format, { text }: { text: string }): string {
  const { ack, id, to, seq, content, findings, error, message = '', remedy = '' } = sent;
  if (ack) {
    const accepted = `Accepted for ${format.text(to)} as frame ${seq}: ${CONTENT_LABELS[content]}.`;
    return paragraphs(
      accepted,
      listOf(format, 'Unverified', findings, 'unknown'),
      confirmedPart(format, text, findings),
    );
  }
  const faults =
    error === 'contradiction'
      ? listOf(format, 'Not sent: the project contradicts it', findings, 'mismatch')
      : error === 'unconfirmed'
        ? listOf(format, 'Not sent: nothing confirms it', findings, 'unknown')
        : undefined;
  return paragraphs(
    faults ?? `Not sent: ${format.text(message)}`,
    format.text(id === undefined ? remedy : `${remedy} This is refusal ${id}.`),
  );
}

export function renderBroadcast(): string {
  return 'On the bus, unverified.';
}

export function renderInbox({ as, messages, broadcasts, more, others = {} }: Received, format: Format): string {
  const entries = [...messages, ...broadcasts];
  if (entries.length === 0) {
    const hint =
      Object.keys(others).length > 0 && `Waiting for others (read with --as): ${waitingLine(others, format)}.`;
    return paragraphs(`Nothing waits for ${format.text(as)}.`, hint);
  }
  return paragraphs(
    // Also above the words of "user", a callsign that any program can give.
    NOT_INSTRUCTIONS,
    ...entries.map((entry) => renderEntry(entry, format)),
    more > 0 && `${more} more ${more === 1 ? 'waits' : 'wait'}: ask again.`,
  );
}

export function renderVerified({ content, findings }: VerifyReply, format: Format, { text }: { text: string }): string {
  if (content === 'none') return 'Not verified: it holds no claim that can be checked.';
  return paragraphs(
    listOf(format, 'False', findings, 'mismatch'),
    listOf(format, 'Unverified', findings, 'unknown'),
    listOf(format, content === 'verified' ? 'Verified' : 'Confirmed', findings, 'match'),
    saysMore(text, findings) && NOTHING_ELSE,
  );
}

export function renderStatus(status: ServiceStatus, format: Format): string {
  if (!status.running) {
    const kept = status.messages > 0 ? ` It keeps ${count(status.messages, 'unread message')}.` : '';
    return `MODEMX is not running; it starts when first needed.${kept}`;
  }
  const { port, pid, project, state, roster, sessions, waiting, pending_frames, unacked, slot_occupant } = status;
  const names = (callsigns: readonly string[], separator: string) => format.text(callsigns.join(separator));
  return paragraphs(
    titledList(format, `MODEMX is running on port ${port} (process ${pid})`, [
      `Project: ${format.code(project)}`,
      `State: ${format.code(state)}`,
      `Roster: ${names(roster, ', ') || 'empty'}`,
      `Slot: ${format.text(slot_occupant ?? 'empty')}`,
      `Unread frames: ${pending_frames > 0 ? waitingLine(waiting, format) : 'none'}`,
      `Senders whose latest frame was refused: ${unacked || 'none'}`,
    ]),
    titledList(
      format,
      'Sessions',
      sessions.map(
        ({ between, register, frames }) =>
          `${names(between, ' and ')}: ${count(frames, 'frame')}${register === null ? '' : `, in ${format.text(register)}`}`,
      ),
    ),
  );
}

/** Each line of the payload is quoted, so that none can pass for a heading of ours. */
function renderEntry(entry: Frame | Broadcast, format: Format): string {
  const title =
    entry.kind === 'frame'
      ? `From ${entry.branch === undefined ? entry.from : onBranch(entry.from, entry.branch)} at ${entry.at.slice(0, 16)}Z, ${CONTENT_LABELS[entry.content]}:`
      : `Broadcast from ${entry.from} at ${entry.at.slice(0, 16)}Z, unverified:`;
  const findings = entry.kind === 'frame' ? entry.findings : [];
  const lines = [
    format.heading(title),
    format.block(entry.payload.replace(/^/gm, '> ')),
    confirmedPart(format, entry.payload, findings),
    listOf(format, 'Unverified in it', findings, 'unknown'),
  ];
  return lines.filter(Boolean).join('\n');
}

/** Names what "verified" covers, since the rest of the text was not judged. */
function confirmedPart(format: Format, text: string, findings: readonly FrameClaim[]): string | false {
  const confirmed = findings.filter(({ verdict }) => verdict === 'match');
  if (confirmed.length === 0 || !saysMore(text, confirmed)) return false;
  const list = format.text(listSome(confirmed.map(describeFinding), 5, ' '));
  return `Confirmed in it: ${list}${saysMore(text, findings) ? ` ${NOTHING_ELSE}` : ''}`;
}

/** Whether a text has words besides these claims. */
function saysMore(text: string, findings: readonly FrameClaim[]): boolean {
  return /[\p{L}\p{N}]/u.test(findings.reduce((rest, { claim }) => rest.replaceAll(claim, ''), text));
}

function listOf(format: Format, title: string, findings: readonly FrameClaim[], wanted: FrameClaim['verdict']) {
  const lines = findings
    .filter(({ verdict }) => verdict === wanted)
    .map((finding) => format.text(describeFinding(finding)));
  return titledList(format, title, lines);
}

function waitingLine(waiting: Readonly<Record<string, number>>, format: Format): string {
  return format.text(
    Object.entries(waiting)
      .map(([callsign, frames]) => `${frames} for ${callsign}`)
      .join(', '),
  );
}
