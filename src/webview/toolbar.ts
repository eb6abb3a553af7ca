import type { StatusReply } from '../core/modemx/model';
import { count } from '../core/text/words';
import { element, fill, setText } from './dom';
import { type Filter, OUTCOMES, pairOf } from './traffic';

/** The service's state, its sessions, and the filter. */
export class Toolbar {
  private readonly summary = element('p', { class: 'summary' });
  private readonly sessions = element('div', { class: 'sessions', role: 'radiogroup', 'aria-label': 'Sessions' });
  private readonly search = element('input', { type: 'search', placeholder: 'Filter', 'aria-label': 'Filter by text' });
  private readonly outcome = element(
    'select',
    { 'aria-label': 'Filter by outcome' },
    ...OUTCOMES.map((value) => element('option', { value }, value.charAt(0).toUpperCase() + value.slice(1))),
  );
  private readonly shown = element('span', { class: 'shown' });
  private readonly filters = element('div', { class: 'bar filters' }, this.search, this.outcome, this.shown);
  readonly node = element(
    'header',
    {},
    element('div', { class: 'bar' }, element('h1', {}, 'MODEMX'), this.summary),
    this.sessions,
    this.filters,
  );
  /** The text beside each session's radio button, by pair. */
  private readonly labels = new Map<string, HTMLElement>();

  /** The session that was chosen before a reload, until the sessions are listed. */
  private restored: string;

  constructor(saved: Filter | undefined, onFilter: () => void) {
    this.search.value = saved?.text ?? '';
    this.outcome.value = saved?.outcome ?? 'all';
    this.restored = saved?.session ?? '';
    this.node.addEventListener('input', onFilter);
  }

  get filter(): Filter {
    return {
      text: this.search.value,
      outcome: OUTCOMES[this.outcome.selectedIndex] ?? 'all',
      session: this.sessions.querySelector<HTMLInputElement>(':checked')?.value ?? this.restored,
    };
  }

  get isFiltered(): boolean {
    const { text, outcome, session } = this.filter;
    return text.trim() !== '' || outcome !== 'all' || session !== '';
  }

  clearFilter(): void {
    this.search.value = '';
    this.outcome.value = 'all';
    this.sessions.querySelector('input')?.click();
    this.node.dispatchEvent(new Event('input'));
  }

  /** There is nothing to filter before the first frame. */
  showFilter(isShown: boolean): void {
    this.filters.hidden = !isShown;
  }

  showCount(rows: number): void {
    setText(this.shown, `${rows} shown`);
  }

  showDisconnected(): void {
    setText(this.summary, 'Not connected');
  }

  showStatus({ slot_occupant, pending_frames, sessions }: StatusReply, port: number, awaitingResend: number): void {
    const facts = [
      `${pending_frames} unread`,
      `${awaitingResend} awaiting a resend`,
      `Slot: ${slot_occupant ?? 'empty'}`,
      `Port ${port}`,
    ];
    setText(this.summary, facts.join(' · '));
    const texts = new Map(sessions.length > 0 ? [['', 'All sessions']] : []);
    for (const { between, register, frames } of sessions) {
      texts.set(
        pairOf(...between),
        [between.join(' ⇄ '), register, count(frames, 'frame')].filter(Boolean).join(' · '),
      );
    }
    if ([...texts.keys()].join('\0') !== [...this.labels.keys()].join('\0')) this.listSessions([...texts.keys()]);
    this.restored = '';
    for (const [pair, label] of this.labels) setText(label, texts.get(pair) ?? '');
  }

  private listSessions(pairs: readonly string[]): void {
    const chosen = pairs.includes(this.filter.session) ? this.filter.session : '';
    const hadFocus = this.sessions.contains(document.activeElement);
    this.labels.clear();
    const choices = pairs.map((value) => {
      const label = element('span');
      this.labels.set(value, label);
      return element(
        'label',
        {},
        element('input', { type: 'radio', name: 'session', value, ...(value === chosen && { checked: '' }) }),
        label,
      );
    });
    fill(this.sessions, ...choices);
    if (hadFocus) this.sessions.querySelector<HTMLElement>(':checked')?.focus();
  }
}
