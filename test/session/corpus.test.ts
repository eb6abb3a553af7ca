import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeShared, Sandbox, SHARED } from '../support/sandbox';
import { assertLinesKept, occurrences } from '../support/text';

const CORPUS = join(SHARED, 'corpus');
const ABOUT_PROTOCOLS = /hyphae|turtls|hyperdht/;

describeShared("real files as a project's handshake", () => {
  for (const name of readdirSync(CORPUS).filter((file) => file.endsWith('.md'))) {
    it(`${name} keeps its lines through boot, note and close`, async () => {
      const text = readFileSync(join(CORPUS, name), 'utf8');
      const project = new Sandbox({ 'HANDSHAKE.md': text });
      const { file } = await project.call('boot');
      await project.call('note', { kind: 'task', text: 'Paint the fence' });
      await project.call('close');
      assertLinesKept(text, project.read());
      assert.equal(file, ABOUT_PROTOCOLS.test(name) ? '.handshake/HANDSHAKE.md' : 'HANDSHAKE.md');
      if (ABOUT_PROTOCOLS.test(name)) assert.equal(project.read(), text);
      const { context, tokens } = await project.call('boot');
      // A file that is wrapped in a code fence is not edited, so its note waits.
      assert.equal(occurrences(context, text.startsWith('```') ? '- task: Paint the fence' : '[ ] Paint the fence'), 1);
      assert.ok(tokens <= 1500);
    });
  }
});
