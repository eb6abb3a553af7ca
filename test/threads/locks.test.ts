import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { isAlive } from '../../src/io/lock';
import { HANDSHAKE, hooked } from '../assistants/support';
import { Sandbox } from '../support/sandbox';

describe('a hook that was killed while it held a lock', () => {
  it('counts as dead though no parent has collected it', async function () {
    if (process.platform !== 'linux') this.skip();
    const parent = spawn('sh', ['-c', 'sleep 600 & echo $!; exec sleep 600']);
    try {
      const pid = Number(String((await once(parent.stdout, 'data'))[0]));
      while (!fs.readFileSync(`/proc/${parent.pid}/comm`, 'utf8').startsWith('sleep')) await pause(10);
      assert.equal(isAlive(pid), true);
      process.kill(pid, 'SIGKILL');
      while (!fs.readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ')) await pause(10);
      assert.equal(isAlive(pid), false);
    } finally {
      parent.kill();
    }
  });

  it('on another machine does not keep the handover from being read', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    hooked(project, 'a').send('UserPromptSubmit', { prompt: 'Move the invoices to whole cents' });
    const lock = project.path('.git/handshake/index/root/threads.lock');
    fs.mkdirSync(lock, { recursive: true });
    fs.writeFileSync(join(lock, '1.elsewhere.x'), '');
    assert.match((await project.call('handover')).context, /Move the invoices to whole cents/);
  });
});
