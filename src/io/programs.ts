import spawn from 'cross-spawn';
import { dirname, isAbsolute } from 'node:path';
import which from 'which';
import type { Environment } from './environment';

/** The path of an installed program, by the PATH of `variables`. */
export function findProgram(name: string, { variables }: Pick<Environment, 'variables'>): string | undefined {
  // On Windows the search starts in the current folder, where a cloned repository could have put a program.
  const found = which.sync(name, { path: variables.PATH ?? variables.Path ?? '', nothrow: true, all: true });
  return found?.find((path) => isAbsolute(path) && dirname(path) !== process.cwd());
}

/** Runs a program on this terminal, and gives its exit code. Ctrl+C is the program's to handle meanwhile. */
export function runOnTerminal(
  program: string,
  args: readonly string[],
  cwd: string,
  variables: Readonly<Record<string, string>>,
): Promise<number> {
  const ignore = () => undefined;
  process.on('SIGINT', ignore);
  return new Promise<number>((resolve, reject) => {
    spawn(program, args, {
      cwd,
      env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined, ...variables },
      stdio: 'inherit',
    })
      .on('error', reject)
      .on('exit', (code) => resolve(code ?? 1));
  }).finally(() => process.off('SIGINT', ignore));
}
