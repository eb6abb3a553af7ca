import { field, isRecord, records, valueAt } from '../../data';
import { isUsersCommand } from '../acts';
import { editOfHunk } from '../edits';
import type { Edit, Recorded, Row } from '../observed';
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

/** `memory.inner`: the rows are a subagent's own file. `memory.busy`: a turn is under way. */
export function claude(row: Row, memory: Memory): Recorded[] {
  const [cwd, branch] = [field(row, 'cwd'), row.gitBranch === 'HEAD' ? undefined : field(row, 'gitBranch')];
  const found = (memory.inner ?? row.isSidechain) ? fromSubagent(row) : read(row, memory);
  const last = found.findLast(
    (each) => each.kind !== 'result' && each.kind !== 'compacted' && !each.subagent && !isUsersCommand(each),
  );
  if (last) memory.busy = last.kind !== 'ended';
  const isFirst = row.parentUuid === null && row.subtype === undefined && !row.isSidechain;
  // A session that a script started may be resumed by a person.
  if (isFirst || (row.entrypoint && found.some(({ kind }) => kind === 'said'))) {
    const isHeadless = row.entrypoint === undefined ? undefined : row.entrypoint === 'sdk-cli';
    found.unshift({ kind: 'header', session: field(row, 'sessionId'), isHeadless });
  }
  return found.map((recorded) => ({ ...recorded, cwd, branch }));
}

/** The subagent whose end a row tells: by its result, or by a notification if it ran in the background. */
export function endedSubagent(row: Row): string | undefined {
  if (field(row.toolUseResult, 'status') === 'async_launched') return undefined;
  const agent = field(row.toolUseResult, 'agentId') ?? notified(row, 'task-id');
  return agent && /^[\w-]+$/.test(agent) ? agent : undefined;
}

/** The rows without the queued messages that the user took out of the queue again, to change them. */
export function withoutUnqueued(rows: readonly Row[]): Row[] {
  const unqueued = rows.flatMap((row, index) =>
    row.operation === 'popAll'
      ? (rows.findLast((old, at) => at < index && old.operation === 'enqueue' && old.content === row.content) ?? [])
      : [],
  );
  return rows.filter((row) => !unqueued.includes(row));
}

function read(row: Row, { busy }: Memory): Recorded[] {
  const content = valueAt(row, 'message', 'content');
  switch (row.type) {
    case 'user':
      return [...endedJob(row), ...fromUser(row, content)];
    case 'assistant':
      if (valueAt(row, 'message', 'model') === '<synthetic>') return row.isApiErrorMessage ? [FAILED] : [];
      return [
        ...replied(content),
        ...calls(content),
        ...(valueAt(row, 'message', 'stop_reason') === 'end_turn' && contentText(content) ? [FINISHED] : []),
      ];
    case 'system':
      return row.subtype === 'turn_duration' || row.subtype === 'stop_hook_summary' ? [FINISHED] : [];
    case 'queue-operation':
      // Between turns the message follows in a row of its own, which says who wrote it.
      return row.operation === 'enqueue'
        ? [...endedJob(row), ...(busy ? said(row.content, { midTurn: true }) : [])]
        : [];
    case 'attachment':
      return endedJob(row);
    case 'progress':
      return field(row.data, 'hookEvent') === 'Stop' ? [FINISHED] : fromSubagent(valueAt(row, 'data', 'message'));
    default:
      return [];
  }
}

function fromUser(row: Row, content: unknown): Recorded[] {
  const text = contentText(content);
  if (row.isCompactSummary) return [{ kind: 'compacted', text }];
  if (text.startsWith('<bash-')) return usersCommand(text);
  const answers = valueAt(row, 'toolUseResult', 'answers');
  if (isRecord(answers)) {
    return Object.entries(answers).map(([question, answer]) => ({
      kind: 'said',
      text: String(answer),
      answers: question,
      midTurn: true,
    }));
  }
  const finished = results(row);
  if (text.startsWith('[Request interrupted')) return [...finished, INTERRUPTED];
  // Text beside a result is what the user added when they allowed the call.
  if (finished.length > 0) return [...finished, ...said(text, { midTurn: true })];
  const isMachine = /^(?:system|\w+_wakeup|poll_event)$/.test(field(row, 'promptSource') ?? '');
  if (isMachine || (field(row.origin, 'kind') ?? 'human') !== 'human') return [BY_CLIENT];
  const parent = row.parentUuid === null && row.uuid ? 'root' : field(row, 'parentUuid');
  return row.isMeta ? [] : said(text, { parent });
}

