import { type Evidence, folderOf, lastPart } from '../../core/claims/evidence';
import { Answers, oneByOne } from './answers';
import { submodulesIn } from './disk';
import { follow, type Setting } from './working';

/** The project as it was in the commit of `setting.history`. Refs and ignore rules are today's. */
export async function committedEvidence({ ask, history }: Setting, today: Evidence): Promise<Evidence> {
  const files = new Set(await history.files());
  const folders = new Set(['']);
  for (const file of files)
    for (let path = folderOf(file); !folders.has(path); path = folderOf(path)) folders.add(path);
  const texts = new Answers(
    oneByOne((path) => ask(['cat-file', 'blob', `${history.head}:./${path}`], { accept: [128] })),
  );
  const read = (path: string) => (files.has(path) ? texts.get(path) : Promise.resolve(undefined));
  const submodules = submodulesIn(await read('.gitmodules'));

  const entry: Evidence['entry'] = (path) => {
    if (submodules.some((module) => path.startsWith(module))) return 'opaque';
    return files.has(path) ? 'file' : folders.has(path) || folders.has(`${path}/`) ? 'folder' : undefined;
  };
  const exists = (path: string) => entry(path) !== undefined;
  const gone = async (name: string) => ((await history.deleted.get(name)) ?? []).filter(({ path }) => !exists(path));
  return {
    ...today,
    entry,
    read,
    gone,
    named: async (name) => (await history.named.get(name)) ?? [],
    movedTo: (start) =>
      follow(start, { exists, gone }, ({ commit, path }) => history.renamed.get(`${commit}\n${path}`)),
    before: (path, word) => history.before.get(`${word}\n${path}`),
    linesBefore: (commit, file, words) => history.linesBefore(commit, file, words),
    usage: (word) => history.usage.get(word),
    removal: (word) => history.removalOf(word, false),
    similar: (word) => history.similar.get(word),
    subcommands: () => history.subcommands(),
    departures: () => history.departures(),
    children: (folder) =>
      [...files, ...folders].filter((path) => path !== '' && folderOf(path) === folder).map(lastPart),
  };
}
