import type { Digest } from '../../core/record/barrier';
import { rootsInWorktrees } from '../../io/crew/worktrees';
import { scrubQueues } from '../../io/profile-steps';
import { openProject } from '../../io/project';
import { readBarrier } from '../../io/record/barrier';
import type { Host } from '../host';

/** The texts that the user has had forgotten in a folder's project. */
export async function forgottenIn(host: Host, folder: string): Promise<readonly Digest[]> {
  return readBarrier(await openProject(folder, host.context(folder, { warn: () => undefined }), true)).texts;
}

/** `forget` does not know the editor's storage, and may run in a terminal, so the editor takes its texts out of the steps. */
export async function forgetInSteps(host: Host, folder: string): Promise<void> {
  const forgotten = await forgottenIn(host, folder);
  if (forgotten.length === 0) return;
  for (const project of new Set([folder, ...rootsInWorktrees(folder)]))
    scrubQueues({ storage: host.stepsFolder, project }, forgotten, new Date());
}
