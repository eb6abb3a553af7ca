/** One line of `ps`: a process, its parent, its terminal and its command line. */
const PROCESS = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)$/gm;

/**
 * Whether the assistant that started this hook has nobody to answer a question: it has no terminal, or was given its
 * prompt with `-p`. Also true where `ps` cannot say, as on Windows.
 */
export function isUnattended(program: string, variables: NodeJS.ProcessEnv): boolean {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const columns = ['pid=', 'ppid=', 'tty=', 'args='].flatMap((column) => ['-o', column]);
  const listing =
    process.platform !== 'win32' &&
    spawnSync('/bin/ps', ['-A', '-ww', ...columns], { encoding: 'utf8', timeout: 3000, maxBuffer: 2 ** 26 });
  if (!listing || listing.status !== 0) return true;
  const processes = new Map([...listing.stdout.matchAll(PROCESS)].map(([, pid, ...rest]) => [pid, rest]));
  const isProgram = new RegExp(String.raw`(?:^|/)${program}(?:-cli/\S+|\.js)?(?: |$)`);
  for (let pid = String(process.ppid), row; (row = processes.get(pid));) {
    const [parent = '', terminal = '', line = ''] = row;
    if (isProgram.test(line))
      return variables.CI === 'true' || terminal.startsWith('?') || / (?:-p|--prompt)(?:[ =]|$)/.test(line);
    processes.delete(pid);
    pid = parent;
  }
  return false;
}
