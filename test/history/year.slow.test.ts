import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { linesOf, project, session, texts } from '../support/projects';

const SESSIONS = 1000;
const TOPICS = ['queue', 'cache', 'invoices', 'thumbnails', 'webhooks', 'sitemap', 'coupons'];

describe('a simulated year', function () {
  this.timeout(900_000);

  it('leaves a short handshake with every open task, and every early decision within reach', async () => {
    const sandbox = project({}, { git: false });
    const [open, decisions] = [[], []];
    for (let n = 0; n < SESSIONS; n++) {
      const notes = [`task Job ${n}.`, ...(n > 0 && n % 40 !== 1 ? [`done Job ${n - 1}.`] : [])];
      if (n % 40 === 0 || n === SESSIONS - 1) open.push(`Job ${n}.`);
      if (n % 3 === 0) decisions.push(`The ${TOPICS[n % 7]} use plan p${n}`);
      if (n % 3 === 0) notes.push(`decision ${decisions.at(-1)}`);
      await session(sandbox, notes);
      assert.ok(linesOf(sandbox.read()).length < 200, `session ${n}`);
      sandbox.advance((365 * 24 * 60) / SESSIONS);
    }
    assert.deepEqual(texts((await sandbox.call('status')).tasks.active), open);
    assert.deepEqual(sandbox.warnings, []);

    const recallsEarlyOnes = async () => {
      for (const decision of decisions.slice(0, 5)) {
        assert.ok(!sandbox.read().includes(`${decision}\n`));
        assert.equal((await sandbox.call('recall', { query: decision.slice(4) })).results[0].text, decision);
      }
    };
    await recallsEarlyOnes();
    // A fresh clone has the archive and no journal.
    fs.rmSync(sandbox.path('.handshake/local'), { recursive: true });
    await recallsEarlyOnes();
  });
});
