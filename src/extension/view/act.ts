import * as vscode from 'vscode';
import { PLAIN } from '../../operations/format';
import { operationNamed } from '../../operations/registry';
import type { Host } from '../host';
import { notify } from '../notices';
import { once } from '../once';
import { askFor } from '../palette/questions';
import type { Act } from './row';

/** Does what a row asks for. The tree shows most results, so those are not said as well. */
export async function act(host: Host, folder: string, wanted: Act): Promise<void> {
  if ('command' in wanted)
    return vscode.commands.executeCommand<undefined>(wanted.command, { folder, ...wanted.argument });
  const context = host.context(folder, { warn: (message) => notify('warning', message, folder), ask: askFor });
  const operation = operationNamed(wanted.operation);
  await once(JSON.stringify([folder, wanted]), async () => {
    const { input, result } = await host.perform(operation, wanted.input, context);
    if (wanted.announce) notify('info', operation.render(result, PLAIN, input), folder);
  });
}

/** The result of an operation that changes nothing. */
export async function read(host: Host, folder: string, name: string, input = {}): Promise<unknown> {
  return (await host.perform(operationNamed(name), input, host.context(folder))).result;
}
