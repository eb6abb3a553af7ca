import * as vscode from 'vscode';
import { operationNamed } from '../../operations/registry';
import type { Host } from '../host';
import { notify } from '../notices';
import { askFor } from '../palette/questions';
import type { Act } from './row';

/** Does what a row asks for. The tree shows the result, so only a warning or a failure is said. */
export async function act(host: Host, folder: string, wanted: Act): Promise<void> {
  if ('command' in wanted)
    return void (await vscode.commands.executeCommand(wanted.command, { folder, ...wanted.argument }));
  const context = host.context(folder, { warn: (message) => notify('warning', message, folder), ask: askFor });
  await host.perform(operationNamed(wanted.operation), wanted.input, context);
}
