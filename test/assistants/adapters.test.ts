import fc from 'fast-check';
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { adapterFor, ADAPTERS, readEvent } from '../../src/core/assistants/adapters';
import { HandshakeError } from '../../src/core/errors';
import { readRows } from '../../src/core/record/readers';
import { joinCalls } from '../../src/core/record/tools';
import { readTranscript } from '../../src/io/transcripts/read';
import { describeShared, Sandbox, SHARED } from '../support/sandbox';
import { HANDSHAKE, hook, stopClock } from './support';

const peek = async (project) => (await project.call('boot', { peek: true })).context;
const rows = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

describe("each assistant's hooks", () => {
  let project;
  beforeEach(() => (project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE })));

  it('Cursor, as documented: an adjustment waits for the next tool call, and the address is not kept', async () => {
    const common = { conversation_id: 'c', generation_id: 'g', cursor_version: '3.0', user_email: 'dev@example.com' };
    const send = (event, fields = {}, agent = 'cursor') =>
      hook(
        project,
        agent,
        { ...common, workspace_roots: [project.root], hook_event_name: event, ...fields },
        { cwd: project.home },
      );
    assert.match(send('sessionStart', { session_id: 'c' }, 'claude').additional_context, /Price the cart/);
    assert.equal(send('sessionStart', { session_id: 'c' }), undefined);
    assert.deepEqual(send('beforeSubmitPrompt', { prompt: 'too fast!' }), { continue: true });
    assert.equal(send('afterFileEdit', { file_path: project.path('cart.js'), edits: [] }), undefined);
    assert.match(send('postToolUse', { tool_name: 'Shell' }).additional_context, /for this turn/);
    assert.equal(send('postToolUse', { tool_name: 'Shell' }), undefined);
    send('afterAgentResponse', { text: 'Priced it.' });
    send('stop', { status: 'completed', loop_count: 0 });
    assert.match(await peek(project), /cursor, just now[^]*"too fast!"[^]*- Priced it\.[^]*- `cart\.js`/);
    send('preCompact', { trigger: 'auto' });
    assert.match(send('postToolUse', { tool_name: 'Read' }).additional_context, /was compacted/);
    send('sessionEnd', { reason: 'user_close' });
    assert.match(project.read(), /\(cursor\): Changed cart\.js/);
    assert.doesNotMatch(Object.values(project.snapshot()).join(), /dev@example/);
  });

  it('VS Code, as documented: nested output, either spelling, and the report from the transcript', async () => {
    const transcript = join(project.home, 'v.jsonl');
    const common = { timestamp: '2026-01-01T00:00:00.000Z', cwd: project.root, transcript_path: transcript };
    const send = (event, fields = {}) =>
      hook(project, 'copilot', { ...common, session_id: 'v', hook_event_name: event, ...fields });
    const started = hook(project, 'copilot', {
      ...common,
      sessionId: 'v',
      hookEventName: 'SessionStart',
      source: 'new',
    });
    assert.deepEqual(Object.keys(started), ['hookSpecificOutput']);
    assert.equal(started.hookSpecificOutput.hookEventName, 'SessionStart');
    send('UserPromptSubmit', { prompt: 'Price it' });
    send('PostToolUse', {
      tool_name: 'multi_replace_string_in_file',
      tool_input: { replacements: [{ filePath: project.path('a.js') }] },
    });
    send('PostToolUse', { tool_name: 'read_file', tool_input: { filePath: project.path('b.js') } });
    fs.writeFileSync(
      transcript,
      rows(
        { type: 'user.message', data: { content: 'Price it' } },
        { type: 'assistant.message', data: { content: 'Priced.' } },
      ),
    );
    send('Stop', { stop_hook_active: false });
    assert.match(await peek(project), /copilot, just now[^]*- Priced\.[^]*- `a\.js`$/m);
    send('PreCompact', { trigger: 'auto' });
    assert.match(send('UserPromptSubmit', { prompt: 'Go on' }).hookSpecificOutput.additionalContext, /was compacted/);
  });

  describe('Copilot CLI, whose transcript lags', () => {
    const exchange = (report: string, at: Date) =>
      rows(
        { type: 'user.message', data: { content: 'Price it' }, timestamp: at },
        { type: 'assistant.message', data: { content: report }, timestamp: at },
      );
    const transcript = () => join(project.home, 'events.jsonl');

    it("takes no earlier turn's reply for the report, and gets a late one once", async () => {
      let time = 0;
      const send = (fields) =>
        hook(project, 'copilot', { sessionId: 'p', timestamp: ++time, cwd: project.root, ...fields });
      const told = async () => {
        const { requests, report } = (await project.call('handover')).handover;
        return [requests.map(({ text }) => text), report];
      };
      send({ prompt: 'Price it' });
      send({ stopReason: 'end_turn', transcriptPath: transcript() });
      assert.deepEqual(await told(), [['Price it'], undefined]);
      fs.writeFileSync(transcript(), exchange('Priced.', new Date()));
      assert.deepEqual(await told(), [['Price it'], 'Priced.']);
      send({ prompt: 'Now tax it' });
      send({ stopReason: 'end_turn', transcriptPath: transcript() });
      send({ reason: 'complete' });
      assert.deepEqual(await told(), [['Price it', 'Now tax it'], undefined]);
    });
  });

  it("Copilot CLI: one context, though it also runs Claude Code's hooks in another style", () => {
    stopClock(project);
    const camel = (time, fields) =>
      hook(project, 'copilot', { sessionId: 'p', timestamp: time, cwd: project.root, ...fields });
    const pascal = (time, event, fields) =>
      hook(project, 'claude', {
        session_id: 'p',
        timestamp: new Date(time).toISOString(),
        hook_event_name: event,
        ...fields,
      });
    assert.deepEqual(Object.keys(pascal(1, 'SessionStart', { source: 'new', initial_prompt: 'Hi' })), [
      'additionalContext',
    ]);
    assert.equal(camel(2, { source: 'new', initialPrompt: 'Hi' }), undefined);
    assert.match(camel(3, { prompt: 'too fast!' }).additionalContext, /for this turn/);
    assert.equal(pascal(4, 'UserPromptSubmit', { prompt: 'too fast!' }), undefined);
  });

  it('Gemini CLI: the context follows /clear with the first prompt, and PreCompress is no compaction', async () => {
    let time = 0;
    const send = (event, fields) =>
      hook(project, 'gemini', { session_id: 'g', timestamp: String(++time), hook_event_name: event, ...fields });
    assert.equal(send('SessionStart', { source: 'clear' }), undefined);
    assert.match(
      send('BeforeAgent', { prompt: 'Price the cart' }).hookSpecificOutput.additionalContext,
      /Price the cart/,
    );
    send('PreCompress', { trigger: 'auto' });
    assert.equal(send('BeforeAgent', { prompt: '<hook_context>Too much!</hook_context>\n\nGo on' }), undefined);
    assert.match(await peek(project), /Latest request\n- "Go on"/);
  });

  it('reads any payload or transcript row, or refuses it with a message', () => {
    const names = [
      'SessionStart',
      'UserPromptSubmit',
      'PostToolUse',
      'Stop',
      'AfterTool',
      'AfterAgent',
      'postToolUse',
      'stop',
    ];
    const keys = [
      'session_id',
      'prompt',
      'tool_input',
      'toolArgs',
      'timestamp',
      'message',
      'data',
      'payload',
      'content',
    ];
    const known = {
      hook_event_name: fc.constantFrom(...names),
      tool_name: fc.constant('Edit'),
      type: fc.constantFrom('user', 'user.message'),
    };
    const payloads = fc.record(
      { ...known, ...Object.fromEntries(keys.map((key) => [key, fc.jsonValue({ maxDepth: 2 })])) },
      { requiredKeys: [] },
    );
    const property = fc.property(payloads, fc.constantFrom(...Object.values(ADAPTERS)), (payload, adapter) => {
      for (const act of joinCalls(readRows(adapter.agent, [payload]), new Map()))
        assert.ok(!('text' in act) || typeof act.text === 'string');
      try {
        return (readEvent(adapter, payload, { named: adapter.agent })?.session || 'none').length > 0;
      } catch (error) {
        return error instanceof HandshakeError;
      }
    });
    fc.assert(property, { seed: 5, numRuns: 1000 });
  });
});

