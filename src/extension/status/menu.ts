import * as vscode from 'vscode';
import { count } from '../../core/text/words';
import { onDisk } from '../../io/private';
import type { Status } from '../../operations/session/status';
import { isStaleAt } from './appearance';

interface Choice extends vscode.QuickPickItem {
  readonly run: () => Thenable<unknown>;
}

/** The status bar's menu. Whatever fixes the current alert comes first. */
export async function showMenu(folder: string, status: Status | undefined): Promise<void> {
  const command = (id: string, label: string, description?: string): Choice[] => [
    { label, description, run: () => vscode.commands.executeCommand(id, { folder }) },
  ];
  const open = (path: string, description?: string): Choice => ({
    label: `$(go-to-file) Open ${path}`,
    description,
    run: () => vscode.commands.executeCommand('handshake.open', { path: onDisk(status?.root ?? folder, path) }),
  });
  const files = status?.files ?? [];
  const crew = files.filter(({ type }) => type === 'crew');
  const stale = files.filter((file) => isStaleAt(file, new Date()));
  const rotted = crew.reduce((sum, file) => sum + file.rotted, 0);

  const refresh = command('handshake.refresh', '$(refresh) Refresh the handshake', 'update its metrics and its date');
  const brief = command('handshake.brief', '$(book) Show the brief');
  const check = command(
    'handshake.check',
    '$(checklist) Check its claims',
    rotted > 0 ? count(rotted, 'false claim') : undefined,
  );
  const fixes = [
    ...(status?.paused ? command('handshake.unpause', '$(debug-continue) End the pause') : []),
    ...(crew.length === 0
      ? command('handshake.setUp', '$(add) Create the handshake', 'and connect your assistants')
      : []),
    ...crew.flatMap(({ path, problems: [problem] }) => (problem ? [open(path, problem)] : [])),
    ...(stale.some(({ type }) => type === 'captain') ? brief : []),
    ...(stale.some(({ type }) => type === 'crew') ? refresh : []),
    ...(rotted > 0 ? check : []),
    ...stale.filter(({ type, updated }) => type === 'other' && updated).map(({ path }) => open(path, 'stale')),
  ];
  const usual = [
    ...crew.filter(({ problems }) => problems.length === 0).map(({ path }) => open(path)),
    ...command(
      'handshake.status',
      '$(tasklist) Show status',
      status && count(status.tasks.active.length, 'active task'),
    ),
    ...command('handshake.recall', '$(search) Search past work'),
    ...command('handshake.told', '$(eye) What was the assistant told?'),
    ...command('handshake.note', '$(note) Add a note'),
    ...command('handshake.done', '$(pass) Finish a task'),
    ...command('handshake.close', '$(sign-out) Close the session'),
    ...[...refresh, ...brief, ...check].filter((choice) => !fixes.includes(choice)),
    ...(status?.paused ? [] : command('handshake.pause', '$(debug-pause) Pause', 'capture and tell nothing here')),
  ];
  const picked = await vscode.window.showQuickPick([...fixes, ...(crew.length > 0 ? usual : [])], {
    title: 'Handshake',
  });
  await picked?.run();
}
