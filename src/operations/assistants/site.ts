import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HandshakeError, quietly } from '../../core/errors';
import { relativePath, resolveInside } from '../../io/files';
import { openProject, type Project } from '../../io/project';
import { type StateFile, stateFile } from '../../io/store/state';
import { isUserFolder, userPath } from '../../io/user-settings';
import type { Context } from '../operation';

/** Whose settings are changed: one project's, or the user's own. */
export interface Site {
  readonly root: string;
  readonly project?: Project;
  /** How each file stood before it was first changed. */
  readonly receipts: StateFile;
  /** What reports and receipts call the file of a wire. */
  nameOf(path: string): string;
  /** The path to read and write for such a name. */
  resolve(name: string): string;
}

export async function projectSite(context: Context): Promise<Site & { readonly project: Project }> {
  const project = await openProject(context.cwd, context);
  const { root } = project;
  // In the home folder, a project's settings files are the user's own.
  if (isUserFolder(root, context.variables) || dirname(root) === root) {
    throw new HandshakeError('not-a-project', {
      problem: `${root} is not a project: settings there would apply everywhere.`,
      remedy: "Run the command in a project's folder, or add --user to mean all your projects.",
      refusal: true,
    });
  }
  const receipts = stateFile(project, 'connections');
  return { root, project, receipts, nameOf: (path) => path, resolve: (name) => resolveInside(root, name) };
}

export function userSite({ home, variables }: Context): Site {
  const root = userPath('~/', variables);
  const absolute = (name: string) => (name.startsWith('~/') ? join(root, name.slice(2)) : name);
  return {
    root,
    receipts: stateFile(home, 'userConnections'),
    nameOf(path) {
      const file = userPath(path, variables);
      const name = `~/${relativePath(root, file)}`;
      return !name.startsWith('~/..') && absolute(name) === file ? name : file;
    },
    // These files are often links into a repository of the user's settings, and the links must stay.
    resolve: (name) => quietly(() => realpathSync.native(absolute(name))) ?? absolute(name),
  };
}
