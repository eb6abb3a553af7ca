import { join } from 'node:path';
import { version } from '../../../package.json';
import { parseJson } from '../../core/data';
import { quietly } from '../../core/errors';
import { shortHash } from '../../core/text/hash';
import { dayOf } from '../../core/text/words';
import { onDisk } from '../private';
import type { Project } from '../project';
import { currentHead } from '../repository';
import { stateFile } from '../store/state';
import { stampOf } from './stamps';

/** A cache in git's own folder, so that `check` can keep one and leave the working tree as it is. */
export function readKept(project: Project, name: string): unknown {
  return project.repository && quietly(() => parseJson(stateFile(project, 'verdicts', name).text() ?? ''));
}

export function writeKept(project: Project, name: string, value: unknown): void {
  if (project.repository) quietly(() => stateFile(project, 'verdicts', name).write(JSON.stringify(value)));
}

/**
 * All that verdicts rest on besides their text and their `Basis`; undefined without a commit to go by. The day is part
 * of it, so that nothing which the basis overlooks, such as a user's global ignore file, stays wrong for long.
 */
export function verdictsKey({ repository, environment, config, root, file }: Project): string | undefined {
  const head = repository && environment.trusted && currentHead(repository);
  if (!repository || !head) return undefined;
  const settings = ['shallow', 'config', 'info/exclude'].map((name) => stampOf(join(repository.commonDir, name)));
  const inputs = [version, config, stampOf(onDisk(root, file)), settings, dayOf(environment.now())];
  return `${head} ${shortHash(JSON.stringify(inputs))}`;
}
