import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { shortHash } from '../core/text/hash';
import type { Host } from './host';
import { commandUri } from './links';

/** `Link` is plain data that says what a click does. */
export interface Drawn<Link> {
  readonly title: string;
  /** HTML. An element of the class `revealed` is scrolled to when the page is shown. */
  readonly body: (addressOf: (link: Link) => string) => string;
  readonly follow: (link: Link) => unknown;
}

/** One tab that shows rendered pages, each in the place of the last. */
export class Page<Link> {
  private panel: vscode.WebviewPanel | undefined;
  private readonly follow: string;
  /** An address names only a key of this map, so no text on a page can start a command of its own. */
  private readonly links = new Map<unknown, () => unknown>();
  private body = '';

  constructor(
    private readonly host: Host,
    private readonly name: string,
  ) {
    this.follow = `handshake.follow.${name}`;
    host.command(this.follow, (key) => this.links.get(key)?.());
  }

  get isOpen(): boolean {
    return this.panel !== undefined;
  }

  show(drawn: Drawn<Link>): void {
    if (!this.panel) {
      this.panel = vscode.window.createWebviewPanel(`handshake.${this.name}`, drawn.title, freeColumn(), {
        enableCommandUris: [this.follow],
        enableFindWidget: true,
        enableScripts: true,
        localResourceRoots: [this.media()],
      });
      this.panel.iconPath = this.media('icon.svg');
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.draw(drawn, true);
    this.panel.reveal();
  }

  /** Draws an open page again if it has changed, and leaves the focus and the scrolling alone. */
  update(drawn: Drawn<Link>): void {
    this.draw(drawn, false);
  }

  close(): void {
    this.panel?.dispose();
  }

  private draw({ title, body: render, follow }: Drawn<Link>, isAsked: boolean): void {
    if (!this.panel) return;
    this.links.clear();
    const body = render((link) => {
      // The same on each drawing, since the last one can still be clicked while the next loads.
      const key = shortHash(JSON.stringify(link));
      this.links.set(key, () => follow(link));
      return commandUri(this.follow, key);
    });
    if (body === this.body && !isAsked) return;
    [this.body, this.panel.title] = [body, title];
    const { webview } = this.panel;
    const nonce = randomUUID();
    const reveal = `addEventListener('load', () => setTimeout(() => (document.querySelector('.revealed') ?? document.documentElement).scrollIntoView()))`;
    webview.html = `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<link rel="stylesheet" href="${webview.asWebviewUri(this.media('report.css')).toString()}">
</head><body>${body}${isAsked ? `<script nonce="${nonce}">${reveal}</script>` : ''}</body></html>`;
  }

  private media(name = ''): vscode.Uri {
    return vscode.Uri.file(join(this.host.extension.extensionPath, 'media', name));
  }
}

/** In its own group a page would take the place of one such as the walkthrough, which has no input. */
export function freeColumn(): vscode.ViewColumn {
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  return tab && tab.input === undefined ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
}