/** One row has the command, and the next its output. Neither has its status. */
function usersCommand(text: string): Recorded[] {
  const id = 'by user';
  const command = /^<bash-input>([^]*)<\/bash-input>/.exec(text)?.[1];
  if (command !== undefined) return [{ kind: 'call', id, tool: 'Bash', input: { command }, byUser: true }];
  const streams = text.replace(/<\/?bash-std\w+>/g, '\n').trim();
  return [
    { kind: 'result', id, output: streams.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&') },
  ];
}

function fromSubagent(row: unknown): Recorded[] {
  if (!isRecord(row)) return [];
  const found = [...calls(valueAt(row, 'message', 'content')), ...results(row), ...endedJob(row)];
  return found.map((recorded) => ({ ...recorded, subagent: true }));
}

function calls(content: unknown): Recorded[] {
  return records(content)
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input }) => ({ kind: 'call', id: String(id), tool: String(name), input }));
}

function results({ message, toolUseResult: details }: Row): Recorded[] {
  return records(valueAt(message, 'content'))
    .filter(({ type }) => type === 'tool_result')
    .map((block) => {
      const output = contentText(block.content);
      const failed = block.is_error === true;
      const result = { kind: 'result', id: String(block.tool_use_id), output, failed } as const;
      if (failed) return { ...result, exitCode: numberOrNone(/^Exit code (\d+)/.exec(output)?.[1]) };
      const head = output.slice(0, 400);
      if (/^<(?:retrieval_)?status>/.test(head)) {
        const exitCode = numberOrNone(/<exit_code>(\d+)</.exec(head)?.[1]);
        return { ...result, exitCode, job: head.includes('<status>running<') ? '' : undefined };
      }
      const job = field(details, 'backgroundTaskId') ?? /^Command .*background.*?\bID: (\w+)/.exec(head)?.[1];
      // A line that ends in grep or diff is no error when its status is 1, whichever command gave that.
      const isUnknown = job ?? field(details, 'returnCodeInterpretation') ?? valueAt(details, 'interrupted');
      return { ...result, exitCode: isUnknown ? undefined : 0, job, edits: editsIn(details) };
    });
}

function editsIn(details: unknown): Edit[] | undefined {
  const path = field(details, 'filePath');
  if (path === undefined || !isRecord(details)) return undefined;
  const hunks = records(details.structuredPatch).flatMap(({ lines }) =>
    Array.isArray(lines) ? [editOfHunk(path, lines.map(String))] : [],
  );
  const after = field(details, 'content');
  return hunks.length > 0 ? hunks : after ? [{ path, before: field(details, 'originalFile') ?? '', after }] : undefined;
}

function endedJob(row: Row): Recorded[] {
  const job = notified(row, 'task-id');
  if (job === undefined || notified(row, 'status') === undefined) return [];
  const exitCode = numberOrNone(/exit code (\d+)\)?$/.exec(notified(row, 'summary') ?? '')?.[1]);
  return [{ kind: 'result', id: `job ${job}`, output: '', exitCode }];
}

/** A part of the notification that a row holds, if it holds one. */
function notified(row: Row, tag: string): string | undefined {
  const text = contentText(row.content ?? valueAt(row, 'message', 'content') ?? valueAt(row, 'attachment', 'prompt'));
  return /^(?:\[SYSTEM NOTIFICATION[^<]*)?<task-notification>/.test(text)
    ? new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(text)?.[1]
    : undefined;
}
