import { describeGuard, type Guard, listOf } from './guard';
import { stopsCommand } from './match';

/** "denies `npm`. It would stop …, and let … pass": what a user should see before accepting a guard. */
export function explainGuard(guard: Guard, code: (text: string) => string): string {
  const [[glob], [run], [branch]] = [listOf(guard.edit), listOf(guard.run), listOf(guard.branch)];
  const stopped: string[] = [];
  const passed = listOf(guard.except).map((spared) => code(sample(spared)));
  if (glob !== undefined) {
    stopped.push(code(`rm ${sample(glob)}`));
    passed.push(guard.existing ? 'a new file' : code(`cat ${sample(glob)}`));
  }
  if (run !== undefined) {
    const command = run.replaceAll('*', 'x');
    const shorter = command.replace(/ \S+$/, '');
    const on = branch === undefined ? '' : ` on ${code(branch)}`;
    stopped.push(code(`cd src && ${command}`) + on);
    if (branch !== undefined) passed.push(`${code(command)} on another branch`);
    else if (passed.length === 0 && !stopsCommand(guard, shorter))
      passed.push(shorter.includes(' ') ? code(shorter) : `other ${code(shorter)} commands`);
    else if (passed.length === 0) passed.push(code(`echo "${command}"`));
  }
  const verb = guard.action === 'warn' ? 'warn of' : 'stop';
  return `${describeGuard(guard, code)}. It would ${verb} ${stopped.join(' or ')}, and let ${passed.join(' and ')} pass`;
}

function sample(glob: string): string {
  return glob.replace(/\*\*\//g, '').replace(/\*+/g, 'example');
}
