import * as vscode from 'vscode';
import { isRecord } from '../../core/data';
import { onDisk } from '../../io/private';
import type { Diagnosis } from '../../operations/assistants/doctor';
import { installedAssistants } from '../../operations/assistants/resume';
import type { Report } from '../../operations/check/check';
import type { Resolution } from '../../operations/check/resolve';
import type { Crew } from '../../operations/crew/crew';
import type { HandedOver } from '../../operations/threads/handover';
import { operationNamed } from '../../operations/registry';
import type { Proposal } from '../../operations/review/source';
import type { RuleList } from '../../operations/rules/list';
import type { Status } from '../../operations/session/status';
import { hasHandshake, type Reading } from '../current';
import type { Host } from '../host';
import { changeFile } from '../language/edits';
import { act } from './act';
import { ROW_ACTION_NAMES, rowCommand } from './actions';
import { crewContent } from './crew';
import { nowContent } from './now';
import { reviewContent } from './review';
import { type Content, NOTHING } from './row';
import { rulesContent } from './rules';
import { tasksContent } from './tasks';
import { type Node, Tree } from './tree';

const DISMISSED = 'handshake.dismissedCollisions';
const MOST_DISMISSED = 100;

/** The trees of the Handshake view. Each shows the result of the operation that the command line has for it. */
export class Sidebar {
  private readonly trees = {
    start: new Tree('start'),
    now: new Tree('now'),
    tasks: new Tree('tasks'),
    review: new Tree('review'),
    rules: new Tree('rules'),
    crew: new Tree('crew'),
  };
  private latest: Reading | undefined;
  private isFilling = false;
  /** The folder that all the trees were last filled from. While the view is hidden, only its badge is kept current. */
  private filled: string | undefined;
  private isBehind = false;

  constructor(private readonly host: Host) {
    const { tasks } = this.trees;
    const trees = Object.values(this.trees);
    host.keep(
      ...trees,
      ...trees.map(({ view }) => view.onDidChangeVisibility(({ visible }) => visible && this.isBehind && this.again())),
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
    host.command('handshake.resolveFinding', async (given) => {
      const { resolveFinding } = await import('../../operations/check/resolve');
      const [wanted, context] = [given as Resolution, host.context(await host.folderOf(given))];
      await changeFile(wanted.path, (text) => resolveFinding(text, wanted, context));
      host.notifyChange();
    });
    host.command('handshake.dismissCollision', async (given) => {
      const keys = [...this.dismissed(), isRecord(given) && given.key].slice(-MOST_DISMISSED);
      await host.extension.workspaceState.update(DISMISSED, keys);
      this.again();
    });
  }

  /** Readings that come while the trees are being filled are shown as one, the latest. */
  show(reading: Reading): void {
    const { folder, status } = reading;
    const project = folder === undefined ? 'none' : !status ? 'unreadable' : hasHandshake(status) ? 'ready' : 'new';
    void vscode.commands.executeCommand('setContext', 'handshake.project', project);
    this.trees.tasks.show(folder ?? '', status ? tasksContent(status) : NOTHING);
    this.latest = reading;
    if (this.isFilling) return;
    this.isFilling = true;
    void this.fill(reading)
      .catch((error: unknown) => this.host.logged(error))
      .then(() => {
        this.isFilling = false;
        if (this.latest !== reading) this.again();
      });
  }

  private again(): void {
    if (this.latest) this.show({ ...this.latest });
  }

  private async fill({ folder = '', status }: Reading): Promise<void> {
    const { now, review, rules, crew } = this.trees;
    if (!hasHandshake(status)) {
      this.filled = undefined;
      for (const tree of [now, review, rules, crew]) tree.show(folder, NOTHING);
      return;
    }
    this.isBehind = this.filled === folder && !Object.values(this.trees).some(({ view }) => view.visible);
    const isWhole = !this.isBehind;
    const assistants = isWhole ? this.successors(folder) : [];
    if (isWhole) {
      this.filled = folder;
      now.show(
        folder,
        await this.content(folder, 'handover', (result) => nowContent(result as HandedOver, assistants, new Date())),
      );
      rules.show(folder, await this.content(folder, 'rule list', (result) => rulesContent(result as RuleList)));
    }
    const live = (await this.read(folder, 'crew').catch(() => undefined)) as Crew | undefined;
    const report = await this.falseClaims(folder, status);
    const toReview = (result: unknown) =>
      reviewContent({ ...(result as { proposals: Proposal[] }), report, crew: live, dismissed: this.dismissed() });
    review.show(folder, await this.content(folder, 'review', toReview));
    if (isWhole)
      crew.show(
        folder,
        await this.content(folder, 'doctor', (result) =>
          crewContent(live, (result as Diagnosis).agents, assistants, new Date()),
        ),
      );
  }

  /** The assistants that can take over: each whose command is installed, and the editor's chat where it has a model. */
  private successors(folder: string): string[] {
    if (!vscode.workspace.isTrusted) return [];
    const hasChat = vscode.extensions.getExtension('github.copilot-chat') !== undefined;
    return [...installedAssistants(this.host.context(folder)), ...(hasChat ? ['chat'] : [])];
  }

  /** `status` has counted them already, so a sound handshake is not checked again. */
  private async falseClaims(folder: string, { root, files }: Status): Promise<Report | undefined> {
    const paths = files.filter(({ rotted }) => rotted > 0).map(({ path }) => onDisk(root, path));
    return paths.length > 0
      ? ((await this.read(folder, 'check', { paths }).catch(() => undefined)) as Report | undefined)
      : undefined;
  }

  /** A tree that cannot be read says why, and leaves the others as they are. */
  private async content(folder: string, name: string, toContent: (result: unknown) => Content): Promise<Content> {
    try {
      return toContent(await this.read(folder, name));
    } catch (error) {
      const { problem, message } = this.host.logged(error);
      return { rows: [{ label: problem, tooltip: message, icon: 'error', click: { command: 'handshake.showLog' } }] };
    }
  }

  private async read(folder: string, name: string, input = {}): Promise<unknown> {
    return (await this.host.perform(operationNamed(name), input, this.host.context(folder))).result;
  }

  private dismissed(): string[] {
    return this.host.extension.workspaceState.get(DISMISSED, []);
  }
}
