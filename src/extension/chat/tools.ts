import * as vscode from 'vscode';
import { explain } from '../../core/errors';
import type { Value } from '../../core/profile/dimensions';
import { dropHidden } from '../../core/text/hidden';
import { usableTools } from '../../operations/assistants/usable';
import { paragraphs, PLAIN } from '../../operations/format';
import { toolInput, toolSchema } from '../../operations/input';
import type { Context } from '../../operations/operation';
import { operationNamed, OPERATIONS } from '../../operations/registry';
import type { Recorder } from './record';
import { guardCall } from './rules';
import type { Turn } from '../turn/turn';

export interface ChatTool extends vscode.LanguageModelChatTool {
  /** Gives what the model is told. It never throws: a failure is an answer too. */
  call(input: object): Promise<string | vscode.LanguageModelToolResult['content']>;
}

/** The editor does not say whether a tool changes anything, so only those known to read count as reading. */
const READING = [
  'copilot_readFile',
  'copilot_listDirectory',
  'copilot_findFiles',
  'copilot_findTextInFiles',
  'copilot_searchCodebase',
  'copilot_searchWorkspaceSymbols',
  'copilot_getErrors',
  'copilot_getChangedFiles',
  'copilot_listCodeUsages',
  'copilot_findTestFiles',
  'copilot_testFailure',
  'copilot_readProjectStructure',
];
/** The chat boots and closes its own session, and the editor lists parts of its own agent among the tools. */
const NEVER =
  /^handshake_(?:boot|close)$|_internal$|^vscode_get_.*confirmation|^(?:inline_chat|setup_tools)_|^task_complete$/;
/** How the editor answers for a call at whose confirmation the user pressed Skip. */
const SKIPPED = /^The user chose to skip the tool call/;
/** Providers refuse a request with more. */
const MOST_TOOLS = 128;

/**
 * What the model may call. "Do it for me" gets the editor's tools; "guide me" gets notes, reading and the tools that
 * the message names; "let me drive" gets only those that read.
 */
export async function toolsFor(turn: Turn, delegation: Value<'delegation'>, recorder: Recorder): Promise<ChatTool[]> {
  const { context, request } = turn;
  const own = context
    ? handshakeTools(turn, context, delegation === 'let-me-drive' ? ['status'] : ['note', 'status'])
    : [];
  const isNamed = (name: string) => request.toolReferences.some((reference) => reference.name === name);
  const isAllowed = (name: string) =>
    delegation === 'do-it-for-me' || onlyReads(name) || (delegation === 'guide-me' && isNamed(name));
  const usable = context ? await usableTools(OPERATIONS, context) : [];
  const isOfUse = (name: string) =>
    !name.startsWith('handshake_') || usable.some(({ tool }) => name === `handshake_${tool?.name}`);
  const rank = ({ name }: { name: string }) => (isNamed(name) ? 0 : onlyReads(name) ? 1 : 2);
  // At about four characters a token, the definitions take a quarter of the model's input at most.
  let room = request.model.maxInputTokens;
  const registered = vscode.lm.tools
    .filter(
      ({ name }) => isAllowed(name) && isOfUse(name) && !NEVER.test(name) && !own.some((tool) => tool.name === name),
    )
    .toSorted((a, b) => rank(a) - rank(b))
    .map((tool) => editorTool(turn, tool, recorder))
    .filter((tool) => {
      const size = JSON.stringify(tool).length;
      if (size > room) return false;
      room -= size;
      return true;
    });
  return [...own, ...registered].slice(0, MOST_TOOLS);
}

function onlyReads(name: string): boolean {
  return (
    READING.includes(name) ||
    OPERATIONS.some(({ tool, effect }) => effect === 'read' && name === `handshake_${tool?.name}`)
  );
}

/** The invocation token makes the editor show the call, and ask for its confirmation, in this chat. */
function editorTool(
  turn: Turn,
  { name, description, inputSchema }: vscode.LanguageModelToolInformation,
  recorder: Recorder,
): ChatTool {
  const { toolInvocationToken } = turn.request;
  return {
    name,
    description,
    inputSchema,
    async call(input) {
      try {
        const { refusal, remark } = await guardCall(turn, name, input);
        if (refusal !== undefined) return refusal;
        const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken }, turn.token);
        const output = content.map((part) => (part instanceof vscode.LanguageModelTextPart ? part.value : '')).join('');
        const added = paragraphs(remark, !SKIPPED.test(output) && (await recorder.toolCall(name, input, output)));
        return added ? [...content, new vscode.LanguageModelTextPart(`\n\n${added}`)] : content;
      } catch (error) {
        if (error instanceof vscode.CancellationError) return 'The user declined this call. Do not try it again.';
        return `The tool failed: ${error instanceof Error ? error.message : String(error)}`;
      }
    },
  };
}

/** The tools with which the model keeps the handshake, in this chat's session. */
function handshakeTools({ host, request, stream, memory }: Turn, context: Context, names: string[]): ChatTool[] {
  return names.map(operationNamed).map((operation) => ({
    name: `handshake_${operation.tool?.name}`,
    description: operation.tool?.description ?? operation.summary,
    inputSchema: toolSchema(operation),
    async call(sent) {
      try {
        const raw = { ...toolInput(operation, sent), session: memory.session };
        const { input, result } = await host.perform(operation, raw, { ...context, actor: request.model.name });
        if (operation.effect === 'write') stream.markdown(`\n\n> ${operation.render(result, host.format, input)}\n\n`);
        return dropHidden(operation.render(result, PLAIN, input));
      } catch (error) {
        return explain(error).message;
      }
    },
  }));
}
