import { field, isRecord, records, valueAt } from '../../data';
import type { Recorded, Row } from '../observed';
import { BY_CLIENT, FAILED, FINISHED, INTERRUPTED, numberOrNone, replied, said } from './content';

/** By the number in a request's `modelState`. With any other, its answer is still being written. */
const ENDINGS: Readonly<Record<string, Recorded>> = { 1: FINISHED, 2: INTERRUPTED, 3: FAILED };
/** The numbers for "denied" and "skipped" in a call's `isConfirmed`. */
const REFUSALS: readonly unknown[] = [0, 5];

/** One request of a chat that VS Code has stored, with all of its answer. */
export function vscode(request: Row): Recorded[] {
  // Our own participant records its turns as they happen.
  if (field(request.agent, 'name') === 'handshake') return [];
  const found: Recorded[] = request.isSystemInitiated ? [BY_CLIENT] : said(valueAt(request, 'message', 'text'));
  let text = '';
  for (const part of [...records(request.response), { kind: 'end' }]) {
    const words = wordsIn(part);
    if (words === undefined) found.push(...replied(text.replace(/^```\s*```$/gm, '')), ...fromPart(part));
    text = words === undefined ? '' : text + words;
  }
  const summary = field(valueAt(request, 'result', 'metadata', 'summary'), 'text');
  if (summary) found.push({ kind: 'compacted', text: summary });
  return [...found, ...endingOf(request)].map((recorded) => ({ id: field(request, 'requestId'), ...recorded }));
}

/** None while the answer is being written. */
export function endingOf({ modelState, isCanceled, result }: Row): Recorded[] {
  const state = valueAt(modelState, 'value') ?? (isCanceled ? 2 : valueAt(result, 'errorDetails') ? 3 : result && 1);
  const ending = typeof state === 'number' ? ENDINGS[state] : undefined;
  return ending ? [ending] : [];
}

/** The chat that a log of changes describes: `kind` 0 is all of it, 1 sets the path `k`, 2 appends to it, 3 deletes it. */
export function replayed(changes: Iterable<Row>): unknown {
  let chat: unknown;
  for (const { kind, k, v, i } of changes) {
    if (kind === 0) chat = v;
    const path = Array.isArray(k) ? k.map(String) : [];
    const key = path.pop();
    const parent = path.reduce(ownValue, chat);
    if (key === undefined || key === '__proto__' || typeof parent !== 'object' || parent === null) continue;
    const kept = [ownValue(parent, key) ?? []].flat().slice(0, numberOrNone(i));
    Reflect.set(parent, key, kind === 2 ? kept.concat(v ?? []) : v);
  }
  return chat;
}

function ownValue(parent: unknown, key: string): unknown {
  return typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key)
    ? Reflect.get(parent, key)
    : undefined;
}

function wordsIn(part: Row): string | undefined {
  if (part.kind === undefined) return field(part, 'value') ?? '';
  if (part.kind === 'markdownContent') return field(part.content, 'value');
  if (part.kind === 'undoStop' || part.kind === 'codeblockUri') return '';
  if (part.kind !== 'inlineReference') return undefined;
  const target = part.inlineReference;
  return `\`${field(part, 'name') ?? field(target, 'name') ?? pathOf(valueAt(target, 'uri') ?? target)?.replace(/^.*[\\/]/, '') ?? ''}\``;
}

function fromPart({
  kind,
  uri,
  edits,
  toolCallId,
  toolSpecificData: data,
  isConfirmed,
  subAgentInvocationId,
}: Row): Recorded[] {
  const path = pathOf(uri);
  if (kind === 'textEditGroup' && path) {
    const after = records([edits].flat(2)).map((edit) => field(edit, 'text') ?? '');
    return [{ kind: 'edited', files: [path], edits: [{ path, before: '', after: after.join('\n') }] }];
  }
  if (kind !== 'toolInvocationSerialized' || !isRecord(data)) return [];
  const stamp = { id: String(toolCallId), subagent: subAgentInvocationId !== undefined || undefined };
  if (data.kind === 'todoList') return [{ kind: 'call', tool: 'manage_todo_list', input: data, ...stamp }];
  const command = field(data.commandLine, 'userEdited', 'toolEdited', 'original') ?? field(data, 'command');
  if (data.kind !== 'terminal' || command === undefined) return [];
  if (isConfirmed === false || REFUSALS.includes(valueAt(isConfirmed, 'type')))
    return [{ kind: 'refused', what: 'command', text: command, ...stamp }];
  const exitCode = numberOrNone(valueAt(data, 'terminalCommandState', 'exitCode'));
  const output = field(data.terminalCommandOutput, 'text') ?? '';
  return [{ kind: 'ran', command, output, exitCode, folder: pathOf(data.cwd), ...stamp }];
}

function pathOf(uri: unknown): string | undefined {
  return field(uri, 'fsPath', 'path')?.replace(/^\/(?=[a-z]:)/i, '');
}
