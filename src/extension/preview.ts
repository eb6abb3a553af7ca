import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { FileChange } from '../operations/operation';
import type { Host } from './host';

const SCHEME = 'handshake-preview';
const previews = new WeakMap<Host, Previews>();

/** Shows a change in the diff editor. True after Apply; false after Discard, or when the tab is closed. */
export function approveChange(host: Host, change: FileChange, action: string): Promise<boolean> {
  const known = previews.get(host) ?? new Previews(host);
  previews.set(host, known);
  return known.show(change, action);
}

class Previews {
  /** By the query that both sides of a diff share. */
  private readonly open = new Map<string, { change: FileChange; decide: (isApplied: boolean) => void }>();
  private shown = 0;

  constructor(host: Host) {
    host.keep(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: ({ query, fragment }) =>
          this.open.get(query)?.change[fragment === 'before' ? 'before' : 'after'] ?? '',
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        // A tab that is dragged to another group is closed in this one.
        for (const id of closed.map(idOf)) if (tabsOf(id).length === 0) this.open.get(id)?.decide(false);
      }),
    );
    const decide = (isApplied: boolean) => (uri: unknown) => {
      const id = uri instanceof vscode.Uri ? uri.query : idOf(vscode.window.tabGroups.activeTabGroup.activeTab);
      this.open.get(id)?.decide(isApplied);
    };
    host.command('handshake.applyPreview', decide(true));
    host.command('handshake.discardPreview', decide(false));
    host.command('handshake.decidePreview', (isApplied) => decide(isApplied === true)(undefined));
  }

  async show(change: FileChange, action: string): Promise<boolean> {
    const id = `${Date.now()}-${++this.shown}`;
    const decided = new Promise<boolean>((decide) => this.open.set(id, { change, decide }));
    const side = (fragment: string) => vscode.Uri.file(change.path).with({ scheme: SCHEME, query: id, fragment });
    const title = `${action}: ${basename(change.path)} (preview)`;
    await vscode.commands.executeCommand('vscode.diff', side('before'), side('after'), title, { preview: false });
    const isApplied = await decided;
    await vscode.window.tabGroups.close(tabsOf(id));
    this.open.delete(id);
    return isApplied;
  }
}

function idOf(tab: vscode.Tab | undefined): string {
  const input = tab?.input;
  return input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME ? input.modified.query : '';
}

function tabsOf(id: string): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).filter((tab) => idOf(tab) === id);
}
