import { git } from './git';
import type { Project } from './project';

/** A handshake that git knows and this checkout lacks. */
export interface Elsewhere {
  /** Where it is, in words: "on `main`". */
  readonly where: string;
  /** Undefined when a partial clone has not fetched it. */
  readonly text: string | undefined;
}

/** The names under which the project's own handshake is found. */
const OWN_NAMES = ['HANDSHAKE.md', 'Handshake.md', 'handshake.md', '.handshake/HANDSHAKE.md'];

/**
 * Looks for a file that is not in the working tree: in the index (a sparse checkout, or deleted and not committed),
 * on the branches, and in the stash. A new file in its place would block a checkout, or replace the real one.
 */
export async function findElsewhere(project: Project, file: string): Promise<Elsewhere | undefined> {
  const names = file === project.file && file === OWN_NAMES[0] ? OWN_NAMES : [file];
  const refs = await git(project, [
    'for-each-ref',
    '--sort=-committerdate',
    '--format=%(refname)',
    'refs/heads',
    'refs/remotes/*/HEAD',
    'refs/remotes/*/main',
    'refs/remotes/*/master',
  ]);
  if (refs === undefined) return undefined;
  const isUsual = (ref: string) => Number(/^refs\/heads\/(?:main|master)$/.test(ref));
  const branches = refs
    .split('\n')
    .filter(Boolean)
    .sort((a, b) => isUsual(b) - isUsual(a));
  const places = [
    { revision: '', where: 'in git' },
    ...branches.map((ref) => ({ revision: ref, where: `on \`${ref.replace(/^refs\/\w+\//, '')}\`` })),
    ...['refs/stash', 'refs/stash^3'].map((revision) => ({ revision, where: 'in the stash' })),
  ].flatMap(({ revision, where }) => names.map((name) => ({ where, object: `${revision}:./${name}` })));
  const input = places.map(({ object }) => `${object}\n`).join('');
  const types = (await git(project, ['cat-file', '--batch-check=%(objecttype)'], { input }))?.split('\n') ?? [];
  const found = places[types.indexOf('blob')];
  if (found) return { where: found.where, text: await git(project, ['cat-file', 'blob', found.object]) };
  // In a partial clone the index names a file whose content git does not have.
  const indexed = await git(project, ['ls-files', '--', ...names.map((name) => `:(literal)${name}`)]);
  return indexed ? { where: 'in git', text: undefined } : undefined;
}
