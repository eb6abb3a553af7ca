import { field, valueAt } from '../../core/data';

/** Copilot registers its tools with the editor under other names than its hooks and transcripts use. */
const NAMES: Readonly<Record<string, string>> = {
  copilot_applyPatch: 'apply_patch',
  copilot_createFile: 'create_file',
  copilot_editNotebook: 'edit_notebook_file',
  copilot_insertEdit: 'insert_edit_into_file',
  copilot_multiReplaceString: 'multi_replace_string_in_file',
  copilot_readFile: 'read_file',
  copilot_replaceString: 'replace_string_in_file',
};

/** A call of one of the editor's tools, in the form that the guards and the handover know from other assistants. */
export function commonCall(name: string, input: object): { tool: string; input: object } {
  if (name !== 'create_and_run_task') return { tool: NAMES[name] ?? name, input };
  const task = valueAt(input, 'task');
  const words = [field(task, 'command'), valueAt(task, 'args')].flat().filter((word) => typeof word === 'string');
  return { tool: 'run_in_terminal', input: { command: words.join(' '), cwd: field(input, 'workspaceFolder') } };
}
