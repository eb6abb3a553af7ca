import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Host } from '../host';
import { SAY_COMMAND } from '../turn/turn';
import { PARTICIPANT_ID } from './manifest';

export function activate(host: Host): void {
  const { chat } = vscode as Partial<typeof vscode>;
  if (typeof chat?.createChatParticipant !== 'function') {
    host.log.info('This editor has no chat API. The command palette has the same commands.');
    return;
  }
  const migrate = () => migrateSteps(host).catch((error: unknown) => host.logged(error));
  const migrated = migrate();
  const participant = chat.createChatParticipant(PARTICIPANT_ID, async (request, context, stream, token) => {
    await migrated;
    return (await import('./route')).takeTurn({ host, request, history: context.history, stream, token });
  });
  participant.iconPath = vscode.Uri.joinPath(host.extension.extensionUri, 'media', 'icon.png');
  host.keep(participant, vscode.workspace.onDidChangeWorkspaceFolders(migrate));
  host.command(SAY_COMMAND, async (text, guard) => (await import('../turn/buttons')).say(text, guard));
}

async function migrateSteps(host: Host): Promise<void> {
  const storage = host.extension.globalStorageUri.fsPath;
  if (!existsSync(join(storage, 'steps'))) return;
  const [{ migrateQueues, queuesInEditor }, { openProject }] = await Promise.all([
    import('../../io/profile-steps'),
    import('../../io/project'),
  ]);
  for (const folder of host.folders())
    migrateQueues(queuesInEditor(storage, folder), await openProject(folder, host.context(folder)));
}
