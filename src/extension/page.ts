import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Host } from './host';
import { commandUri } from './links';

/** Gives the address of a link that runs something. */
export type Linker = (run: () => unknown) => string;

export interface Drawn {
  readonly title: string;
  /** HTML. An element of the class `revealed` is scrolled to when the page is shown. */
  readonly body: (link: Linker) => string;
}

/** One tab that shows rendered pages, each in the place of the last. */
export class Page {
  private panel: vscode.WebviewPanel | undefined;
  private readonly follow: string;
  /**
   * A link names only its place in this list, so no text on a page can start a command of its own. Earlier pages keep
   * their places, since one can still be clicked while the next loads.
   */
  private links: (() => unknown)[] = [];
  private unlinked = '';

  constructor(
    private readonly host: Host,
    private readonly name: string,
  ) {
    this.follow = `handshake.follow.${name}`;
    host.command(this.follow, (index) => this.links[Number(index)]?.());
  }

  get isOpen(): boolean {
    return this.panel !== undefined;
  }

  show(drawn: Drawn): void {
    if (!this.panel) {
      this.panel = vscode.window.createWebviewPanel(`handshake.${this.name}`, drawn.title, freeColumn(), {
        enableCommandUris: [this.follow],
        enableFindWidget: true,
        enableScripts: true,
        localResourceRoots: [this.media()],
      });
      this.panel.iconPath = this.media('icon.svg');
      this.panel.onDidDispose(() => ([this.panel, this.links] = [undefined, []]));
    }
    this.draw(drawn, true);
    this.panel.reveal();
  }

  /** Draws an open page again if it has changed, and leaves the focus and the scrolling alone. */
  update(drawn: Drawn): void {
    this.draw(drawn, false);
  }

  close(): void {
    this.panel?.dispose();
  }

  private draw({ title, body: render }: Drawn, isAsked: boolean): void {
    if (!this.panel) return;
    const unlinked = render(() => '');
    if (unlinked === this.unlinked && !isAsked) return;
    [this.unlinked, this.panel.title] = [unlinked, title];
    const body = render((run) => commandUri(this.follow, this.links.push(run) - 1));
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
