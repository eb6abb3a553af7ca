import assert from 'node:assert/strict';
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { format } from 'prettier';
import { Sandbox } from '../support/sandbox';
import { occurrences } from '../support/text';

async function afterNotes(text, ...notes) {
  const project = new Sandbox({ 'HANDSHAKE.md': text }, { git: false });
  project.clock = new Date(2027, 0, 2, 12);
  for (const [kind, words] of notes) await project.call('note', { kind, text: words });
  return project.read();
}
const DONE = '(done 2027-01-02, said user)';

describe('note', () => {
  it("adds a task in the list's own style", async () => {
    assert.equal(
      await afterNotes('## Ongoing Tasks\n\n*   [ ] One\n\n## Misc\n', ['task', 'Two']),
      '## Ongoing Tasks\n\n*   [ ] One\n*   [ ] Two\n\n## Misc\n',
    );
    assert.equal(await afterNotes('## Next Steps\n1. One', ['next', 'Two']), '## Next Steps\n1. One\n2. [ ] Two\n');
  });

  it('moves a finished task whole, with who said so', async () => {
    const before = '## In flight\n\n1. Price the\n   cart\n   - in cents\n2. Other\n\n## Done\n\n- [x] Old\n';
    assert.equal(
      await afterNotes(before, ['done', 'THE CART']),
      `## In flight\n\n2. Other\n\n## Done\n\n- [x] Old\n- [x] Price the\n  cart ${DONE}\n  - in cents\n`,
    );
  });

  it('keeps the rest of a list when the item directly under a label leaves it', async () => {
    const rest = `\n\n## Done\n\n- [x] One ${DONE}\n`;
    for (const [before, after] of [
      ['**In Progress**\n1. One\n2. Two', '**In Progress**\n\n2. Two'],
      ['## Next\nIn order:\n1. One\n2. Two', '## Next\nIn order:\n\n2. Two'],
      ['## Next\nIn order:\n- One\n---\nText', '## Next\nIn order:\n\n---\nText'],
      ['## Next\n1. One\n2. Two', '## Next\n2. Two'],
      ['## Next\nIn order:\n1. Zero\n2. One\n3. Two', '## Next\nIn order:\n1. Zero\n3. Two'],
    ])
      assert.equal(await afterNotes(`${before}\n`, ['done', 'One']), after + rest);
    assert.match(
      await afterNotes('## Next\n- [ ] Cart\n  1. [ ] One\n  2. [ ] Two\n', ['park', 'One']),
      /Cart\n\n {2}2\. \[ \] Two/,
    );
  });

  it('finishes and resumes tasks whose list is named by a bullet', async () => {
    const text = '## Context\n\n- In flight:\n  - Cart\n  - Tax\n- Parked:\n  - Dark mode\n';
    assert.equal(
      await afterNotes(text, ['done', 'cart'], ['task', 'Dark mode']),
      `## Context\n\n- In flight:\n  - [x] Cart ${DONE}\n  - Tax\n- Parked:\n\n### In flight\n\n- [ ] Dark mode\n`,
    );
  });

  it('settles an open question, but only where no task fits', async () => {
    const text = '## In flight\n\n- [ ] Add tax\n\n## Open questions\n\n- Which tax applies?\n- Which bank?\n';
    assert.equal(
      await afterNotes(text, ['done', 'bank'], ['done', 'tax'], ['done', 'Which bank?']),
      `## In flight\n\n## Open questions\n\n- Which tax applies?\n\n## Done\n\n- [x] Which bank? ${DONE}\n- [x] Add tax ${DONE}\n`,
    );
    await assert.rejects(
      afterNotes(text, ['done', 'which']),
      /fits 2 open questions: "Which tax applies\?"; "Which bank/,
    );
  });

  it('ticks a subtask where it is', async () => {
    assert.equal(
      await afterNotes('## In flight\n- [ ] Cart\n  - [ ] Tax\n', ['done', 'tax']),
      `## In flight\n- [ ] Cart\n  - [x] Tax ${DONE}\n`,
    );
  });

  it('parks, resumes and reopens a task without doubling it', async () => {
    const text = await afterNotes(
      '## In flight\n\n- [ ] Add tax\n',
      ['park', 'tax'],
      ['task', 'add tax'],
      ['done', 'tax'],
      ['task', 'Add tax'],
      ['task', 'Add tax'],
    );
    assert.equal(text, '## In flight\n\n- [ ] Add tax\n\n## Parking lot\n\n## Done\n');
  });

  it('never writes into Rules or an old session', async () => {
    const before = '## Rules\n\n### Critical\n\n- Ours\n\n## Session Log\n\n### In flight\n\n- [ ] Old\n';
    assert.equal(
      await afterNotes(before, ['critical', 'A'], ['task', 'B']),
      `${before}\n## Critical context\n\n- A\n\n## In flight\n\n- [ ] B\n`,
    );
  });

  it('lists the candidates instead of choosing, and finishes nothing twice', async () => {
    const project = new Sandbox({
      'HANDSHAKE.md': '## In flight\n- [ ] Fix login\n- [ ] Fix login page\n- [ ] Fix logout\n',
    });
    await assert.rejects(
      project.call('note', { kind: 'done', text: 'log' }),
      /fits 3 open tasks: "Fix login"; "Fix login page"; "Fix logout"/,
    );
    await assert.rejects(project.call('note', { kind: 'done', text: 'signup' }), /No open task fits/);
    assert.equal(project.git('diff'), '');
    for (let times = 0; times < 2; times++) await project.call('note', { kind: 'done', text: 'fix login' });
    assert.deepEqual(
      (await project.call('status')).tasks.active.map(({ text }) => text),
      ['Fix login page', 'Fix logout'],
    );
  });

  it('keeps a secret out of every file', async () => {
    const project = new Sandbox();
    const secret = ['ghp', 'a1B2c3'.repeat(6)].join('_');
    await project.call('note', { kind: 'task', text: `Rotate ${secret}` });
    await project.call('close', { summary: `Saw ${secret}.` });
    assert.match(project.read(), /Rotate \[redacted\]/);
    assert.ok(!JSON.stringify(project.snapshot()).includes(secret));
  });

  const ENCODINGS = {
    'a BOM and CRLF': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
    'UTF-16 LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'UTF-16 BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
    'Windows-1252': (text) => Buffer.from(text.replaceAll('Φ', '&#934;'), 'latin1'),
  };
  for (const [name, encode] of Object.entries(ENCODINGS)) {
    it(`writes a file with ${name} back as it was saved, mode included`, async () => {
      const text = '---\nupdated: 2020-01-01\n---\n## In flight\n- [ ] Café\n';
      const [clean, saved] = [text, encode(text)].map(
        (content) => new Sandbox({ 'HANDSHAKE.md': content }, { git: false }),
      );
      chmodSync(saved.path('HANDSHAKE.md'), 0o640);
      for (const project of [clean, saved, clean, saved]) {
        project.clock = new Date('2027-01-02T12:00:00Z');
        await project.call('note', { kind: 'task', text: 'Measure Φ' });
        await project.call('close');
      }
      assert.deepEqual(readFileSync(saved.path('HANDSHAKE.md')), encode(clean.read()));
      assert.equal(statSync(saved.path('HANDSHAKE.md')).mode & 0o777, 0o640);
      assert.deepEqual((await saved.call('status')).tasks, (await clean.call('status')).tasks);
    });
  }
});

