import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { isRecord } from '../../core/data';
import { onDisk } from '../../io/private';
import type { Diagnosis } from '../../operations/assistants/doctor';
import type { AgentHealth } from '../../operations/assistants/health';
import type { Report } from '../../operations/check/check';
import type { Resolution } from '../../operations/check/resolve';
import type { Crew } from '../../operations/crew/crew';
import type { ListedLesson } from '../../operations/memory/lessons';
import { type Tally, tallyOf } from '../../operations/memory/tally';
import { projectOf } from '../../operations/project/open';
import type { Proposal } from '../../operations/review/source';
import { guardsElsewhere } from '../../operations/rules/elsewhere';
import type { RuleList } from '../../operations/rules/list';
import { dropSaid, listSaid } from '../../operations/rules/said-list';
import type { Status } from '../../operations/session/status';
import type { ThreadList } from '../../operations/threads/list';
import { hasHandshake, type Reading } from '../current';
import type { Host } from '../host';
import { notify } from '../notices';
import { changeFile } from '../language/edits';
import { askForText } from '../palette/questions';
import { act, read } from './act';
import { ROW_ACTION_NAMES, rowCommand } from './actions';
import { connectionRows, knownAssistants } from './connections';
import { memoryContent } from './memory';
import { reviewContent } from './review';
import { type Content, NOTHING } from './row';
import { tasksContent } from './tasks';
import { successors } from './threads';
import { type Node, Tree } from './tree';
import { workContent } from './work';

const DISMISSED = 'handshake.dismissedCollisions';
const MOST_DISMISSED = 100;
/** The editor names no row while it draws a list again, or when the row has gone. */
const MISSED = 'The list changed, so nothing was done. Try again.';
/** Milliseconds in which the editor can ask for a tree's rows, before more reading keeps this process busy. */
const TO_PAINT = 50;

/** The trees of the Handshake view. Each shows the result of the operation that the command line has for it. */
export class Sidebar {
  private readonly trees = {
    start: new Tree('start'),
    work: new Tree('work'),
    review: new Tree('review'),
    tasks: new Tree('tasks'),
    memory: new Tree('memory'),
  };
  private latest: Reading | undefined;
  private isFilling = false;
  /** The folder that all the trees were last filled from. While the view is hidden, only its badge is kept current. */
  private filled: string | undefined;
  private isBehind = false;
  /** As last read, so that Work need not wait for them. */
  private assistants: AgentHealth[] = [];
  private tally: Tally | undefined;

  constructor(private readonly host: Host) {
    const { tasks } = this.trees;
    const trees = Object.values(this.trees);
    host.keep(
      ...trees,
      ...trees.map(({ view }) => view.onDidChangeVisibility(({ visible }) => visible && this.isBehind && this.again())),
      tasks.view.onDidChangeCheckboxState(async ({ items }) => {
        // The redraw that lost the tick takes it back. Another would meet the user's second try.
        if (items.length === 0) notify('warning', MISSED);
        for (const [node] of items)
          if (!(await vscode.commands.executeCommand(rowCommand('toggle'), node))) tasks.redraw();
      }),
    );
    for (const name of ['click', 'toggle', ...ROW_ACTION_NAMES] as const) {
      host.command(rowCommand(name), async (node) => {
        if (!node) return notify('warning', MISSED);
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
    host.command('handshake.renameTask', async (given) => {
      const { task } = given as { task: string };
      const text = await askForText('The task, in one line', task);
      if (text !== task)
        await act(host, await host.folderOf(given), { operation: 'task rename', input: { task, text } });
    });
    host.command('handshake.dropSaid', async (given) => {
      await dropSaid((given as { text: string }).text, host.context(await host.folderOf(given)));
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
    const { host, trees } = this;
    if (!hasHandshake(status)) {
      this.filled = undefined;
      for (const tree of [trees.work, trees.review, trees.memory]) tree.show(folder, NOTHING);
      return;
    }
    if (this.filled !== folder) this.assistants = [];
    this.isBehind = this.filled === folder && !Object.values(trees).some(({ view }) => view.visible);
    const isWhole = !this.isBehind;
    this.filled = folder;
    const crew = (await read(host, folder, 'crew').catch(() => undefined)) as Crew | undefined;
    if (isWhole) await this.draw(trees.work, folder, () => this.work(folder, status, crew));
    await this.draw(trees.review, folder, async () => {
      const { proposals } = (await read(host, folder, 'review')) as { proposals: Proposal[] };
      const report = await this.falseClaims(folder, status);
      return reviewContent({ proposals, report, crew, dismissed: this.dismissed() });
    });
    if (isWhole) await this.draw(trees.memory, folder, () => this.memory(folder));
  }

  /** The threads are drawn as soon as they are known, and the connections are read after that. */
  private async work(folder: string, { root, paused }: Status, crew: Crew | undefined): Promise<Content> {
    const { host } = this;
    const { threads } = (await read(host, folder, 'threads')) as ThreadList;
    const [assistants, now] = [successors(host, folder), new Date()];
    const content = () =>
      workContent(
        { root, threads, live: crew?.sessions ?? [], assistants, paused, now },
        connectionRows(this.assistants, threads.length > 0, now),
      );
    this.trees.work.show(folder, content());
    await setTimeout(TO_PAINT);
    const diagnosis = (await read(host, folder, 'doctor').catch((error: unknown) => void host.logged(error))) as
      Diagnosis | undefined;
    this.assistants = knownAssistants(diagnosis?.agents ?? [], assistants);
    return content();
  }

  private async memory(folder: string): Promise<Content> {
    const { host } = this;
    const context = host.context(folder);
    this.tally = tallyOf(await projectOf(context), this.tally);
    const rules = (await read(host, folder, 'rule list')) as RuleList;
    return memoryContent({
      rules,
      elsewhere: rules.rules.some(({ guard, personal }) => guard && !personal) ? await guardsElsewhere(context) : [],
      lessons: ((await read(host, folder, 'lessons')) as { lessons: ListedLesson[] }).lessons,
      said: await listSaid(context),
      assistants: this.assistants.map(({ agent }) => agent),
      tally: this.tally,
    });
  }

  /** `status` has counted them already, so a sound handshake is not checked again. */
  private async falseClaims(folder: string, { root, files }: Status): Promise<Report | undefined> {
    const paths = files.filter(({ rotted }) => rotted > 0).map(({ path }) => onDisk(root, path));
    return paths.length > 0
      ? ((await read(this.host, folder, 'check', { paths }).catch(() => undefined)) as Report | undefined)
      : undefined;
  }

  /** A tree that cannot be read says why, and leaves the others as they are. */
  private async draw(tree: Tree, folder: string, content: () => Promise<Content>): Promise<void> {
    try {
      tree.show(folder, await content());
    } catch (error) {
      const { problem, message } = this.host.logged(error);
      const click = { command: 'handshake.showLog' };
      tree.show(folder, { rows: [{ label: problem, tooltip: message, icon: 'error', click }] });
    }
  }

  private dismissed(): string[] {
    return this.host.extension.workspaceState.get(DISMISSED, []);
  }
}
