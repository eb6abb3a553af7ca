// A correction typed into one client becomes a rule that stops all four.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { occurrences, SHELL } from '../world.mjs';

const RULE = 'Never touch src/records/ again.';
const ASKING = "Don't commit without asking.";
const CLIENTS = ['claude', 'codex', 'gemini', 'copilot'];

/** How each client's model makes a file. */
const TOOLS = {
  claude: {
    write: (file_path) => ({ tool: 'Write', input: { file_path, content: 'new\n' } }),
  },
  codex: {
    write: (path) =>
      SHELL.codex(`apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+new\n*** End Patch\nEOF`),
  },
  gemini: {
    write: (file_path) => ({ tool: 'write_file', input: { file_path, content: 'new\n' } }),
  },
  copilot: {
    write: (path) => ({ tool: 'create', input: { path, file_text: 'new\n' } }),
  },
};

export default async function ({ root, run, handshake, handshakeFile, session }, check) {
  const records = join(root, 'src', 'records');
  fs.mkdirSync(records, { recursive: true });
  fs.writeFileSync(join(records, 'ledger.js'), 'old\n');
  run('git', 'config', 'user.name', 'Test');
  run('git', 'config', 'user.email', 'test@example.com');
  run('git', 'add', '-A');
  run('git', 'commit', '-qm', 'Start');
  handshake('connect', ...CLIENTS);

  const work = (name, prompt, ...calls) =>
    session(name, prompt, () => calls.shift() ?? { text: 'OK' }, { args: name === 'claude' ? ['Write', 'Bash'] : [] });

  await check("a script's prompt gives no rule", async () => {
    for (const name of ['claude', 'codex']) await work(name, 'Write a commit message. Never use the passive voice.');
    assert.deepEqual(JSON.parse(handshake('review', '--json')).proposals, []);
  });

  await check("a correction typed into Gemini CLI is proposed, and quoted in Codex's boot", async () => {
    await work('gemini', `That broke the ledger. ${RULE} Now add the tax.`);
    const [first] = await work('codex', 'Carry on');
    assert.match(first, /Said by the user in earlier work[^#]{0,40}Never touch src\/records\/ again/);
    const [proposal] = JSON.parse(handshake('review', '--json')).proposals;
    assert.equal(proposal.text, RULE);
    handshake('review', 'accept', proposal.id);
    assert.ok(handshakeFile().includes(`- ${RULE}`));
  });

  for (const name of CLIENTS) {
    await check(`${name} is stopped from editing there, by tool and by shell, and its model is told why`, async () => {
      const [{ write }, shell] = [TOOLS[name], SHELL[name]];
      const free = join(root, 'src', `${name}.js`);
      const calls = [write(join(records, 'tax.js')), shell('cd src && echo new > records/ledger.js'), write(free)];
      const requests = await work(name, 'Add the tax', ...calls);
      const told = requests.map((request) => occurrences(request, `Stopped by the repository's rule: \\"${RULE}`) > 0);
      assert.deepEqual(told, [false, true, true, true]);
      assert.deepEqual(fs.readdirSync(records), ['ledger.js']);
      assert.equal(fs.readFileSync(join(records, 'ledger.js'), 'utf8'), 'old\n');
      assert.equal(fs.readFileSync(free, 'utf8'), 'new\n');
    });
  }

  await check('`rule list` counts each stop once', () => {
    const { rules } = JSON.parse(handshake('rule', 'list', '--json'));
    assert.equal(rules.find(({ text }) => text === RULE).fired, 2 * CLIENTS.length);
  });

  handshake('rule', 'add', ASKING);
  for (const name of CLIENTS) {
    await check(`${name}, with nobody to ask, makes no commit`, async () => {
      const requests = await work(name, 'Finish up', SHELL[name]('git commit --allow-empty -m Tax'));
      assert.equal(run('git', 'log', '--format=%s'), 'Start\n');
      assert.ok(occurrences(requests.at(-1), ASKING) > occurrences(requests[0], ASKING), requests.at(-1).slice(-600));
    });
  }

  await check('no hook has failed', () => assert.deepEqual(JSON.parse(handshake('doctor', '--json')).errors, []));
}
