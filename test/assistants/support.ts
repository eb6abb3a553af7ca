import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Sandbox } from '../support/sandbox';

export const HANDSHAKE = `# Shop

## Rules

- Prices are whole cents.

## In flight

- [ ] Price the cart
`;

let serial = 0;

/** Sends one payload to the built hook, which must succeed in silence, and gives its JSON. */
export function hook(project: Sandbox, agent: string, payload: object, options = {}) {
  const { status, stdout, stderr } = project.cli(['hook', agent], { input: JSON.stringify(payload), ...options });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  assert.ok(Buffer.byteLength(stdout) < 9000);
  return stdout === '' ? undefined : JSON.parse(stdout);
}

/** A session of Claude Code or Codex. Each method gives the text that would reach the model. */
export function hooked(project: Sandbox, id: string, agent = 'claude') {
  const send = (event: string, fields = {}) =>
    hook(project, agent, { session_id: id, cwd: project.root, hook_event_name: event, ...fields })?.hookSpecificOutput
      .additionalContext ?? '';
  const turn = () => ({ [agent === 'claude' ? 'prompt_id' : 'turn_id']: `turn-${++serial}` });
  return {
    send,
    start: (source = 'startup') => send('SessionStart', { source }),
    prompt: (prompt: string) => send('UserPromptSubmit', { prompt, ...turn() }),
    stop: (reply: string) => send('Stop', { last_assistant_message: reply, ...turn() }),
    end: () => send('SessionEnd', { reason: 'other' }),
  };
}

/** Stops the clock of the project's hooks. An event counts as a repeat only if it follows its twin at once. */
export function stopClock(project: Sandbox) {
  project.env.STOPPED_AT = String(Date.now());
  project.env.NODE_OPTIONS = `--require ${JSON.stringify(join(__dirname, 'stopped-clock.cjs'))}`;
}

/** Runs a command from an assistant's settings, as the assistant would. */
export function shell(project: Sandbox, command: string, input: object, env = {}) {
  const options = { cwd: project.root, env: { ...project.env, ...env }, input: JSON.stringify(input) };
  const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { ...options, encoding: 'utf8' });
  return { status, stdout, stderr };
}

/** The project's files, without git's. */
export function projectFiles(project: Sandbox) {
  return Object.fromEntries(
    Object.entries(project.snapshot()).filter(([path]) => /^project.(?!\.git[\\/])/.test(path)),
  );
}
