// Each client as a person uses it, in a terminal: a request, a command of their own, a skill, and the exit.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { occurrences, SHELL } from '../world.mjs';

const REQUEST = 'Add a discount to the cart';
const SKILL =
  '---\nname: shine\ndescription: Polishes a module\n---\nPolish $ARGUMENTS.\n\nNever use lodash in this project.';
const RED = `console.log('not ok 1 - whole cents'); process.exit(1);`;
const GREEN = `console.log('ok 1 - whole cents\\n1..1\\n# tests 1\\n# pass 1\\n# fail 0');`;

export default async function ({ root, model, handshake, inTerminal }, check) {
  const write = (path, text) => {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  };
  write('package.json', JSON.stringify({ scripts: { test: 'node cart.test.js' } }));
  write('.npmrc', 'update-notifier=false');
  for (const folder of ['.agents', '.claude']) write(`${folder}/skills/shine/SKILL.md`, SKILL);
  write('.gemini/commands/polish.toml', 'prompt = "Polish {{args}}. Never use lodash in this project."');
  const handover = () => handshake('handover');

  for (const [name, shell] of Object.entries(SHELL)) {
    await check(`in ${name}'s terminal, the user's command counts and a skill's text does not`, async () => {
      const command = { codex: '$shine', gemini: '/polish' }[name] ?? '/shine';
      handshake('connect', name);
      write('cart.test.js', RED);
      const replies = [shell('npm test'), { text: 'The test is red.' }];
      model.script = (body) => replies.shift() ?? { text: body.includes('lodash') ? 'It shines.' : 'I see.' };
      const terminal = await inTerminal(name);
      try {
        await terminal.enter(REQUEST);
        await terminal.until(/The test is red/);
        await terminal.until(() => /`npm test` FAILED.*The test is red/s.test(handover()));
        write('cart.test.js', GREEN);
        await terminal.enter('!npm test');
        await terminal.until(name === 'claude' ? /I see/ : /# fail 0/);
        if (name === 'gemini') await terminal.press('Escape');
        await terminal.enter(`${command} tax.js`);
        await terminal.until(/It shines/);
        assert.doesNotMatch(terminal.screen, /keep rule/);
        await terminal.enter('/exit');
        await terminal.until(() => terminal.screen === undefined);
      } finally {
        terminal.close();
      }
      const text = handover();
      assert.match(text, /`npm test` passed/);
      assert.deepEqual(
        [REQUEST, `"${command} tax.js"`, '- "'].map((part) => occurrences(text, part)),
        [1, 1, 2],
        text,
      );
      assert.doesNotMatch(handshake('boot', '--peek') + handshake('review'), /lodash/);
    });
    handshake('forget', '--all');
    handshake('disconnect', name);
  }

  await check('no hook has failed', () => assert.deepEqual(JSON.parse(handshake('doctor', '--json')).errors, []));
}
