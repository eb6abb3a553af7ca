import { git } from './git';
import { readJournal } from './journal';
import type { Project } from './project';
import { currentBranch } from './repository';

/** A handshake that git knows and this checkout lacks. */
export interface Elsewhere {
  /** Where it is, in words: "on `main`". */
  readonly where: string;
  /** Undefined when git cannot give it, and on somebody else's branch, whose words nobody here has reviewed. */
  readonly text: string | undefined;
}

/** The names under which the project's own handshake is found. */
const OWN_NAMES = ['HANDSHAKE.md', 'Handshake.md', 'handshake.md', '.handshake/HANDSHAKE.md'];

/** The user's own branches, and the default branch of each remote. */
const OWN_BRANCH = /^refs\/(?:heads\/|remotes\/[^/]+\/(?:HEAD|main|master)$)/;
/** Of the other branches, only the newest are searched. */
const MOST_OTHERS = 50;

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
    'refs/remotes',
  ]);
  if (refs === undefined) return remembered(project, file);
  const all = refs.split('\n').filter(Boolean);
  const isUsual = (ref: string) => Number(/^refs\/heads\/(?:main|master)$/.test(ref));
  const own = all.filter((ref) => OWN_BRANCH.test(ref)).sort((a, b) => isUsual(b) - isUsual(a));
  const others = all.filter((ref) => !OWN_BRANCH.test(ref)).slice(0, MOST_OTHERS);
  const onBranch = (ref: string) => ({ revision: ref, where: `on \`${ref.replace(/^refs\/\w+\//, '')}\`` });
  const places = [
    { revision: '', where: 'in git' },
    ...own.map(onBranch),
    ...['refs/stash', 'refs/stash^3'].map((revision) => ({ revision, where: 'in the stash' })),
    ...others.map(onBranch),
  ].flatMap(({ revision, where }) => names.map((name) => ({ revision, where, object: `${revision}:./${name}` })));
  const input = places.map(({ object }) => `${object}\n`).join('');
  const types = (await git(project, ['cat-file', '--batch-check=%(objecttype)'], { input }))?.split('\n') ?? [];
  const found = places[types.indexOf('blob')];
  if (found && others.includes(found.revision)) return { where: found.where, text: undefined };
  if (found) return { where: found.where, text: await git(project, ['cat-file', 'blob', found.object]) };
  // In a partial clone the index names a file whose content git does not have.
  const indexed = await git(project, ['ls-files', '--', ...names.map((name) => `:(literal)${name}`)]);
  return indexed ? { where: 'in git', text: undefined } : undefined;
}

/** When git cannot be asked, the journal still shows that the file was written on another branch. */
function remembered(project: Project, file: string): Elsewhere | undefined {
  if (!project.repository) return undefined;
  const here = currentBranch(project.repository);
  const update = readJournal(project).updates.findLast((it) => it.file === file && it.branch && it.branch !== here);
  return update && { where: `on \`${update.branch ?? ''}\``, text: undefined };
}
