import { openProject, type Project } from '../../io/project';
import type { Context } from '../operation';

/** The project for a call. A fault in its config is said, and the call goes on with the defaults. */
export async function projectOf(context: Context, preview = false): Promise<Project> {
  const project = await openProject(context.cwd, context, preview);
  if (project.configError) context.warn(project.configError.message);
  return project;
}
