import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

/** A step of the action in `folder`, as a runner would give it to bash. */
export function actionStep(name: string, folder: string, given = {}) {
  const { inputs, runs } = parse(readFileSync(join(folder, 'action.yml'), 'utf8'));
  const step = runs.steps.find((it) => it.name === name);
  const expand = (text) =>
    text
      .replace(/\$\{\{ inputs\.([\w-]+) \}\}/g, (_, input) => given[input] ?? inputs[input].default)
      .replaceAll('${{ github.action_path }}', folder);
  const env = Object.fromEntries(Object.entries(step.env ?? {}).map(([key, value]) => [key, expand(value)]));
  return {
    args: ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run],
    cwd: expand(step['working-directory']),
    env: { ...env, GITHUB_ACTION_PATH: folder },
  };
}
