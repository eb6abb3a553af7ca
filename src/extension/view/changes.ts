import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { shorten } from '../../core/text/words';
import { isFolder } from '../../io/files';
import { git } from '../../io/git';
import { projectOf } from '../../operations/project/open';
import type { Story } from '../../operations/threads/story';
import type { Host } from '../host';
import { notify } from '../notices';

const SCHEME = 'handshake-commit';

const NONE: Partial<Record<Story['thread']['fate']['is'], string>> = {
  stashed: 'The edits of this thread are in the stash.',
  discarded: 'The edits of this thread were discarded: they are in no file and no commit.',
};

/** Shows edits in the diff editor. A side on which a file does not exist is empty. */
export class Changes {
  constructor(private readonly host: Host) {
    host.keep(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: async ({ query }) => {
          const [root = '', commit = '', path = ''] = JSON.parse(query) as string[];
          if (!/^[\da-f]+\^?$/.test(commit)) return '';
          return (await this.git(root, 'cat-file', 'blob', `${commit}:./${path}`)) ?? '';
        },
      }),
    );
  }

  /** All of a thread's files, or only one. */
  async ofThread({ root, thread, handover, span }: Story, only?: string): Promise<void> {
    const home = isFolder(thread.worktree) ? thread.worktree : root;
    if (!span && only !== undefined && thread.fate.is === 'unknown')
      return vscode.commands.executeCommand<undefined>('handshake.open', { path: join(home, only) });
    if (!span) return notify('info', NONE[thread.fate.is] ?? 'Git shows no edits of this thread.');
    const paths = only === undefined ? handover.files : [only];
    // Git gives a new folder as one entry.
    const [folder] = paths.filter((path) => isFolder(join(home, path)));
    if (folder !== undefined && only !== undefined)
      return vscode.commands.executeCommand<undefined>('revealInExplorer', vscode.Uri.file(join(home, folder)));
    const sides = paths
      .filter((path) => !isFolder(join(home, path)))
      .map((path) => {
        const file = vscode.Uri.file(join(home, path));
        const isOnDisk = span.to === undefined && existsSync(file.fsPath);
        return [file, at(root, span.from, path), isOnDisk ? file : at(root, span.to, path)] as const;
      });
    const range = `${span.from?.slice(0, 7) ?? 'nothing'} ↔ ${span.to?.slice(0, 7) ?? 'working tree'}`;
    await show(shorten(thread.goal, 40), range, sides);
  }

  async ofCommit(root: string, commit: string): Promise<void> {
    const list = ['show', '--format=', '--name-only', '--no-renames', '--relative', '-z', `${commit}^{commit}`, '--'];
    const paths = (await this.git(root, ...list))?.split('\0').filter(Boolean) ?? [];
    if (paths.length === 0) return notify('info', `This clone has no changes of a commit ${commit}.`);
    const sides = paths.map(
      (path) => [vscode.Uri.file(join(root, path)), at(root, `${commit}^`, path), at(root, commit, path)] as const,
    );
    await show('Commit', commit.slice(0, 7), sides);
  }

  /** One file as two worktrees have it. */
  async ofCopies(path: string, copies: readonly { worktree: string; name: string }[]): Promise<void> {
    const sides = copies.map(({ worktree }) =>
      existsSync(join(worktree, path)) ? vscode.Uri.file(join(worktree, path)) : at(worktree, undefined, path),
    );
    const title = `${basename(path)} (${copies.map(({ name }) => name).join(' ↔ ')})`;
    await vscode.commands.executeCommand('vscode.diff', ...sides, title);
  }

  private async git(root: string, ...args: string[]): Promise<string | undefined> {
    return git(await projectOf(this.host.context(root)), args);
  }
}

function at(root: string, commit: string | undefined, path: string): vscode.Uri {
  return vscode.Uri.file(join(root, path)).with({ scheme: SCHEME, query: JSON.stringify([root, commit ?? '', path]) });
}

async function show(name: string, range: string, sides: (readonly [vscode.Uri, vscode.Uri, vscode.Uri])[]) {
  const [[file, before, after] = []] = sides;
  await (file && sides.length === 1
    ? vscode.commands.executeCommand('vscode.diff', before, after, `${basename(file.path)} (${range})`)
    : vscode.commands.executeCommand('vscode.changes', `${name} (${range})`, sides));
}
