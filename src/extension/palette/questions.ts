import * as vscode from 'vscode';
import { perform } from '../../operations/input';
import type { Context } from '../../operations/operation';
import { operationNamed } from '../../operations/registry';
import type { Status } from '../../operations/session/status';
import { asNotice } from '../notices';
import type { PaletteEntry } from '../entries';

/** Asks in the editor. Escape cancels the whole command, by a `CancellationError` that no host shows. */
export async function askFor(question: string, choices?: readonly string[], cancel?: string): Promise<string> {
  if (!choices) return answered(vscode.window.showInputBox({ prompt: asNotice(question), ignoreFocusOut: true }));
  // A quick pick cuts its title to one line, and what is being approved must be seen whole.
  if (question.includes('\n') || question.length > 100) {
    const [first = '', ...rest] = question.split('\n');
    const buttons = choices.filter((choice) => choice !== cancel);
    return answered(vscode.window.showWarningMessage(first, { modal: true, detail: rest.join('\n') }, ...buttons));
  }
  return answered(vscode.window.showQuickPick(choices, { title: question, ignoreFocusOut: true }));
}

/** Asks for text that cannot be left out. */
export function askForText(prompt: string, value?: string): Promise<string> {
  const validateInput = (text: string) => (text.trim() === '' ? `${prompt}. Escape cancels.` : undefined);
  return answered(vscode.window.showInputBox({ prompt, value, validateInput, ignoreFocusOut: true }));
}

export async function answered<Answer>(asking: Thenable<Answer | undefined>): Promise<Answer> {
  const answer = await asking;
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

/** What a palette command needs from the user. */
export async function collectInput(
  { operation, chat }: PaletteEntry,
  context: Context,
): Promise<Record<string, unknown>> {
  if (chat)
    return chat.input(chat.prompt === undefined ? '' : (await askText(chat.command, chat.prompt, context)).trim());
  const input: Record<string, unknown> = {};
  for (const [name, { required, description, choices }] of Object.entries(operation.params)) {
    const isName = operation.name === 'new' && name === 'name' && input.type !== 'convention';
    if (!required && !isName) continue;
    const answer = await (required && !choices
      ? askForText(description.replace(/\.$/, ''))
      : askFor(description, choices));
    if (answer.trim() !== '') input[name] = answer;
  }
  return input;
}

async function askText(command: string, prompt: string, context: Context): Promise<string> {
  if (command !== 'done' && command !== 'park') return askForText(prompt);
  const { tasks } = (await perform(operationNamed('status'), {}, context)).result as Status;
  const open = command === 'done' ? [...tasks.active, ...tasks.deferred] : tasks.active;
  const items = open.map(({ text, list }) => ({
    label: text.replaceAll('$(', '\\$('),
    description: list === 'inflight' ? '' : list,
    text,
  }));
  if (items.length === 0) return askForText(prompt);
  const other = { label: '$(add) Something else…', text: undefined };
  const picked = await answered(
    vscode.window.showQuickPick([...items, ...(command === 'park' ? [other] : [])], {
      title: prompt,
      ignoreFocusOut: true,
    }),
  );
  return picked.text ?? askForText(prompt);
}
