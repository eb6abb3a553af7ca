import { existsSync } from 'node:fs';
import { quietly } from '../../core/errors';
import { approvalFor, type MetricEntry } from '../../core/metrics/metrics';
import { relativePath, resolveInside } from '../../io/files';
import { holdsCredentials } from '../../io/links';
import { openProject, type Project } from '../../io/project';
import { mappingAt, stateFile } from '../../io/store/state';
import { isTracked } from '../../io/store/tracked';
import type { Context } from '../operation';

export interface Approval {
  /** The metric. */
  readonly name: string;
  /** Exactly what is approved, such as `run "node scripts/treasury.js"`. */
  readonly action: string;
  readonly trusted: boolean;
}

export interface Trusted {
  readonly root: string;
  readonly entries: readonly Approval[];
  readonly outcome: 'approved' | 'unchanged' | 'waiting' | 'revoked';
}

/** Approves the config's commands, URLs and untracked or outside files for this folder, exactly as they are written now. */
export async function trust(input: { yes?: boolean; revoke?: boolean }, context: Context): Promise<Trusted> {
  const project = await openProject(context.cwd, context);
  const report = (outcome: Trusted['outcome']) => ({ root: project.root, entries: approvals(project), outcome });
  if (input.revoke) {
    await store(project, []);
    return report('revoked');
  }
  if (project.configError) throw project.configError;
  const entries = approvals(project);
  const waiting = entries.filter(({ trusted }) => !trusted);
  if (waiting.length === 0) return report('unchanged');
  if (!input.yes && !(await agrees(waiting, context))) return report('waiting');
  await store(project, entries);
  return report('approved');
}

/** The config's entries that need approval, and whether each has it. */
export function approvals(project: Project): Approval[] {
  const needed = Object.entries(project.config.metrics ?? {}).flatMap(([name, entry]) => {
    const action = approvalFor(entry, readsPrivateFile(project, entry));
    return action === undefined ? [] : [{ name, action }];
  });
  if (needed.length === 0) return [];
  const folder = mappingAt(
    mappingAt(stateFile(project.environment.home, 'approvals').read(), 'projects'),
    project.root,
  );
  const approved = mappingAt(folder, 'metrics');
  return needed.map((entry) => ({ ...entry, trusted: approved[entry.name] === entry.action }));
}

/** A file that git does not track is the user's own, and its value would go into a file that is pushed. */
function readsPrivateFile(project: Project, { file }: MetricEntry): boolean {
  const real = file && quietly(() => resolveInside(project.root, file.replaceAll('\\', '/')));
  if (!real || !existsSync(real)) return false;
  const path = relativePath(project.root, real);
  return holdsCredentials(path) || (project.repository ? !isTracked(project, path) : /(?:^|\/)\./.test(path));
}

async function agrees(waiting: readonly Approval[], { ask }: Context): Promise<boolean> {
  const listed = waiting.map(({ name, action }) => `  ${JSON.stringify(name)}: ${action}`);
  const question = ['Let this project do the following, with your rights?', ...listed].join('\n');
  return (await ask?.(question, ['Yes', 'No'], 'No')) === 'Yes';
}

async function store(project: Project, entries: readonly Approval[]): Promise<void> {
  const metrics = Object.fromEntries(entries.map(({ name, action }) => [name, action]));
  await stateFile(project.environment.home, 'approvals').change((stored) => {
    const projects = mappingAt(stored, 'projects');
    stored.projects = { ...projects, [project.root]: { ...mappingAt(projects, project.root), metrics } };
  });
}
