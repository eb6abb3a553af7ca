import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { opencodePlugin } from '../../src/core/assistants/opencode-plugin';

/** Stands in for the command: notes each event with the rows that it finds, removes those, and answers with the event's name. */
const LAUNCHER = `#!${process.execPath}
const fs = require('fs');
const event = JSON.parse(fs.readFileSync(0, 'utf8'));
const path = event.transcript_path ?? '';
const rows = fs.existsSync(path) ? fs.readFileSync(path, 'utf8').trim().split('\\n').map(JSON.parse) : [];
if (rows.length > 0) fs.rmSync(path);
fs.appendFileSync('events', JSON.stringify({ ...event, rows }) + '\\n');
console.log(JSON.stringify({ text: event.hook_event_name }));`;

const DRIVER = `import { HandshakePlugin } from './plugin.mjs';
const plugin = await HandshakePlugin({ directory: process.cwd() });
const event = (type, properties) => plugin.event({ event: { type, properties } });
await plugin['command.execute.before']({ sessionID: 'top', command: 'ship', arguments: 'it' });
await plugin['chat.message']({ sessionID: 'top' }, { message: { id: 'm1' }, parts: [{ type: 'text', text: 'Go' }] });
await event('session.created', { info: { id: 'child', parentID: 'top' } });
const [system, result] = [[], { output: 'oops', metadata: { exit: 2 } }];
for (const each of [[], system]) await plugin['experimental.chat.system.transform']({ sessionID: 'child' }, { system: each });
await plugin['tool.execute.after']({ tool: 'bash', sessionID: 'child', callID: 'c', args: { command: 'make' } }, result);
for (const time of [{}, { completed: 1 }])
  await event('message.updated', { info: { id: 'm2', role: 'assistant', sessionID: 'child', time } });
await event('message.removed', { sessionID: 'top', messageID: 'm1' });
const state = { status: 'completed', metadata: {}, time: { end: 2 } };
for (const each of [state, { ...state, metadata: { exit: 0 } }, { ...state, time: { compacted: 3 } }])
  await event('message.part.updated', { part: { sessionID: 'top', messageID: 'm3', tool: 'bash', state: each } });
await event('session.updated', { info: { id: 'top', revert: { messageID: 'm0' } } });
await plugin.dispose();
console.log(JSON.stringify({ system, output: result.output }));`;

describe('the plugin for OpenCode', () => {
  it("briefs a subagent once, tells of a command's result, and loses no row when its copy is removed", function () {
    if (process.platform === 'win32') this.skip();
    const cwd = fs.mkdtempSync(join(tmpdir(), 'plugin-'));
    try {
      fs.writeFileSync(join(cwd, 'handshake'), LAUNCHER, { mode: 0o755 });
      fs.writeFileSync(join(cwd, 'plugin.mjs'), opencodePlugin(false));
      fs.writeFileSync(join(cwd, 'driver.mjs'), DRIVER);
      const printed = execFileSync(process.execPath, ['driver.mjs'], { cwd, env: { HOME: cwd, PATH: cwd } });
      assert.deepEqual(JSON.parse(String(printed)), { system: ['SubagentStart'], output: 'oops\n\nPostToolUse' });
      const events = fs
        .readFileSync(join(cwd, 'events'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      assert.deepEqual(
        events.filter(({ agent_id }) => agent_id).map((each) => [each.session_id, each.agent_id, each.tool_response]),
        [
          ['top', 'child', undefined],
          ['top', 'child', { output: 'oops', exitCode: 2 }],
        ],
      );
      assert.deepEqual(
        events.flatMap(({ rows }) => rows).map(({ info, subagent, removed }) => removed ?? [info.id, subagent]),
        [['m1', undefined], ['m2', true], 'm1', [undefined, undefined], 'm0'],
      );
      assert.deepEqual(
        events.flatMap(({ prompt }) => prompt ?? []),
        ['/ship it'],
      );
    } finally {
      fs.rmSync(cwd, { recursive: true });
    }
  });
});
