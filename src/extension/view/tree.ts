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

/** Milliseconds. A redraw that reaches the editor together with rows that it fetched leaves it with rows that no longer answer. */
const SETTLING = 350;

/**
 * One native tree, which never asks for the focus. It is drawn again only when the rows that the editor has fetched are out
 * of date: a redraw that crosses the first fetch leaves groups empty, and a click during any redraw names no row.
 */
export class Tree implements vscode.TreeDataProvider<Node> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: vscode.TreeView<Node>;
  private folder = '';
  private content = NOTHING;
  private shown = '';
  /** What was `shown` when the editor last fetched the rows. Undefined until the pane has been opened. */
  private fetched: string | undefined;
  private busyUntil = 0;
  private waiting: NodeJS.Timeout | undefined;

  constructor(private readonly name: string) {
    this.view = vscode.window.createTreeView(`handshake.${name}`, {
      treeDataProvider: this,
      manageCheckboxStateManually: true,
    });
  }

  show(folder: string, content: Content): void {
    // Typing that only moves a row's line is no change.
    const shown = JSON.stringify([folder, content], (key, value: unknown) =>
      key === 'click' ? Boolean(value) : value,
    );
    if (shown === this.shown) return copyClicks(content.rows, this.content.rows);
    [this.folder, this.content, this.shown] = [folder, content, shown];
    this.update();
    this.view.description = content.description;
    this.view.badge = content.badge;
    // Setting it, even to what it is, puts the next redraw off.
    const message = content.message ? asNotice(content.message) : '';
    if (message !== this.view.message) this.view.message = message;
    void vscode.commands.executeCommand('setContext', `handshake.has.${this.name}`, content.rows.length > 0);
  }

  /** Takes back a tick that the user made and that could not be recorded. */
  redraw(): void {
    this.fetched = '';
    this.update();
  }

  private update(): void {
    clearTimeout(this.waiting);
    if (this.fetched === undefined || this.fetched === this.shown) return;
    const left = this.busyUntil - performance.now();
    if (left > 0) this.waiting = setTimeout(() => this.update(), left);
    else {
      this.busyUntil = performance.now() + SETTLING;
      this.changed.fire();
    }
  }

  getChildren(parent?: Node): Node[] {
    this.busyUntil = performance.now() + SETTLING;
    if (!parent) this.fetched = this.shown;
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
