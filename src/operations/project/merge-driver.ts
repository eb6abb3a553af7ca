import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { itemKey } from '../../core/document/items';
import { dropDoubledTasks, mergeConflicts } from '../../core/document/merge';
import { parseDocument } from '../../core/document/parse';
import { readTasks } from '../../core/document/tasks';
import { HandshakeError } from '../../core/errors';
import { encode } from '../../core/text/encoding';
import { shellQuote } from '../../core/text/quoting';
import { readSmallFile, readTextFile, replaceFile, type TextFile } from '../../io/files';
import { git } from '../../io/git';
import { installLauncher, launcherTarget } from '../../io/launcher';
import type { Project } from '../../io/project';
import type { Context } from '../operation';
import { projectOf } from './open';

const ATTRIBUTE = '*HANDSHAKE.md merge=handshake';

export interface DriverSetup {
  readonly installed: boolean;
  readonly attributes: string;
}

/** Turns the merge driver on or off for this clone. Both settings live in `.git`, so no tracked file changes. */
export async function setMergeDriver(on: boolean, context: Context): Promise<DriverSetup> {
  const project = await projectOf(context);
  const attributes = attributesPath(project);
  const lines = (readSmallFile(attributes) ?? '')
    .split(/(?<=\n)/)
    .filter((line) => line !== '' && line.trim() !== ATTRIBUTE);
  if (on) {
    installLauncher(context);
    // Through the launcher, which follows an update. Git runs a driver in its own shell, on Windows too.
    const launcher = shellQuote(join(context.home, 'bin', 'handshake').replaceAll('\\', '/')).replaceAll('%', '%%');
    const own = `${launcher} merge-driver run %O %A %B`;
    const driver = `if ${launcher} --version >/dev/null 2>&1; then ${own}; else git merge-file %A %O %B; fi`;
    if ((await git(project, ['config', '--local', 'merge.handshake.driver', driver])) === undefined) {
      throw new HandshakeError('git', {
        problem: "Git did not write this clone's config.",
        remedy: 'Check that git runs here and that .git can be written.',
      });
    }
    lines.push(`${lines.length === 0 || lines.at(-1)?.endsWith('\n') ? '' : '\n'}${ATTRIBUTE}\n`);
  } else {
    await git(project, ['config', '--local', '--remove-section', 'merge.handshake']);
  }
  replaceFile(attributes, lines.join(''));
  return { installed: on, attributes };
}

export function hasMergeDriver(project: Project): boolean {
  return project.repository !== undefined && (readSmallFile(attributesPath(project)) ?? '').includes(ATTRIBUTE);
}

/** Whether the command in git's config can start Handshake. An earlier release named its own bundle there. */
export async function mergeDriverStarts(project: Project): Promise<boolean> {
  const command = (await git(project, ['config', '--get', 'merge.handshake.driver'])) ?? '';
  const paths = [...command.matchAll(/'((?:[^']|'\\'')*)'(?!\\)/g)].map(([, quoted = '']) =>
    quoted.replaceAll("'\\''", "'").replaceAll('%%', '%'),
  );
  const [first] = paths;
  const script = first?.endsWith('/bin/handshake') ? launcherTarget(join(first, '..', '..'))?.script : first;
  return script !== undefined && [script, ...paths].every((path) => existsSync(path));
}

/** Git's side of the driver: merges three versions into `ours`, and leaves markers only where both changed prose. */
export async function runMergeDriver(
  paths: { base: string; ours: string; theirs: string },
  context: Context,
): Promise<{ unresolved: number }> {
  const project = await projectOf(context);
  const read = (name: string): TextFile & { path: string } => {
    const path = resolve(context.cwd, name);
    const file = readTextFile(path, name);
    if (file) return { ...file, path };
    throw new HandshakeError('missing', {
      problem: `${name} does not exist.`,
      remedy: 'Let git call this command, with %O %A %B.',
    });
  };
  const [ours, base, theirs] = [read(paths.ours), read(paths.base), read(paths.theirs)];
  const merged = await withTextFiles([ours.text, base.text, theirs.text], (files) =>
    git(project, ['merge-file', '-p', '--diff3', '-L', 'ours', '-L', 'base', '-L', 'theirs', ...files], {
      accept: CONFLICT_COUNTS,
    }),
  );
  if (merged === undefined)
    throw new HandshakeError('git', { problem: 'git merge-file failed.', remedy: 'Run this inside the repository.' });

  const { text, unresolved } = mergeConflicts(merged);
  const doubled = new Set([ours, theirs].flatMap((side) => repeatedTasks(side.text)));
  writeFileSync(
    ours.path,
    encode(unresolved > 0 ? text : dropDoubledTasks(text, (key) => !doubled.has(key)), ours.encoding),
  );
  return { unresolved };
}

/** `git merge-file` exits with the number of conflicts. */
const CONFLICT_COUNTS = Array.from({ length: 127 }, (_, index) => index + 1);

/** A task that its author lists twice is not the merge's to tidy. */
function repeatedTasks(text: string): string[] {
  const keys = readTasks(parseDocument(text)).map((task) => itemKey(task.text));
  return keys.filter((key, index) => keys.indexOf(key) !== index);
}

/** Git merges only UTF-8 as text, so it is given copies. */
async function withTextFiles<T>(texts: readonly string[], use: (paths: string[]) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'handshake-merge-'));
  try {
    const paths = texts.map((_, index) => join(folder, String(index)));
    for (const [index, path] of paths.entries()) writeFileSync(path, texts[index] ?? '');
    return await use(paths);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function attributesPath({ repository }: Project): string {
  if (repository) return join(repository.commonDir, 'info', 'attributes');
  throw new HandshakeError('no-git', {
    problem: 'This folder is not in a git repository.',
    remedy: 'Run the command inside one.',
  });
}
