import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { joinCalls } from '../../src/core/record/tools';
import { findTranscripts } from '../../src/io/transcripts/find';
import { readTranscript, removeOwnTranscript } from '../../src/io/transcripts/read';
import { claudeRows, jsonLines } from './transcripts';

const { user, tool } = claudeRows;
const meta = (payload) => ({ type: 'session_meta', payload });
const prompt = (message) => ({ type: 'event_msg', payload: { type: 'user_message', message } });

/** A zstd frame of one block that is stored as it is. */
function packed(text) {
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0]);
  head.writeUIntLE(Buffer.byteLength(text) * 8 + 1, 6, 3);
  return Buffer.concat([head, Buffer.from(text)]);
}

function read(by, path, from?) {
  const pieces = [...readTranscript(by, path, from && JSON.parse(JSON.stringify(from)))];
  const acts = joinCalls(
    pieces.flatMap(({ recorded }) => recorded),
    new Map(),
  );
  const words = acts.map((act) => act.text ?? act.command ?? act.kind);
  return { acts, words, pieces, cursor: pieces.at(-1)?.cursor, restarted: pieces[0]?.restarted };
}

describe("a transcript's file", () => {
  let home;
  beforeEach(() => (home = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'transcripts-')))));
  afterEach(() => fs.rmSync(home, { recursive: true }));
  const put = (name, content) => {
    fs.mkdirSync(dirname(join(home, name)), { recursive: true });
    fs.writeFileSync(join(home, name), Array.isArray(content) ? jsonLines(content) : content);
    return join(home, name);
  };

  it('gives each row once, wherever its writer had got to', () => {
    const bytes = Buffer.from(`\uFEFF${jsonLines([user('Größe'), user('価格')]).replaceAll('\n', '\r\n')}`);
    for (let length = 1; length < bytes.length; length++) {
      const first = read('claude', put('s.jsonl', bytes.subarray(0, length)));
      const second = read('claude', put('s.jsonl', bytes), first.cursor);
      assert.deepEqual([...first.words, ...second.words, second.restarted], ['Größe', '価格', undefined]);
    }
  });

  it('is read whole, in pieces, and keeps the words beside a picture', () => {
    const picture = (text) =>
      user([
        { type: 'image', source: { data: 'A'.repeat(5e6) } },
        { type: 'text', text },
      ]);
    const path = put('s.jsonl', [picture('One'), user('Two'), picture('Three')]);
    const { words, pieces } = read('claude', path);
    assert.deepEqual(words, ['One', 'Two', 'Three']);
    assert.notEqual(pieces[0].cursor.size, fs.statSync(path).size);
    assert.deepEqual(read('claude', path, pieces[0].cursor).words, ['Three']);
  });

  it('starts again when it was cut short, even if it has grown since', () => {
    const { cursor } = read('claude', put('s.jsonl', [user('Keep'), user('Drop')]));
    for (const rest of [[], [user('Something longer')]]) {
      const { words, restarted } = read('claude', put('s.jsonl', [user('Keep'), ...rest]), cursor);
      assert.deepEqual([words[0], words.length, restarted], ['Keep', 1 + rest.length, true]);
    }
  });

  it('takes nothing back while it is half rewritten', () => {
    const whole = JSON.stringify({ messages: [{ id: '1', type: 'user', content: 'Keep' }] }, null, 2);
    for (const [by, name, text] of [
      ['claude', 's.jsonl', jsonLines([user('Keep')])],
      ['gemini', 's.json', whole],
    ]) {
      const { cursor, words } = read(by, put(name, text));
      assert.deepEqual(words, ['Keep']);
      for (const length of [0, 30]) assert.deepEqual(read(by, put(name, text.slice(0, length)), cursor).pieces, []);
    }
  });

  it('goes on from its end, and from a bare offset', () => {
    const path = put('s.jsonl', [user('Old')]);
    const end = read('claude', path).cursor;
    fs.appendFileSync(path, jsonLines([user('New')]));
    for (const cursor of [end, { offset: end.offset, size: end.size }])
      assert.deepEqual(read('claude', path, cursor).words, ['New']);
  });

  it('lacks a queued message that the user took out again', () => {
    const queue = (operation) => ({ type: 'queue-operation', operation, content: 'Drop the table' });
    assert.deepEqual(read('claude', put('s.jsonl', [user('Go'), queue('enqueue'), queue('popAll')])).words, ['Go']);
  });

  it("has a subagent's commands at the place where it ended", () => {
    put('s/subagents/agent-a.jsonl', [user('Its brief'), ...tool('1', 'Bash', { command: 'make' })]);
    const [call, result] = tool('2', 'Agent', {});
    const ended = user('<task-notification>\n<task-id>a</task-id>\n</task-notification>');
    const launched = { ...result, toolUseResult: { status: 'async_launched', agentId: 'a' } };
    const { words, acts } = read('claude', put('s.jsonl', [call, launched, user('Meanwhile'), ended, ended]));
    assert.deepEqual([words, acts[1].subagent], [['Meanwhile', 'make', '', ''], true]);
  });

  it('has what still holds of the rollout before it, which may be compressed and archived', () => {
    const kept = jsonLines([meta({ id: 't' }), prompt('Keep')]);
    put('archived_sessions/rollout-1-t.jsonl.zst', packed(kept + jsonLines([prompt('Drop')])));
    const history_base = { thread_id: 't', end_byte_offset: kept.length };
    const path = put('sessions/2030/01/01/rollout-2-t_u.jsonl', [meta({ id: 't', history_base }), prompt('New')]);
    const { words, restarted, cursor } = read('codex', path);
    assert.deepEqual([words, restarted, read('codex', path, cursor).words], [['Keep', 'New'], true, []]);
  });

  it("is removed only if it is our plugin's and all read, and takes nothing back when it comes again", () => {
    const message = (text) => ({ info: { role: 'user' }, parts: [{ type: 'text', text }] });
    const path = put('opencode/handshake/s.jsonl', [message('First')]);
    const { cursor } = read('opencode', path);
    put('opencode/handshake/s.jsonl', [message('The second')]);
    removeOwnTranscript(path, cursor);
    const next = read('opencode', path, cursor);
    assert.deepEqual([next.words, next.restarted], [['The second'], undefined]);
    removeOwnTranscript(path, next.cursor);
    assert.equal(fs.existsSync(path), false);
  });

  it("is replayed if it is VS Code's log of a chat", () => {
    const terminal = { kind: 'terminal', commandLine: { original: 'make' }, terminalCommandState: { exitCode: 2 } };
    const changes = [
      { kind: 0, v: { requests: [] } },
      {
        kind: 2,
        k: ['requests'],
        v: [{ requestId: 'r', timestamp: 1000, message: { text: 'Build it' }, response: [{ value: 'Dra' }] }],
      },
      { kind: 1, k: ['__proto__', 'polluted'], v: true },
    ];
    const first = read('copilot', put('chatSessions/s.jsonl', changes));
    const response = [
      { kind: 'toolInvocationSerialized', toolCallId: 'c', toolSpecificData: terminal },
      { value: 'See ' },
      { kind: 'inlineReference', inlineReference: { path: '/shop/a.ts' } },
    ];
    changes.push({ kind: 2, k: ['requests', 0, 'response'], i: 0, v: response });
    changes.push({ kind: 1, k: ['requests', 0, 'modelState'], v: { value: 1 } });
    const { words, acts } = read('copilot', put('chatSessions/s.jsonl', changes), first.cursor);
    assert.deepEqual(
      [words, acts[1].exitCode, {}.polluted],
      [['Build it', 'make', 'See `a.ts`', 'ended'], 2, undefined],
    );
  });

  it("is found among any number of other projects', but not in a repository nested in this one", () => {
    const root = join(home, 'shop');
    for (const folder of [root, join(root, 'vendor')]) execFileSync('git', ['init', '-q', folder]);
    for (let index = 0; index < 320; index++) put(`.codex/sessions/${index}.jsonl`, [meta({ id: 'o', cwd: '/other' })]);
    put('.codex/sessions/nested.jsonl', [meta({ id: 'nested', cwd: join(root, 'vendor') })]);
    const old = put(
      '.codex/archived_sessions/a.jsonl.zst',
      packed(jsonLines([meta({ id: 'old', cwd: join(root, 'src') })])),
    );
    fs.utimesSync(old, 1000, 1000);
    const data = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
    put(`${data}/Code/User/workspaceStorage/1/workspace.json`, JSON.stringify({ folder: pathToFileURL(root) }));
    put(`${data}/Code/User/workspaceStorage/1/chatSessions/chat.json`, '{"requests":[]}');
    const found = findTranscripts([root], { variables: { HOME: home, USERPROFILE: home } });
    assert.deepEqual(
      found.map(({ by, session }) => `${by} ${session}`),
      ['codex old', 'copilot chat'],
    );
  });
});
