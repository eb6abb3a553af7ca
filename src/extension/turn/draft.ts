import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';

/** A browser that refuses its clipboard asks the user instead, and answers nothing until then. */
const CLIPBOARD_TIMEOUT = 5000;

let isClipboardRefused = false;

/**
 * The half-typed message in the chat's input box; undefined when there is none. The editor has no API that reads the
 * box, so its text is copied, and the clipboard's own text is put back.
 */
export async function readDraft(): Promise<string | undefined> {
  const { clipboard } = vscode.env;
  const before = isClipboardRefused ? undefined : await Promise.race([clipboard.readText(), pause(CLIPBOARD_TIMEOUT)]);
  if (before === undefined) {
    isClipboardRefused = true;
    return undefined;
  }
  try {
    await clipboard.writeText('');
    await vscode.commands.executeCommand('workbench.action.chat.focusInput');
    await vscode.commands.executeCommand('editor.action.selectAll');
    await vscode.commands.executeCommand('editor.action.clipboardCopyAction');
    const typed = await clipboard.readText();
    // The editor itself fills the box with the participant and command that were used last.
    return /^\s*(?:@handshake\s*(?:\/[\w-]+\s*)?)?$/.test(typed) ? undefined : typed;
  } finally {
    await clipboard.writeText(before);
  }
}
