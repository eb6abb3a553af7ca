import * as vscode from 'vscode';
import { onDisk } from '../../io/private';
import type { Status } from '../../operations/session/status';
import { hasHandshake } from '../current';
import { commandUri } from '../links';

/** What the status bar says on hover: how each file stands, and what can be done about it. */
export function tooltipOf(folder: string, status: Status | undefined, lines: readonly string[]): vscode.MarkdownString {
  const action = (label: string, command: string, argument: unknown = { folder }) => ({ label, command, argument });
  const remedy = status
    ? action('$(add) Set Up Handshake', 'handshake.setUp')
    : action('Show Log', 'handshake.showLog');
  const actions = hasHandshake(status)
    ? [
        ...(status.paused ? [action('$(debug-continue) End the Pause', 'handshake.unpause')] : []),
        action('$(go-to-file) Open', 'handshake.open', { path: onDisk(status.root, status.file) }),
        action('$(checklist) Check', 'handshake.check'),
        action('$(refresh) Refresh', 'handshake.refresh'),
        action('$(book) Brief', 'handshake.brief'),
        action('$(list-tree) Show View', 'handshake.showView'),
      ]
    : [remedy];
  const tooltip = new vscode.MarkdownString('**Handshake**\n\n', true);
  tooltip.isTrusted = { enabledCommands: actions.map(({ command }) => command) };
  for (const line of lines) tooltip.appendText(line).appendMarkdown('\n\n');
  const links = actions.map(({ label, command, argument }) => `[${label}](${commandUri(command, argument)})`);
  return tooltip.appendMarkdown(`---\n\n${links.join(' &nbsp; ')}`);
}
