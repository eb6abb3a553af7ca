import * as vscode from 'vscode';
import { isRecord } from '../../core/data';
import { PLAIN } from '../../operations/format';
import { asNotice, type Host } from '../host';
import { paletteEntries, type PaletteEntry } from './entries';
import { askFor, collectInput } from './questions';
import { Reports } from './reports';

/** Each command takes an optional argument, `{ folder, input }`, with which it asks nothing that is given. */
export function activate(host: Host): void {
  const reports = new Reports();
  host.keep(reports);
  for (const entry of paletteEntries())
    host.command(entry.id, (given) => run(host, reports, entry, isRecord(given) ? given : {}));
}

async function run(
  host: Host,
  reports: Reports,
  entry: PaletteEntry,
  given: Record<string, unknown>,
): Promise<unknown> {
  const folder = host.folders().find((open) => open === given.folder) ?? (await host.chooseFolder());
  if (folder === undefined) return undefined;
  const raw = isRecord(given.input) ? given.input : await collectInput(entry, host.context(folder));
  if (!raw) return undefined;

  const warn = (message: string) => void vscode.window.showWarningMessage(asNotice(message));
  const { operation, title } = entry;
  const { input, result } = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () =>
    host.perform(operation, raw, host.context(folder, { warn, ask: askFor })),
  );
  const plain = operation.render(result, PLAIN, input);
  if (operation.name === 'new' && isRecord(result) && typeof result.path === 'string') {
    await vscode.window.showTextDocument(vscode.Uri.file(result.path));
  }
  const isShort = operation.name === 'new' || (plain.length < 400 && !/^\s*[-#]/m.test(plain));
  if (isShort) void vscode.window.showInformationMessage(asNotice(plain));
  else await reports.show(title, plain);
  return result;
}
