import { type Frame, GUEST, type Handshake } from '../core/modemx/model';
import { shorten } from '../core/text/words';
import { button, type Child, element, fill } from './dom';
import { findingsTable, table } from './findings';
import { titleOf, wordsOf } from './labels';
import type { Post } from './messages';
import { GLYPHS, levelsOf, stepsOf } from './steps';
import { isRefused, type Row } from './traffic';

const LONGEST_SHOWN = 20_000;

/** All about the selected row. */
export class Detail {
  readonly node = element('section', { class: 'detail', 'aria-label': 'Selected frame', tabindex: '0' });
  private shown = '';

  constructor(
    private readonly post: Post,
    private readonly onResend: (frame: Frame) => void,
  ) {}

  /** Draws only what has changed, so that traffic takes neither the focus nor a selection of text. */
  show(row: Row | undefined, phases: readonly string[]): void {
    const signature = JSON.stringify([row?.event.id, row?.event.at, row?.read, row?.resentAs, phases]);
    if (signature === this.shown) return;
    this.shown = signature;
    if (!row) return fill(this.node);
    fill(
      this.node,
      element('h2', { class: isRefused(row) ? 'failed' : '' }, titleOf(row.event)),
      ...this.parts(row, phases),
    );
  }

  private parts(row: Row, phases: readonly string[]): Child[] {
    const { event } = row;
    const words = element('pre', { class: 'payload' }, shorten(wordsOf(event), LONGEST_SHOWN));
    switch (event.kind) {
      case 'broadcast':
        return [words];
      case 'slot':
        return [
          event.operation !== undefined && words,
          event.state && element('pre', {}, JSON.stringify(event.state, undefined, 2)),
        ];
      case 'handshake':
        return [refusalLine(event), diagram(event, row), mismatches(event)];
      case 'frame': {
        const canResend = event.refusal !== undefined && row.resentAs === undefined && !event.from.startsWith(GUEST);
        return [
          phaseList(phases, event.phase),
          words,
          levels(event),
          findingsTable(event.findings, this.post),
          event.refusal?.error !== 'contradiction' && refusalLine(event),
          canResend && button('Edit and resend', () => this.onResend(event)),
          diagram(event, row),
          row.handshake && mismatches(row.handshake),
        ];
      }
    }
  }
}

function refusalLine({ refusal }: Frame | Handshake): Child {
  return refusal && element('p', { class: 'refusal' }, `${refusal.message} ${refusal.remedy}`);
}

function levels(frame: Frame): HTMLElement {
  const entries = levelsOf(frame).map(({ name, mark, text }) =>
    element('li', {}, element('b', { class: mark }, glyph(mark), ` ${name}`), element('span', {}, text)),
  );
  return element('ul', { class: 'levels', 'aria-label': 'Levels of verification' }, ...entries);
}

/** An ordered list to a screen reader; the style sheet draws the lifelines and arrows. */
function diagram(event: Frame | Handshake, row: Row): HTMLElement {
  const parties = [event.from, 'MODEMX', event.to].map((name) => element('span', {}, element('b', {}, name)));
  const steps = stepsOf(event, row).map(({ name, mark, text, arrow }, index) =>
    element(
      'li',
      { class: `step ${arrow} ${mark}` },
      element('span', { class: 'label' }, glyph(mark), element('b', {}, ` ${index + 1} ${name}`), `: ${text}`),
      element('span', { class: 'arrow' }),
    ),
  );
  return element(
    'figure',
    { class: 'diagram' },
    element('div', { class: 'parties', 'aria-hidden': 'true' }, ...parties),
    element('ol', { 'aria-label': 'The six steps' }, ...steps),
  );
}

function phaseList(phases: readonly string[], current: string | undefined): Child {
  const entries = phases.map((phase) => element('li', phase === current ? { 'aria-current': 'step' } : {}, phase));
  return entries.length > 0 && element('ol', { class: 'phases', 'aria-label': 'Phases' }, ...entries);
}

function mismatches({ from, to, mismatches: found }: Handshake): Child {
  const rows = found.map(({ key, sender, receiver }) =>
    [key, JSON.stringify(sender), JSON.stringify(receiver)].map((text) => element('td', {}, shorten(text, 200))),
  );
  return table(['State that differs', from, to], rows);
}

function glyph(mark: keyof typeof GLYPHS): HTMLElement {
  return element('span', { class: 'glyph', 'aria-hidden': 'true' }, GLYPHS[mark]);
}
