import { field, isRecord, parseJson, records, valueAt } from '../data';
import type { Observed, Recorded, Stamp, ToolResult } from './observed';
import type { PlanStep } from './model';
import { toolCall } from './tool-call';
import { userWords } from './user-words';

/** What is remembered of a call until its result comes. */
export type Waiting =
  | { readonly command: string }
  | { readonly onSuccess: readonly Observed[] }
  | { readonly step: string }
  | { readonly question: string };

const MOST_WAITING = 30;

/** Tools that fetch more output of a command that is still running. */
const POLL_TOOL = /^(?:write_stdin|wait|read_(?:bash|powershell)|BashOutput|TaskOutput)$/;
const STILL_RUNNING =
  /(?:running with (?:session|cell) ID |running in background with ID: |<command with (?:id|shellId): )([\w-]+)/;
const PLAN_FILE = /(?:^|[\\/])(?:plans?[\\/].+|(?:[\w-]*[_-])?plan)\.md$/i;

/** Joins each call to its result. `waiting` holds the calls without one, and is changed in place. */
export function joinCalls(recorded: readonly Recorded[], waiting: Map<string, Waiting>): Observed[] {
  const acts = recorded.flatMap((entry): Observed[] => {
    const stamp: Stamp = { at: entry.at, branch: entry.branch };
    const stamped = (found: readonly Observed[]) => found.map((act) => ({ ...act, ...stamp }));
    switch (entry.kind) {
      case 'header':
        return [];
      case 'call':
        return stamped(start(entry.id, entry.tool, entry.input, waiting));
      case 'result':
        return stamped(finish(entry, waiting));
      default:
        return [entry];
    }
  });
  for (const id of [...waiting.keys()].slice(0, -MOST_WAITING)) waiting.delete(id);
  return acts;
}

function start(id: string, tool: string, input: unknown, waiting: Map<string, Waiting>): Observed[] {
  const { files, command } = toolCall(tool, input) ?? {};
  if (command !== undefined) {
    waiting.set(id, { command });
  } else if (files) {
    const [file = ''] = files;
    const text = PLAN_FILE.test(file) && field(input, 'content', 'file_text');
    const planned: Observed[] = text ? [{ kind: 'planned', text, file }] : [];
    const ticked = field(input, 'new_string', 'new_str', 'newString')?.match(/(?<=^\s*[-*] \[[xX]\] ).+/gm) ?? [];
    const steps = ticked.map((step) => ({ text: step, state: 'done' as const }));
    if (steps.length > 0) planned.push({ kind: 'listed', merge: true, steps });
    waiting.set(id, { onSuccess: [{ kind: 'edited', files }, ...planned] });
  } else if (POLL_TOOL.test(tool) && isRecord(input)) {
    const job = waiting.get(
      `job ${String(input.session_id ?? input.cell_id ?? input.shellId ?? input.task_id ?? input.bash_id)}`,
    );
    if (job) waiting.set(id, job);
  } else if (/^(?:read(?:_file)?|view)$/i.test(tool)) {
    return [{ kind: 'read', file: field(input, 'file_path', 'filePath', 'path') ?? '' }];
  } else if (tool === 'TaskCreate') {
    waiting.set(id, { step: field(input, 'subject') ?? '' });
  } else if (/^(?:AskUserQuestion|ask_user|request_user_input|question)$/.test(tool)) {
    const asked = [input, ...records(valueAt(input, 'questions'))].flatMap((entry) => field(entry, 'question') ?? []);
    waiting.set(id, { question: asked.join(' ') });
    return asked.map((text) => ({ kind: 'asked', text }));
  }
  return planning(tool, input);
}

function finish({ id, output, exitCode, failed }: ToolResult, waiting: Map<string, Waiting>): Observed[] {
  const call = waiting.get(id);
  waiting.delete(id);
  // A call that was refused or invalid never ran.
  if (!call || (failed && exitCode === undefined)) return [];
  if ('onSuccess' in call) return failed ? [] : [...call.onSuccess];
  if ('step' in call)
    return [
      { kind: 'listed', merge: true, steps: [{ id: /#(\w+)/.exec(output)?.[1], text: call.step, state: 'open' }] },
    ];
  if ('question' in call) {
    const text = userWords(answerIn(output));
    return text ? [{ kind: 'said', text, answers: call.question, midTurn: true }] : [];
  }
  const job = STILL_RUNNING.exec(output)?.[1];
  if (job) waiting.set(`job ${job}`, call);
  const code = /<exit_code>(\d+)</.exec(output.slice(0, 400))?.[1];
  const isRunning = job !== undefined || output.slice(0, 400).includes('<status>running<');
  return [
    { kind: 'ran', command: call.command, output, exitCode: isRunning ? undefined : code ? Number(code) : exitCode },
  ];
}

function answerIn(output: string): string {
  const answers = valueAt(parseJson(output), 'answers');
  if (isRecord(answers))
    return Object.values(answers)
      .flatMap((answer) => valueAt(answer, 'answers') ?? answer)
      .join('; ');
  const quoted = [...output.matchAll(/"="([^"]*)"/g)].map(([, answer]) => answer).join('; ');
  return quoted || (/^User (?:selected|responded): (?!The user is not available)([^]+)/.exec(output)?.[1] ?? '');
}

function planning(tool: string, input: unknown): Observed[] {
  if (/^(?:ExitPlanMode|exit_plan_mode|CreatePlan)$/.test(tool))
    return [{ kind: 'planned', text: field(input, 'plan', 'summary') ?? '', file: field(input, 'planFilePath') }];
  if (tool === 'TaskUpdate' && field(input, 'status')) return [{ kind: 'listed', merge: true, steps: [stepOf(input)] }];
  if (tool === 'sql') return todosInSql(field(input, 'query') ?? '');
  if (!/^(?:todo_?write|write_todos|update_plan|manage_todo_list)$/i.test(tool) || !isRecord(input)) return [];
  const list = input.todos ?? input.plan ?? input.todoList;
  return Array.isArray(list) ? [{ kind: 'listed', steps: list.map(stepOf), merge: input.merge === true }] : [];
}

function stepOf(entry: unknown): PlanStep {
  return {
    id: field(entry, 'taskId', 'id'),
    text:
      field(entry, 'content', 'step', 'title', 'subject') ??
      (field(entry, 'taskId') ? '' : field(entry, 'description')) ??
      '',
    state: stateOf(field(entry, 'status')),
  };
}

function stateOf(status = ''): PlanStep['state'] {
  return /^in.progress$/.test(status)
    ? 'active'
    : /^(?:completed|done|cancelled|deleted)$/.test(status)
      ? 'done'
      : 'open';
}

/** Copilot CLI keeps its to-do list in a table, which the model writes with SQL. */
function todosInSql(query: string): Observed[] {
  const inserted = /insert into todos ?\(id, ?title/i.test(query)
    ? [...query.matchAll(/\(\s*'([^']+)',\s*'((?:[^']|'')+)'(?:,\s*'(?:[^']|'')*',\s*'(\w+)')?/g)].map(
        ([, id, text = '', status]) => ({ id, text: text.replaceAll("''", "'"), state: stateOf(status) }),
      )
    : [];
  const updated = [...query.matchAll(/update todos set status ?= ?'(\w+)'[^;]*?where id ([^;]+)/gi)].flatMap(
    ([, status, ids = '']) =>
      [...ids.matchAll(/'([^']+)'/g)].map(([, id]) => ({ id, text: '', state: stateOf(status) })),
  );
  const steps = [...inserted, ...updated];
  return steps.length > 0 ? [{ kind: 'listed', merge: true, steps }] : [];
}
