import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fromCondaForge } from '../../scripts/programs.mjs';

const WINDOWS = ['--platform', 'win-64', '--no-deps'];
const PATIENCE = 900_000;

/** A new Wine prefix with Windows' own Node in C:\tools, and PowerShell. */
export function startWine() {
  if (spawnSync('wine', ['--version']).error) throw new Error('Install Wine: apt-get install wine wine64.');
  const node = fromCondaForge('windows-node-22', 'node.exe', ...WINDOWS, 'nodejs=22');
  const powershell = fromCondaForge('windows-powershell', 'powershell/pwsh.exe', ...WINDOWS, 'powershell=7.5');
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'handshake-wine-')));
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    LANG: 'C.UTF-8',
    WINEPREFIX: join(folder, 'prefix'),
    WINEDEBUG: '-all',
    // PowerShell needs Wine's own mscoree, and does nothing while amsi is on.
    WINEDLLOVERRIDES: 'mshtml=;amsi=',
  };
  const quiet = { env: { ...env, WINEDLLOVERRIDES: 'mscoree,mshtml=' }, stdio: 'ignore' };
  execFileSync('wineboot', ['-i'], quiet);
  execFileSync('wine', ['winecfg', '-v', 'win10'], quiet);

  /** The Linux path of a path on drive C. */
  const onDisk = (path) => join(env.WINEPREFIX, 'drive_c', ...path.split('\\').slice(1));
  fs.cpSync(node, onDisk('C:\\tools\\node.exe'));
  fs.symlinkSync(dirname(powershell), onDisk('C:\\tools\\powershell'));
  return {
    onDisk,
    /** Runs a script in Windows' Node. It gets a terminal, without which PowerShell does nothing. */
    run(script) {
      fs.cpSync(script, onDisk('C:\\tools\\script.mjs'));
      const command = String.raw`wine 'C:\tools\node.exe' 'C:\tools\script.mjs'`;
      const options = { env, stdio: ['ignore', 'pipe', 'pipe'], encoding: 'utf8', timeout: PATIENCE };
      return spawnSync('script', ['-qec', command, '/dev/null'], options);
    },
    stop() {
      spawnSync('wineserver', ['-k'], { env });
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
