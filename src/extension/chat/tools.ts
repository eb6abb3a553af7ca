import type * as vscode from 'vscode';
import { explain } from '../../core/errors';
import { PLAIN } from '../../operations/format';
import { toolInput, toolSchema } from '../../operations/input';
import type { Context } from '../../operations/operation';
import { operationNamed } from '../../operations/registry';
import type { Turn } from './turn';

export interface ChatTool extends vscode.LanguageModelChatTool {
  /** Gives what the model is told. It never throws: a failure is an answer too. */
  call(input: object): Promise<string>;
}

/** The tools with which the model keeps the handshake, in this chat's session. */
export function handshakeTools({ host, request, stream, memory }: Turn, context: Context): ChatTool[] {
  return ['note', 'status'].map(operationNamed).map((operation) => ({
    name: `handshake_${operation.tool?.name}`,
    description: operation.tool?.description ?? operation.summary,
    inputSchema: toolSchema(operation),
    async call(sent) {
      try {
        const raw = { ...toolInput(operation, sent), session: memory.session };
        const { input, result } = await host.perform(operation, raw, { ...context, actor: request.model.name });
        if (operation.effect === 'write') stream.markdown(`\n\n> ${operation.render(result, host.format, input)}\n\n`);
        return operation.render(result, PLAIN, input);
      } catch (error) {
        return explain(error).message;
      }
    },
  }));
}
