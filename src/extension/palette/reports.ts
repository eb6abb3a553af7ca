import * as vscode from 'vscode';
import { type Format, markdownFormat, PLAIN } from '../../operations/format';
import type { Host } from '../host';
import { freeColumn, Page } from '../page';
import { type Suggestion, suggestionFor } from '../suggestions';
import { isOneBlock, pageBody } from './page';

const SCHEME = 'handshake';

/** Shows a result that is too long for a notification. */
export class Reports {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly page: Page<Omit<Suggestion, 'title'>>;

  constructor(host: Host) {
    this.page = new Page(host, 'report');
    host.keep(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.changed.event,
        provideTextDocumentContent: (uri) => this.texts.get(uri.path) ?? '',
      }),
      host.onDidChange((operation) => operation === 'forget' && this.withdraw()),
    );
  }

  /** A result that is one block of text is there to be copied, and opens as a document. Any other is rendered. */
  async show(title: string, folder: string | undefined, render: (format: Format) => string): Promise<void> {
    if (isOneBlock(render(markdownFormat(String)))) return this.showText(title, render(PLAIN));
    this.page.show({
      title,
      body(addressOf) {
        const opening = (path: string, line?: number) =>
          addressOf({ command: 'handshake.open', argument: { path, line } });
        return pageBody(title, render(markdownFormat(opening)), (code) => {
          const isThread = /^t-[\da-f]{6}$/.test(code);
          const link = isThread
            ? { command: 'handshake.openThread', argument: { id: code, folder } }
            : suggestionFor(code, folder);
          return link && addressOf(link);
        });
      },
      follow: ({ command, argument }) => vscode.commands.executeCommand(command, argument),
    });
  }

  private async showText(title: string, text: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title.replace(/[/.]/g, '')}.md` });
    this.texts.set(uri.path, `${text}\n`);
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { preview: true, viewColumn: freeColumn() });
  }

  /** An earlier report may quote what has just been forgotten. */
  private withdraw(): void {
    const paths = [...this.texts.keys()];
    this.texts.clear();
    for (const path of paths) this.changed.fire(vscode.Uri.from({ scheme: SCHEME, path }));
    this.page.close();
  }
}
