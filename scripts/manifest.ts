import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { isRecord } from '../src/core/data';
import type { Contributions } from '../src/extension/contributions';

const root = join(__dirname, '..');

/** The generated fields of package.json, from each feature's manifest.ts. */
export function generatedManifest() {
  const folder = join(root, 'src', 'extension');
  const load = createRequire(__filename);
  const features: Contributions[] = readdirSync(folder)
    .map((name) => join(folder, name, 'manifest.ts'))
    .filter((path) => existsSync(path))
    .map((path) => load(path).CONTRIBUTIONS);
  const commands = features.flatMap((feature) => feature.commands ?? []);
  const own = {
    commands: commands.map(({ when, ...command }) => ({ category: 'Handshake', ...command })),
    menus: { commandPalette: commands.flatMap(({ command, when }) => (when ? [{ command, when }] : [])) },
    configuration: { title: 'Handshake', properties: Object.assign({}, ...features.map(({ settings }) => settings)) },
  };
  return {
    ...(existsSync(join(root, 'l10n')) && { l10n: './l10n' }),
    activationEvents: [...new Set(features.flatMap(({ activationEvents = [] }) => activationEvents))],
    contributes: features.map(({ other }) => other ?? {}).reduce<unknown>(merge, own),
  };
}

function merge(a: unknown, b: unknown): unknown {
  if (Array.isArray(a) && Array.isArray(b)) return [...a, ...b];
  if (!isRecord(a) || !isRecord(b)) return b ?? a;
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((key) => [key, merge(a[key], b[key])]));
}
