// The licence, the publisher and the repository are set in package.json, and nowhere else.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root, run } from './run.mjs';
import { storePage } from './store-page.mjs';

const { name, version, license, repository } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const vsix = resolve(process.argv[2] ?? join(root, `${name}-${version}.vsix`));
const page = 'dist/README.md';
writeFileSync(join(root, page), storePage(readFileSync(join(root, 'README.md'), 'utf8'), repository));
const flags = [
  '--no-dependencies',
  ...(repository ? [] : ['--allow-missing-repository']),
  ...(license === 'UNLICENSED' ? ['--skip-license'] : []),
];
const vsce = join(root, 'node_modules', '@vscode', 'vsce', 'vsce');
run(process.execPath, [vsce, 'package', ...flags, '--readme-path', page, '--out', vsix], {
  stdio: ['ignore', 'ignore', 'inherit'],
});
console.log(`Install the extension with: code --install-extension "${vsix}"`);
