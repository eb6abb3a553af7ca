import { flatten, shorten } from '../core/text/words';
import { element, fill } from './dom';
import { labelsOf, titleOf } from './labels';
import { GLYPHS, levelsOf } from './steps';
import { isRefused, type Row } from './traffic';

/** In pixels. Every row has it, so that only those in sight need to exist. */
const ROW_HEIGHT = 46;
const SPARE_ROWS = 6;

/** The list of frames. It follows the newest until another is chosen. */
export class TrafficList {
  private readonly sheet = element('div', { class: 'sheet', role: 'presentation' });
  readonly node = element('div', { class: 'list', role: 'listbox', tabindex: '0', 'aria-label': 'Frames' }, this.sheet);
  private rows: readonly Row[] = [];
  /** The id of the row that the user chose. It stays chosen while a filter hides it. */
  chosen: number | undefined;
  private isFiltered = false;
  /** The id of the row that was selected when the filter last changed, without having been chosen. */
  private kept: number | undefined;
  private readonly drawn = new Map<Row, HTMLElement>();

  constructor(private readonly onSelect: () => void) {
    this.node.addEventListener('scroll', () => this.draw());
    this.node.addEventListener('keydown', (event) => this.press(event));
    new ResizeObserver(() => this.refilter(this.rows, this.isFiltered)).observe(this.node);
  }

  get selected(): Row | undefined {
    return this.rows[this.index];
  }

  show(rows: readonly Row[]): void {
    const { scrollTop, clientHeight } = this.node;
    const top = this.rows[Math.floor(scrollTop / ROW_HEIGHT)];
    const wasAtEnd = scrollTop + clientHeight >= (this.rows.length - 1) * ROW_HEIGHT;
    this.rows = rows;
    this.sheet.style.height = `${rows.length * ROW_HEIGHT}px`;
    // Old rows leave at the top, which must not move what is being read.
    const anchor = top ? rows.indexOf(top) : -1;
    const follows = this.held < 0 && (wasAtEnd || anchor < 0);
    if (follows) this.node.scrollTop = rows.length * ROW_HEIGHT;
    else if (anchor >= 0) this.node.scrollTop = anchor * ROW_HEIGHT + (scrollTop % ROW_HEIGHT);
    else this.reveal(this.index);
    this.draw();
  }

  /** Shows the rows of a changed filter. The selected row stays selected and in sight, if it is among them. */
  refilter(rows: readonly Row[], isFiltered: boolean): void {
    const { selected } = this;
    const isWidened = this.isFiltered && rows.length > this.rows.length;
    if (isWidened && selected) this.kept = selected === rows.at(-1) ? undefined : selected.event.id;
    this.isFiltered = isFiltered;
    this.show(rows);
    this.reveal(this.index);
    this.draw();
  }

  /** Infinity follows the newest row again, and so does the last row of an unfiltered list. */
  select(index: number): void {
    const target = Math.max(0, Math.min(index, this.rows.length - 1));
    const follows = index === Infinity || (!this.isFiltered && target === this.rows.length - 1);
    this.chosen = follows ? undefined : this.rows[target]?.event.id;
    this.kept = undefined;
    this.reveal(target);
    this.draw();
    this.onSelect();
  }

  private reveal(index: number): void {
    const top = index * ROW_HEIGHT;
    this.node.scrollTop = Math.min(top, Math.max(this.node.scrollTop, top + ROW_HEIGHT - this.node.clientHeight));
  }

  /** The place of the row that stays selected as others arrive; -1 when there is none. */
  private get held(): number {
    const places = [this.chosen, this.kept].map((id) =>
      id === undefined ? -1 : this.rows.findIndex(({ event }) => event.id === id),
    );
    return places.find((place) => place >= 0) ?? -1;
  }

  private get index(): number {
    const { held } = this;
    return held < 0 ? this.rows.length - 1 : held;
  }

  private press(event: KeyboardEvent): void {
    const page = Math.max(1, Math.floor(this.node.clientHeight / ROW_HEIGHT) - 1);
    const moves: Record<string, number | undefined> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    };
    const move = moves[event.key];
    if (move === undefined) return;
    event.preventDefault();
    this.select(this.index + move);
  }

  /** The selected row always exists, since a screen reader is pointed at it. Rows that stay keep their nodes. */
  private draw(): void {
    const first = Math.max(0, Math.floor(this.node.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const length = Math.ceil(this.node.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const selected = this.index;
    const indices = new Set([selected, ...Array.from({ length }, (_, offset) => first + offset)]);
    const stale = new Map(this.drawn);
    for (const index of indices) {
      const row = this.rows[index];
      if (!row) continue;
      stale.delete(row);
      const node = this.drawn.get(row) ?? this.create(row);
      node.style.top = `${index * ROW_HEIGHT}px`;
      node.ariaSelected = String(index === selected);
      node.ariaPosInSet = String(index + 1);
      node.ariaSetSize = String(this.rows.length);
      if (index === selected) this.node.setAttribute('aria-activedescendant', node.id);
    }
    for (const [row, node] of stale) {
      node.remove();
      this.drawn.delete(row);
    }
    if (selected < 0) this.node.removeAttribute('aria-activedescendant');
  }

  private create(row: Row): HTMLElement {
    const node = element('div', {
      id: `row-${row.event.id}`,
      role: 'option',
      class: isRefused(row) ? 'row refused' : 'row',
    });
    node.style.height = `${ROW_HEIGHT}px`;
    node.addEventListener('click', () => this.select(this.rows.indexOf(row)));
    describe(node, row);
    this.drawn.set(row, node);
    const next = [...this.sheet.children].find(({ id }) => Number(id.slice('row-'.length)) > row.event.id);
    return this.sheet.insertBefore(node, next ?? null);
  }
}

function describe(node: HTMLElement, row: Row): void {
  const { event } = row;
  const frame = event.kind === 'frame' ? event : undefined;
  const levels = frame ? levelsOf(frame) : [];
  const { route, tag, time, phase, words: whole } = labelsOf(event);
  const words = shorten(flatten(whole.slice(0, 600)), 300);
  node.ariaLabel = [titleOf(event), phase, words, ...levels.map(({ name, text }) => `${name}: ${text}`)]
    .filter(Boolean)
    .join('. ');
  fill(
    node,
    element(
      'div',
      { class: 'row-head' },
      element('span', { class: 'route' }, route),
      tag !== undefined && element('span', { class: 'tag failed' }, tag),
      element(
        'span',
        { class: 'marks' },
        ...levels.map(({ name, mark, text }) =>
          element('span', { class: mark, title: `${name}: ${text}` }, GLYPHS[mark]),
        ),
      ),
      element('time', { datetime: event.at }, time),
    ),
    element('div', { class: 'words' }, phase !== undefined && element('b', {}, `${phase}: `), words),
  );
}
