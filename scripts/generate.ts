import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generatedManifest } from './manifest';

const path = join(__dirname, '..', 'package.json');
const { devDependencies, ...manifest } = JSON.parse(readFileSync(path, 'utf8'));
writeFileSync(path, `${JSON.stringify({ ...manifest, ...generatedManifest(), devDependencies }, undefined, 2)}\n`);
