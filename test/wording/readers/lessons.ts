import { callsOf, keysOf, names, startFormOf, startOf } from '../../../src/core/memory/lesson-calls';
import { evidenceOf } from '../../../src/core/memory/lesson-evidence';
import { tellingLines } from '../../../src/core/why/worth';
import { actsOf, EDIT, learn } from '../../memory/lesson-sessions';

/** The remedy that two such sessions teach. Their commands are joined by →, each as `command` or `command ⇒ error`. */
function remedyIn(text) {
  const tried = text
    .split(' → ')
    .map((each) => (each === 'edit' ? EDIT : each.includes(' ⇒ ') ? each.split(' ⇒ ') : each));
  return learn(tried, tried)[0];
}

export const taught = (text) => remedyIn(text)?.evidence[0].worked;
export const error = (text) => remedyIn(text)?.text.split(/[":]/)[1];
export const teaches = (text) => remedyIn(text) !== undefined;
export const needs = (text) => remedyIn(text)?.needs.map(({ path, script }) => script ?? path);

/** Whether this command, between a failure and its repeat, is taken for the cure. */
export const cures = (command) => teaches(`deploy ⇒ Error: connection refused → ${command} → deploy`);

/** Whether this form of a command that failed is taught. */
export const mayAdd = (command) => teaches(`deploy ⇒ Error: connection refused → ${command}`);

/** Whether it is so after one session. */
export const prepares = (command) => learn([['deploy', 'Error: connection refused'], command, 'deploy']).length > 0;

const callIn = (command) => callsOf({ command, worktree: '/work/shop', branch: 'main' })[0];
const keys = (line) => keysOf(line, callIn('deploy'), 'main');

export const namesOption = names;
export const start = (command) => startOf(callIn(command));
export const hint = (line) => keys(line).hint;
export const isSameFailure = (text) => new Set(text.split(' → ').map((line) => keys(line).wide)).size === 1;

/** Whether a program that works after this command shows that it needs no set-up. */
export function bareFormsAfter(command) {
  const { worked } = evidenceOf({ head: {}, turns: [{ acts: actsOf([`${command} && make`, 'deploy web']) }] });
  return Number(worked.has(startFormOf(callIn('deploy'))));
}

export const tells = (line) => tellingLines({ lines: [line], swaps: true }).length > 0;
