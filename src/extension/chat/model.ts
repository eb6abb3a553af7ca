import * as vscode from 'vscode';
import { HandshakeError } from '../../core/errors';
import { shorten } from '../../core/text/words';
import type { ChatTool } from './tools';
import type { Turn } from './turn';

const MOST_ROUNDS = 12;

/** Streams the model's reply, and answers its tool calls until it makes none. */
export async function converse(
  { request, stream, token }: Turn,
  prompt: readonly vscode.LanguageModelChatMessage[],
  tools: readonly ChatTool[],
): Promise<void> {
  const { model } = request;
  const messages = [...prompt];
  const offered = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const said: (vscode.LanguageModelTextPart | vscode.LanguageModelToolCallPart)[] = [];
    try {
      const response = await model.sendRequest(messages, { tools: offered }, token);
      for await (const part of response.stream) {
        if (token.isCancellationRequested) return;
        if (part instanceof vscode.LanguageModelTextPart) stream.markdown(part.value);
        if (part instanceof vscode.LanguageModelTextPart || part instanceof vscode.LanguageModelToolCallPart)
          said.push(part);
      }
    } catch (error) {
      const problem = `${model.name} did not answer: ${error instanceof Error ? error.message : String(error)}`;
      throw new HandshakeError('model', {
        problem,
        remedy: 'Try again or pick another model. Slash commands need none.',
      });
    }

    const results: vscode.LanguageModelToolResultPart[] = [];
    for (const part of said) {
      if (token.isCancellationRequested) return;
      if (!(part instanceof vscode.LanguageModelToolCallPart)) continue;
      const answer =
        (await tools.find(({ name }) => name === part.name)?.call(part.input)) ?? `There is no tool ${part.name}.`;
      // At about four characters a token, a result takes a tenth of the model's input at most.
      results.push(
        new vscode.LanguageModelToolResultPart(part.callId, [
          new vscode.LanguageModelTextPart(shorten(answer, model.maxInputTokens * 0.4)),
        ]),
      );
    }
    if (results.length === 0) return;
    messages.push(vscode.LanguageModelChatMessage.Assistant(said), vscode.LanguageModelChatMessage.User(results));
  }
  stream.markdown(`\n\nStopped after ${MOST_ROUNDS} rounds of tool calls. Say "continue" to go on.`);
}
