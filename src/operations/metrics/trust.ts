import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { approvalFor } from '../../core/metrics/metrics';
import { withLock } from '../../io/lock';
import { openProject, type Project } from '../../io/project';
import { mappingAt, readStored, updateStored } from '../../io/stored';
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

/** Approves the config's commands, URLs and outside files for this folder, exactly as they are written now. */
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
    const action = approvalFor(entry);
    return action === undefined ? [] : [{ name, action }];
  });
  if (needed.length === 0) return [];
  const folder = mappingAt(mappingAt(readStored(trustPath(project)), 'projects'), project.root);
  const approved = mappingAt(folder, 'metrics');
  return needed.map((entry) => ({ ...entry, trusted: approved[entry.name] === entry.action }));
}

async function agrees(waiting: readonly Approval[], { ask }: Context): Promise<boolean> {
  const listed = waiting.map(({ name, action }) => `  ${JSON.stringify(name)}: ${action}`);
  const question = ['Let this project do the following, with your rights?', ...listed].join('\n');
  return (await ask?.(question, ['Yes', 'No'])) === 'Yes';
}

async function store(project: Project, entries: readonly Approval[]): Promise<void> {
  const path = trustPath(project);
  mkdirSync(project.environment.home, { recursive: true, mode: 0o700 });
  await withLock(`${path}.lock`, () => {
    const projects = mappingAt(readStored(path), 'projects');
    const metrics = Object.fromEntries(entries.map(({ name, action }) => [name, action]));
    updateStored(path, {
      projects: { ...projects, [project.root]: { ...mappingAt(projects, project.root), metrics } },
    });
  });
}

function trustPath({ environment }: Project): string {
  return join(environment.home, 'trust.json');
}
