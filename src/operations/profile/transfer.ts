import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { HandshakeError } from '../../core/errors';
import { change } from '../../core/profile/changes';
import { DIMENSION_NAMES } from '../../core/profile/dimensions';
import { DEFAULT_PROFILE, parseProfile, PROFILE_FORMAT } from '../../core/profile/profile';
import { readTextFile, replaceFile } from '../../io/files';
import { git } from '../../io/git';
import { updateBook } from '../../io/profile';
import { refuseNewer } from '../../io/store/state';
import { openProject } from '../../io/project';
import type { Context } from '../operation';
import { changed, type Changed } from './commands';
import { translator } from './language';

/** The profile as a file that `profile import` takes. `learnable` lists the values that were not set by hand. */
export async function exportProfile(input: { file?: string }, context: Context): Promise<object> {
  const { profile, byHand } = await updateBook(context, (book) => book);
  const exported = {
    version: PROFILE_FORMAT,
    ...profile,
    learnable: DIMENSION_NAMES.filter((name) => !byHand.has(name)),
  };
  if (input.file === undefined) return exported;

  const path = resolve(context.cwd, input.file);
  const existing = readTextFile(path, input.file);
  if (existing && existing.text.trim() !== '' && !parseProfile(existing.text)?.given.pacing)
    throw refusal(`${input.file} exists and is not a profile.`, 'Name a new file.');
  if (await isSeenByGit(path, context))
    throw refusal(
      `Git would see ${input.file}, and the profile is private.`,
      'Name a file outside the repository, or one that git ignores.',
    );
  replaceFile(path, `${JSON.stringify(exported, undefined, 2)}\n`, 0o600);
  return exported;
}

/** Replaces the profile. A file with any fault changes nothing. */
export async function importProfile({ file }: { file: string }, context: Context): Promise<Changed> {
  const text = readTextFile(resolve(context.cwd, file), file)?.text;
  if (text === undefined) throw badFile(`${file} does not exist.`, 'Check the path.');
  const parsed = parseProfile(text);
  if (parsed) refuseNewer(file, parsed.version, PROFILE_FORMAT);
  if (parsed?.problems[0]) throw badFile(`${file} ${parsed.problems[0]}.`, 'Correct it; nothing was changed.');
  if (!parsed || Object.keys(parsed.given).length === 0)
    throw badFile(`${file} is not a profile.`, 'Give a file such as `handshake profile export` writes.');

  const learnable: unknown[] = [parsed.fields.learnable].flat();
  return updateBook(context, (book) => {
    // An import may turn the directives off, but only the user's own word turns them on again.
    const directives = book.profile.directives === 'off' ? 'off' : (parsed.given.directives ?? 'on');
    const values = { ...DEFAULT_PROFILE, ...parsed.given, directives };
    const made = change(book, values, { cause: 'import', at: context.now().toISOString() });
    for (const name of DIMENSION_NAMES)
      if (!(name in parsed.given) || learnable.includes(name)) book.byHand.delete(name);
    return changed(book, made, translator(context));
  });
}

async function isSeenByGit(path: string, context: Context): Promise<boolean> {
  if (!existsSync(dirname(path))) throw badFile(`${dirname(path)} does not exist.`, 'Create the folder first.');
  const folder = realpathSync.native(dirname(path));
  const project = await openProject(folder, context, true);
  return (
    project.repository !== undefined && !(await git(project, ['check-ignore', '--', join(folder, basename(path))]))
  );
}

function badFile(problem: string, remedy: string): HandshakeError {
  return new HandshakeError('bad-profile', { problem, remedy });
}

function refusal(problem: string, remedy: string): HandshakeError {
  return new HandshakeError('refused', { problem, remedy, refusal: true });
}
