import { field, isRecord, records, valueAt } from '../../data';
import type { Recorded, Row } from '../observed';
import { FINISHED, numberOrNone, replied, said } from './content';

/** Copilot CLI, and the transcript that VS Code gives its hooks, which has no tool's output. */
export function copilot({ type, data, agentId }: Row): Recorded[] {
  if (!isRecord(data)) return [];
  const id = String(data.toolCallId);
  const isSubagent = agentId !== undefined || data.parentToolCallId !== undefined;
  switch (type) {
    case 'session.start':
      return [
        {
          kind: 'header',
          session: field(data, 'sessionId'),
          cwd: field(data.context, 'cwd'),
          branch: field(data.context, 'branch'),
        },
      ];
    case 'user.message':
      // A skill, an agent or the client itself is named as the source.
      return isSubagent || (data.source ?? 'user') !== 'user' ? [] : said(data.content, data.delivery === 'steering');
    case 'assistant.message':
      return isSubagent ? [] : [...replied(data.content), ...(records(data.toolRequests).length > 0 ? [] : [FINISHED])];
    case 'session.task_complete':
      return [...replied(data.summary), FINISHED];
    case 'tool.execution_start':
      return [{ kind: 'call', id, tool: String(data.toolName), input: data.arguments }];
    case 'tool.execution_complete': {
      const output = field(data.result, 'content') ?? field(data.error, 'message') ?? '';
      const code =
        valueAt(data, 'shellExecution', 'exitCode') ?? /with exit code (\d+)>\s*$/.exec(output.slice(-60))?.[1];
      const refusal = data.success === false && /^The user rejected [^]*?feedback: ([^]+)/.exec(output)?.[1];
      return [
        { kind: 'result', id, output, exitCode: numberOrNone(code), failed: data.success === false },
        ...(refusal ? said(refusal, true) : []),
      ];
    }
    case 'session.compaction_complete':
      return isSubagent ? [] : [{ kind: 'compacted', text: field(data, 'summaryContent') ?? '' }];
    case 'abort':
      return [{ kind: 'ended', ending: 'interrupted' }];
    case 'session.error':
      return [{ kind: 'ended', ending: 'error' }];
    default:
      return [];
  }
}
