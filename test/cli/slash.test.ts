import assert from 'node:assert/strict';
import { suggestionFor } from '../../src/extension/suggestions';
import { readSlash, renderInChat, toSlash, withSlashes } from '../../src/extension/turn/slash';
import { PLAIN } from '../../src/operations/format';
import { operationNamed } from '../../src/operations/registry';

describe('a command line that a text names, in chat', () => {
  for (const [line, slash] of Object.entries({
    unpause: '/unpause',
    boot: '/handshake',
    recall: '/recall',
    'recall WORDS': '/recall WORDS',
    'review accept ID': '/review accept ID',
    'lesson drop ID': '/lessons drop ID',
    'threads --all': '/threads --all',
    'thread done t-1a2b3c': '/threads done t-1a2b3c',
    'handover --thread t-1a2b3c': '/handover --thread t-1a2b3c',
    'resume claude --thread ID': '/resume claude --thread ID',
    'rule list': '/rule',
    'rule add TEXT': '/rule add TEXT',
    'rule allow r1': '/rule allow r1',
    'check --fix': '/check --fix',
    'compress --yes': '/compress --yes',
    'uninstall --user --yes': '/uninstall --user --yes',
    'forget --all': '/forget --all',
    'profile undo': '/profile undo',
  }))
    it(`is ${slash}`, () => assert.equal(toSlash(`handshake ${line}`), slash));

  it('stays where chat cannot do it', () => {
    const text =
      'Run `handshake trust --yes`, `handshake threads --json`, `handshake boot --peek`, `handshake lessons nonsense` or `npm test`.';
    assert.equal(withSlashes(text), text);
  });

  for (const [line, command] of Object.entries({
    connect: 'connect',
    'connect codex': 'connect',
    'connect codex --user': 'connectUser',
    disconnect: 'disconnect',
    'disconnect claude --user': 'disconnectUser',
    doctor: 'doctor',
    refresh: 'refresh',
    'trust --yes': 'trust',
    'new crew': 'new',
    'new convention': 'new',
    'modemx inbox': 'showModemx',
  }))
    it(`has a button for ${line}`, () =>
      assert.equal(suggestionFor(`handshake ${line}`)?.command, `handshake.${command}`));

  it("stays in a user's own words", () => {
    const result = { text: 'Run `handshake check`', file: 'HANDSHAKE.md', list: 'Next', outcome: 'written' };
    const { markdown, said } = renderInChat(operationNamed('note'), { input: {}, result }, PLAIN);
    assert.match(markdown, /`handshake check`/);
    assert.equal(said, '');
  });
});

describe('a slash command', () => {
  const read = (name, typed) => {
    const { operation, input } = readSlash(name, typed);
    return [operation.name, JSON.parse(JSON.stringify(input))];
  };

  it('takes free text as text', () => {
    assert.deepEqual(read('note', 'Drop --session x'), ['note', { kind: 'task', text: 'Drop --session x' }]);
    assert.deepEqual(read('forget', '--text Acme Corp'), ['forget', { text: 'Acme Corp' }]);
  });

  it('renames and deletes a task, and forgets a thread', () => {
    for (const typed of ["rename rider's fare -> Round it", `rename "rider's fare" Round it`])
      assert.deepEqual(read('task', typed), ['task rename', { task: "rider's fare", text: 'Round it' }]);
    assert.deepEqual(read('task', 'delete the cart'), ['task delete', { task: 'the cart' }]);
    assert.throws(() => read('task', 'rename the cart'), /Say which task/);
    assert.deepEqual(read('threads', 'forget t-1a2b3c'), ['forget', { thread: 't-1a2b3c' }]);
  });
});
