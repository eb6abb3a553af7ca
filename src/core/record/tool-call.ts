import { field, isRecord, parseJson, valueAt } from '../data';
import { patchedFiles } from '../shell/writes';
import { editsInPatch, editsOf } from './edits';
import type { Edit } from './observed';

/** What a tool is about to do. Paths are as the assistant gave them. */
export interface ToolCall {
  /** The files that it would write or delete. */
  readonly files: readonly string[];
  readonly edits?: readonly Edit[];
  /** The shell command line that it would run. */
  readonly command?: string;
  /** Where the command would run, if the call says so. */
  readonly folder?: string;
}

const EDIT_TOOL =
  /^(?:(?:multi|notebook)?edit|write(?:_file)?|create(?:_file)?|replace|strreplace|delete|apply_?patch|(?:multi_)?replace_string_in_file|insert_edit_into_file|edit_notebook_file)$/i;

const SHELL_TOOL = /^(?:bash|shell(?:_command)?|powershell|exec_command|run_shell_command|run_in_terminal|monitor)$/i;

/** What a call of an edit tool or a shell tool does; undefined for any other tool. */
export function toolCall(name: string, given: unknown): ToolCall | undefined {
  const input = typeof given === 'string' ? (parseJson(given) ?? { patch: given }) : given;
  if (SHELL_TOOL.test(name)) {
    const folder = field(input, 'workdir', 'working_directory', 'dir_path', 'cwd');
    const words = valueAt(input, 'command');
    // As a list, it is a shell with the script last, or a program and its arguments.
    const script = Array.isArray(words) && /^-\w*c$|^-Command$/.test(String(words.at(-2))) ? words.slice(-1) : words;
    const command = Array.isArray(script) ? script.join(' ') : field(input, 'command', 'cmd');
    return { files: [], command: command ?? '', folder };
  }
  if (!EDIT_TOOL.test(name)) return undefined;
  const patch = field(input, 'command', 'input', 'patch', 'patchText');
  const edits = editsOf(input);
  const files = [...new Set([...edits.map(({ path }) => path), ...(patch ? patchedFiles(patch) : [])])];
  const known = [...edits, ...(patch ? editsInPatch(patch) : [])].filter(({ before, after }) => before || after);
  return known.length > 0 ? { files, edits: known } : { files };
}

/** A call of Gemini CLI's, with the file that its result names. In plan mode a relative path is not in the project. */
export function asWritten(input: unknown, display: unknown): unknown {
  const path = field(display, 'filePath');
  return path && isRecord(input) ? { ...input, file_path: path } : input;
}
