import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');

/** Each bundle in dist/, and its entry. A command loads only the bundles that it needs. */
const BUNDLES = {
  cli: 'src/cli/launcher.ts',
  main: 'src/cli/main.ts',
  hook: 'src/agents/hook.ts',
  events: 'src/agents/events.ts',
  secrets: 'src/core/text/secrets.ts',
  mcp: 'src/agents/mcp.ts',
  server: 'src/server/main.ts',
  service: 'src/service/main.ts',
  extension: 'src/extension/main.ts',
};

const common = { absWorkingDir: root, bundle: true, minify: true, logLevel: 'warning', legalComments: 'none' };
const present = (entry) => existsSync(join(root, entry));

await Promise.all([
  ...Object.entries(BUNDLES)
    .filter(([, entry]) => present(entry))
    .map(([name, entry]) =>
      build({
        ...common,
        entryPoints: [entry],
        outfile: `dist/${name}.js`,
        platform: 'node',
        target: 'node20',
        format: 'cjs',
        // A script that runs from a code cache has no import().
        supported: { 'dynamic-import': false },
        external: ['vscode'],
        // The ES module builds can be tree-shaken, and jsonc-parser's other build cannot be bundled.
        mainFields: ['module', 'main'],
        alias: { yaml: './node_modules/yaml/browser/index.js' },
        banner: name === 'cli' ? { js: '#!/usr/bin/env node' } : {},
      }),
    ),
  ...['src/webview/main.ts']
    .filter(present)
    .map((entry) =>
      build({ ...common, entryPoints: [entry], outfile: 'dist/webview.js', format: 'iife', target: 'es2022' }),
    ),
]);
chmodSync(join(root, 'dist/cli.js'), 0o755);
