import { HandshakeError } from '../../core/errors';
import { onDisk } from '../../io/private';
import { memberFile } from '../../io/project';
import type { Context } from '../operation';
import { createCrewFile, warnOfBrokenManifests } from './create';
import { projectOf } from './open';

export interface Created {
  readonly type: 'crew' | 'customer' | 'convention';
  /** Absolute. */
  readonly path: string;
  /** What to know or do next. */
  readonly notes: readonly string[];
}

export async function newCrew({ name }: { name?: string }, context: Context): Promise<Created> {
  const project = await projectOf(context);
  const file = name === undefined ? project.file : memberFile(project, name);
  if (!(await createCrewFile(project, file, name))) {
    const remedy =
      name === undefined ? 'Give a NAME to make a further crew member.' : 'Edit that file, or choose another name.';
    throw new HandshakeError('exists', { problem: `${file} exists already.`, remedy, refusal: true });
  }
  await warnOfBrokenManifests(project, context);
  const flag = name === undefined ? '' : ` --as ${file.replace(/_handshake\.md$/i, '')}`;
  return { type: 'crew', path: onDisk(project.root, file), notes: [`Start a session with \`handshake boot${flag}\`.`] };
}
