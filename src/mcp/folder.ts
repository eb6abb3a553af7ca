import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { dirname, isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod/mini';
import { valueAt } from '../core/data';
import { HandshakeError, quietly } from '../core/errors';
import { isFolder, isInside } from '../io/files';
import { runningPlugin } from '../io/plugins';
import { hasHandshake, openProject } from '../io/project';
import { findRepository } from '../io/repository';
import { isUserFolder } from '../io/user-settings';
import type { Context } from '../operations/operation';

/** The SDK's own schema refuses a root that is a plain path, which Cursor may send. */
const ROOTS = z.object({ roots: z.array(z.object({ uri: z.string() })) });

type Connection = Pick<McpServer['server'], 'getClientCapabilities' | 'request'>;

/** A server that announces this is told Codex's folder with each call. Nothing else tells a plugin's server. */
export const CODEX_SANDBOX = 'codex/sandbox-state-meta';

/** The folder that a call's `_meta` names. */
export function folderOfCall(meta: unknown): string | undefined {
  const named = valueAt(meta, CODEX_SANDBOX, 'sandboxCwd');
  return typeof named === 'string' ? pathOf(named) : undefined;
}

/** The folder to work in. Some clients start their servers in the home folder or a plugin's, and name the project as a root. */
export async function workingFolder(server: Connection, context: Context): Promise<string> {
  const { cwd, variables } = context;
  const repository = isInPlugin(context) ? undefined : findRepository(cwd);
  if (cwd !== process.cwd() || (repository && !isUserFolder(repository.root, variables))) return cwd;
  const named = [...(await roots(server)), ...(variables.WORKSPACE_FOLDER_PATHS?.split(',') ?? [])];
  const folders = named
    .flatMap((root) => pathOf(root) ?? [])
    .filter((it) => isFolder(it) && !isUserFolder(it, variables));
  return !isInPlugin(context) && folders.some((root) => isInside(root, cwd)) ? cwd : (folders[0] ?? cwd);
}

/** Why the server must do nothing in `context.cwd`. For the user's own settings, a project needs a handshake; for a plugin, a repository will do. */
export async function refusal(context: Context, user: boolean): Promise<HandshakeError | undefined> {
  const project = await openProject(context.cwd, context, true).catch(() => undefined);
  if (!project) return undefined;
  if (isInPlugin(context) || isUserFolder(project.root, context.variables) || dirname(project.root) === project.root) {
    return new HandshakeError('not-a-project', {
      problem: `The server was started in ${project.root}, which is not a project.`,
      remedy: "Open the project's folder, or add `-C FOLDER` to the server's arguments.",
    });
  }
  if (!user || hasHandshake(project) || (runningPlugin(context) && project.repository)) return undefined;
  return new HandshakeError('no-handshake', {
    problem: 'This project has no handshake.',
    remedy: 'The user can create one with `handshake boot`.',
  });
}

function isInPlugin(context: Context): boolean {
  return runningPlugin(context) !== undefined && isInside(dirname(context.dist), context.cwd);
}

async function roots(server: Connection): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  // A client that is still starting answers late, and the folder is asked for only once.
  const answer = await server.request({ method: 'roots/list' }, ROOTS, { timeout: 8000 }).catch(() => undefined);
  return answer?.roots.map(({ uri }) => uri) ?? [];
}

function pathOf(root: string): string | undefined {
  const path = root.replace(/^\/(?=[a-z]:)/i, '');
  return isAbsolute(path) ? path : quietly(() => fileURLToPath(root));
}
