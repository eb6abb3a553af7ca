import { Composer } from './composer';
import { Detail } from './detail';
import { button, type Child, element, fill, setText } from './dom';
import { titleOf, TrafficList } from './list';
import type { FromView, ToView } from './messages';
import { Toolbar } from './toolbar';
import { type Row, Traffic } from './traffic';

declare function acquireVsCodeApi(): { postMessage(message: FromView): void };

/** A busy service must not drown a screen reader. */
const MILLISECONDS_BETWEEN_ANNOUNCEMENTS = 2000;

/** The whole page. */
class View {
  private traffic = new Traffic();
  private roster: readonly string[] | undefined;
  private isDrawPending = false;
  private announced = 0;
  private readonly toolbar = new Toolbar(() => this.redraw());
  private readonly list = new TrafficList(() => this.showSelected());
  private readonly detail = new Detail((frame) => this.composer.edit(frame));
  private readonly composer: Composer;
  private readonly reason = element('span');
  private readonly banner: HTMLElement;
  private readonly empty = element('div', { class: 'empty' }, 'Connecting…');
  private readonly panes = element('div', { class: 'panes', hidden: '' }, this.list.node, this.detail.node);
  private readonly news = element('div', { class: 'unseen', 'aria-live': 'polite' });

  constructor(post: (message: FromView) => void) {
    this.composer = new Composer(post);
    const start = button('Start MODEMX', () => post({ type: 'start' }));
    this.banner = element('div', { class: 'banner', role: 'alert', hidden: '' }, this.reason, start);
    const main = element('main', {}, this.empty, this.panes);
    fill(document.body, this.toolbar.node, this.banner, main, this.composer.node, this.news);
  }

  receive(message: ToView): void {
    switch (message.type) {
      case 'update':
        if (message.reset) this.traffic = new Traffic();
        this.traffic.add(message.events);
        this.roster = message.status.roster;
        this.toolbar.showStatus(message.status, message.port);
        this.composer.setRoster(this.roster);
        this.banner.hidden = true;
        if (!message.reset) this.announce(message.events.findLast((event) => event.kind === 'frame'));
        return this.redraw();
      case 'disconnected':
        setText(this.reason, message.reason);
        this.banner.hidden = false;
        this.toolbar.showDisconnected();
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
      if (rows.length === 0) fill(this.empty, ...this.whyEmpty());
      this.toolbar.showCount(rows.length);
      this.list.show(rows);
      this.showSelected();
    });
  }

  private showSelected(): void {
    const row = this.list.selected;
    this.detail.show(row, row?.event.kind === 'frame' && row.event.phase ? this.traffic.phasesOf(row.event) : []);
  }

  private announce(event: Row['event'] | undefined): void {
    if (!event || Date.now() - this.announced < MILLISECONDS_BETWEEN_ANNOUNCEMENTS) return;
    this.announced = Date.now();
    setText(this.news, titleOf({ event }));
  }

  private whyEmpty(): Child[] {
    if (!this.traffic.isEmpty) return [element('h2', {}, 'Nothing matches the filter')];
    if (!this.roster) return [element('p', {}, 'Frames appear here once MODEMX runs. Verify works without it.')];
    if (this.roster.length === 0) {
      return [
        element('h2', {}, 'Name the crew first'),
        element('p', {}, 'Messages go between the callsigns of the roster. Put it in .handshake/config.yaml:'),
        element('pre', {}, 'roster: [claude, codex]\nglossary:\n  ports: { API: 8080 }'),
      ];
    }
    return [
      element('h2', {}, 'No messages yet'),
      element('p', {}, "What your assistants send each other appears here, checked against the project's facts."),
      element('p', {}, 'Send one below, or type /send in a chat with @handshake.'),
    ];
  }
}

const editor = acquireVsCodeApi();
const view = new View((message) => editor.postMessage(message));
window.addEventListener('message', (event: MessageEvent<ToView>) => view.receive(event.data));
editor.postMessage({ type: 'ready' });
