// Writes the marketplace folder from what dist/ holds: `tsx scripts/marketplace.ts FOLDER`.
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import product from '../package.json';
import { marketplace } from '../src/core/assistants/plugins';

const root = join(__dirname, '..');
const folder = resolve(process.argv[2] ?? join(root, 'marketplace'));
const { files, bundles } = marketplace(product);

// The npm package leaves out the same files: those of the editor, and the code caches.
const leftOut = fs.readFileSync(join(root, '.npmignore'), 'utf8').split(/\r?\n/);
const shipped = fs
  .readdirSync(join(root, 'dist'), { withFileTypes: true })
  .filter((entry) => entry.isFile() && !/\.(?:map|md)$/.test(entry.name) && !leftOut.includes(`/dist/${entry.name}`));

for (const bundle of bundles) {
  fs.rmSync(join(folder, bundle), { recursive: true, force: true });
  for (const { name } of shipped) fs.cpSync(join(root, 'dist', name), join(folder, bundle, name));
}
for (const [path, text] of Object.entries(files)) {
  fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
  fs.writeFileSync(join(folder, path), text);
}
console.log(`The plugins are in "${folder}". docs/install.md has each assistant's command.`);
