import * as vscode from 'vscode';
import { isRecord } from '../../core/data';
import type { Host } from '../host';
import { SHOW_VIEW, VIEW_TYPE } from './manifest';
import type { Panel } from './panel';

export function activate(host: Host): void {
  const panels = new Map<string, Panel>();
  // The panels themselves stay open, so that the editor restores them after a reload.
  host.keep({ dispose: () => panels.forEach((panel) => panel.pause()) });

  async function show(folder: string, restored?: vscode.WebviewPanel): Promise<void> {
    const { Panel } = await import('./panel');
    const open = panels.get(folder);
    if (!open) return void panels.set(folder, new Panel(host, folder, restored, () => panels.delete(folder)));
    restored?.dispose();
    open.reveal();
  }

  host.command(SHOW_VIEW, async () => {
    const folder = await host.chooseFolder();
    if (folder !== undefined) await show(folder);
  });
  host.keep(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      async deserializeWebviewPanel(panel, state: unknown) {
        const folder = host.folders().find((open) => isRecord(state) && state.folder === open);
        if (folder === undefined) panel.dispose();
        else await show(folder, panel);
      },
    }),
  );
}
