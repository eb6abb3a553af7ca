import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import { actorOfClient } from '../core/assistants/names';
import { explain } from '../core/errors';
import { dropHidden } from '../core/text/hidden';
import { redact } from '../core/text/secrets';
import { runningPlugin } from '../io/plugins';
import { loadDocument, openProject } from '../io/project';
import { callTool } from '../operations/assistants/tools';
import { usableTools } from '../operations/assistants/usable';
import { PLAIN } from '../operations/format';
import { perform, toolSchema } from '../operations/input';
import type { Context, Operation } from '../operations/operation';
import { draftCrewFile } from '../operations/project/create';
import { operationNamed, OPERATIONS } from '../operations/registry';
import { CODEX_SANDBOX, folderOfCall, refusal, workingFolder } from './folder';

const INSTRUCTIONS =
  "Handshake carries this project's context between sessions and assistants. If you were not given the handshake, " +
  'call boot first. Call note for each task, decision or blocker as it comes up.';

const RESOURCES = {
  handshake: { description: "The project's handshake file: rules, tasks, decisions and history.", read: readHandshake },
  brief: { description: "The Captain's brief: what happened, what needs a decision, what is next.", read: readBrief },
};

/** Serves the operations that have a `tool`, and two resources, until standard input ends. */
export async function run(input: Readonly<Record<string, unknown>>, given: Context): Promise<void> {
  const user = input.user === true;
  const isToldPerCall = runningPlugin(given) === 'codex';
  const isIdle = user && !isToldPerCall && (await refusal(given, user)) !== undefined;
  const experimental = isToldPerCall ? { [CODEX_SANDBOX]: {} } : undefined;
  const mcp = new McpServer(
    { name: 'handshake', version },
    { instructions: isIdle ? undefined : INSTRUCTIONS, capabilities: { tools: {}, experimental } },
  );
  let folder: Promise<string> | undefined;
  const contextOf = async (signal: AbortSignal, meta?: unknown): Promise<Context> => ({
    ...given,
    cwd: folderOfCall(meta) ?? (await (folder ??= workingFolder(mcp.server, given))),
    actor: actorOfClient(mcp.server.getClientVersion()?.name),
    ask: undefined,
    signal,
  });

  // The operations bring their own JSON Schemas and check their own input, so the SDK's tool registry is not used.
  mcp.server.setRequestHandler(ListToolsRequestSchema, async (_request, { signal }) => {
    const context = await contextOf(signal);
    // The user's own settings start the server everywhere, and its tools would cost tokens for nothing.
    return {
      tools:
        user && !isToldPerCall && (await refusal(context, user))
          ? []
          : toolDefinitions(await usableTools(OPERATIONS, context)),
    };
  });
  mcp.server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const operation = OPERATIONS.find(({ tool }) => tool?.name === params.name);
    if (!operation) throw new McpError(ErrorCode.InvalidParams, `There is no tool "${params.name}".`);
    const context = await contextOf(signal, params._meta);
    const refused = await refusal(context, user);
    const { text, failed } = refused
      ? { text: refused.message, failed: true }
      : await callTool(operation, params.arguments ?? {}, context);
    return { content: [{ type: 'text', text }], isError: failed };
  });
  for (const [name, { description, read }] of Object.entries(RESOURCES)) {
    const mimeType = 'text/markdown';
    mcp.registerResource(name, `handshake://${name}`, { description, mimeType }, async (uri, { signal }) => {
      const context = await contextOf(signal);
      const refused = await refusal(context, user);
      if (refused) throw refused;
      const text = await read(context).catch((error: unknown) => Promise.reject(explain(error)));
      return { contents: [{ uri: uri.href, mimeType, text: dropHidden(text) }] };
    });
  }
  // A client that is killed leaves nobody to read an answer.
  process.stdout.on('error', () => process.exit(0));
  await mcp.connect(new StdioServerTransport());
}

function toolDefinitions(operations: readonly Operation[]) {
  return operations.flatMap((operation) => {
    if (!operation.tool) return [];
    const { name, description } = operation.tool;
    const { required, ...schema } = toolSchema(operation);
    const inputSchema = { ...schema, ...(required.length > 0 && { required }) };
    // No tool deletes what it cannot give back, or reaches beyond this machine. Codex asks unless it is told both.
    const annotations = {
      readOnlyHint: operation.effect === 'read' || undefined,
      destructiveHint: false,
      openWorldHint: false,
    };
    return [{ name, description, inputSchema, annotations }];
  });
}

async function readHandshake(context: Context): Promise<string> {
  const project = await openProject(context.cwd, context, true);
  return redact(loadDocument(project, project.file)?.text ?? (await draftCrewFile(project, project.file)));
}

async function readBrief(context: Context): Promise<string> {
  const brief = operationNamed('brief');
  const { input, result } = await perform(brief, { peek: true }, context);
  return brief.render(result, PLAIN, input);
}
