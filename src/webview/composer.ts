import { CONTENT_LABELS, type Frame, USER } from '../core/modemx/model';
import { button, type Child, element, fill } from './dom';
import { findingsTable } from './findings';
import type { Answer, FromView } from './messages';

/** The form that sends, verifies and resends. */
export class Composer {
  private readonly from = element('select', { id: 'from' });
  private readonly to = element('select', { id: 'to' });
  private readonly text = element('textarea', {
    rows: '2',
    'aria-label': 'Message',
    placeholder: 'A message; Enter sends it, Shift+Enter adds a line',
  });
  private readonly outcome = element('div', { class: 'outcome', role: 'status' });
  private readonly sendButton = button('Send', () => this.submit('send'));
  readonly node = element(
    'section',
    { class: 'composer', 'aria-label': 'Send or verify' },
    this.outcome,
    element(
      'div',
      { class: 'fields' },
      element(
        'div',
        { class: 'ends' },
        element('label', { for: 'from' }, 'From'),
        this.from,
        element('label', { for: 'to' }, 'To'),
        this.to,
      ),
      this.text,
      element(
        'div',
        { class: 'actions' },
        this.sendButton,
        button('Verify', () => this.submit('verify'), { class: 'secondary' }),
      ),
    ),
  );
  private roster: string | undefined;
  /** The text of the request that has no answer yet. */
  private pending: string | undefined;

  constructor(private readonly post: (message: FromView) => void) {
    this.text.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.submit('send');
    });
    this.text.addEventListener('input', () => fill(this.outcome));
    this.setRoster([]);
  }

  setRoster(roster: readonly string[]): void {
    if (roster.join('\n') === this.roster) return;
    this.roster = roster.join('\n');
    const crew = roster.filter((callsign) => callsign !== USER);
    offer(this.from, [USER, ...crew]);
    offer(this.to, crew.length > 0 ? [...crew, USER] : []);
    this.sendButton.disabled = crew.length === 0;
  }

  /** Takes a refused frame, with its false claim selected for correction. */
  edit({ from, to, payload, findings }: Frame): void {
    this.from.value = from;
    this.to.value = to;
    this.text.value = payload;
    this.text.focus();
    const claim = findings.find(({ verdict }) => verdict !== 'match')?.claim ?? '';
    const start = this.text.value.indexOf(claim);
    if (claim !== '' && start >= 0) this.text.setSelectionRange(start, start + claim.length);
  }

  answer(answer: Answer): void {
    if (answer.type === 'sent' && answer.reply.ack && this.text.value === this.pending) this.text.value = '';
    this.pending = undefined;
    fill(this.outcome, ...describe(answer));
  }

  private submit(type: 'send' | 'verify'): void {
    if (this.pending !== undefined) return;
    const [from, to, text] = [this.from.value, this.to.value, this.text.value];
    if (text.trim() === '') return fill(this.outcome, 'Write a message first.');
    if (type === 'send' && (from === '' || to === ''))
      return fill(this.outcome, 'Choose a sender and a receiver from the roster.');
    this.pending = text;
    fill(this.outcome, type === 'send' ? 'Sending…' : 'Verifying…');
    this.post({ type, from, to, text });
  }
}

function offer(select: HTMLSelectElement, callsigns: readonly string[]): void {
  const before = select.value;
  fill(select, ...callsigns.map((callsign) => element('option', { value: callsign }, callsign)));
  if (callsigns.includes(before)) select.value = before;
}

function describe(answer: Answer): Child[] {
  const failure = (text: string) => element('span', { class: 'failed' }, text);
  switch (answer.type) {
    case 'failed':
      return [failure(answer.message)];
    case 'sent': {
      const { ack, seq, content, message, remedy } = answer.reply;
      return [
        ack ? `Accepted as frame ${seq}: ${CONTENT_LABELS[content]}.` : failure(`Not sent. ${message} ${remedy}`),
      ];
    }
    case 'verified':
      return [`Result: ${CONTENT_LABELS[answer.reply.content]}.`, findingsTable(answer.reply.findings)];
  }
}
