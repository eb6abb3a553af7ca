import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { HandshakeError } from '../../core/errors';
import { resolveInside } from '../../io/files';
import { configPath, openProject } from '../../io/project';
import type { Context } from '../../operations/operation';

/** Opens the file that gave a true value, at the line that holds the value and most of the claim's words. */
export async function openSource(
  context: Context,
  { path, claim, value }: { path: string; claim: string; value?: string },
): Promise<void> {
  const { root } = await openProject(context.cwd, context, true);
  const words = claim.toLowerCase().match(/[\p{L}\p{N}_.-]+/gu) ?? [];
  await openAt(root, path, (lines) => {
    const scores = lines.map((line) => {
      const own = line.toLowerCase().split(/[^\p{L}\p{N}_.-]+/u);
      return (value && line.includes(value) ? words.length + 1 : 0) + words.filter((word) => own.includes(word)).length;
    });
    return scores.indexOf(scores.reduce((most, score) => Math.max(most, score), 0));
  });
}

/** Opens the config at its fault. */
export async function openConfig(context: Context): Promise<void> {
  const { root, configError } = await openProject(context.cwd, context, true);
  await openAt(root, configPath(root), () => Number(/on line (\d+)/.exec(configError?.problem ?? '')?.[1] ?? 1) - 1);
}

async function openAt(root: string, path: string, findLine: (lines: string[]) => number): Promise<void> {
  const file = resolveInside(root, path);
  if (!existsSync(file))
    throw new HandshakeError('no-file', { problem: `${path} no longer exists.`, remedy: 'Verify the message again.' });
  const document = await vscode.workspace.openTextDocument(file);
  const line = Math.min(findLine(document.getText().split('\n')), document.lineCount - 1);
  await vscode.window.showTextDocument(document, {
    viewColumn: vscode.ViewColumn.Beside,
    selection: document.lineAt(line).range,
  });
}
