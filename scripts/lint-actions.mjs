// actionlint reads an action's inputs but not its steps, so those are given to it once more, as a workflow.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { fromCondaForge } from './programs.mjs';
import { root, run } from './run.mjs';

const actionlint = fromCondaForge('actionlint', 'bin/actionlint', 'actionlint=1.7');
const flags = ['-shellcheck', fromCondaForge('shellcheck', 'bin/shellcheck', 'shellcheck')];
run(actionlint, flags);

const { inputs, runs } = parse(readFileSync(join(root, 'action.yml'), 'utf8'));
const typed = Object.entries(inputs).map(([name, input]) => [name, { ...input, type: 'string' }]);
const workflow = {
  on: { workflow_call: { inputs: Object.fromEntries(typed) } },
  jobs: { action: { 'runs-on': 'ubuntu-latest', steps: runs.steps } },
};
run(actionlint, [...flags, '-stdin-filename', 'action.yml', '-'], {
  input: stringify(workflow),
  stdio: ['pipe', 'inherit', 'inherit'],
});
