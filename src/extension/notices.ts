import * as vscode from 'vscode';
import type { HandshakeError } from '../core/errors';
import { suggestionsFor } from './suggestions';

const SHOW = {
  info: 'showInformationMessage',
  warning: 'showWarningMessage',
  error: 'showErrorMessage',
} as const;

/** Shows a notification. A command line that the text suggests is also a button. */
export function notify(kind: keyof typeof SHOW, what: string | HandshakeError, folder?: string): void {
  const told = typeof what === 'string' ? { message: what } : what;
  void vscode.window[SHOW[kind]](asNotice(told.message), ...suggestionsFor(told, folder)).then(
    (pressed) => pressed && vscode.commands.executeCommand(pressed.command, pressed.argument),
  );
}

/** Text for a notification, where the editor would turn `[label](command:…)` into a link. */
export function asNotice(text: string): string {
  return text.replace(/\]\(/g, ']\u200B(').replace(/\s*\n\s*/g, ' ');
}
