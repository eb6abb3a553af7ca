import * as vscode from 'vscode';
import { titleOf } from '../../core/assistants/names';
import { errorCode } from '../../core/errors';
import { flatten, shorten } from '../../core/text/words';
import { installedAssistants } from '../../operations/assistants/resume';
import { type Story, storyOf } from '../../operations/threads/story';
import type { CurrentProject } from '../current';
import type { Host } from '../host';
import { notify } from '../notices';
import { once } from '../once';
import { type Drawn, Page } from '../page';
import { answered, askForText } from '../palette/questions';
import { act } from './act';
import { Changes } from './changes';
import type { Act } from './row';
import { threadPage } from './thread-page';

/** A command's argument. Each command reads only the fields that it needs. */
export interface Asked {
  readonly folder: string;
  readonly id: string;
  /** The turn to scroll to, or some of its words. */
  readonly turn?: string;
  readonly quote?: string;
  readonly assistant?: string;
  readonly goal?: string;
  readonly path?: string;
  readonly commit?: string;
  readonly copies?: Parameters<Changes['ofCopies']>[1];
}

const DOUBLE_CLICK = 1000;

/** The commands on a thread, and its page, which follows the record while it is open. */
export class ThreadCommands {
  private readonly page: Page<Act>;
  private readonly changes: Changes;
  private shown: Asked | undefined;

  constructor(
    private readonly host: Host,
    current: CurrentProject,
  ) {
    this.page = new Page(host, 'thread');
    this.changes = new Changes(host);
    host.keep(current.onDidRead(() => void this.follow()));
  }

  async openThread(asked: Asked): Promise<void> {
    this.shown = asked;
    const drawn = await this.drawn(asked);
    if (this.shown === asked) this.page.show(drawn);
  }

  continueThread({ folder, id, assistant: given }: Asked): Promise<unknown> {
    const start = async () => {
      const assistant = given ?? (await this.chooseAssistant(folder));
      if (assistant === 'chat')
        return vscode.commands.executeCommand('workbench.action.chat.open', {
          query: `@handshake Please continue the work of ${id}.`,
          isPartialQuery: true,
        });
      return act(this.host, folder, { operation: 'resume', input: { assistant, thread: id, noHistory: true } });
    };
    return once(`continue ${id}`, start, DOUBLE_CLICK);
  }

  async showChanges({ folder, id, path }: Asked): Promise<void> {
    await this.changes.ofThread(await storyOf(id, this.host.context(folder)), path);
  }

  async showCommit({ folder, commit = '' }: Asked): Promise<void> {
    if (/^[\da-f]{7,64}$/.test(commit)) await this.changes.ofCommit(folder, commit);
  }

  async showCopies({ path = '', copies = [] }: Asked): Promise<void> {
    await this.changes.ofCopies(path, copies);
  }

  async renameThread({ folder, id, goal: old = '' }: Asked): Promise<void> {
    const goal = await askForText('What this work is for', flatten(old));
    await act(this.host, folder, { operation: 'thread rename', input: { id, goal } });
  }

  async forgetThread({ folder, id, goal = id }: Asked): Promise<void> {
    const detail = `"${shorten(flatten(goal), 200)}"\n\nIts requests and replies are deleted from Handshake's record, and are never read again. Your files and commits stay. This cannot be undone.`;
    await answered(vscode.window.showWarningMessage('Forget this thread?', { modal: true, detail }, 'Forget'));
    await act(this.host, folder, { operation: 'forget', input: { thread: id }, announce: true });
  }

  private async chooseAssistant(folder: string): Promise<string> {
    const items = successors(this.host, folder)
      .filter((assistant) => assistant !== 'chat')
      .map((assistant) => ({ assistant, label: titleOf(assistant) }));
    if (items.length === 0) {
      notify('info', "No assistant's command is on the PATH, so none can be started.");
      throw new vscode.CancellationError();
    }
    const only = items.length === 1 ? items[0] : undefined;
    return (only ?? (await answered(vscode.window.showQuickPick(items, { title: 'Continue in' })))).assistant;
  }

  private async follow(): Promise<void> {
    const { shown, page } = this;
    if (!shown || !page.isOpen) return;
    try {
      const drawn = await this.drawn(shown);
      if (this.shown === shown) page.update(drawn);
    } catch (error) {
      if (errorCode(error) === 'no-thread') page.close();
      else this.host.logged(error);
    }
  }

  private async drawn(asked: Asked): Promise<Drawn<Act>> {
    const { host } = this;
    const { folder, id } = asked;
    const story = await storyOf(id, host.context(folder));
    const options = { revealed: turnMeant(story, asked), assistants: successors(host, folder), now: new Date() };
    return {
      title: shorten(flatten(story.thread.goal), 32) || id,
      body: (to) => threadPage(story, options, to).text,
      follow: (wanted) => act(host, folder, wanted),
    };
  }
}

/** The assistants that can take over: each whose command is installed, and the editor's chat where it has a model. */
export function successors(host: Host, folder: string): string[] {
  if (!vscode.workspace.isTrusted) return [];
  const hasChat = vscode.extensions.getExtension('github.copilot-chat') !== undefined;
  return [...installedAssistants(host.context(folder)), ...(hasChat ? ['chat'] : [])];
}

function turnMeant({ turns }: Story, { turn, quote }: Asked): string | undefined {
  if (turn !== undefined || quote === undefined) return turn;
  const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');
  const wanted = letters(quote).slice(0, 40);
  return turns.findLast(({ request, replies }) => letters([request, ...replies].join('')).includes(wanted))?.id;
}
