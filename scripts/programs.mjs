// Programs that the checks need and npm does not have.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where downloads are kept between runs. */
export const CACHE = process.env.HANDSHAKE_TEST_CACHE ?? join(homedir(), '.cache', 'handshake-test');

/** The path of `file` in a cached conda-forge environment, which is first created from `args` if it lacks that file. */
export function fromCondaForge(name, file, ...args) {
  const folder = join(CACHE, name);
  if (!existsSync(join(folder, file))) {
    if (spawnSync('micromamba', ['--version']).error) throw new Error(`Install micromamba, which fetches ${name}.`);
    rmSync(folder, { recursive: true, force: true });
    execFileSync('micromamba', ['create', '-q', '-y', '-p', folder, '-c', 'conda-forge', ...args], {
      stdio: 'inherit',
    });
  }
  return join(folder, file);
}
