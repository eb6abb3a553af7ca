import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { slotsAround } from '../../src/core/schedule/timetable';
import { project } from '../support/projects';

const NEW_YORK = 'timezone: America/New_York\n';
const run = async (sandbox) => (await sandbox.call('schedule run')).ran.map(({ name }) => name);

async function booted(config = NEW_YORK, options = {}) {
  const sandbox = project({}, { config, ...options });
  await sandbox.call('boot');
  return sandbox;
}

/** When each job ran, asked every half hour for three days. */
async function timeline(sandbox) {
  await run(sandbox);
  const seen = [];
  for (let step = 0; step < 144; step++) {
    sandbox.advance(30);
    for (const name of await run(sandbox)) seen.push(`${sandbox.clock.toISOString().slice(5, 16)} ${name}`);
  }
  return seen;
}

describe('the schedule', () => {
  it('runs at 04:00, 04:30 and 06:00 on the wall clock across the spring change', async () => {
    assert.deepEqual(await timeline(await booted(NEW_YORK, { at: '2026-03-06T17:00Z', git: false })), [
      '03-07T09:00 refresh',
      '03-07T09:30 staleness',
      '03-07T11:00 brief',
      '03-08T08:00 refresh',
      '03-08T08:30 staleness',
      '03-08T10:00 brief',
      '03-09T08:00 refresh',
      '03-09T08:30 staleness',
      '03-09T10:00 brief',
    ]);
  });

  it('runs once in the hour that autumn repeats, and not at all when turned off', async () => {
    const config = `${NEW_YORK}schedule: { refresh: "1:30", staleness: false }`;
    assert.deepEqual(await timeline(await booted(config, { at: '2026-10-30T17:00Z', git: false })), [
      '10-31T05:30 refresh',
      '10-31T10:00 brief',
      '11-01T05:30 refresh',
      '11-01T11:00 brief',
      '11-02T06:30 refresh',
      '11-02T11:00 brief',
    ]);
  });

  it('has one slot a day all year, also at a time that spring skips', () => {
    for (const timezone of ['America/New_York', 'Europe/Berlin', 'Australia/Lord_Howe']) {
      const slots = new Set();
      for (const from of ['2026-03-06', '2026-03-27', '2026-04-03', '2026-10-02', '2026-10-23', '2026-10-30']) {
        for (let hours = 0; hours <= 96; hours += 8)
          slots.add(
            slotsAround(
              { hour: 2, minute: 15, timezone },
              new Date(Date.parse(from) + (hours + 12) * 3_600_000),
            ).last.getTime(),
          );
      }
      assert.equal(slots.size, 6 * 5, timezone);
    }
  });

  it('runs missed jobs once on waking, however many processes ask', async () => {
    const sandbox = await booted();
    await run(sandbox);
    const ask = async () => {
      const child = sandbox.start(['schedule', 'run', '--json']);
      const [output] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
      return JSON.parse(output.join('')).ran.map(({ name }) => name);
    };
    assert.deepEqual((await Promise.all([ask(), ask(), ask()])).flat(), ['refresh', 'staleness', 'brief']);
  });

  it('keeps an untouched project fresh and lets a changed one go stale', async () => {
    const sandbox = await booted();
    sandbox.commit('Add the handshake');
    sandbox.advance(5 * 24 * 60);
    await run(sandbox);
    assert.equal((await sandbox.call('status')).health, 100);
    assert.equal(sandbox.git('status', '--porcelain'), '');

    sandbox.commit('Work', { 'a.js': '' });
    sandbox.advance(2 * 24 * 60);
    await run(sandbox);
    assert.match(
      sandbox.read('.handshake/local/STALENESS.md'),
      /HANDSHAKE.md is stale \(medium\). Updated 2 days ago, 1 commit since/,
    );
  });

  it('tries a failed job again after an hour, and one whose process died', async () => {
    const sandbox = await booted();
    sandbox.write({ '.handshake/local/brief.json': '{"version": 9}' });
    assert.match(await sandbox.show('schedule run'), /brief failed: brief.json is in format 9/);
    assert.deepEqual(await run(sandbox), []);
    const path = '.handshake/local/schedule.json';
    sandbox.write({ '.handshake/local/brief.json': '', [path]: sandbox.read(path).replace('"done"', '"running"') });
    sandbox.advance(60);
    assert.deepEqual(await run(sandbox), ['refresh', 'brief']);
  });

  it('creates nothing in a project without a handshake', async () => {
    const sandbox = project();
    await assert.rejects(run(sandbox), /has no handshake/);
    assert.equal(sandbox.git('status', '--porcelain', '--ignored'), '');
  });
});

