import * as vscode from 'vscode';
import { HandshakeError } from '../../core/errors';
import { StepGate } from '../../core/profile/gate';
import type { Step } from '../../core/profile/steps';
import { shorten } from '../../core/text/words';
import type { Recorder } from './record';
import type { ChatTool } from './tools';
import type { Turn } from '../turn/turn';

export interface Limits {
  /** How many steps for the user the reply may show. */
  readonly steps: number;
  /** With this, the reply is cut to that length and not streamed. */
  readonly characters?: number;
}

export interface Reply {
  /** The model's last message, whole. */
  readonly text: string;
  /** Empty unless some were held back. */
  readonly steps: readonly Step[];
  readonly shown: number;
}

type Part = vscode.LanguageModelTextPart | vscode.LanguageModelToolCallPart;

const MOST_ROUNDS = 25;
const NO_REPLY: Reply = { text: '', steps: [], shown: 0 };

/** Streams the model's reply at the user's pace, and answers its tool calls until it makes none. */
export async function converse(
  turn: Turn,
  prompt: readonly vscode.LanguageModelChatMessage[],
  tools: readonly ChatTool[],
  limits: Limits,
  recorder: Recorder,
): Promise<Reply> {
  const { stream, token } = turn;
  const messages = [...prompt];
  for (let round = 0; round < MOST_ROUNDS && !token.isCancellationRequested; round++) {
    const gate = new StepGate(limits.steps);
    const said: Part[] = [];
    try {
      for await (const part of ask(turn, messages, tools)) {
        said.push(part);
        if (part instanceof vscode.LanguageModelTextPart && !limits.characters) stream.markdown(gate.push(part.value));
      }
    } catch (error) {
      stream.markdown(gate.flush());
      throw error;
    } finally {
      await recorder.reply(textOf(said));
    }
    const calls = said.filter((part) => part instanceof vscode.LanguageModelToolCallPart);
    if (calls.length === 0) return finish(turn, gate, said, limits);
    // A list before a tool call is the model's own plan.
    stream.markdown(`${gate.flush()}\n\n`);
    const results = await callTools(turn, calls, tools);
    messages.push(vscode.LanguageModelChatMessage.Assistant(said), vscode.LanguageModelChatMessage.User(results));
  }
  if (!token.isCancellationRequested)
    stream.markdown(`\n\nStopped after ${MOST_ROUNDS} rounds of tool calls. Say "continue" to go on.`);
  return NO_REPLY;
}

async function* ask(
  { request: { model }, token }: Turn,
  messages: vscode.LanguageModelChatMessage[],
  tools: readonly ChatTool[],
): AsyncGenerator<Part> {
  const offered = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  try {
    for await (const part of (await model.sendRequest(messages, { tools: offered }, token)).stream) {
      if (token.isCancellationRequested) return;
      if (part instanceof vscode.LanguageModelTextPart || part instanceof vscode.LanguageModelToolCallPart) yield part;
    }
  } catch (error) {
    throw new HandshakeError('model', {
      problem: `${model.name} did not answer: ${error instanceof Error ? error.message : String(error)}`,
      remedy: 'Try again or pick another model. Slash commands need none.',
    });
  }
}

function finish({ stream, token }: Turn, gate: StepGate, said: readonly Part[], { characters }: Limits): Reply {
  if (token.isCancellationRequested) return NO_REPLY;
  const text = textOf(said);
  if (characters) stream.markdown(gate.push(shorten(text, characters)));
  const { text: last, around, steps, shown } = gate.end();
  stream.markdown(around === '' ? last : `${last}\n\n…\n\n${around}`);
  return { text, steps, shown };
}

function textOf(said: readonly Part[]): string {
  return said.map((part) => (part instanceof vscode.LanguageModelTextPart ? part.value : '')).join('');
}

/** A tool that was not offered is not called, whatever the model asks for. */
async function callTools(
  { request, token }: Turn,
  calls: readonly vscode.LanguageModelToolCallPart[],
  tools: readonly ChatTool[],
): Promise<vscode.LanguageModelToolResultPart[]> {
  // At about four characters a token, a result takes a tenth of the model's input at most.
  const fit = (text: string) => new vscode.LanguageModelTextPart(shorten(text, request.model.maxInputTokens * 0.4));
  const results: vscode.LanguageModelToolResultPart[] = [];
  for (const { name, input, callId } of calls) {
    if (token.isCancellationRequested) break;
    const answer = (await tools.find((tool) => tool.name === name)?.call(input)) ?? `There is no tool ${name}.`;
    const content =
      typeof answer === 'string'
        ? [fit(answer)]
        : answer.map((part) => (part instanceof vscode.LanguageModelTextPart ? fit(part.value) : part));
    results.push(new vscode.LanguageModelToolResultPart(callId, content));
  }
  return results;
}
