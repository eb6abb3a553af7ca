// A turn that a rate limit cuts off ends like any other.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';

export default async function ({ home, root, env, model, handshake, start }, check) {
  handshake('connect', 'claude');
  // The launcher, with a record of the events that pass through it.
  const [launcher, log] = [join(home, '.obi', 'bin', 'handshake'), join(home, 'events')];
  const script = fs.readFileSync(launcher, 'utf8');
  fs.writeFileSync(
    launcher,
    script.replace(/^ELECTRON.*/m, (line) => `tee -a "${log}" | ${line}`),
  );

  await check('Claude Code reports a rate limit, and the handover says that the turn ended in an error', async () => {
    env.CLAUDE_CODE_MAX_RETRIES = '0';
    const replies = [{ tool: 'Write', input: { file_path: join(root, 'cents.js'), content: 'new\n' } }];
    model.script = () => replies.shift() ?? { status: 429 };
    await start('claude', 'Move the invoices to whole cents', { args: ['Write'] }).ended;
    assert.match(fs.readFileSync(log, 'utf8'), /"hook_event_name":"StopFailure"/);
    const { context } = JSON.parse(handshake('handover', '--json'));
    assert.match(context, /Move the invoices to whole cents/);
    assert.match(context, /cut off by an error/);
  });
}
