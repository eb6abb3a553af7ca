import * as vscode from 'vscode';
import { isRecord } from '../../core/data';
import { uniqueName } from '../../io/files';
import type { Turn } from '../chat/turn';
import { SAY_COMMAND } from './manifest';

/** The latest row of buttons in each session. After a reload none is known, and any row is taken for the latest. */
const latestRow = new Map<unknown, string>();

/** Offers buttons, each of which sends its words as the user's next message. Typing them does the same. */
export function offer({ stream, memory }: Turn, buttons: readonly (readonly [title: string, words: string])[]): void {
  const guard = { session: memory.session, row: uniqueName() };
  latestRow.set(guard.session, guard.row);
  for (const [title, words] of buttons) stream.button({ title, command: SAY_COMMAND, arguments: [words, guard] });
}

/** Buttons stay in the chat for good, and an old Done must not confirm a newer step. */
export function expireButtons({ memory }: Turn): void {
  latestRow.set(memory.session, '');
}

export async function say(words: unknown, guard: unknown): Promise<void> {
  if (typeof words !== 'string' || !isRecord(guard)) return;
  const isCommand = words.startsWith('/');
  if (!isCommand && (latestRow.get(guard.session) ?? guard.row) !== guard.row) {
    void vscode.window.showInformationMessage(vscode.l10n.t('That button belongs to an earlier reply.'));
    return;
  }
  await vscode.commands.executeCommand('workbench.action.chat.open', { query: `@handshake ${words}` });
}
