import * as fs from 'node:fs';
import { join } from 'node:path';
import { HANDSHAKE, hook } from '../assistants/support';
import { Sandbox } from '../support/sandbox';

export const CART = 'one\ntwo\nthree\nfour\nfive\nsix\n';

/** A project with a second worktree, `payments`, on the branch `pay`. */
export function twoWorktrees() {
  const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'src/cart.ts': CART, '.gitignore': '*.log\n' });
  const pay = join(project.folder, 'payments');
  project.git('worktree', 'add', '-q', '-b', 'pay', pay);
  return { project, pay };
}

/** A session of Claude Code or Codex in a worktree. Each method gives the text that would reach the model. */
export function atWork(project: Sandbox, agent: string, id: string, cwd = project.root) {
  const answer = (event: string, fields = {}) =>
    hook(project, agent, { session_id: id, cwd, hook_event_name: event, ...fields });
  const send = (event: string, fields = {}) => answer(event, fields)?.hookSpecificOutput?.additionalContext ?? '';
  const bash = (command: string) => ({ tool_name: 'Bash', tool_input: { command } });
  return {
    answer,
    send,
    prompt: (prompt: string) => send('UserPromptSubmit', { prompt }),
    run: (command: string) => send('PreToolUse', bash(command)),
    decisionOn: (command: string) => answer('PreToolUse', bash(command))?.hookSpecificOutput.permissionDecision,
    edit(path: string, content = `${id}\n`) {
      const call = { tool_name: 'Write', tool_input: { file_path: join(cwd, path), content } };
      const before = send('PreToolUse', call);
      fs.writeFileSync(join(cwd, path), content);
      return before + send('PostToolUse', call);
    },
  };
}
