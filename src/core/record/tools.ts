import { field, isRecord } from '../data';
import type { Edit, Observed, Ran, Recorded, ToolResult } from './observed';
import type { PlanStep } from './model';
import { answerGivenIn, asksUser, questionsIn } from './questions';
import { toolCall } from './tool-call';
import { userWords } from './user-words';

/** What is remembered of a call until its result comes. */
export type Waiting = Unstored &
  (
    | Command
    | { readonly files: readonly string[]; readonly plans?: readonly Observed[] }
    | { readonly polls: string; readonly isFile?: boolean }
    | { readonly step: string }
    | { readonly question: string }
    | { readonly plan: true }
  );

/** A command in the background waits as `job NAME`. `ended` is its status once the client has told of its end. */
type Command = Pick<Ran, 'command' | 'folder' | 'overtaken' | 'byUser'> & {
  readonly cwd?: string;
  readonly ended?: number;
};

/** These are large and can be done without, so they do not show when a waiting call is stored as JSON. */
interface Unstored {
  readonly edits?: readonly Edit[];
  readonly output?: string;
}

const MOST_WAITING = 30;
const LONGEST_OUTPUT = 200_000;

/** Tools that fetch more output of a command that is still running. */
const POLL_TOOL = /^(?:write_stdin|read_(?:bash|powershell)|BashOutput|TaskOutput)$/;
const PLAN_TOOL = /^(?:ExitPlanMode|exit_plan_mode|CreatePlan)$/;
const PLAN_FILE = /(?:^|[\\/])(?:plans?[\\/].+|(?:[\w-]*[_-])?plan)\.md$/i;
/** How each client tells its model that the user said no, and where their reason stands. */
const REFUSAL =
  /^(?:The user (?:doesn't want to|rejected)|The agent proposed a plan that was rejected|\[Operation Cancelled\] Reason: User denied|Plan (?:rejected|not approved)|[^\n]{0,120}\brejected by user)/;
const REASON =
  /(?:the user said|reason for the rejection|feedback):\s*([^]*?)(?:\n\n(?:Note: |The plan is stored|Please )|$)/;

/** Joins each call to its result. `waiting` holds the calls without one, and is changed in place. */
export function joinCalls(recorded: readonly Recorded[], waiting: Map<string, Waiting>): Observed[] {
  const acts = recorded.flatMap((entry): Observed[] => {
    if (entry.kind === 'header') return [];
    const { at, branch, id, cwd, subagent } = entry;
    const found =
      entry.kind === 'call' ? start(entry, waiting) : entry.kind === 'result' ? finish(entry, waiting) : [entry];
    for (const act of found) settle(act, act === entry, waiting);
    // What a subagent edits and runs is work on the branch. Its words and its to-do list are its own.
    return found
      .filter(({ kind }) => !subagent || kind === 'ran' || kind === 'edited')
      .map((act) => ({ at, branch, id, subagent, ...act, cwd: act.cwd ?? cwd }));
  });
  for (const id of [...waiting.keys()].slice(0, -MOST_WAITING)) waiting.delete(id);
  return acts;
}

/** Codex tells of a command or a patch in an event, and again in the call's result, which is then no news. */
function settle(act: Observed, isEvent: boolean, waiting: Map<string, Waiting>): void {
  if (act.kind !== 'ran' && act.kind !== 'edited' && act.kind !== 'refused') return;
  const same = [...waiting].find(([, call]) => 'command' in call && act.kind === 'ran' && call.command === act.command);
  if (isEvent && !waiting.delete(act.id ?? '') && same) waiting.delete(same[0]);
  for (const [id, call] of act.kind === 'edited' ? waiting : [])
    if (id.startsWith('job ')) Object.assign(call, { overtaken: true });
}

function start(
  { id, tool, input, cwd, byUser }: Recorded & { kind: 'call' },
  waiting: Map<string, Waiting>,
): Observed[] {
  const { files, edits, command, folder } = toolCall(tool, input) ?? {};
  if (command !== undefined) {
    waiting.set(id, { command, folder, cwd, byUser });
  } else if (files) {
    const [file = ''] = files;
    const [first] = edits ?? [];
    const isWhole = edits?.length === 1 && first?.before === '';
    const plans: Observed[] = isWhole && PLAN_FILE.test(file) ? [{ kind: 'planned', text: first.after, file }] : [];
    const ticked = edits?.flatMap(({ before, after }) => (before && after.match(/(?<=^\s*[-*] \[[xX]\] ).+/gm)) || []);
    const steps = ticked?.map((text) => ({ text, state: 'done' as const })) ?? [];
    if (steps.length > 0) plans.push({ kind: 'listed', merge: true, steps });
    waiting.set(id, unstored({ files, plans }, 'edits', edits));
  } else if (POLL_TOOL.test(tool) && isRecord(input)) {
    waiting.set(id, { polls: `job ${String(input.session_id ?? input.shellId ?? input.task_id ?? input.bash_id)}` });
  } else if (/^(?:read(?:_?file)?|view)$/i.test(tool)) {
    const file = field(input, 'file_path', 'filePath', 'path', 'absolute_path') ?? '';
    const job = /[\\/]tasks[\\/](\w+)\.output$/.exec(file)?.[1];
    if (job === undefined) return [{ kind: 'read', file }];
    waiting.set(id, { polls: `job ${job}`, isFile: true });
  } else if (tool === 'TaskCreate') {
    waiting.set(id, { step: field(input, 'subject') ?? '' });
  } else if (asksUser(tool)) {
    const asked = questionsIn(input);
    waiting.set(id, { question: asked.join(' ') });
    return asked.map((text) => ({ kind: 'asked', text }));
  } else if (PLAN_TOOL.test(tool)) {
    waiting.set(id, { plan: true });
    return [
      { kind: 'planned', text: field(input, 'plan', 'summary') ?? '', file: field(input, 'planFilePath', 'plan_path') },
    ];
  }
  return listing(tool, input);
}

function finish(result: ToolResult, waiting: Map<string, Waiting>): Observed[] {
  const { id, output, exitCode, failed } = result;
  const call = waiting.get(id);
  waiting.delete(id);
  if (exitCode === undefined && (call ?? failed) && REFUSAL.test(output)) return refusal(call, output);
  // A call that was invalid never ran.
  if (!call || (failed && exitCode === undefined)) return [];
  if ('command' in call) return ran(id, call, result, waiting);
  if ('polls' in call) {
    const job = waiting.get(call.polls);
    if (!job || !('command' in job) || (call.isFile && job.ended === undefined)) return [];
    waiting.delete(call.polls);
    const whole = call.isFile ? { output: output.replace(/^ *\d+[→\t]/gm, ''), exitCode: job.ended } : {};
    return ran(call.polls, job, { ...result, exitCode: exitCode ?? job.ended, ...whole }, waiting);
  }
  if ('files' in call) {
    const edited = { kind: 'edited', files: call.files, edits: result.edits ?? call.edits } as const;
    return failed ? [] : [edited, ...(call.plans ?? [])];
  }
  if ('step' in call)
    return [
      { kind: 'listed', merge: true, steps: [{ id: /#(\w+)/.exec(output)?.[1], text: call.step, state: 'open' }] },
    ];
  const text = 'question' in call && userWords(answerGivenIn(output));
  return text ? [{ kind: 'said', text, answers: call.question, midTurn: true }] : [];
}

/** A command in the background is told of when it starts and when it ends, the second time with all its output. */
function ran(key: string, call: Command & Unstored, result: ToolResult, waiting: Map<string, Waiting>): Observed[] {
  const { exitCode, job } = result;
  const { ended, ...command } = call;
  const output = ((call.output ?? '') + result.output).slice(-LONGEST_OUTPUT);
  const isJob = key.startsWith('job ');
  if (job !== undefined) {
    if (isJob || job) waiting.set(isJob ? key : `job ${job}`, unstored(command, 'output', `${output}\n`));
    return isJob ? [] : [{ kind: 'ran', ...command, output, running: true }];
  }
  // Word of its end may come more than once, and its output may be fetched afterwards.
  if (key === result.id && isJob) {
    if (exitCode !== undefined) waiting.set(key, { ...command, ended: exitCode });
    if (ended !== undefined) return [];
  }
  return [{ kind: 'ran', ...command, output: isJob ? output : result.output, exitCode }];
}

function refusal(call: Waiting | undefined, output: string): Observed[] {
  const { command, files, plan }: { command?: string; files?: readonly string[]; plan?: true } & Unstored = call ?? {};
  const what = plan ? 'plan' : files ? 'edit' : command === undefined ? 'other' : 'command';
  const reason = userWords(REASON.exec(output)?.[1] ?? '');
  const refused = { kind: 'refused', what, text: command ?? files?.join(', ') } as const;
  return reason ? [refused, { kind: 'said', text: reason, midTurn: true }] : [refused];
}

function unstored<Key extends keyof Unstored>(call: Waiting, key: Key, value: Unstored[Key]): Waiting {
  return Object.defineProperty(call, key, { value });
}

function listing(tool: string, input: unknown): Observed[] {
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
  const inserted = [...query.matchAll(/into todos ?\(([\w\s,]+)\)\s*values((?:[^';]|'[^']*')+)/gi)].flatMap(
    ([, names = '', rows = '']) => {
      const columns = names.toLowerCase().match(/\w+/g) ?? [];
      return (rows.match(/\((?:[^')]|'[^']*')+/g) ?? []).flatMap((row) => {
        const values = row.slice(1).match(/(?:'[^']*')+|[^\s,']+/g) ?? [];
        const [id, text, status] = ['id', 'title', 'status'].map((name) =>
          values[columns.findIndex((each) => each === name)]?.replace(/^'|'$/g, '').replaceAll("''", "'"),
        );
        return text ? [{ id, text, state: stateOf(status) }] : [];
      });
    },
  );
  const updated = [...query.matchAll(/update todos set status ?= ?'(\w+)'[^;]*?where id ([^;]+)/gi)].flatMap(
    ([, status, ids = '']) =>
      [...ids.matchAll(/'([^']+)'/g)].map(([, id]) => ({ id, text: '', state: stateOf(status) })),
  );
  const steps = [...inserted, ...updated];
  return steps.length > 0 ? [{ kind: 'listed', merge: true, steps }] : [];
}
