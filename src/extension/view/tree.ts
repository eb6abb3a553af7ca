import * as vscode from 'vscode';
import { asNotice } from '../notices';
import { rowCommand } from './actions';
import { type Content, NOTHING, type Row } from './row';

/** A row in its place. The editor hands this to a row's commands. */
export interface Node {
  readonly id: string;
  /** The window's folder that it was read from. */
  readonly folder: string;
  readonly row: Row;
}

/** Milliseconds. A redraw cancels the editor's fetches of rows, which can leave a group empty, so it waits for them to end. */
const SETTLING = 350;

/** One native tree. It is drawn again only when its content has changed, and it never asks for the focus. */
export class Tree implements vscode.TreeDataProvider<Node> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: vscode.TreeView<Node>;
  private folder = '';
  private content = NOTHING;
  private shown = '';
  private busyUntil = 0;
  private waiting: NodeJS.Timeout | undefined;

  constructor(private readonly name: string) {
    this.view = vscode.window.createTreeView(`handshake.${name}`, {
      treeDataProvider: this,
      manageCheckboxStateManually: true,
    });
  }

  show(folder: string, content: Content): void {
    // The editor drops a tick that comes during a redraw, so typing that only moves a row's line must cause none.
    const shown = JSON.stringify([folder, content], (key, value: unknown) =>
      key === 'click' ? Boolean(value) : value,
    );
    if (shown === this.shown) return copyClicks(content.rows, this.content.rows);
    [this.folder, this.content, this.shown] = [folder, content, shown];
    this.view.description = content.description;
    this.view.message = content.message && asNotice(content.message);
    this.view.badge = content.badge;
    this.redraw();
    void vscode.commands.executeCommand('setContext', `handshake.has.${this.name}`, content.rows.length > 0);
  }

  /** Also takes back a tick that the user made and that could not be recorded. */
  redraw(): void {
    clearTimeout(this.waiting);
    const left = this.busyUntil - performance.now();
    if (left > 0) this.waiting = setTimeout(() => this.redraw(), left);
    else {
      this.busyUntil = performance.now() + SETTLING;
      this.changed.fire();
    }
  }

  getChildren(parent?: Node): Node[] {
    this.busyUntil = performance.now() + SETTLING;
    const seen = new Map<string, number>();
    return ((parent ? parent.row.children : this.content.rows) ?? []).map((row) => {
      const key = row.key ?? row.label;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return { id: `${parent?.id ?? this.folder}\n${key}\n${seen.get(key)}`, folder: this.folder, row };
    });
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const { label, description, tooltip, icon, color, file, checkbox, click, actions, children, collapsed } = node.row;
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
    return Object.assign(new vscode.TreeItem(label), {
      id: node.id,
      description,
      tooltip: tooltip ?? [label, description].filter(Boolean).join('\n'),
      accessibilityInformation: { label: [label, node.row.status, description].filter(Boolean).join(', ') },
      iconPath: icon ? new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined) : undefined,
      resourceUri: file ? vscode.Uri.file(file) : undefined,
      checkboxState: checkbox && (checkbox.checked ? Checked : Unchecked),
      collapsibleState: children?.length ? (collapsed ? Collapsed : Expanded) : None,
      command: click && { command: rowCommand('click'), title: label, arguments: [node] },
      contextValue: Object.keys(actions ?? {}).join(' '),
    });
  }

  dispose(): void {
    clearTimeout(this.waiting);
    this.view.dispose();
    this.changed.dispose();
  }
}

function copyClicks(from: readonly Row[] = [], to: readonly Row[] = []): void {
  for (const [index, row] of to.entries()) {
    Object.assign(row, { click: from[index]?.click });
    copyClicks(from[index]?.children, row.children);
  }
}