const PAYLOADS = join(SHARED, 'payloads');
describeShared('recorded payloads', () => {
  const KINDS = [
    [/^sessionStart/i, 'start'],
    [/^(?:userPrompt|BeforeAgent)/i, 'prompt'],
    [/Tool.*\.(?:Write|Edit|apply_patch|replace|write_file|create)\./, 'tool'],
    [/^(?:Stop|agentStop|AfterAgent)/, 'turn-end'],
    [/^PreCompact/, 'compaction'],
    [/^sessionEnd/i, 'end'],
  ] as const;
  for (const client of fs.readdirSync(PAYLOADS)) {
    it(`reads all of ${client}`, async () => {
      const agent = client.split('-')[0];
      for (const name of fs.readdirSync(join(PAYLOADS, client))) {
        const path = join(PAYLOADS, client, name);
        if (name.endsWith('.jsonl')) {
          const acts = joinCalls(
            [...readTranscript(agent, path, undefined)].flatMap(({ recorded }) => recorded),
            new Map(),
          );
          const last = (kind) => acts.findLast((act) => act.kind === kind);
          assert.deepEqual([last('said').text, last('replied').text.slice(0, 12)], ['Write notes.txt', 'FINAL_ANSWER']);
          assert.match(last('edited').files.join(), /notes\.txt$/);
          continue;
        }
        const payload = JSON.parse(fs.readFileSync(path, 'utf8'));
        const named = agent === 'copilot' ? 'claude' : agent;
        const event = readEvent(adapterFor(payload, named), payload, { named });
        const isCommand = event?.kind === 'before-tool' || (event?.kind === 'tool' && event.files.length === 0);
        assert.equal(isCommand ? undefined : event?.kind, KINDS.find(([pattern]) => pattern.test(name))?.[1], name);
        assert.equal(event?.agent ?? agent, agent, name);
        if (event?.kind === 'prompt') assert.equal(event.text, 'Write notes.txt');
        if (event?.kind === 'tool' && !isCommand) assert.match(event.files.join(), /^[^,]*notes\.txt$/);
      }
    });
  }
});
