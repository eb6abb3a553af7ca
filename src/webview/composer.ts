import { CONTENT_LABELS, type Frame, USER } from '../core/modemx/model';
import { button, type Child, element, fill } from './dom';
import { findingsTable } from './findings';
import type { Answer, Post } from './messages';

interface Fields {
  readonly from: string;
  readonly to: string;
  readonly text: string;
}

/** What the form holds. While a refused frame is being corrected, the user's own draft waits in `aside`. */
export interface Draft extends Fields {
  readonly aside?: Fields;
  /** That frame's id. */
  readonly resends?: number;
}

/** The form that sends, verifies and resends. */
export class Composer {
  private readonly from = element('select', { id: 'from' });
  private readonly to = element('select', { id: 'to' });
  private readonly text = element('textarea', {
    rows: '2',
    'aria-label': 'Message',
    placeholder: 'A message. Enter sends it, Shift+Enter adds a line',
  });
  private readonly outcome = element('div', { class: 'outcome', role: 'status' });
  private readonly sendButton = button('Send', () => this.submit('send'));
  private readonly correcting = element(
    'p',
    { class: 'correcting', hidden: '' },
    "You are correcting a refused message, in its sender's name. ",
    button('Cancel', () => this.endCorrection(), { class: 'link' }),
  );
  readonly node = element(
    'section',
    { class: 'composer', 'aria-label': 'Send or verify' },
    this.outcome,
    this.correcting,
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

  private aside: Fields | undefined;
  private resends: number | undefined;

  constructor(
    private readonly post: Post,
    saved: Draft | undefined,
    private readonly onChange: () => void,
  ) {
    this.node.addEventListener('input', onChange);
    this.text.addEventListener('keydown', (event) => {
      if (event.key === 'Escape') this.endCorrection();
      if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.submit('send');
    });
    this.text.addEventListener('input', () => fill(this.outcome));
    this.setRoster([]);
    if (!saved) return;
    this.aside = saved.aside;
    this.resends = saved.resends;
    this.show(saved);
  }

  get draft(): Draft {
    return { ...this.fields, aside: this.aside, resends: this.resends };
  }

  focus(): void {
    this.text.focus();
  }

  private get fields(): Fields {
    return { from: this.from.value, to: this.to.value, text: this.text.value };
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
  edit({ id, from, to, payload, findings }: Frame): void {
    this.aside ??= this.fields;
    // A refused message stays in the box, and is then no draft to come back to.
    if (this.aside.text.trim() === payload.trim()) this.aside = { ...this.aside, text: '' };
    this.resends = id;
    this.show({ from, to, text: payload });
    fill(this.outcome);
    this.onChange();
    this.text.focus();
    const claim = findings.find(({ verdict }) => verdict !== 'match')?.claim ?? '';
    const start = this.text.value.indexOf(claim);
    if (claim !== '' && start >= 0) this.text.setSelectionRange(start, start + claim.length);
  }

  answer(answer: Answer): void {
    if (answer.type === 'sent' && answer.reply.ack && this.text.value === this.pending) {
      this.text.value = '';
      this.endCorrection();
      this.onChange();
    }
    this.pending = undefined;
    fill(this.outcome, ...describe(answer, this.post));
  }

  private endCorrection(): void {
    const { aside } = this;
    if (!aside) return;
    this.aside = this.resends = undefined;
    this.show(aside);
    this.onChange();
  }

  private show({ from, to, text }: Fields): void {
    choose(this.from, from);
    choose(this.to, to);
    this.text.value = text;
    this.correcting.hidden = this.aside === undefined;
  }

  private submit(type: 'send' | 'verify'): void {
    if (this.pending !== undefined) return;
    const { from, to, text } = this.fields;
    if (text.trim() === '') return fill(this.outcome, 'Write a message first.');
    if (type === 'send' && (from === '' || to === ''))
      return fill(this.outcome, 'Choose a sender and a receiver from the roster.');
    this.pending = text;
    fill(this.outcome, type === 'send' ? 'Sending…' : 'Verifying…');
    this.post(type === 'send' ? { type, from, to, text, resends: this.resends } : { type, text });
  }
}

function offer(select: HTMLSelectElement, callsigns: readonly string[]): void {
  const before = select.value;
  fill(select, ...callsigns.map((callsign) => element('option', { value: callsign }, callsign)));
  if (callsigns.includes(before)) select.value = before;
}

/** The callsign may be one that the roster does not list: CALLSIGN@BRANCH, or any before the roster has come. */
function choose(select: HTMLSelectElement, callsign: string): void {
  if (callsign === '') return;
  if (![...select.options].some(({ value }) => value === callsign))
    select.append(element('option', { value: callsign }, callsign));
  select.value = callsign;
}

function describe(answer: Answer, post: Post): Child[] {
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
      return [`Result: ${CONTENT_LABELS[answer.reply.content]}.`, findingsTable(answer.reply.findings, post)];
  }
}
