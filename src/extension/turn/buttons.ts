import * as vscode from 'vscode';
import { isRecord } from '../../core/data';
import { uniqueName } from '../../io/files';
import type { Operation } from '../../operations/operation';
import { suggestionsFor } from '../suggestions';
import { readDraft } from './draft';
import { renderInChat, withSlashes } from './slash';
import { SAY_COMMAND, type Turn } from './turn';

/** A button sends its words as the user's next message. One that is `lasting` still works after later replies. */
export interface Button {
  readonly title: string;
  readonly words: string;
  readonly lasting?: boolean;
}

/** The latest row of buttons in each session. The editor disables the rows from before a reload. */
const latestRow = new Map<unknown, string>();
/** All buttons of one reply are one row. */
const rowOf = new WeakMap<Turn, string>();
/** What the user had typed when a button sent its words, until the turn that they start puts it back. */
let draft: string | undefined;

export function offer(turn: Turn, buttons: readonly Button[]): void {
  const { stream, memory } = turn;
  const guard = { session: memory.session, row: rowOf.get(turn) ?? uniqueName() };
  rowOf.set(turn, guard.row);
  if (buttons.some(({ lasting }) => !lasting)) latestRow.set(guard.session, guard.row);
  for (const { title, words, lasting } of buttons)
    stream.button({ title, command: SAY_COMMAND, arguments: [words, lasting ? {} : guard] });
}

/** Buttons for the file and the command lines that a text names. */
export function suggest(
  { stream, memory }: Pick<Turn, 'stream' | 'memory'>,
  told: Parameters<typeof suggestionsFor>[0],
): void {
  for (const { title, command, argument } of suggestionsFor(told, memory.folder))
    stream.button({ title, command, arguments: [argument] });
}

/** Shows an operation's result, with a button for each command line in it that has no slash command. */
export function showResult(turn: Turn, operation: Operation, performed: Parameters<typeof renderInChat>[1]): void {
  const { markdown, said } = renderInChat(operation, performed, turn.host.format);
  turn.stream.markdown(markdown);
  suggest(turn, { message: withSlashes(said) });
}

/** Buttons stay in the chat for good, and an old Done must not confirm a newer step. */
export function expireButtons({ memory }: Turn): void {
  latestRow.set(memory.session, '');
}

export async function say(words: unknown, guard: unknown): Promise<void> {
  if (typeof words !== 'string' || !isRecord(guard)) return;
  if (guard.row !== undefined) {
    if ((latestRow.get(guard.session) ?? guard.row) !== guard.row) {
      void vscode.window.showInformationMessage(vscode.l10n.t('That button belongs to an earlier reply.'));
      return;
    }
    // A double click is one answer.
    latestRow.set(guard.session, '');
  }
  draft = await readDraft();
  await vscode.commands.executeCommand('workbench.action.chat.open', { query: `@handshake ${words}` });
}

/** Sending empties the chat's input box, so the half-typed message and its files are put back. */
export async function restoreDraft({ request }: Turn): Promise<void> {
  const query = draft;
  draft = undefined;
  if (query === undefined) return;
  const attachFiles = request.references.flatMap(({ id, value }) =>
    value instanceof vscode.Uri && !id.startsWith('vscode.') ? [value] : [],
  );
  await vscode.commands.executeCommand('workbench.action.chat.open', { query, isPartialQuery: true, attachFiles });
}