if (process.platform === 'linux') {
  describe('schedule install', () => {
    const CRONTAB =
      'if [ "$1" = - ]; then /bin/cat > "$HOME/tab"; elif [ -f "$HOME/tab" ]; then /bin/cat "$HOME/tab"; else echo "no crontab for you" >&2; exit 1; fi';

    /** PATH holds the stand-ins alone, so the machine's own schedulers are out of reach. */
    async function machine(programs, config = NEW_YORK) {
      const sandbox = await booted(config, { name: "Zoë's 100% $shop" });
      sandbox.env.PATH = join(sandbox.folder, 'bin');
      fs.mkdirSync(sandbox.env.PATH);
      for (const [name, script] of Object.entries(programs))
        fs.writeFileSync(join(sandbox.env.PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
      return sandbox;
    }

    it("adds one working line to the crontab, and gives the user's own back byte for byte", async () => {
      const sandbox = await machine({ crontab: CRONTAB }, 'schedule: { brief: "06:10" }');
      const [path, own] = [join(sandbox.home, 'tab'), Buffer.from('# caf\xe9\n@daily backup\n', 'latin1')];
      fs.writeFileSync(path, own);
      await sandbox.call('schedule install');
      assert.equal((await sandbox.call('schedule install')).installed, 'cron');
      const [, command] = /^0,10,15,30,45 \* \* \* \* (.*)\n$/.exec(
        fs.readFileSync(path).subarray(own.length).toString(),
      );
      assert.doesNotMatch(command, /(?<!\\)%/);
      execFileSync('/bin/sh', ['-c', command.replaceAll('\\%', '%')], { env: { HOME: sandbox.home } });
      assert.ok(sandbox.exists('.handshake/local/CAPTAIN_BRIEF.md'));

      assert.deepEqual((await sandbox.call('schedule remove')).removed, ['cron']);
      assert.ok(fs.readFileSync(path).equals(own));
      assert.deepEqual((await sandbox.call('schedule remove')).removed, []);
    });

    it('leaves a crontab alone that it cannot read', async () => {
      const sandbox = await machine({
        crontab: '[ "$1" = - ] && : > "$HOME/written"; echo "Permission denied" >&2; exit 1',
      });
      await assert.rejects(sandbox.call('schedule install'), /Permission denied/);
      assert.ok(!fs.existsSync(join(sandbox.home, 'written')));
    });

    it('prefers a systemd timer, in the time zone and persistent', async () => {
      const sandbox = await machine({ systemctl: 'echo "$@" >> "$HOME/calls"', crontab: CRONTAB });
      const [service, timer] = (await sandbox.call('schedule install')).definitions.map(({ path }) => path);
      assert.ok(service.startsWith(join(sandbox.home, '.config/systemd/user')));
      assert.match(fs.readFileSync(service, 'utf8'), /schedule run -C ".*Zoë's 100%% \$\$shop"/);
      assert.match(fs.readFileSync(timer, 'utf8'), /OnCalendar=\*-\*-\* 04:30:00 America\/New_York[^]*Persistent=true/);
      await sandbox.call('schedule remove');
      assert.match(
        fs.readFileSync(join(sandbox.home, 'calls'), 'utf8'),
        /enable --now handshake-\w+\.timer[^]*disable --now/,
      );
      assert.ok(!fs.existsSync(service) && !fs.existsSync(timer));
    });

    it('says so when there is no scheduler, and marks the definitions that are untested', async () => {
      const sandbox = await machine({});
      await assert.rejects(sandbox.call('schedule install'), /neither a systemd user session nor crontab/);
      for (const system of ['launchd', 'windows'])
        assert.match(
          await sandbox.show('schedule install', { system, print: true }),
          /<!-- This definition is untested[^]*load it with/,
        );
      assert.deepEqual(fs.readdirSync(sandbox.home), []);
      assert.equal((await sandbox.call('schedule install', { system: 'windows' })).outcome, 'generated');
      assert.match(await sandbox.show('schedule remove'), /schtasks \/Delete/);
    });
  });
}
