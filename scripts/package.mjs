import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root, run } from './run.mjs';

const { name, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const vsix = resolve(process.argv[2] ?? join(root, `${name}-${version}.vsix`));
const flags = ['--no-dependencies', '--allow-missing-repository', '--skip-license', '--no-rewrite-relative-links'];
run(process.execPath, [join(root, 'node_modules', '@vscode', 'vsce', 'vsce'), 'package', ...flags, '--out', vsix], {
  stdio: ['ignore', 'ignore', 'inherit'],
});
console.log(`Install the extension with: code --install-extension "${vsix}"`);
