import { parseJson, valueAt } from '../../data';
import type { Recorded, ToolResult } from '../observed';
import { type Memory, numberOrNone } from './content';

const LITERAL = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\x60(?:[^\x60\\]|\\[^])*\x60`;
const CALL = new RegExp(
  String.raw`${LITERAL}|//.*|\btools\.(exec_command|shell_command|write_stdin|update_plan)\(`,
  'g',
);
const STEP = new RegExp(String.raw`\{(?:${LITERAL}|[^{}"'\x60])*\}`, 'g');
/** The word that a script prints before a command's status: `exit=${r.exit_code}`, or `"exit: " + r.exit_code`. */
const STATUS_LABEL = /(?<![\\a-z])(?:\\n)?([a-z]{1,20})[ =:]{1,2}(?:\$\{|["'] ?\+ ?)[\w.[\]]{1,40}\.exit_code\b/i;
const DEFAULT_WAIT = 10_000;

/**
 * In code mode the model calls its tools from a script, and only what stands there as a literal can be read. Until
 * the result comes, `memory` has the script's id, how many commands it ran, how long it waited for them, and its word for a status.
 */
export function inScript(id: string, script: string, memory: Memory): Recorded[] {
  const sites = [...script.matchAll(CALL)].filter(([, tool]) => tool);
  const calls = sites.map(({ 1: tool = '', index }, at) => {
    const text = script.slice(index, sites[at + 1]?.index);
    const given = (name: string) => valueIn(text, name, script);
    const input = { cmd: given('cmd') ?? given('command'), workdir: given('workdir'), session_id: given('session_id') };
    return { tool, input, waits: Number(given('yield_time_ms') ?? DEFAULT_WAIT) };
  });
  const commands = calls.filter(({ tool }) => tool !== 'update_plan');
  const waits = Math.min(...commands.map((command) => command.waits));
  if (commands.length > 0) memory[id] = [id, commands.length, waits, STATUS_LABEL.exec(script)?.[1] ?? ''].join(' ');
  const plan = (commands.length < calls.length ? (script.match(STEP) ?? []) : [])
    .map((text) => ({ step: valueIn(text, 'step'), status: valueIn(text, 'status') }))
    .filter(({ step, status }) => step && status);
  return [
    ...(plan.length > 0 ? [{ kind: 'call', id, tool: 'update_plan', input: { plan } } as const] : []),
    ...commands.flatMap(({ tool, input }, index): Recorded[] =>
      (input.cmd ?? input.session_id) ? [{ kind: 'call', id: `${id}#${index}`, tool, input }] : [],
    ),
  ];
}

/** A script prints what it likes. Several commands are told apart only if it printed one part for each, or that and its status. */
export function scriptResults(id: string, [heading = '', ...rest]: readonly string[], memory: Memory): Recorded[] {
  const noted = String(memory[id]);
  const [script = '', count, waits, label] = noted.split(' ');
  for (const key of Object.keys(memory)) if (memory[key] === noted) Reflect.deleteProperty(memory, key);
  const cell = /^Script running with cell ID (\w+)/.exec(heading)?.[1];
  if (cell) memory[`cell ${cell}`] = noted;
  if (cell) return [];
  const parts = rest.length > 0 ? rest : [heading.replace(/^Script [^]*?^Output:\n/m, '')];
  const hasWaited = id !== script || Number(/^Wall time ([\d.]+)/m.exec(heading)?.[1]) * 1000 >= Number(waits);
  const each = parts.length / Number(count);
  const isEven = count === '1' || each === 1 || (each === 2 && Boolean(label));
  return Array.from({ length: Number(count) }, (_, index) => {
    const result = withStatus(outcome(isEven ? parts.slice(index * each, (index + 1) * each) : []), label);
    const job = result.job ?? (hasWaited && result.exitCode === undefined ? '' : undefined);
    return { kind: 'result', id: `${script}#${index}`, ...result, job };
  });
}

/** The status that the script printed, unless a loop or the command itself printed that word too. */
function withStatus(result: ReturnType<typeof outcome>, label: string | undefined): ReturnType<typeof outcome> {
  if (!label || result.exitCode !== undefined || result.job !== undefined) return result;
  const [status, other] = result.output.matchAll(new RegExp(String.raw`\b${label}[ =:]{1,2}(\d+|undefined)\b`, 'g'));
  const exitCode = Number(status?.[1]);
  if (!status || other || Number.isNaN(exitCode)) return result;
  const output = result.output.slice(0, status.index) + result.output.slice(status.index + status[0].length);
  return { ...result, output, exitCode, failed: exitCode !== 0 };
}

/** Each part is text with a heading, or JSON. A long one has a warning before it, and its middle cut out. */
export function outcome(parts: readonly string[]): Omit<ToolResult, 'kind' | 'id'> {
  const read = parts.map((part) => {
    const text = part.replace(/^(?:Warning: truncated output.*\n|Total output lines: \d+\n)+\n?/, '');
    const json = text.startsWith('{"') ? (parseJson(text) ?? cutJson(text)) : undefined;
    const output = valueAt(json, 'output');
    if (typeof output === 'string') {
      const exitCode = numberOrNone(valueAt(json, 'exit_code') ?? valueAt(json, 'metadata', 'exit_code'));
      return { output, exitCode, job: numberOrNone(valueAt(json, 'session_id'))?.toString() };
    }
    const heading =
      /^(?:(?:Command|Chunk ID|Wall time|Exit code|Process|Original token|Total output)\b.*\n)+Output:\n?/.exec(
        text,
      )?.[0] ?? '';
    const exitCode = numberOrNone(/^(?:Exit code: |Process exited with code )(\d+)$/m.exec(heading)?.[1]);
    const job = /^Process running with session ID (\d+)/m.exec(heading) ?? /^SESSION(?:_ID)?[=:] ?(\d+)$/i.exec(text);
    return { output: text.slice(heading.length), exitCode, job: job?.[1] };
  });
  const output = read.map((part) => part.output).join('\n');
  const codes = new Set(read.flatMap(({ exitCode }) => exitCode ?? []));
  // A script that polls prints the running command first, and a script that loops has many statuses.
  const exitCode = codes.size === 1 ? [...codes][0] : undefined;
  const job = read.findLast((part) => (part.job ?? part.exitCode) !== undefined)?.job;
  const neverRan =
    /^(?:apply_patch verification failed|(?:Wall time: .*\n)?aborted by user|execution error|[\w ]{1,20} blocked by PreToolUse hook|\w+ failed:)/.test(
      parts[0] ?? '',
    );
  return { output, exitCode: job ? undefined : exitCode, job, failed: Boolean(exitCode) || neverRan };
}

/** The cut may fall within an escape, so that the JSON no longer parses. */
function cutJson(text: string): unknown {
  const [, head, output] = /^(\{"[^]{0,300}?)"output":"([^]*)"\}\s*$/.exec(text) ?? [];
  return output === undefined ? undefined : parseJson(`${head ?? ''}"output":${JSON.stringify(unescaped(output))}}`);
}

/** The literal that a key has, given there or in a constant of the script. */
function valueIn(text: string, key: string, script = ''): string | undefined {
  const value = String.raw`\s*(${LITERAL}|\d+)\s*[,;}\n]`;
  const named = new RegExp(String.raw`[{,]\s*["']?${key}["']?\s*(?::\s*([a-zA-Z]\w*)\s*)?[,}]`).exec(text);
  const found =
    new RegExp(String.raw`[{,]\s*["']?${key}["']?\s*:${value}`).exec(text) ??
    (named && new RegExp(String.raw`\b(?:const|let) ${named[1] ?? key}\s*=${value}`).exec(script));
  const literal = found?.[1];
  return literal && /^\D/.test(literal) ? unescaped(literal.slice(1, -1)) : literal;
}

function unescaped(text: string): string {
  return text.replace(
    /\\(u[\da-f]{4}|[^])/gi,
    (escape, letter: string) => (parseJson(`"${escape}"`) as string | undefined) ?? letter,
  );
}
