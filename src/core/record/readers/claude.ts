import { field, isRecord, records, valueAt } from '../../data';
import type { Recorded, Row } from '../observed';
import { contentText, FINISHED, type Memory, numberOrNone, replied, said } from './content';

export function claude(row: Row, { inner }: Memory): Recorded[] {
  if (inner)
    return fromSubagent(valueAt(row, 'message', 'content')).map((recorded) => ({ ...recorded, subagent: true }));
  if (row.isSidechain) return [];
  const branch = row.gitBranch === 'HEAD' ? undefined : field(row, 'gitBranch');
  const header = row.parentUuid === null && row.subtype === undefined;
  return [
    ...(header ? [{ kind: 'header', session: field(row, 'sessionId'), cwd: field(row, 'cwd') } as const] : []),
    ...read(row),
  ].map((recorded) => ({ ...recorded, branch }));
}

/** The subagent whose end a row tells: by its result, or by a notification if it ran in the background. */
export function endedSubagent(row: Row): string | undefined {
  const text = contentText(row.content ?? valueAt(row, 'message', 'content'));
  const agent = field(row.toolUseResult, 'agentId') ?? /^<task-notification>\s*<task-id>([^<]+)/.exec(text)?.[1];
  return agent && /^[\w-]+$/.test(agent) && field(row.toolUseResult, 'status') !== 'async_launched' ? agent : undefined;
}

function read(row: Row): Recorded[] {
  const content = valueAt(row, 'message', 'content');
  switch (row.type) {
    case 'user':
      return row.isMeta ? [] : fromUser(row, content);
    case 'assistant':
      if (valueAt(row, 'message', 'model') === '<synthetic>')
        return row.isApiErrorMessage ? [{ kind: 'ended', ending: 'error' }] : [];
      return [
        ...replied(content),
        ...calls(content),
        ...(valueAt(row, 'message', 'stop_reason') === 'end_turn' ? [FINISHED] : []),
      ];
    case 'system':
      return row.subtype === 'turn_duration' || row.subtype === 'stop_hook_summary' ? [FINISHED] : [];
    case 'queue-operation':
      return row.operation === 'enqueue' ? said(row.content, true) : [];
    case 'progress':
      return fromSubagent(valueAt(row, 'data', 'message', 'message', 'content'));
    default:
      return [];
  }
}

function fromUser(row: Row, content: unknown): Recorded[] {
  const text = contentText(content);
  if (row.isCompactSummary) return [{ kind: 'compacted', text }];
  if (text.startsWith('[Request interrupted')) return [{ kind: 'ended', ending: 'interrupted' }];
  const answers = valueAt(row, 'toolUseResult', 'answers');
  if (isRecord(answers)) {
    return Object.entries(answers).map(([question, answer]) => ({
      kind: 'said',
      text: String(answer),
      answers: question,
      midTurn: true,
    }));
  }
  const finished = results(content);
  if (finished.length > 0) return finished;
  const origin = field(row.origin, 'kind');
  return origin === undefined || origin === 'human' ? said(content) : [];
}

/** What a subagent edits and runs is work on the branch. Its words and its to-do list are its own. */
function fromSubagent(content: unknown): Recorded[] {
  return [...calls(content).filter(({ tool }) => /^(?:Bash|(?:Multi)?Edit|Write)$/.test(tool)), ...results(content)];
}

function calls(content: unknown) {
  return records(content)
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input }) => ({ kind: 'call', id: String(id), tool: String(name), input }) as const);
}

function results(content: unknown): Recorded[] {
  return records(content)
    .filter(({ type }) => type === 'tool_result')
    .flatMap((block): Recorded[] => {
      const output = contentText(block.content);
      const failed = block.is_error === true;
      const exitCode = failed ? numberOrNone(/^Exit code (\d+)/.exec(output)?.[1]) : 0;
      const refusal =
        failed && /^The user doesn't want [^]*?the user said:\s*([^]*?)(?:\n\nNote: |$)/.exec(output)?.[1];
      return [
        { kind: 'result', id: String(block.tool_use_id), output, exitCode, failed },
        ...(refusal ? said(refusal, true) : []),
      ];
    });
}
