// OpenCode, through its plugin: the handover out of a killed session and into a new one, rules, guards and compaction.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { occurrences } from '../world.mjs';

const REQUEST = 'Make the "cart" total add up in whole cents';
const RULE = 'Never edit db/migrations/ again.';
const FAILING_TEST = `console.log('not ok 1 - the total is whole cents'); process.exit(1);`;

const inTurn =
  (...replies) =>
  () =>
    replies.shift() ?? { text: 'Done.' };

export default async function ({ home, root, model, handshake, start, session }, check) {
  const transcripts = () => fs.readdirSync(join(home, '.local', 'share', 'opencode', 'handshake'));
  const write = (path) => ({ tool: 'write', input: { filePath: join(root, path), content: 'x\n' } });
  const bash = (command) => ({ tool: 'bash', input: { command, description: 'Run it' } });
  fs.mkdirSync(join(root, 'db', 'migrations'), { recursive: true });
  fs.writeFileSync(join(root, 'db', 'migrations', '1.sql'), 'old\n');
  fs.writeFileSync(join(root, 'cart.test.js'), FAILING_TEST);
  fs.writeFileSync(join(root, 'package.json'), JSON.stringify({ scripts: { test: 'node cart.test.js' } }));
  handshake('connect', 'claude', 'opencode');

  await check("Claude Code is handed a killed OpenCode session's request, edit and failing check", async () => {
    const replies = [write('cart.js'), bash('npm test')];
    const client = start('opencode', REQUEST);
    model.script = () => replies.shift() ?? void client.kill();
    assert.equal((await client.ended).signal, 'SIGKILL', client.output());
    const { context } = JSON.parse(handshake('handover', '--json'));
    for (const fact of [REQUEST, 'cart.js', 'npm test', 'the total is whole cents'])
      assert.ok(context.includes(fact), context);
    const script = inTurn(
      { tool: 'Bash', input: { command: 'npm test' } },
      { text: 'The rounding in cart.js is what is left.' },
    );
    const [first] = await session('claude', 'Go on', script, { args: ['Bash'] });
    assert.match(first, /## Handover.*Last at work: opencode.*the total is whole cents/s);
  });

  await check("OpenCode is handed Claude Code's report, and leaves no copy of its own messages", async () => {
    const before = transcripts();
    const [first] = await session('opencode', 'Go on', inTurn());
    assert.equal(occurrences(first, 'The rounding in cart.js is what is left.'), 1);
    assert.deepEqual(transcripts(), before);
  });

  await check("a guard stops OpenCode's edit and its command", async () => {
    handshake('rule', 'add', RULE);
    const script = inTurn(write('db/migrations/1.sql'), bash('echo new > db/migrations/1.sql'), write('allowed.js'));
    const { messages } = JSON.parse((await session('opencode', 'Change the schema', script)).at(-1));
    const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content.includes(RULE));
    assert.deepEqual(results, [true, true, false]);
    assert.equal(fs.readFileSync(join(root, 'db', 'migrations', '1.sql'), 'utf8'), 'old\n');
    assert.ok(fs.existsSync(join(root, 'allowed.js')));
  });

  await check('a resumed OpenCode session has the context once', async () => {
    const [first] = await session('opencode', 'And now?', inTurn(), { args: ['--continue'] });
    const system = JSON.stringify(JSON.parse(first).messages.filter(({ role }) => role === 'system'));
    assert.deepEqual([occurrences(first, 'Change the schema') > 0, occurrences(system, `- ${RULE}`)], [true, 1]);
  });

  await check('OpenCode gets its continuation note back after a compaction', async () => {
    const requests = await session('opencode', 'Fill the context', inTurn({ ...bash('true'), tokens: 99_000 }));
    assert.equal(occurrences(requests.at(-1), 'This session was compacted'), 1);
  });

  await check("the copy of the killed session's messages went when it was read", () => {
    assert.deepEqual(transcripts(), []);
  });

  await check('no hook has failed', () => assert.deepEqual(JSON.parse(handshake('doctor', '--json')).errors, []));
}
