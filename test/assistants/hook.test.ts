import assert from 'node:assert/strict';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { text as readAll } from 'node:stream/consumers';
import { CONFIG } from '../modemx/support';
import { Sandbox } from '../support/sandbox';
import { occurrences } from '../support/text';
import { HANDSHAKE, hook, hooked, stopClock } from './support';

const peek = async (project) => (await project.call('boot', { peek: true })).context;

describe('hooks', () => {
  let project;
  beforeEach(() => (project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE, 'src/ui/a.js': '' })));

  it('boots once, hears an adjustment on its own turn, and says nothing on an ordinary one', () => {
    const session = hooked(project, 'a');
    assert.match(session.start(), /Price the cart[^]*How this user works[^]*handshake note task/);
    assert.equal(session.prompt('Add a coupon field'), '');
    assert.match(session.prompt('too fast!'), /^## Handshake, for this turn\n- .*step/i);
    assert.equal(session.start(), '');
    assert.equal(project.git('status', '--porcelain'), '');
  });

  it('tells the next assistant what a killed session was asked, reported and changed, without its secrets', async () => {
    const key = `ghp_${'a1B2'.repeat(9)}`;
    const session = hooked(project, 'a');
    project.write({ 'earlier.txt': '' });
    session.start();
    session.prompt(`${'word '.repeat(57)}${key} and more`);
    session.send('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: project.path('src/ui/a.js') } });
    project.write({ 'by-shell.txt': '' });
    session.stop(`Deployed with password=hunter2x. ${'Detail. '.repeat(500)}Next: add tests.`);
    const context = hooked(project, 'b', 'codex').prompt('continue');
    assert.match(context, /claude, just now[^]*"word [^]*unverified\)\n- Deployed [^]*Next: add tests\./);
    assert.match(context, /^- `by-shell\.txt`, `src\/ui\/a\.js`$/m);
    assert.doesNotMatch(Object.values(project.snapshot()).join(), /ghp_|hunter2x/);
    assert.equal(project.read(), HANDSHAKE);
  });

  it('counts an event once, even when its twins run side by side', async () => {
    stopClock(project);
    const twins = async (fields) => {
      const outputs = [0, 1, 2].map(() => {
        const child = project.start(['hook', 'claude']);
        child.stdin.end(JSON.stringify({ session_id: 'a', ...fields }));
        return readAll(child.stdout);
      });
      return (await Promise.all(outputs)).filter(Boolean).length;
    };
    assert.equal(await twins({ hook_event_name: 'SessionStart', source: 'startup' }), 1);
    assert.equal(await twins({ hook_event_name: 'UserPromptSubmit', prompt_id: 'p', prompt: 'too little' }), 1);
    const depth = async () => (await project.call('profile show')).profile.depth;
    const session = hooked(project, 'a');
    session.prompt('too little');
    assert.equal(await depth(), 'action-first');
    session.prompt('too little');
    assert.notEqual(await depth(), 'action-first');
  });

  it('gives a compacted session its note and adjustments back, and gives them to no other', () => {
    const session = hooked(project, 'a');
    const style = (context) => /## How this user works\n[^#]*/.exec(context)[0];
    const usual = style(session.start());
    session.prompt('too little');
    session.stop('Half of the cart is priced.');
    session.send('PreCompact', { trigger: 'auto' });
    const other = hooked(project, 'b').start();
    assert.deepEqual([other.includes('compacted'), style(other)], [false, usual]);
    const context = session.start('compact');
    assert.equal(occurrences(context, 'This session was compacted'), 1);
    assert.match(context, /unverified\)\n- Half of the cart is priced\./);
    assert.notEqual(style(context), usual);
    assert.equal(session.start('compact'), '');
  });

  it('closes at the end, once; only a prompt claims the note, and a note that comes late is still told', async () => {
    const [first, glance, next] = ['a', 'b', 'c'].map((id) => hooked(project, id));
    first.start();
    await project.call('note', { kind: 'done', text: 'Price the cart', session: 'a' });
    first.end();
    first.end();
    assert.equal(occurrences(project.read(), '(claude): Finished "Price the cart"'), 1);
    const closed = project.read();
    assert.match(glance.start(), /## Continuation note/);
    glance.end();
    assert.equal(project.read(), closed);
    assert.match(next.start(), /## Continuation note/);
    await project.call('close', { session: 'late', summary: 'Left the tax half done.' });
    assert.match(next.prompt('Go on'), /^## .*\n- Another session has closed .*: Left the tax half done\.$/);
    assert.doesNotMatch(await peek(project), /## Continuation note/);
  });

  it('announces a waiting message with the next prompt, once', async () => {
    project.write({ '.handshake/config.yaml': CONFIG });
    const session = hooked(project, 'a');
    session.start();
    try {
      await project.call('modemx send', { from: 'codex', to: 'claude', text: 'The cart is yours' });
      assert.match(session.prompt('Go on'), /MODEMX holds 1 message[^]*The cart is yours/);
      assert.equal(session.prompt('And then?'), '');
    } finally {
      await project.call('modemx stop');
    }
  });

  it('corrects on the next turn what the review of a reply found', () => {
    const session = hooked(project, 'a');
    session.start();
    session.prompt('Why does it fail?');
    session.stop('I am so sorry. I apologize for the confusion. My apologies, that was my mistake. It needs a flag.');
    assert.match(session.prompt('Which flag?'), /apolog/i);
  });

  it('boots with the first prompt of a session whose start it missed', () => {
    const session = hooked(project, 'a');
    assert.match(session.prompt('Hello'), /Price the cart/);
    assert.equal(session.start('resume'), '');
  });

  it('stays under 9,000 bytes with the next steps in it, whatever the language or the escapes', () => {
    for (const line of ['- 価格は整数のセントで保存する必要があります。', '- "\\" "\\" "\\" "\\" "\\"']) {
      const large = new Sandbox({
        'HANDSHAKE.md': `${HANDSHAKE}\n## Decisions\n\n${`${line}\n`.repeat(600)}\n## Next\n\n- [ ] Ship it\n`,
        '.handshake/config.yaml': 'budget: { tokens: 20000 }',
      });
      assert.match(hooked(large, 'a').start(), /Ship it[^]*Left out to fit the budget: .*Decisions/);
    }
  });

  it('writes only at the root when run from a folder below it', () => {
    const payload = { session_id: 'a', cwd: project.path('src/ui'), hook_event_name: 'SessionStart' };
    assert.match(hook(project, 'claude', payload).hookSpecificOutput.additionalContext, /Price the cart/);
    assert.deepEqual(fs.readdirSync(project.path('src'), { recursive: true }).length, 2);
  });

  it('does nothing where there is no handshake and no connection', async () => {
    const tls = '# Handshake\n\nThe client sends a ClientHello with a nonce and its ciphers over TCP.\n';
    const plain = new Sandbox({ 'HANDSHAKE.md': tls });
    const before = plain.snapshot();
    const session = hooked(plain, 'a');
    assert.deepEqual(
      [session.start(), session.prompt('too much'), session.stop('Hi'), session.end()],
      ['', '', '', ''],
    );
    assert.deepEqual(plain.cli(['hook', 'claude'], { input: '{' }), {
      status: 0,
      signal: null,
      stdout: '',
      stderr: '',
    });
    assert.deepEqual(plain.snapshot(), before);
    await plain.call('connect', { agents: ['claude'] });
    assert.match(session.start(), /This is your handshake, \.handshake\/HANDSHAKE\.md/);
  });

  it('exits 0 on any fault, and keeps the cause for doctor', async () => {
    const silent = project.start(['hook', 'cursor']);
    for (const [agent, input] of [
      ['claude', '[1'],
      ['codex', '{"hook_event_name":"Stop"}'],
      ['clod', '{}'],
    ]) {
      assert.deepEqual(project.cli(['hook', agent], { input }), { status: 0, signal: null, stdout: '', stderr: '' });
    }
    fs.writeFileSync(project.path('HANDSHAKE.md'), Buffer.from([0, 1, 2, 0, 0, 3, 0]));
    assert.match(hooked(project, 'a').start(), /HANDSHAKE\.md is a binary file/);
    if (process.platform !== 'linux') silent.stdin.end();
    assert.deepEqual(await once(silent, 'exit'), [0, null]);
    const report = await project.show('doctor');
    for (const cause of [
      /claude.*not a JSON object/,
      /codex.*names no usable session/,
      /no assistant "clod"/,
      /claude.*binary/,
    ])
      assert.match(report, cause);
  });

  it('does not wait for the assistant to close its input', async () => {
    const child = project.start(['hook', 'claude']);
    child.stdin.write(JSON.stringify({ session_id: 'a', hook_event_name: 'SessionStart' }));
    assert.match(await readAll(child.stdout), /Price the cart/);
  });
});
