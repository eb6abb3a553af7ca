import * as vscode from 'vscode';
import { hasHandshake, type Reading } from '../current';
import type { Host } from '../host';
import { act } from './act';
import { ROW_ACTION_NAMES, rowCommand } from './actions';
import { NOTHING } from './row';
import { tasksContent } from './tasks';
import { type Node, Tree } from './tree';

/** The trees of the Handshake view. */
export class Sidebar {
  private readonly trees = {
    start: new Tree('start'),
    now: new Tree('now'),
    tasks: new Tree('tasks'),
    review: new Tree('review'),
    rules: new Tree('rules'),
    crew: new Tree('crew'),
  };

  constructor(private readonly host: Host) {
    const { tasks } = this.trees;
    host.keep(
      ...Object.values(this.trees),
      tasks.view.onDidChangeCheckboxState(async ({ items }) => {
        for (const [node] of items)
          if (!(await vscode.commands.executeCommand(rowCommand('toggle'), node))) tasks.redraw();
      }),
    );
    for (const name of ['click', 'toggle', ...ROW_ACTION_NAMES] as const) {
      host.command(rowCommand(name), async (node) => {
        const { folder, row } = node as Node;
        const wanted = name === 'click' ? row.click : name === 'toggle' ? row.checkbox?.toggle : row.actions?.[name];
        if (wanted) await act(host, folder, wanted);
        return true;
      });
    }
  }

  show({ folder, status }: Reading): void {
    const project = folder === undefined ? 'none' : !status ? 'unreadable' : hasHandshake(status) ? 'ready' : 'new';
    void vscode.commands.executeCommand('setContext', 'handshake.project', project);
    this.trees.tasks.show(folder ?? '', status ? tasksContent(status) : NOTHING);
  }
}
