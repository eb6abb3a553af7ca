import { join } from 'node:path';
import type { Card } from '../../core/threads/card';
import { listEntries, readSmallFile } from '../files';
import { type Repository, resolveRef } from '../repository';

/** Git counts in whole seconds. */
const SLACK = 1000;

/** What has become of the names of a repository's branches, by their reflogs. */
export class BranchNames {
  private logs: Map<string, string> | undefined;

  constructor(private readonly repository: Repository | undefined) {}

  /** The name that a thread's branch has now. Undefined when it is gone, even if another branch has taken its name. */
  now({ branch, at, seen }: Pick<Card, 'branch' | 'at' | 'seen'>): string | undefined {
    const { repository } = this;
    if (!repository || branch === '') return undefined;
    const log = this.logOf(branch);
    const created = /^0+ .* (\d+) [-+]\d+\tbranch: Created/.exec(log)?.[1];
    const isLater = created !== undefined && Number(created) * 1000 > Date.parse(at) + SLACK;
    // Within one second, a branch that never stood where the thread began is another one.
    const isOther =
      Math.abs(Number(created) * 1000 - Date.parse(at)) <= 2 * SLACK && seen !== undefined && !log.includes(seen);
    const exists = !isLater && !isOther && resolveRef(repository, `refs/heads/${branch}`) !== undefined;
    if (exists && (created === undefined || Number(created) * 1000 < Date.parse(at) - 2 * SLACK)) return branch;
    return (
      this.renamed(branch, Date.parse(at) - SLACK) ??
      (exists || (log === '' && this.isUnborn(branch)) ? branch : undefined)
    );
  }

  /** The present name of a branch that has been renamed since a time. */
  renamed(branch: string, since = 0): string | undefined {
    this.logs ??= new Map(this.names('').map((name) => [name, this.logOf(name)]));
    const isRenaming = (line: string) =>
      line.includes(`\tBranch: renamed refs/heads/${branch} to `) &&
      Number(/ (\d+) [-+]\d+\t/.exec(line)?.[1]) * 1000 >= since;
    return [...this.logs].find(([, log]) => log.split('\n').some(isRenaming))?.[0];
  }

  private isUnborn(branch: string): boolean {
    return readSmallFile(join(this.repository?.gitDir ?? '', 'HEAD'))?.trim() === `ref: refs/heads/${branch}`;
  }

  private logOf(branch: string): string {
    return readSmallFile(join(this.repository?.commonDir ?? '', 'logs/refs/heads', branch)) ?? '';
  }

  private names(folder: string): string[] {
    const entries = this.repository ? listEntries(join(this.repository.commonDir, 'logs/refs/heads', folder)) : [];
    return entries.flatMap((entry) =>
      entry.isDirectory() ? this.names(`${folder}${entry.name}/`) : folder + entry.name,
    );
  }
}
