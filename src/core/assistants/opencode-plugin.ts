/** Raise it with each change of the text, so that `doctor` and `connect` know an earlier one. */
export const PLUGIN_VERSION = 3;

/** Undefined for a text that is not our plugin. */
export function pluginVersion(text: string): number | undefined {
  const version = /^\/\/ Handshake's plugin for OpenCode, version (\d+)\./m.exec(text)?.[1];
  return version === undefined ? undefined : Number(version);
}

/** OpenCode has no command hooks. This passes its callbacks on as the events that Claude Code would send. */
export function opencodePlugin(user: boolean): string {
  return String.raw`// Handshake's plugin for OpenCode, version ${PLUGIN_VERSION}. "handshake connect" writes it, and "handshake disconnect" removes it.
// It gives each event to ~/.obi/bin/handshake hook opencode, and does nothing where there is no Handshake.
import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const FOR_USER = ${user};
const TIMEOUT = 15_000;
const KEPT_TIME = 14 * 86_400_000;
const TOOLS = /^(?:bash|shell|write|\w*edit|\w*patch)$/;

const { env } = process;
// Copies of the messages, for Handshake to read. It removes one as soon as it has read it.
const TRANSCRIPTS = join(env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'opencode', 'handshake');

export const HandshakePlugin = async ({ client, directory }) => {
  const launcher = findLauncher();
  if (!launcher) return {};
  const command = (...words) => [...launcher, ...words, ...(FOR_USER ? ['--user'] : [])];
  // A project's own copy of this file takes the place of the user's.
  const connected = (globalThis[Symbol.for('handshake.projects')] ??= new Set());
  if (!FOR_USER) connected.add(directory);

  const sessions = new Map();
  const parents = new Map();
  const parts = new Map();
  const said = new Map();
  const briefings = new Map();
  const commands = new Map();
  let queue = Promise.resolve();
  let serial = 0;
  quietly(removeOldTranscripts);

  const ask = async (id, name, fields) => {
    if (FOR_USER && connected.has(directory)) return {};
    const event = { session_id: id, cwd: directory, transcript_path: sessions.get(id)?.transcript, ...fields };
    const timestamp = new Date().toISOString() + ' ' + ++serial;
    const answer = await run(command('hook', 'opencode'), { ...event, hook_event_name: name, timestamp });
    if (answer.toast) client.tui.showToast({ body: { message: answer.toast, variant: 'info' } }).catch(() => {});
    return answer;
  };
  // OpenCode does not wait for an event's handler, so this keeps the events in order.
  const send = (...event) => (queue = queue.then(() => ask(...event)));
  const start = async (id, source) => {
    const session = sessions.get(id);
    session.context = (await send(id, 'SessionStart', { source })).text ?? session.context;
    if (session.context && !/^(?:off|0|false|no)$/i.test(env.HANDSHAKE_CAPTURE ?? ''))
      session.transcript ??= join(TRANSCRIPTS, id + '-' + Date.now() + '.jsonl');
  };
  // The file is opened for each row, so a row that comes after its removal starts a new one.
  const record = (id, row) => {
    const path = sessions.get(id)?.transcript;
    if (!path) return;
    quietly(() => fs.mkdirSync(TRANSCRIPTS, { recursive: true }));
    quietly(() => fs.appendFileSync(path, JSON.stringify(row) + '\n', { mode: 0o600 }));
  };
  const endTurn = (id) => {
    const session = sessions.get(id);
    if (!session?.busy) return;
    session.busy = false;
    send(id, 'Stop', { last_assistant_message: session.reply });
  };
  const topOf = (id) => (parents.get(id) ? topOf(parents.get(id)) : id);
  const aboutTool = (name, { tool, sessionID, callID }, fields) => {
    const agent_id = parents.get(sessionID) && sessionID;
    return send(topOf(sessionID), name, { tool_name: tool, tool_use_id: callID, agent_id, ...fields });
  };

  return {
    async config(config) {
      if (!FOR_USER || !connected.has(directory))
        (config.mcp ??= {}).handshake ??= { type: 'local', command: command('mcp') };
    },
    // The message that follows is the text of the command or skill, which the user has not typed.
    async 'command.execute.before'({ sessionID, command: name, arguments: words }) {
      commands.set(sessionID, [{ type: 'text', text: ('/' + name + ' ' + words).trim() }]);
    },
    async 'chat.message'({ sessionID: id }, { message, parts: list }) {
      const typed = commands.get(id) ?? list.map(asTyped);
      commands.delete(id);
      if (parents.get(id)) return;
      if (!sessions.has(id)) {
        sessions.set(id, {});
        await start(id, parents.has(id) ? 'startup' : 'resume');
      }
      Object.assign(sessions.get(id), { busy: true, reply: undefined });
      record(id, { info: message, parts: typed, headless: process.argv.slice(1, 3).includes('run') });
      const { text } = await send(id, 'UserPromptSubmit', { prompt: textOf(typed) });
      const last = list.at(-1);
      if (text && last)
        list.push({ id: last.id + 'h', sessionID: id, messageID: message.id, type: 'text', text, synthetic: true });
    },
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      await queue;
      if (parents.get(sessionID) && !briefings.has(sessionID))
        briefings.set(sessionID, send(topOf(sessionID), 'SubagentStart', { agent_id: sessionID }));
      const context = sessions.get(sessionID)?.context ?? (await briefings.get(sessionID))?.text;
      if (context) system.push(context);
    },
    async 'tool.execute.before'(call, { args }) {
      if (!TOOLS.test(call.tool)) return;
      const { deny, text } = await aboutTool('PreToolUse', call, { tool_input: args });
      if (deny) throw new Error(deny);
      if (text) said.set(call.callID, text);
    },
    async 'tool.execute.after'(call, result) {
      if (!TOOLS.test(call.tool)) return;
      const tool_response = { output: result.output, exitCode: result.metadata?.exit ?? undefined };
      const { text } = await aboutTool('PostToolUse', call, { tool_input: call.args, tool_response });
      for (const added of [said.get(call.callID), text]) if (added) result.output += '\n\n' + added;
      said.delete(call.callID);
    },
    async event({ event: { type, properties } }) {
      const { info, part, sessionID } = properties ?? {};
      if (type === 'session.created') parents.set(info.id, info.parentID);
      if (type === 'session.updated' && sessions.has(info.id)) sessions.get(info.id).undone = info.revert?.messageID;
      if (type === 'session.idle') endTurn(sessionID);
      if (type === 'session.compacted' && sessions.has(sessionID)) await start(sessionID, 'compact');
      if (type === 'message.part.updated') parts.get(part.messageID)?.set(part.id, part);
      // A command that the user ran gets its output after its message is complete.
      const { status, metadata, time } = (part?.tool === 'bash' && !parts.has(part.messageID) && part.state) || {};
      if (status === 'completed' && metadata?.exit === undefined && !time.compacted)
        record(part.sessionID, { info: { time: { created: time.end } }, parts: [part] });
      if (type === 'message.removed') record(sessionID, { removed: properties.messageID, timestamp: Date.now() });
      if (type !== 'message.updated' || info.role !== 'assistant' || !sessions.has(topOf(info.sessionID))) return;
      if (!info.time.completed) return void parts.set(info.id, parts.get(info.id) ?? new Map());
      if (!parts.has(info.id)) return;
      const list = [...parts.get(info.id).values()];
      parts.delete(info.id);
      const subagent = topOf(info.sessionID) !== info.sessionID;
      record(topOf(info.sessionID), { info, parts: list, subagent });
      if (!info.summary && !subagent) sessions.get(info.sessionID).reply = textOf(list);
    },
    async dispose() {
      for (const [id, { transcript, undone }] of sessions) {
        // OpenCode removes what "/undo" took back only at the session's next message.
        if (undone) record(id, { removed: undone, timestamp: Date.now() });
        endTurn(id);
        await send(id, 'SessionEnd', {});
        if (transcript) quietly(() => fs.rmSync(transcript));
      }
    },
  };
};

function findLauncher() {
  const windows = process.platform === 'win32';
  const folders = [join(env.OBI_HOME || join(homedir(), '.obi'), 'bin'), ...(env.PATH ?? '').split(delimiter)];
  const paths = folders.filter(Boolean).map((folder) => join(folder, windows ? 'handshake.cmd' : 'handshake'));
  const path = paths.find((file) => fs.existsSync(file));
  return path && (windows ? ['cmd', '/d', '/c', 'call', path] : [path]);
}

// A hook that fails stops nothing.
function run([program, ...args], event) {
  return new Promise((resolve) => {
    const done = (_error, output) => resolve(quietly(() => JSON.parse(output)) ?? {});
    const child = execFile(program, args, { timeout: TIMEOUT, windowsHide: true }, done);
    child.stdin.on('error', () => {}).end(JSON.stringify(event));
  }).catch(() => ({}));
}

// "opencode run" puts quotes around its argument, which would make the request a quotation.
function asTyped(part) {
  const inside = /^"([^]*)"\n?$/.exec(part.text ?? '')?.[1].replaceAll('\\"', '"');
  return process.argv.includes(inside) ? { ...part, text: inside } : part;
}

function textOf(list) {
  return list.flatMap(({ type, text, synthetic }) => (type === 'text' && !synthetic ? [text] : [])).join('\n');
}

function removeOldTranscripts() {
  for (const path of fs.readdirSync(TRANSCRIPTS).map((name) => join(TRANSCRIPTS, name)))
    if (Date.now() - fs.statSync(path).mtimeMs > KEPT_TIME) fs.rmSync(path);
}

function quietly(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}
`;
}
