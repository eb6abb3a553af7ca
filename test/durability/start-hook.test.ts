import assert from 'node:assert/strict';
import { join } from 'node:path';
import { HANDSHAKE, hooked } from '../assistants/support';
import { Sandbox } from '../support/sandbox';

describe('a start hook that is killed', () => {
  it('at any step leaves the context to the next prompt, and one that finishes does not', () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const preload = `--require ${JSON.stringify(join(__dirname, 'kill-at.cjs'))}`;
    for (let step = 1; ; step += 3) {
      const input = JSON.stringify({ hook_event_name: 'SessionStart', session_id: `s${step}`, source: 'startup' });
      const env = { KILL_AT: String(step), NODE_OPTIONS: preload };
      const { signal, stdout } = project.cli(['hook', 'claude'], { input, env });
      const next = hooked(project, `s${step}`).prompt('Price the cart');
      assert.match(stdout + next, /Prices are whole cents/, `killed at step ${step}`);
      if (signal) continue;
      assert.doesNotMatch(next, /Prices are whole cents/);
      break;
    }
  });
});
