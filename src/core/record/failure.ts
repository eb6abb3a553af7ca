import type { Ran } from './observed';
import { readOutput } from './runs/output';

/** The first lines of a command's output that say why it failed; none when it did not. */
export function errorLines({ output, exitCode }: Ran): readonly string[] {
  return exitCode ? readOutput(output, exitCode).errors : [];
}
