import { type Content, CONTENT_LABELS, type Frame, GUEST, type Handshake } from '../core/modemx/model';
import { count, listSome } from '../core/text/words';
import type { Row } from './traffic';

/** `idle`: it did not take place, or not yet. */
export type Mark = 'passed' | 'warning' | 'failed' | 'idle';

/** Colour is never the only sign. */
export const GLYPHS: Readonly<Record<Mark, string>> = { passed: '✓', warning: '?', failed: '✕', idle: '–' };

export interface Check {
  readonly name: string;
  readonly mark: Mark;
  readonly text: string;
}

export interface Step extends Check {
  /** In the diagram: from the sender to the service, back, on to the receiver, or between the two sides. */
  readonly arrow: 'out' | 'back' | 'through' | 'both';
}

type Result = readonly [mark: Mark, text: string];

const NOT_REACHED: Result = ['idle', 'not reached'];
const CONTENT_MARKS: Readonly<Record<Content, Mark>> = {
  verified: 'passed',
  unverified: 'warning',
  contradicted: 'failed',
  none: 'idle',
  skipped: 'idle',
};

/** The three levels of verification. */
export function levelsOf(frame: Frame): Check[] {
  const { refusal, content } = frame;
  const who = identity(frame);
  const isDamaged = refusal?.error === 'bad-checksum';
  const integrity: Result =
    who[0] === 'failed' ? NOT_REACHED : isDamaged ? ['failed', 'wrong checksum'] : ['passed', 'checksum valid'];
  const facts: Result =
    refusal && content === 'skipped'
      ? NOT_REACHED
      : [refusal?.error === 'unconfirmed' ? 'failed' : CONTENT_MARKS[content], CONTENT_LABELS[content]];
  return [check('Identity', who), check('Integrity', integrity), check('Content', facts)];
}

/** The six steps, as far as a handshake or a frame has come. */
export function stepsOf(event: Frame | Handshake, row: Row): Step[] {
  const frame = event.kind === 'frame' ? event : undefined;
  const who = identity(event);
  const [sync, negotiation] = who[0] === 'failed' ? [NOT_REACHED, NOT_REACHED] : opening(event, row);
  const later: Result = event.refusal ? NOT_REACHED : ['idle', 'waiting for a frame'];
  return [
    { ...check('Identity', who), arrow: 'out' },
    { ...check('State sync', sync), arrow: 'both' },
    { ...check('Negotiation', negotiation), arrow: 'both' },
    {
      ...check('Framed exchange', frame ? exchange(frame) : later),
      arrow: frame && !frame.refusal ? 'through' : 'out',
    },
    { ...check('Acknowledgment', frame ? acknowledgment(frame, row) : later), arrow: 'back' },
    { ...check('Error correction', frame ? correction(frame, row) : later), arrow: 'back' },
  ];
}

function check(name: string, [mark, text]: Result): Check {
  return { name, mark, text };
}

function identity({ from, refusal }: Frame | Handshake): Result {
  if (refusal?.error === 'unknown-callsign') return ['failed', 'not on the roster'];
  if (refusal?.error === 'bad-token') return ['failed', 'wrong token'];
  return from.startsWith(GUEST) ? ['warning', 'a guest, not checked'] : ['passed', 'on the roster'];
}

function opening(event: Frame | Handshake, row: Row): [sync: Result, negotiation: Result] {
  const handshake = event.kind === 'handshake' ? event : row.handshake;
  if (event.refusal?.error === 'no-session') return [['failed', 'no session'], NOT_REACHED];
  if (event.refusal?.error === 'no-common-register')
    return [
      ['idle', 'not compared'],
      ['failed', 'no register in common'],
    ];
  if (!handshake)
    return [
      ['idle', 'not in this history'],
      ['idle', 'not in this history'],
    ];
  const keys = handshake.mismatches.map(({ key }) => key);
  return [
    keys.length > 0 ? ['warning', `differs in ${listSome(keys, 3)}`] : ['passed', 'no mismatch'],
    ['passed', handshake.register ?? 'any register'],
  ];
}

function exchange({ seq, refusal }: Frame): Result {
  if (refusal?.error === 'bad-checksum') return ['failed', `frame ${seq}, wrong checksum`];
  if (refusal?.error === 'bad-seq') return ['failed', `frame ${seq}, out of sequence`];
  return [refusal ? 'idle' : 'passed', `frame ${seq}, ${refusal ? 'held back' : 'with checksum'}`];
}

function acknowledgment({ refusal }: Frame, { read }: Row): Result {
  return refusal ? ['failed', 'refused'] : ['passed', read ? 'accepted and read' : 'accepted, not read yet'];
}

function correction({ refusal }: Frame, { resentAs, refusals }: Row): Result {
  if (refusal)
    return resentAs === undefined
      ? ['failed', 'resend asked for']
      : ['passed', `resent and accepted as frame ${resentAs}`];
  return refusals ? ['passed', `after ${count(refusals, 'refusal')}`] : ['idle', 'none needed'];
}
