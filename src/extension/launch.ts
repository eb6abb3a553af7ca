import { parse } from 'node:path';
import * as vscode from 'vscode';
import { AGENT_TITLES, agentNamed } from '../core/assistants/names';
import type { Context } from '../operations/operation';

/** Starts an assistant in a new terminal, and does not wait for it. No shell reads its arguments. */
export const launch: NonNullable<Context['launch']> = (program, args, cwd, env) => {
  const { name, ext } = parse(program);
  const agent = agentNamed(name);
  const options = { name: agent ? AGENT_TITLES[agent] : name, cwd, env, isTransient: true };
  // Windows starts a batch file through cmd, which would read the prompt as commands. The command line escapes it.
  const isBatch = /^\.(?:cmd|bat)$/i.test(ext);
  const terminal = vscode.window.createTerminal(
    isBatch ? options : { ...options, shellPath: program, shellArgs: [...args] },
  );
  const thread = env.HANDSHAKE_RESUMED ? ` --thread ${env.HANDSHAKE_RESUMED}` : '';
  if (isBatch) terminal.sendText(`handshake resume ${agent ?? 'cursor'}${thread}`);
  terminal.show();
  return Promise.resolve(0);
};
