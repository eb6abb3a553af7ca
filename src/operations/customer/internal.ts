import { readKnown } from '../../core/claims/known';
import type { Internal } from '../../core/customer/leaks';
import { readManifest, readmeOf, survey } from '../../core/project/survey';
import { flatten, shorten } from '../../core/text/words';
import { peekProjectFile } from '../../io/files';
import { crewFiles, type Project, tryLoadDocument } from '../../io/project';
import { topLevel } from '../../io/top-level';

/** What the leak check looks for in this project. Reads a few small files and starts no process. */
export function internalOf(project: Project): Internal {
  const read = (path: string) => peekProjectFile(project.root, path);
  const top = topLevel(project.root);
  const { name, description, issues } = survey(top);
  const { roster } = readKnown(project.config, tryLoadDocument(project, project.file).loaded);
  return {
    terms: project.config.internal ?? [],
    callsigns: roster.map(({ callsign }) => callsign),
    crew: crewFiles(project).map((path) => ({ path, text: read(path) ?? '' })),
    published: [name, description, issues, readmeOf(top)].join('\n'),
  };
}

/** The version in the project's manifest, or else in a VERSION file. */
export function productVersion({ root }: Pick<Project, 'root'>): string | undefined {
  const read = (path: string) => peekProjectFile(root, path);
  const { version } = readManifest({ read });
  const stated = typeof version === 'string' ? version : read('VERSION');
  return shorten(flatten(stated ?? ''), 40) || undefined;
}
