import type { Host } from '../host';
import { SHOW_VIEW } from './manifest';
import type { Panel } from './panel';

export function activate(host: Host): void {
  const panels = new Map<string, Panel>();
  host.keep({ dispose: () => panels.forEach((panel) => panel.dispose()) });
  host.command(SHOW_VIEW, async () => {
    const folder = await host.chooseFolder();
    if (folder === undefined) return;
    const { Panel } = await import('./panel');
    const open = panels.get(folder);
    if (open) open.reveal();
    else panels.set(folder, new Panel(host, folder, () => panels.delete(folder)));
  });
}
