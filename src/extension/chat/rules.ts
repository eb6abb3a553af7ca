import * as vscode from 'vscode';
import type { Reply } from '../../core/assistants/event';
import { explain } from '../../core/errors';
import { toolCall } from '../../core/record/tool-call';
import { toCodeSpan } from '../../core/text/inline';
import { shorten } from '../../core/text/words';
import type { Project } from '../../io/project';
import { logOf } from '../../io/record/log';
import type { Context } from '../../operations/operation';
import { rulesForPrompt } from '../../operations/rules/hear';
import { offerRule } from '../../operations/rules/offer';
import { offer } from '../turn/buttons';
import { Recorder } from './record';
import { commonCall } from './tool-names';
import { withSlashes } from '../turn/slash';
import type { Turn } from '../turn/turn';

const ALLOW = 'Allow Once';

/** Hears a message for an answer to what Handshake offered. */
export async function hearForRules(turn: Turn, session: string): Promise<Reply> {
  const prompt = { text: turn.request.prompt, showsLine: false };
  return (
    (await inProject(turn, (project, context) => rulesForPrompt(prompt, logOf(project, session), project, context))) ??
    {}
  );
}

/** The line that offers a rule, once the message has been recorded. */
export function offerForRules(turn: Turn, session: string): Promise<string | undefined> {
  return inProject(turn, (project, context) => offerRule(logOf(project, session), project, context.now()));
}

async function inProject<T>(
  { context, project, host }: Turn,
  work: (project: Project, context: Context) => Promise<T>,
): Promise<T | undefined> {
  if (!context || !project) return undefined;
  try {
    const result = await work(project, context);
    host.notifyChange();
    return result;
  } catch (error) {
    context.warn(explain(error).message);
    return undefined;
  }
}

/** Shows a line that a hook would show the user of another assistant. The offer of a rule gets buttons in place of its words and commands. */
export function showHookLine(turn: Turn, line: string | undefined): void {
  if (!line) return;
  const [told = '', howToAnswer] = line
    .replace(/^Handshake(?=:): (\w)/gm, (_, first: string) => first.toUpperCase())
    .split(' Reply "keep rule"');
  const text = howToAnswer === undefined ? told : `${told} Click a button, or type its words.`;
  turn.stream.markdown(`\n\n> ${turn.host.format.text(withSlashes(text))}\n\n`);
  if (howToAnswer !== undefined)
    offer(
      turn,
      ['Keep rule', 'Drop rule'].map((title) => ({ title, words: title })),
    );
}

/**
 * Holds a tool call against the guards, as the pre-tool hook does for other assistants. With `refusal` the call must
 * not run. Both it and `remark` are for the model.
 */
export async function guardCall(
  turn: Turn,
  name: string,
  given: object,
): Promise<{ refusal?: string; remark?: string }> {
  const { tool, input } = commonCall(name, given);
  const call = toolCall(tool, input);
  if (!call || !turn.context) return {};
  const { stop, text, userLine } = await new Recorder(turn, turn.memory.session ?? '').beforeTool(call);
  const what = call.command ?? call.files.join(', ');
  showHookLine(turn, userLine && `${toCodeSpan(shorten(what, 200))}: ${userLine}`);
  if (stop?.action === 'deny') return { refusal: stop.reason };
  if (stop) {
    const detail = `${what}\n\n${stop.reason}`;
    const answer = await vscode.window.showWarningMessage('Let @handshake do this?', { modal: true, detail }, ALLOW);
    if (answer !== ALLOW) return { refusal: `The user declined this call. Do not try it again. ${stop.reason}` };
  }
  return { remark: text };
}
