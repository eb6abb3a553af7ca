import { toolSchema } from '../../operations/input';
import type { Operation } from '../../operations/operation';
import { OPERATIONS } from '../../operations/registry';
import { type Contributions, HAS_FOLDER } from '../contributions';

export const MCP_PROVIDER = 'handshake.mcp';

/** The operations that a model may call, by their names in the editor, which all extensions share. */
export function editorTools(): { name: string; operation: Operation; tool: NonNullable<Operation['tool']> }[] {
  return OPERATIONS.flatMap((operation) =>
    operation.tool ? [{ name: `handshake_${operation.tool.name}`, operation, tool: operation.tool }] : [],
  );
}

/** The context key that is true while the project has what a tool needs. */
export function usableKey(name: string): string {
  return `handshake.usable.${name}`;
}

export const CONTRIBUTIONS: Contributions = {
  commands: [
    { command: 'handshake.connect', title: 'Connect Assistants…', when: `${HAS_FOLDER} && isWorkspaceTrusted` },
    { command: 'handshake.disconnect', title: 'Disconnect Assistants…', when: `${HAS_FOLDER} && isWorkspaceTrusted` },
    { command: 'handshake.connectUser', title: 'Connect Assistants for All Projects…', when: 'isWorkspaceTrusted' },
    {
      command: 'handshake.disconnectUser',
      title: 'Disconnect Assistants from All Projects…',
      when: 'isWorkspaceTrusted',
    },
  ],
  settings: {
    'handshake.offerToConnect': {
      type: 'boolean',
      default: true,
      description: 'Offer, once in each project that has a handshake, to connect the assistants that it uses.',
    },
    'handshake.mcpServer': {
      type: 'boolean',
      default: false,
      description:
        "List Handshake's MCP server in this editor. It adds the handshake and the brief as resources; its tools repeat those that agent mode has already.",
    },
  },
  get other() {
    return {
      mcpServerDefinitionProviders: [{ id: MCP_PROVIDER, label: 'Handshake' }],
      languageModelTools: editorTools().map(({ name, operation, tool }) => ({
        name,
        displayName: `Handshake: ${tool.name.replaceAll('_', ' ')}`,
        userDescription: operation.summary,
        modelDescription: tool.description,
        canBeReferencedInPrompt: true,
        toolReferenceName: operation.name === 'boot' ? 'handshake' : name,
        tags: ['handshake'],
        ...(tool.isUsable && { when: usableKey(name) }),
        inputSchema: toolSchema(operation),
      })),
    };
  },
};
