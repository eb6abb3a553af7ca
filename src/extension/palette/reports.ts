import * as vscode from 'vscode';

const SCHEME = 'handshake';

/** Shows a result that is too long for a notification, as a read-only document that can be searched and copied. */
export class Reports {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.changed.event,
    provideTextDocumentContent: (uri) => this.texts.get(uri.path) ?? '',
  });

  async show(title: string, text: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title.replace(/^Show /, '').replace(/[/.…]/g, '')}.md` });
    this.texts.set(uri.path, `${text}\n`);
    this.changed.fire(uri);
    // In its own group it would take the place of a page such as the walkthrough, which has no input.
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    const viewColumn = tab && tab.input === undefined ? vscode.ViewColumn.Beside : undefined;
    await vscode.window.showTextDocument(uri, { preview: true, viewColumn });
  }

  dispose(): void {
    this.provider.dispose();
    this.changed.dispose();
  }
}
