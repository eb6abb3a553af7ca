import { HANDSHAKE, hook } from '../assistants/support';
import { Sandbox } from '../support/sandbox';

export function shop(files = {}) {
  return new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'db/migrations/1.sql': 'old\n', 'web/app.ts': '', ...files });
}

/** Sends a prompt, and gives the line that the user is shown. */
export function say(project: Sandbox, prompt: string, { agent = 'claude', session = 's', cwd = project.root } = {}) {
  const payload = { session_id: session, cwd, hook_event_name: 'UserPromptSubmit', prompt };
  return hook(project, agent, payload)?.systemMessage;
}

export async function proposedRules(project: Sandbox) {
  return (await project.call('review')).proposals.filter(({ kind }) => kind === 'rule');
}

/** What the pre-tool hook of Claude Code or Codex answers. */
export function before(project: Sandbox, agent: string, tool_name: string, tool_input: object) {
  const payload = { session_id: 's', cwd: project.root, hook_event_name: 'PreToolUse', tool_name, tool_input };
  const { permissionDecision, permissionDecisionReason, additionalContext } =
    hook(project, agent, payload)?.hookSpecificOutput ?? {};
  return { decision: permissionDecision, reason: permissionDecisionReason, text: additionalContext };
}
