// Earlier work reaches a client only when its prompt is about it, and a thread that is only named can be fetched.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';

const WORK = [
  {
    file: 'fares.js',
    request: 'Round the fares in the invoice export',
    report: 'Fares are rounded half up, as the bank does.',
  },
  {
    file: 'dates.js',
    request: 'Print the dates in the invoice export',
    report: 'Dates are in UTC, as the auditor asked.',
  },
];

export default async function ({ root, run, handshake, session }, check) {
  const commit = (subject) => {
    run('git', 'add', '-A');
    run('git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', subject);
  };
  handshake('connect', 'claude', 'codex', 'gemini');
  commit('Start');

  await check('two tasks on one branch are two threads', async () => {
    for (const { file, request, report } of WORK) {
      const patch = `*** Begin Patch\n*** Add File: ${file}\n+exports.writtenFor = '${file} of the shop';\n*** End Patch`;
      const replies = [{ tool: 'exec_command', input: { cmd: `apply_patch <<'EOF'\n${patch}\nEOF` } }];
      await session('codex', request, () => replies.shift() ?? { text: report });
      assert.ok(fs.existsSync(join(root, file)));
      commit('wip');
    }
    const { threads } = JSON.parse(handshake('threads', '--json'));
    assert.deepEqual(
      threads.map(({ goal, state }) => [goal, state]).reverse(),
      WORK.map(({ request }) => [request, 'committed']),
    );
  });

  await check('Gemini CLI, with an unrelated prompt, is not given that work', async () => {
    const [first] = await session('gemini', 'Add a favicon to the documentation site', () => ({
      text: 'Which colour?',
    }));
    assert.match(first, /This is your handshake/);
    assert.doesNotMatch(first, /as the bank does|as the auditor asked|## Handover|## Earlier work (?:on|that)/);
  });

  await check('Claude Code gets a shortlist, and fetches one thread through its tool', async () => {
    const fetch = (body) => ({
      tool: 'mcp__handshake__handover',
      input: { thread: /may be related.*?(t-\w{6}) \\"Round the fares/s.exec(body)?.[1] ?? 'none' },
    });
    const requests = await session(
      'claude',
      'The invoice export has become slow since last week',
      (body) => (body.includes('"tool_result"') ? { text: 'Read.' } : fetch(body)),
      { args: ['mcp__handshake__handover'] },
    );
    assert.deepEqual(
      requests.map((body) => body.includes('as the bank does')),
      [false, true],
    );
  });
}
