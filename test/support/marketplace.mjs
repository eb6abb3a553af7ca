import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '..', '..');

/** Writes the plugins, with what dist/ holds, as `npm run package` does. */
export function writeMarketplace(folder) {
  execFileSync(process.execPath, ['--import', 'tsx', join('scripts', 'marketplace.ts'), folder], { cwd: ROOT });
  return folder;
}
