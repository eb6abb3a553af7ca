import { field, isRecord, records, valueAt } from '../../data';
import type { Recorded, Row } from '../observed';
import { BY_CLIENT, FAILED, FINISHED, INTERRUPTED, numberOrNone, replied, said } from './content';
import { vscode } from './vscode';

/** Copilot CLI, and the transcript that VS Code gives its hooks, which has no tool's output. */
export function copilot(row: Row): Recorded[] {
  const { type, data, agentId } = row;
  if (row.requestId !== undefined) return vscode(row);
  if (!isRecord(data)) return [];
  const found = read(type, data);
  if (agentId === undefined && data.parentToolCallId === undefined) return found;
  return found.flatMap((each) => (each.kind === 'call' || each.kind === 'result' ? { ...each, subagent: true } : []));
}

function read(type: unknown, data: Row): Recorded[] {
  const id = String(data.toolCallId);
  switch (type) {
    case 'session.start':
    case 'session.resume':
    case 'session.context_changed': {
      const [cwd, branch] = ['cwd', 'branch'].map((name) => field(data.context ?? data, name));
      return [{ kind: 'header', session: field(data, 'sessionId'), cwd, branch }];
    }
    case 'user.message': {
      // A skill, an agent or the client itself is named as the source. The first two speak within a turn.
      const source = field(data, 'source') ?? (data.isAutopilotContinuation ? 'system' : 'user');
      if (source !== 'user') return /^(?:skill|agent|system)/.test(source) ? [] : [BY_CLIENT];
      return said(data.content, data.delivery === 'steering' ? { midTurn: true } : {});
    }
    case 'assistant.message':
      return [...replied(data.content), ...(records(data.toolRequests).length > 0 ? [] : [FINISHED])];
    case 'session.task_complete':
      return [...replied(data.summary), FINISHED];
    case 'tool.execution_start':
      return [{ kind: 'call', id, tool: String(data.toolName), input: data.arguments }];
    case 'tool.user_requested':
      return [{ kind: 'call', id, tool: 'bash', input: data.arguments, byUser: true }];
    case 'tool.execution_complete': {
      const output = field(data.result, 'content') ?? field(data.error, 'message') ?? '';
      const closing = output.slice(output.trimEnd().lastIndexOf('\n') + 1);
      const code = valueAt(data, 'shellExecution', 'exitCode') ?? /^<.*with exit code (\d+)>/.exec(closing)?.[1];
      const job = code === undefined ? /^<command .*?with (?:id|shellId): ([\w-]+)/.exec(closing)?.[1] : undefined;
      return [{ kind: 'result', id, output, exitCode: numberOrNone(code), job, failed: data.success === false }];
    }
    case 'system.notification': {
      const [job, exitCode] = [field(data.kind, 'shellId'), numberOrNone(valueAt(data, 'kind', 'exitCode'))];
      return job ? [{ kind: 'result', id: `job ${job}`, output: '', exitCode }] : [];
    }
    case 'session.compaction_complete':
      return [{ kind: 'compacted', text: field(data, 'summaryContent') ?? '' }];
    case 'abort':
      return [INTERRUPTED];
    case 'session.error':
      return [FAILED];
    default:
      return [];
  }
}
