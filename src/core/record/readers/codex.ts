import { field, isRecord, parseJson, valueAt } from '../../data';
import { quietly } from '../../errors';
import { editsInPatch } from '../edits';
import type { Edit, Recorded, Row } from '../observed';
import { inScript, outcome, scriptResults } from './codex-script';
import {
  BY_CLIENT,
  contentText,
  FAILED,
  FINISHED,
  INTERRUPTED,
  type Memory,
  numberOrNone,
  replied,
  said,
} from './content';

/** What the Codex app takes out of a reply and shows as buttons and sources. A review's comment keeps its words. */
const APP_MARKUP =
  /<oai-mem-citation>[^]*?(?:<\/oai-mem-citation>|$)|(?<!\S)::[a-z][\w-]*\{(?:"(?:[^"\\]|\\.)*"|[^"}\n])*\}/g;

/** What the user typed after `/goal`. No hook and no event brings it as a prompt. */
const SET_GOAL = /^<codex_internal_context source="user_goal">\nUser set the goal: (".*")\n/;

export function codex({ type, payload, metadata }: Row, memory: Memory): Recorded[] {
  if (!isRecord(payload) || isReplayed(type, payload, memory)) return [];
  switch (type) {
    case 'session_meta':
      return [
        {
          kind: 'header',
          session: field(payload, 'id'),
          cwd: field(payload, 'cwd'),
          branch: field(payload.git, 'branch'),
          isSubagent: valueAt(payload, 'source', 'subagent') !== undefined,
          isHeadless: payload.source === 'exec' || payload.thread_source === 'automation' || undefined,
        },
      ];
    case 'turn_context':
      return [{ kind: 'header', cwd: field(payload, 'cwd') }];
    case 'compacted':
      return [{ kind: 'compacted', text: field(payload, 'message') ?? '' }];
    case 'event_msg':
      return payload.type === 'item_started' ? [] : fromEvent(isRecord(payload.item) ? payload.item : payload);
    case 'response_item':
      // A compaction's summary is written as a reply first.
      return valueAt(metadata, 'compaction_output') === true ? [] : fromItem(payload, memory);
    default:
      return [];
  }
}

/**
 * A fork copies its parent's rows, header first, and gives them the time of the fork. An id starts with the time
 * when it was made, so the fork's own turns are those whose id is not older than its own.
 */
function isReplayed(type: unknown, payload: Row, memory: Memory): boolean {
  const made = (id: unknown) => /^[\da-f]{8}-[\da-f]{4}(?=-7)/.exec(String(id))?.[0];
  if (type === 'session_meta') {
    if (payload.forked_from_id) memory.fork ??= made(payload.id);
    memory.session ??= field(payload, 'id');
    memory.replays = memory.fork !== undefined && payload.id !== memory.session;
  } else if (memory.replays && (made(payload.turn_id) ?? '') >= String(memory.fork)) memory.replays = false;
  return memory.replays === true;
}

/** Prompts are taken from events, since other rows with the user's role hold injected text. */
function fromEvent(event: Row): Recorded[] {
  const id = field(event, 'call_id', 'id');
  switch (event.type) {
    case 'task_started': {
      const trigger = field(event.turn_attribution, 'turn_trigger') ?? field(event, 'turn_trigger');
      return trigger ? [{ kind: 'header', isHeadless: trigger === 'exec' }] : [];
    }
    case 'user_message':
    case 'UserMessage':
      // One without words is counted too when turns are taken back.
      return [{ ...(said(event.message ?? event.content)[0] ?? BY_CLIENT), id }];
    case 'thread_rolled_back':
      return [{ kind: 'rewound', turns: numberOrNone(event.num_turns) }];
    case 'Plan':
      return [{ kind: 'planned', text: field(event, 'text') ?? '', id }];
    case 'patch_apply_end':
    case 'FileChange': {
      if (event.status === 'declined') return [{ kind: 'refused', what: 'edit', id }];
      if (!isRecord(event.changes) || event.success === false || event.status === 'failed') return [];
      const edits = Object.entries(event.changes).flatMap(([path, change]) => editsIn(path, change));
      const files = [...new Set([...Object.keys(event.changes), ...edits.map(({ path }) => path)])];
      return [{ kind: 'edited', files, edits, id }];
    }
    case 'exec_command_end':
    case 'CommandExecution': {
      const command = String(Array.isArray(event.command) ? event.command.at(-1) : event.command);
      if (event.status === 'declined') return [{ kind: 'refused', what: 'command', text: command, id }];
      const [cwd, code] = [field(event, 'cwd'), numberOrNone(event.exit_code)];
      const folder = cwd?.startsWith('file:')
        ? quietly(() => decodeURIComponent(cwd.replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, '')))
        : cwd;
      const output = field(event, 'aggregated_output') ?? '';
      const byUser = event.source === 'user_shell' || undefined;
      return [{ kind: 'ran', command, output, exitCode: code === -1 ? undefined : code, folder, id, byUser }];
    }
    case 'task_complete':
      return [event.error ? FAILED : FINISHED];
    case 'turn_aborted':
      return [INTERRUPTED];
    case 'error':
      return [FAILED];
    default:
      return [];
  }
}

function editsIn(path: string, change: unknown): Edit[] {
  const [diff, content = ''] = [field(change, 'unified_diff'), field(change, 'content')];
  const moved = field(change, 'move_path');
  if (diff?.includes('@@')) return editsInPatch(diff, moved ?? path);
  const isGone = field(change, 'type') === 'delete';
  return [{ path: moved ?? path, before: isGone ? content : '', after: isGone ? '' : content }];
}

function fromItem(item: Row, memory: Memory): Recorded[] {
  const id = String(item.call_id);
  const tool = String(item.name);
  switch (item.type) {
    case 'message': {
      if (item.role !== 'assistant') return said(parseJson(SET_GOAL.exec(contentText(item.content))?.[1] ?? ''));
      const words = (markup: string) => /^::code-comment.*?\bbody="((?:[^"\\]|\\.)*)"/.exec(markup)?.[1] ?? '';
      return replied(
        contentText(item.content)
          .replace(APP_MARKUP, words)
          .replace(/^<\/?proposed_plan>$/gm, ''),
      );
    }
    case 'local_shell_call':
      return [{ kind: 'call', id, tool: 'shell', input: item.action }];
    case 'function_call': {
      const input = parseJson(String(item.arguments));
      if (tool === 'wait') memory[id] = memory[`cell ${String(valueAt(input, 'cell_id'))}`];
      return [{ kind: 'call', id, tool, input }];
    }
    case 'custom_tool_call':
      return tool === 'exec'
        ? inScript(id, String(item.input), memory)
        : [{ kind: 'call', id, tool, input: item.input }];
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const parts = Array.isArray(item.output) ? item.output.map((part) => contentText([part])) : [String(item.output)];
      return memory[id] ? scriptResults(id, parts, memory) : [{ kind: 'result', id, ...outcome(parts) }];
    }
    default:
      return [];
  }
}
