import * as vscode from 'vscode';
import { perform } from '../../operations/input';
import type { Context } from '../../operations/operation';
import { operationNamed } from '../../operations/registry';
import type { Status } from '../../operations/session/status';
import { asNotice } from '../host';
import type { PaletteEntry } from './entries';

export async function askFor(question: string, choices?: readonly string[]): Promise<string | undefined> {
  if (!choices) return vscode.window.showInputBox({ prompt: asNotice(question), ignoreFocusOut: true });
  // A quick pick cuts its title to one line, and what is being approved must be seen whole.
  if (question.includes('\n') || question.length > 100) {
    const [first = '', ...rest] = question.split('\n');
    return vscode.window.showInformationMessage(first, { modal: true, detail: rest.join('\n') }, ...choices);
  }
  return vscode.window.showQuickPick(choices, { title: question, ignoreFocusOut: true });
}

/** What a palette command needs from the user; undefined when the user backs out. */
export async function collectInput(
  { operation, chat }: PaletteEntry,
  context: Context,
): Promise<Record<string, unknown> | undefined> {
  if (chat) {
    const text = chat.prompt === undefined ? '' : await askText(chat.command, chat.prompt, context);
    return text === undefined ? undefined : chat.input(text.trim());
  }
  const input: Record<string, unknown> = {};
  for (const [name, param] of Object.entries(operation.params)) {
    const isName = operation.name === 'new' && name === 'name' && input.type !== 'convention';
    if (!param.required && !isName) continue;
    const answer = await askFor(param.description, param.choices);
    if (answer === undefined) return undefined;
    if (answer.trim() !== '') input[name] = answer;
  }
  return input;
}

async function askText(command: string, prompt: string, context: Context): Promise<string | undefined> {
  if (command !== 'done' && command !== 'park') return askFor(prompt);
  const { tasks } = (await perform(operationNamed('status'), {}, context)).result as Status;
  const open = command === 'done' ? [...tasks.active, ...tasks.deferred] : tasks.active;
  const items = open.map(({ text, list }) => ({
    label: text.replaceAll('$(', '\\$('),
    description: list === 'inflight' ? '' : list,
    text,
  }));
  if (items.length === 0) return askFor(prompt);
  const other = { label: '$(add) Something else…', text: undefined };
  const picked = await vscode.window.showQuickPick([...items, ...(command === 'park' ? [other] : [])], {
    title: prompt,
    ignoreFocusOut: true,
  });
  return picked && (picked.text ?? (await askFor(prompt)));
}
