import { USER } from '../core/modemx/model';
import { Composer, type Draft } from './composer';
import { Detail } from './detail';
import { button, type Child, element, fill, setText } from './dom';
import { titleOf } from './labels';
import { TrafficList } from './list';
import type { Cause, Post, ToView } from './messages';
import { Toolbar } from './toolbar';
import { type Filter, type Row, Traffic } from './traffic';

/** What the editor keeps for the view across a reload. */
interface Saved {
  readonly folder: string;
  readonly draft?: Draft;
  readonly filter?: Filter;
  readonly chosen?: number;
}

interface Editor {
  readonly postMessage: Post;
  getState(): Saved | undefined;
  setState(state: Saved): void;
}

declare function acquireVsCodeApi(): Editor;

const WHAT_IT_IS =
  'MODEMX carries messages between your assistants. It checks each one against the project first, and refuses one that names a wrong port, file or command.';

/** A busy service must not drown a screen reader. */
const MILLISECONDS_BETWEEN_ANNOUNCEMENTS = 2000;

/** The whole page. */
class View {
  private traffic = new Traffic();
  private roster: readonly string[] | undefined;
  private isDrawPending = false;
  private announced = 0;
  private isFilterChanged = true;
  private cause: Cause | undefined;
  private isConfigBroken = false;
  private readonly toolbar: Toolbar;
  private readonly list = new TrafficList(() => {
    this.save();
    this.showSelected();
  });
  private readonly post: Post = (message) => this.editor.postMessage(message);
  private readonly detail = new Detail(this.post, (frame) => this.composer.edit(frame));
  private readonly composer: Composer;
  private readonly reason = element('span');
  private readonly start = button('Start MODEMX', () => this.post({ type: 'start' }));
  private readonly banner = element('div', { class: 'banner', role: 'alert', hidden: '' }, this.reason, this.start);
  private readonly fault = element('span');
  private readonly configBanner = element(
    'div',
    { class: 'banner', role: 'alert', hidden: '' },
    this.fault,
    button('Open the config', () => this.post({ type: 'open-config' })),
  );
  private readonly empty = element('div', { class: 'empty' }, 'Connecting…');
  private readonly panes = element('div', { class: 'panes', hidden: '' }, this.list.node, this.detail.node);
  private readonly news = element('div', { class: 'unseen', 'aria-live': 'polite' });

  constructor(private readonly editor: Editor) {
    const saved = editor.getState();
    this.toolbar = new Toolbar(saved?.filter, () => {
      this.isFilterChanged = true;
      this.save();
      this.redraw();
    });
    this.composer = new Composer(this.post, saved?.draft, () => this.save());
    this.list.chosen = saved?.chosen;
    const main = element('main', {}, this.empty, this.panes);
    fill(document.body, this.toolbar.node, this.banner, this.configBanner, main, this.composer.node, this.news);
    this.save();
  }

  receive(message: ToView): void {
    switch (message.type) {
      case 'update':
        if (message.reset) this.traffic = new Traffic();
        this.traffic.add(message.events);
        this.roster = message.status.roster;
        this.toolbar.showStatus(message.status, message.port, this.traffic.awaitingResend);
        this.composer.setRoster(this.roster);
        this.cause = undefined;
        this.banner.hidden = true;
        if (!message.reset) this.announce(message.events.findLast((event) => event.kind === 'frame'));
        return this.redraw();
      case 'disconnected':
        setText(this.reason, message.reason);
        this.cause = message.cause;
        this.start.hidden = message.cause === 'hung';
        this.banner.hidden = false;
        this.toolbar.showDisconnected();
        return this.redraw();
      case 'config':
        setText(this.fault, message.fault ?? '');
        if (this.isConfigBroken === (message.fault !== undefined)) return;
        this.isConfigBroken = !this.isConfigBroken;
        this.configBanner.hidden = !this.isConfigBroken;
        return this.redraw();
      case 'sent':
      case 'verified':
      case 'failed':
        if (message.type === 'sent') this.list.select(Infinity);
        return this.composer.answer(message);
    }
  }

  /** Once for each frame of the screen, however many updates have come. */
  private redraw(): void {
    if (this.isDrawPending) return;
    this.isDrawPending = true;
    requestAnimationFrame(() => {
      this.isDrawPending = false;
      const rows = this.traffic.matching(this.toolbar.filter);
      this.panes.hidden = rows.length === 0;
      this.empty.hidden = rows.length > 0;
      if (rows.length === 0) this.showEmpty();
      this.toolbar.showFilter(!this.traffic.isEmpty);
      this.toolbar.showCount(rows.length);
      if (this.isFilterChanged) this.list.refilter(rows, this.toolbar.isFiltered);
      else this.list.show(rows);
      this.isFilterChanged = false;
      this.showSelected();
    });
  }

  private save(): void {
    this.editor.setState({
      folder: decodeURIComponent(document.body.dataset.folder ?? ''),
      draft: this.composer.draft,
      filter: this.toolbar.filter,
      chosen: this.list.chosen,
    });
  }

  private showSelected(): void {
    const row = this.list.selected;
    this.detail.show(row, row?.event.kind === 'frame' && row.event.phase ? this.traffic.phasesOf(row.event) : []);
  }

  private announce(event: Row['event'] | undefined): void {
    if (!event || Date.now() - this.announced < MILLISECONDS_BETWEEN_ANNOUNCEMENTS) return;
    this.announced = Date.now();
    setText(this.news, titleOf(event));
  }

  /** Only a change is drawn, so that an update does not take the focus from its button. */
  private showEmpty(): void {
    const next = element('div', {}, ...this.whyEmpty());
    if (next.textContent !== this.empty.textContent) fill(this.empty, ...next.childNodes);
  }

  private whyEmpty(): Child[] {
    const heading = (text: string) => element('h2', {}, text);
    const paragraph = (text: string) => element('p', {}, text);
    if (!this.traffic.isEmpty)
      return [heading('Nothing matches the filter'), button('Clear the filter', () => this.toolbar.clearFilter())];
    if (!this.roster && !this.cause) return ['Connecting…'];
    if (this.cause ?? this.isConfigBroken) return [heading('Messages between your assistants'), paragraph(WHAT_IT_IS)];
    if (this.roster?.every((callsign) => callsign === USER))
      return [
        heading('No assistant is connected'),
        paragraph(WHAT_IT_IS),
        button('Connect assistants', () => this.post({ type: 'connect' })),
      ];
    return [heading('No messages yet'), paragraph(WHAT_IT_IS), button('Write a message', () => this.composer.focus())];
  }
}

const editor = acquireVsCodeApi();
const view = new View(editor);
window.addEventListener('message', (event: MessageEvent<ToView>) => view.receive(event.data));
editor.postMessage({ type: 'ready' });
