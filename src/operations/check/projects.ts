import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../io/environment';
import { isInside, listFolder, relativePath } from '../../io/files';
import { privateFolder } from '../../io/private';
import { hasHandshake, openProject, type Project } from '../../io/project';
import { findRepository } from '../../io/repository';
import { FileExaminer } from './examiner';

const MARKS = /^(?:\.git|\.handshake|handshake\.md)$/i;

/** One checker for each project that the checked files lie in. All of them are previews, which change no file of the project. */
export class Projects {
  private readonly byFolder = new Map<string, Promise<FileExaminer>>();
  private readonly byRoot = new Map<string, FileExaminer>();

  /** `homes` are real paths of folders that count as projects even when nothing marks them as one. */
  constructor(
    private readonly environment: Environment,
    private readonly homes: readonly string[],
  ) {}

  /** The checker of the project that holds a folder, given by its real path. */
  at(folder: string): Promise<FileExaminer> {
    const checker = this.byFolder.get(folder) ?? this.open(folder);
    this.byFolder.set(folder, checker);
    return checker;
  }

  /** A file's checker, and its path in that project. The file need not exist, nor its folder. */
  async place(file: string): Promise<{ checker: FileExaminer; path: string }> {
    for (const root of this.homes.flatMap((home) => findRepository(home)?.root ?? [])) {
      const kept = privateFolder(root);
      if (kept && isInside(kept, file)) return { checker: await this.at(root), path: relativePath(kept, file) };
    }
    let [folder, rest] = [dirname(file), basename(file)];
    while (!existsSync(folder) && dirname(folder) !== folder)
      [folder, rest] = [dirname(folder), join(basename(folder), rest)];
    const real = realpathSync.native(folder);
    const checker = await this.at(real);
    return { checker, path: relativePath(checker.project.root, join(real, rest)) };
  }

  /** Forgets what may have changed on disk, the projects' bounds and configs included. */
  invalidate(): void {
    this.byFolder.clear();
    for (const checker of this.byRoot.values()) checker.invalidate();
  }

  private async open(folder: string): Promise<FileExaminer> {
    // Most folders of a large project hold nothing that could start another, and opening one costs far more than a look.
    const isWithin = this.homes.some((it) => it !== folder && isInside(it, folder));
    if (isWithin && !listFolder(folder).some((name) => MARKS.test(name))) return this.at(dirname(folder));
    const project = await openProject(folder, this.environment, true);
    const home = isMarked(project) ? undefined : this.homes.find((it) => it !== folder && isInside(it, folder));
    if (home !== undefined) return this.at(home);
    const known = this.byRoot.get(project.root);
    // A checker holds what git's history said, which is worth keeping for as long as its project is the same.
    const checker = known && describe(known.project) === describe(project) ? known : new FileExaminer(project);
    this.byRoot.set(project.root, checker);
    return checker;
  }
}

/** A folder's real path. One that is not there is given back as it is, for the project's own message about that. */
export function realFolder(folder: string): string {
  return existsSync(folder) ? realpathSync.native(folder) : folder;
}

function describe({ config, file, repository }: Project): string {
  return JSON.stringify([config, file, repository]);
}

function isMarked(project: Project): boolean {
  return project.repository !== undefined || hasHandshake(project) || existsSync(join(project.root, '.handshake'));
}
