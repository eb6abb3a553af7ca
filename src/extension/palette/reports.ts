import { join } from 'node:path';
import * as vscode from 'vscode';
import { type Format, markdownFormat, PLAIN } from '../../operations/format';
import type { Host } from '../host';
import { commandUri } from '../links';
import { pageBody } from './page';
import { suggestionFor } from '../suggestions';

const SCHEME = 'handshake';
const FOLLOW = 'handshake.followLink';

/** Shows a result that is too long for a notification. */
export class Reports {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private panel: vscode.WebviewPanel | undefined;
  /** A link on the page names only its place in this list, so no text in a report can start a command of its own. */
  private links: { command: string; argument: unknown }[] = [];

  constructor(private readonly host: Host) {
    host.keep(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.changed.event,
        provideTextDocumentContent: (uri) => this.texts.get(uri.path) ?? '',
      }),
    );
    host.command(FOLLOW, async (index) => {
      const link = this.links[Number(index)];
      if (link) await vscode.commands.executeCommand(link.command, link.argument);
    });
  }

  /** A result that is one block of text is there to be copied, and opens as a document. Any other is rendered. */
  async show(title: string, folder: string | undefined, render: (format: Format) => string): Promise<void> {
    const links: typeof this.links = [];
    const address = (command: string, argument: unknown) => commandUri(FOLLOW, links.push({ command, argument }) - 1);
    const markdown = render(markdownFormat((path, line) => address('handshake.open', { path, line })));
    const body = pageBody(title, markdown, (code) => {
      const suggestion = suggestionFor(code, folder);
      return suggestion && address(suggestion.command, suggestion.argument);
    });
    if (body === undefined) return this.showText(title, render(PLAIN));
    this.links = links;
    this.showPage(title, body);
  }

  private async showText(title: string, text: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title.replace(/[/.]/g, '')}.md` });
    this.texts.set(uri.path, `${text}\n`);
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { preview: true, viewColumn: freeColumn() });
  }

  private showPage(title: string, body: string): void {
    const media = vscode.Uri.file(join(this.host.extension.extensionPath, 'media'));
    if (!this.panel) {
      const options = { enableCommandUris: [FOLLOW], enableFindWidget: true, localResourceRoots: [media] };
      this.panel = vscode.window.createWebviewPanel('handshake.report', title, freeColumn(), options);
      this.panel.iconPath = vscode.Uri.joinPath(media, 'icon.svg');
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    const { webview } = this.panel;
    this.panel.title = title;
    webview.html = `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}">
<link rel="stylesheet" href="${webview.asWebviewUri(vscode.Uri.joinPath(media, 'report.css')).toString()}">
</head><body>${body}</body></html>`;
    this.panel.reveal();
  }
}

/** In its own group a report would take the place of a page such as the walkthrough, which has no input. */
export function freeColumn(): vscode.ViewColumn {
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  return tab && tab.input === undefined ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
}
