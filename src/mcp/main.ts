import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { fileURLToPath } from 'node:url';
import { version } from '../../package.json';
import { actorOfClient } from '../core/assistants/names';
import { explain } from '../core/errors';
import { dropHidden } from '../core/text/hidden';
import { redact } from '../core/text/secrets';
import { isInside } from '../io/files';
import { loadDocument, openProject } from '../io/project';
import { findRepository } from '../io/repository';
import { callTool } from '../operations/assistants/tools';
import { usableTools } from '../operations/assistants/usable';
import { PLAIN } from '../operations/format';
import { perform, toolSchema } from '../operations/input';
import type { Context, Operation } from '../operations/operation';
import { draftCrewFile } from '../operations/project/create';
import { operationNamed, OPERATIONS } from '../operations/registry';

const INSTRUCTIONS =
  "Handshake carries this project's context between sessions and assistants. If you were not given the handshake, " +
  'call boot first. Call note for each task, decision or blocker as it comes up.';

const RESOURCES = {
  handshake: { description: "The project's handshake file: rules, tasks, decisions and history.", read: readHandshake },
  brief: { description: "The Captain's brief: what happened, what needs a decision, what is next.", read: readBrief },
};

/** Serves the operations that have a `tool`, and two resources, until standard input ends. */
export async function run(_input: unknown, given: Context): Promise<void> {
  const mcp = new McpServer(
    { name: 'handshake', version },
    { instructions: INSTRUCTIONS, capabilities: { tools: {} } },
  );
  let folder: Promise<string> | undefined;
  const contextOf = async (signal: AbortSignal): Promise<Context> => ({
    ...given,
    cwd: await (folder ??= workingFolder(mcp, given.cwd)),
    actor: actorOfClient(mcp.server.getClientVersion()?.name),
    ask: undefined,
    signal,
  });

  // The operations bring their own JSON Schemas and check their own input, so the SDK's tool registry is not used.
  mcp.server.setRequestHandler(ListToolsRequestSchema, async (_request, { signal }) => ({
    tools: toolDefinitions(await usableTools(await contextOf(signal))),
  }));
  mcp.server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const operation = OPERATIONS.find(({ tool }) => tool?.name === params.name);
    if (!operation) throw new McpError(ErrorCode.InvalidParams, `There is no tool "${params.name}".`);
    const { text, failed } = await callTool(operation, params.arguments ?? {}, await contextOf(signal));
    return { content: [{ type: 'text', text }], isError: failed };
  });
  for (const [name, { description, read }] of Object.entries(RESOURCES)) {
    const mimeType = 'text/markdown';
    mcp.registerResource(name, `handshake://${name}`, { description, mimeType }, async (uri, { signal }) => {
      const text = await read(await contextOf(signal)).catch((error: unknown) => Promise.reject(explain(error)));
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
    return [
      { name, description, inputSchema, ...(operation.effect === 'read' && { annotations: { readOnlyHint: true } }) },
    ];
  });
}

/** Some clients start their servers in the home folder, and name the project as a root. */
async function workingFolder({ server }: McpServer, cwd: string): Promise<string> {
  if (cwd !== process.cwd() || findRepository(cwd) || !server.getClientCapabilities()?.roots) return cwd;
  try {
    const { roots } = await server.listRoots(undefined, { timeout: 2000 });
    const folders = roots.map(({ uri }) => fileURLToPath(uri));
    return folders.some((root) => isInside(root, cwd)) ? cwd : (folders[0] ?? cwd);
  } catch {
    return cwd;
  }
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