describe('close', () => {
  it('summarises in three sentences, commits included, and writes the five parts', async () => {
    const project = new Sandbox();
    await project.call('boot');
    const notes = {
      task: 'Cart',
      done: 'Cart',
      next: 'Tax',
      park: 'Gifts',
      critical: 'Live data',
      decision: 'Use SQLite. It is small.',
      blocked: 'Keys',
    };
    for (const [kind, text] of Object.entries(notes)) await project.call('note', { kind, text });
    project.commit('Only the handshake');
    project.commit('Price the cart', { 'cart.js': '' });
    const { summary, continuation } = await project.call('close');
    assert.match(
      summary,
      /^Finished "Cart"; planned "Tax"; was blocked on "Keys"[^.]*\. Decided [^.]*\. Made 1 commit: "Price the cart"\.$/,
    );
    assert.ok(project.read().includes(summary));
    assert.match(
      readFileSync(continuation, 'utf8'),
      /## Last session\n\nFinished[^]*## In flight\n\n.*Keys[^]*## Parking lot\n\n.*Gifts[^]*## Next\n\n.*Tax[^]*## Critical context\n\n- Live data/,
    );
  });

  it('does not call a file unchanged that it has just created, nor does a refresh', async () => {
    assert.equal((await new Sandbox().call('close')).outcome, 'written');
    assert.equal((await new Sandbox().call('refresh')).files[0].outcome, 'written');
  });

  it('finishes no task because a commit names it', async () => {
    const project = new Sandbox();
    await project.call('note', { kind: 'task', text: 'Price the cart' });
    project.commit('Price the cart', { 'cart.js': '' });
    await project.call('close');
    assert.match(project.read(), /- \[ \] Price the cart/);
  });

  it('keeps three sentences of a given summary in the file, and all of it in the note', async () => {
    const project = new Sandbox();
    const { continuation } = await project.call('close', { summary: 'One, e.g. this. Two!\nThree. Four.' });
    assert.match(project.read(), /: One, e\.g\. this\. Two! Three\.\n/);
    assert.match(readFileSync(continuation, 'utf8'), /Three\. Four\./);
  });

  it('lets what the user deleted stay deleted', async () => {
    const project = new Sandbox();
    await project.call('note', { kind: 'decision', text: 'Use Mongo' });
    project.write({ 'HANDSHAKE.md': project.read().replace('- Use Mongo\n', '') });
    await project.call('close');
    assert.doesNotMatch((await project.call('boot')).context + project.read(), /Mongo/);
  });

  it('keeps both of two sessions that started from the same file, and lists a commit once', async () => {
    const project = new Sandbox();
    for (const session of ['a', 'b']) await project.call('boot', { session });
    project.commit('Shared work', { 'a.js': '' });
    for (const session of ['a', 'b'])
      await project.call('note', { kind: 'decision', text: `Choice ${session}`, session });
    for (const session of ['a', 'b']) await project.call('close', { session });
    assert.match(project.read(), /Decided "Choice b"[^]*Decided "Choice a"/);
    assert.equal(occurrences(project.read(), 'Shared work'), 1);
  });

  it('writes what Prettier would', async () => {
    const project = new Sandbox({ 'package.json': '{"name":"a_b","version":"1.0.0","scripts":{"test":"x"}}' });
    for (const kind of ['task', 'done', 'park', 'event', 'critical'])
      await project.call('note', { kind, text: kind === 'done' ? 'task' : `A ${kind}` });
    await project.call('close');
    assert.equal(await format(project.read(), { parser: 'markdown' }), project.read());
  });
});
