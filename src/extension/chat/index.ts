import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { CurrentProject } from '../current';
import type { Host } from '../host';
import { SAY_COMMAND } from '../turn/turn';
import { PARTICIPANT_ID } from './manifest';

export function activate(host: Host, current: CurrentProject): void {
  const { chat } = vscode as Partial<typeof vscode>;
  if (typeof chat?.createChatParticipant !== 'function') {
    host.log.info('This editor has no chat API. The command palette has the same commands.');
    return;
  }
  const participant = chat.createChatParticipant(PARTICIPANT_ID, async (request, context, stream, token) =>
    (await import('./route')).takeTurn({ host, request, history: context.history, stream, token }),
  );
  participant.iconPath = vscode.Uri.joinPath(host.extension.extensionUri, 'media', 'icon.png');
  host.keep(
    participant,
    current.onDidRead(({ folder, status }) => {
      if (folder === undefined || !status || !existsSync(host.stepsFolder)) return;
      import('./forgotten')
        .then(({ forgetInSteps }) => forgetInSteps(host, folder))
        .catch((error: unknown) => host.logged(error));
    }),
  );
  host.command(SAY_COMMAND, async (text, guard) => (await import('../turn/buttons')).say(text, guard));
}
