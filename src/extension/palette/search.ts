import * as vscode from 'vscode';
import { titleOf } from '../../core/assistants/names';
import { ago, flatten, shorten } from '../../core/text/words';
import { onDisk } from '../../io/private';
import { listCards } from '../../io/threads/cards';
import type { Memory, Recalled } from '../../operations/history/recall';
import { projectOf } from '../../operations/project/open';
import { operationNamed } from '../../operations/registry';
import { withThreads } from '../../operations/threads/view';
import type { Host } from '../host';

interface Hit extends vscode.QuickPickItem {
  readonly command?: readonly [string, ...unknown[]];
}

/** Milliseconds after a key, in which another may follow. */
const TYPING = 120;
const MOST = { results: 20, threads: 200 };

/** A quick pick that runs `recall` as the user types. With nothing typed it lists the threads, the latest first. */
export function search(host: Host, folder: string): void {
  const pick = vscode.window.createQuickPick<Hit>();
  // The editor would sort the results by how their labels match, and has only this unlisted switch against that.
  Object.assign(pick, { sortByLabel: false, placeholder: 'Search past sessions, the handshake and its archive' });
  let [answered, timer]: [string?, NodeJS.Timeout?] = [];
  // One search runs at a time, and what was typed meanwhile is searched next.
  const answer = async () => {
    if (pick.busy) return;
    pick.busy = true;
    while (answered !== pick.value) {
      const query = (answered = pick.value);
      const hits = await hitsFor(host, folder, query.trim()).catch((error: unknown): Hit[] => [
        { label: `$(error) ${plain(host.logged(error).problem)}` },
      ]);
      if (query === pick.value) pick.items = hits.map((hit) => ({ ...hit, alwaysShow: true }));
    }
    pick.busy = false;
  };
  pick.onDidChangeValue(() => {
    clearTimeout(timer);
    timer = setTimeout(() => void answer(), TYPING);
  });
  pick.onDidAccept(() => {
    const command = pick.selectedItems[0]?.command;
    if (!command) return;
    pick.hide();
    void vscode.commands.executeCommand(...command);
  });
  pick.onDidHide(() => {
    clearTimeout(timer);
    pick.dispose();
  });
  pick.show();
  void answer();
}

async function hitsFor(host: Host, folder: string, query: string): Promise<Hit[]> {
  const context = host.context(folder);
  if (query === '')
    return listCards(await withThreads(await projectOf(context)))
      .slice(0, MOST.threads)
      .map(({ id, goal, by, at, branch }) => ({
        label: `$(comment-discussion) ${plain(shorten(goal, 60))}`,
        description: joined(ago(Date.now() - Date.parse(at)), titleOf(by), branch),
        command: ['handshake.openThread', { id, folder }],
      }));
  const { result } = await host.perform(operationNamed('recall'), { query, limit: MOST.results }, context);
  const { root, results } = result as Recalled;
  return results.length > 0
    ? results.map((memory) => hitFor(memory, { root, folder, query }))
    : [{ label: 'Nothing in this project holds these words.' }];
}

function hitFor(memory: Memory, { root, folder, query }: Record<'root' | 'folder' | 'query', string>): Hit {
  const { text, date, by, kind, state, thread, path, line, heading } = memory;
  const who = kind === 'request' ? 'You' : by && titleOf(by);
  if (thread !== undefined)
    return {
      label: `$(${kind === 'request' ? 'account' : 'comment'}) ${plain(text)}`,
      detail: joined(date, who, kind, `${thread}${state ? `, ${state}` : ''}`),
      command: ['handshake.openThread', { id: thread, folder, quote: text }],
    };
  return {
    label: `$(${path === undefined ? 'note' : 'file'}) ${plain(text)}`,
    detail: joined(date, who, kind, path, heading),
    command:
      path === undefined
        ? ['handshake.recall', { folder, input: { query } }]
        : ['handshake.open', { path: onDisk(root, path), line }],
  };
}

function joined(...parts: (string | undefined)[]): string {
  return plain(parts.filter(Boolean).join(' · '));
}

/** A quick pick would draw `$(name)` as an icon. */
function plain(text: string): string {
  return flatten(text).replace(/\$(?=\([\w~-]+\))/g, '\\$');
}
