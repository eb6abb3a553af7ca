import { field, records, valueAt } from '../../data';
import type { Recorded, Row } from '../observed';
import { asWritten } from '../tool-call';
import {
  contentText,
  FAILED,
  FINISHED,
  INTERRUPTED,
  type Memory,
  numberOrNone,
  replied,
  said,
  timeOf,
} from './content';

/** A command that did not end by itself has the status "success" too. */
const UNFINISHED = /^(?:Command was (?:automatically )?cancelled|Signal: (?!\(none\))|Exit Code: \(none\))/m;

/** How it tells its model of a command that the user ran. Backticks and backslashes in both parts are escaped. */
const USERS_COMMAND =
  /^I ran the following shell command:\n```sh\n([^]*?)\n```\n\nThis produced the following result:\n```\n([^]*)\n```$/;
/** It puts this in the model's mouth where two of the user's messages would follow each other. */
const PLACEHOLDER = '[The previous response was interrupted before it completed.]';

/** A message is written again whenever it changes, so its text and its calls may come twice, with the same ids. */
export function gemini(row: Row, memory: Memory): Recorded[] {
  const found = read(row);
  // A slash command that fails between two turns writes an error too.
  if (memory.isAnswered && found.includes(FAILED)) return [];
  if (found.length > 0 && row.$set === undefined) memory.isAnswered = found.includes(FINISHED);
  return found;
}

function read(row: Row): Recorded[] {
  if (row.projectHash !== undefined)
    return [{ kind: 'header', session: field(row, 'sessionId'), isSubagent: row.kind === 'subagent' }];
  if (row.$rewindTo !== undefined) return [{ kind: 'rewound', from: field(row, '$rewindTo') }];
  // After a compaction the whole history is set anew, and only its summary is news.
  if (row.$set !== undefined) return records(valueAt(row, '$set', 'messages')).flatMap(summary);
  const text = contentText(row.content);
  if (summary(row).length > 0) return summary(row);
  switch (row.type) {
    case 'user':
      return usersCommand(text) ?? said(row.displayContent ?? row.content);
    case 'gemini':
      if (text === PLACEHOLDER) return [];
      return [...replied(text), ...(row.toolCalls ? records(row.toolCalls).flatMap(fromCall) : text ? [FINISHED] : [])];
    case 'info':
      return text === 'Request cancelled.' ? [INTERRUPTED] : [];
    case 'error':
      return [FAILED];
    default:
      return [];
  }
}

function usersCommand(text: string): Recorded[] | undefined {
  const [, command, result = ''] = USERS_COMMAND.exec(text)?.map((part) => part.replace(/\\([\\`])/g, '$1')) ?? [];
  if (command === undefined) return undefined;
  const [line = '', code] = /^Command exited with code (\d+)\.\n/.exec(result) ?? [];
  // A shell that could not start has no line of its own, so no line is not yet a status of 0.
  return [{ kind: 'ran', command, output: result.slice(line.length), exitCode: numberOrNone(code), byUser: true }];
}

function summary(message: Row): Recorded[] {
  const text = /^\s*<state_snapshot>[^]*<\/state_snapshot>/m.exec(contentText(message.content))?.[0];
  return text ? [{ kind: 'compacted', text, id: field(message, 'id'), at: timeOf(message.timestamp) }] : [];
}

function fromCall({ id: given, name, args, status, result, resultDisplay }: Row): Recorded[] {
  const id = String(given);
  const input = asWritten(args, resultDisplay);
  const call = { kind: 'call', id, tool: String(name), input } as const;
  if (!result) return [call];
  const output = records(result)
    .map((part) => field(valueAt(part, 'functionResponse', 'response'), 'output', 'error') ?? '')
    .join('\n');
  const failed = status !== 'success';
  // Only a code other than 0 is printed.
  const code = numberOrNone([...output.matchAll(/^Exit Code: (\d+)/gm)].at(-1)?.[1]);
  const isKnown = !failed && name === 'run_shell_command' && !UNFINISHED.test(output);
  const isRunning = !failed && (valueAt(args, 'is_background') === true || /^Command .*background/m.test(output));
  const [path, before] = [field(input, 'file_path'), field(resultDisplay, 'originalContent')];
  return [
    call,
    {
      kind: 'result',
      id,
      output: output.replace(/^Output: /m, ''),
      exitCode: isRunning ? undefined : (code ?? (isKnown ? 0 : undefined)),
      failed,
      job: isRunning ? '' : undefined,
      edits:
        name === 'write_file' && path && before ? [{ path, before, after: field(args, 'content') ?? '' }] : undefined,
    },
  ];
}
