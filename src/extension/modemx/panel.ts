import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { FrameReply, VerifyReply } from '../../core/modemx/model';
import { operationNamed } from '../../operations/registry';
import type { Answer, FromView, ToView } from '../../webview/messages';
import type { Host } from '../host';
import { Feed } from './feed';
import { VIEW_TYPE } from './manifest';
import { openConfig, openSource } from './sources';

/** The live view of one project's MODEMX traffic. */
export class Panel {
  private readonly panel: vscode.WebviewPanel;
  private readonly feed: Feed;
  private isDisposed = false;

  constructor(
    private readonly host: Host,
    private readonly folder: string,
    /** The panel that the editor brought back after a reload. */
    private readonly restored: vscode.WebviewPanel | undefined,
    onDispose: () => void,
  ) {
    const inExtension = (...path: string[]) => vscode.Uri.joinPath(host.extension.extensionUri, ...path);
    const title = host.folders().length > 1 ? `MODEMX: ${basename(folder)}` : 'MODEMX';
    // Retained, so that the place in the list is kept behind another tab.
    this.panel =
      restored ??
      vscode.window.createWebviewPanel(VIEW_TYPE, title, vscode.ViewColumn.Active, { retainContextWhenHidden: true });
    const { webview } = this.panel;
    webview.options = {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [inExtension('dist'), inExtension('media')],
    };
    this.feed = new Feed(
      () => host.context(folder),
      (message) => this.post(message),
    );
    webview.onDidReceiveMessage((message: FromView) =>
      this.receive(message).catch((error: unknown) =>
        this.post({ type: 'failed', message: host.logged(error).message }),
      ),
    );
    this.panel.onDidChangeViewState(() => (this.panel.visible ? this.feed.follow() : this.feed.pause()));
    this.panel.onDidDispose(() => {
      this.isDisposed = true;
      this.feed.pause();
      onDispose();
    });
    const address = (...path: string[]) => webview.asWebviewUri(inExtension(...path)).toString();
    webview.html = page(folder, webview.cspSource, address('dist', 'webview.js'), address('media', 'modemx.css'));
  }

  reveal(): void {
    this.panel.reveal();
  }

  pause(): void {
    this.feed.pause();
  }

  private async receive(message: FromView): Promise<void> {
    switch (message.type) {
      case 'ready':
        // A reload is no request to start a service that the user may have stopped.
        return this.feed.follow({ start: !this.restored, afresh: true });
      case 'start':
        return this.feed.follow({ start: true });
      case 'connect':
        return vscode.commands.executeCommand('handshake.connect', { folder: this.folder });
      case 'open-config':
        return openConfig(this.host.context(this.folder));
      case 'open':
        return openSource(this.host.context(this.folder), message);
      case 'send':
      case 'verify':
        return this.post(await this.answer(message));
    }
  }

  private async answer({ type, ...input }: Extract<FromView, { text: string }>): Promise<Answer> {
    try {
      const { result } = await this.host.perform(
        operationNamed(`modemx ${type}`),
        input,
        this.host.context(this.folder),
      );
      return type === 'send'
        ? { type: 'sent', reply: result as FrameReply }
        : { type: 'verified', reply: result as VerifyReply };
    } catch (error) {
      return { type: 'failed', message: this.host.logged(error).message };
    }
  }

  private post(message: ToView): void {
    if (!this.isDisposed) void this.panel.webview.postMessage(message);
  }
}

/** The policy allows our one script and style sheet, and no inline code, image, frame or connection. */
function page(folder: string, source: string, script: string, style: string): string {
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${source}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${style}">
    <title>MODEMX</title>
  </head>
  <body data-folder="${encodeURIComponent(folder)}"><script nonce="${nonce}" src="${script}"></script></body>
</html>`;
}
