import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { isRecord } from '../../core/data';
import type { Host } from '../host';
import { paletteEntries } from '../entries';
import { notify } from '../notices';
import type { Runner } from './runner';

/** Each command takes an optional argument, `{ folder, input }`, with which it asks nothing that is given. */
export function activate(host: Host): void {
  let loaded: Promise<Runner> | undefined;
  const runner = () => (loaded ??= import('./runner').then(({ Runner }) => new Runner(host)));
  const recordOf = (given: unknown) => (isRecord(given) ? given : {});
  for (const entry of paletteEntries())
    host.command(entry.id, async (given) => (await runner()).run(entry, recordOf(given)));
  host.command('handshake.fix', async (given) => (await runner()).fix(recordOf(given)));
  host.command('handshake.explain', async (code) => (await runner()).explain(String(code)));
  host.command('handshake.open', async (given) => {
    const { path, line } = recordOf(given);
    if (!existsSync(String(path))) return notify('info', `${basename(String(path))} has been deleted or moved.`);
    const selection = typeof line === 'number' ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(String(path)), { selection });
  });
}
