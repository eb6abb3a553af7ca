import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { FrameReply, VerifyReply } from '../../core/modemx/model';
import { operationNamed } from '../../operations/registry';
import type { Answer, FromView, ToView } from '../../webview/messages';
import type { Host } from '../host';
import { Feed } from './feed';

/** The live view of one project's MODEMX traffic. */
export class Panel {
  private readonly panel: vscode.WebviewPanel;
  private readonly feed: Feed;
  private isDisposed = false;

  constructor(
    private readonly host: Host,
    private readonly folder: string,
    onDispose: () => void,
  ) {
    const inExtension = (...path: string[]) => vscode.Uri.joinPath(host.extension.extensionUri, ...path);
    const title = host.folders().length > 1 ? `MODEMX: ${basename(folder)}` : 'MODEMX';
    this.panel = vscode.window.createWebviewPanel('handshake.modemx', title, vscode.ViewColumn.Active, {
      enableScripts: true,
      enableForms: false,
      // Keeps a half-written message and the place in the list.
      retainContextWhenHidden: true,
      localResourceRoots: [inExtension('dist'), inExtension('media')],
    });
    const { webview } = this.panel;
    this.feed = new Feed(
      () => host.context(folder),
      (message) => this.post(message),
    );
    webview.onDidReceiveMessage((message: FromView) => this.receive(message));
    this.panel.onDidChangeViewState(() => (this.panel.visible ? this.feed.follow() : this.feed.pause()));
    this.panel.onDidDispose(() => {
      this.isDisposed = true;
      this.feed.pause();
      onDispose();
    });
    const address = (...path: string[]) => webview.asWebviewUri(inExtension(...path)).toString();
    webview.html = page(webview.cspSource, address('dist', 'webview.js'), address('media', 'modemx.css'));
  }

  reveal(): void {
    this.panel.reveal();
  }

  dispose(): void {
    this.panel.dispose();
  }

  private async receive(message: FromView): Promise<void> {
    switch (message.type) {
      case 'ready':
      case 'start':
        return this.feed.follow({ start: true, afresh: message.type === 'ready' });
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
function page(source: string, script: string, style: string): string {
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
  <body><script nonce="${nonce}" src="${script}"></script></body>
</html>`;
}
