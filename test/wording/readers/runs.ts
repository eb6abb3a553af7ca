import { resolve } from 'node:path';
import { errorLines, SHELL_SAYS } from '../../../src/core/record/failure';
import { withoutLogged } from '../../../src/core/record/runs/logged';
import { outcomeOf } from '../../../src/core/record/runs/outcome';
import { withRun } from '../../../src/core/record/runs/standing';

const PLACE = { folder: resolve('/shop'), home: resolve('/home') };
const WORDS = { true: 'passed', false: 'failed', undefined: 'unknown' };

/** `command ⇒ output ⇒ status`; the status is 0 unless it is given. */
function ran(text) {
  const [command, output = '', status = 0] = text.split(/ ⇒ ?/);
  return { command, output, exitCode: Number(status) };
}

const outcome = (text) => outcomeOf(ran(text), PLACE);
const ofRuns = (describe) => (text, command?) =>
  outcome(command ? `${command} ⇒ ${text}` : text)
    .runs.map(describe)
    .join(', ');

export const commits = (text) => outcome(text).commits;
export const pushed = (text) => outcome(text).pushed;
export const kind = ofRuns((run) => run.kind);
export const suite = ofRuns((run) => run.suite ?? 'usual');
export const scope = ofRuns((run) => (run.scope.length > 0 ? 'part' : 'whole'));
export const verdict = ofRuns((run) => WORDS[run.passed]);
export const tally = ofRuns((run) => run.tally);
export const failing = ofRuns((run) => run.failing.join(', '));

/** Whether a line is picked as the reason from the middle of a failed run's output. */
export const reason = (line) => errors(`ERROR in a log\n${line}\none\ntwo\nFAIL`) === line.replace(/ +/g, ' ');
export const errors = (text) => outcome(`make test ⇒ ${text} ⇒ 1`).runs[0].errors.join(' / ');
export const reported = (text) =>
  withoutLogged(text.split('\n'))
    .flatMap((line) => /^Error: (.*)/.exec(line)?.[1] ?? [])
    .join(', ');

export const changes = (text) => outcome(text).changes;
export const stash = (text) => outcome(text).stash;
export const switched = (text) => outcome(text).switched;

/** Whether a failed run still stands after one that passed. */
export function stands(text) {
  const [red, green] = text.split(' → ');
  const runs = [...outcome(`${red} ⇒ oops ⇒ 1`).runs, ...outcome(green).runs];
  return runs.length === 2 && runs.reduce(withRun, []).length === 2 ? 'stands' : `${runs.length - 1} replaced`;
}

export const why = (text) => errorLines(ran(text)).join(' / ');
export const hasFailed = (output) => why(`deploy | tail ⇒ ${output}`) !== '';
export const quoted = (line) => line.replace(SHELL_SAYS, '');
export const firstReason = (text) => why(text).split(':')[0];
