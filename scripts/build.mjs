import * as fs from 'node:fs';
import { join } from 'node:path';
import { build, context } from 'esbuild';
import { notices } from './notices.mjs';

const root = join(import.meta.dirname, '..');

/** What every prompt needs, and no other event. The bundle `prompt` is the hook with these in it. */
const HEARING = ['src/core/threads/subjects.ts', 'src/operations/profile/turn.ts', 'src/operations/rules/hear.ts'];

/** What a hook needs only for some events, by the bundle that holds it. Only a module's functions can be deferred. */
const DEFERRED = {
  secrets: ['src/core/text/secrets.ts', 'src/core/text/secret-values.ts'],
  shell: [
    'src/core/shell/commands.ts',
    'src/core/record/runs/outcome.ts',
    'src/core/record/failure.ts',
    'src/core/memory/lesson-calls.ts',
  ],
  transcripts: ['src/io/transcripts/read.ts'],
  steps: [
    ...HEARING,
    'src/io/git.ts',
    'src/io/project.ts',
    'src/operations/crew/steps.ts',
    'src/operations/memory/lesson-void.ts',
    'src/operations/record/read.ts',
    'src/operations/rules/compile.ts',
    'src/operations/rules/offer.ts',
    'src/operations/session/steps.ts',
    'src/operations/threads/offer.ts',
    'src/operations/why/warning.ts',
  ],
};
/** The bundles that a hook starts in, and what each does not defer. */
const SMALL = { hook: [], prompt: HEARING };

/**
 * Each bundle in dist/, and its entry. A command loads only the bundles that it needs. Parts that have most of their
 * code in common share a bundle, which exports a function that starts each.
 */
const BUNDLES = {
  cli: 'src/cli/launcher.ts',
  main: 'src/cli/main.ts',
  hook: 'src/hooks/main.ts',
  prompt: 'src/hooks/main.ts',
  ...Object.fromEntries(
    Object.entries(DEFERRED).map(([name, paths]) => [
      name,
      Object.fromEntries(paths.map((path) => [partOf(path), path])),
    ]),
  ),
  servers: { mcp: 'src/mcp/main.ts', lsp: 'src/server/main.ts', modemx: 'src/modemx-service/main.ts' },
  extension: 'src/extension/launcher.ts',
  editor: 'src/extension/main.ts',
  client: 'src/extension/language/client.ts',
};

function entryOf(entry) {
  if (typeof entry === 'string') return { entryPoints: [entry] };
  const parts = Object.entries(entry).map(([part, path]) => `export const ${part} = () => require('./${path}');`);
  return { stdin: { contents: parts.join('\n'), resolveDir: root } };
}

function partOf(path) {
  return path.replace(/^src\/\w+\/|\.ts$/g, '').replace(/\W/g, '_');
}

/** In a bundle that must stay small, each function of a deferred module loads its own bundle when it is first called. */
function deferring(kept) {
  const homes = new Map(
    Object.entries(DEFERRED).flatMap(([name, paths]) => paths.map((path) => [join(root, path), [name, partOf(path)]])),
  );
  const loader = JSON.stringify(join(root, 'src/io/bundles.ts'));
  return {
    name: 'deferring',
    setup(builder) {
      builder.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const [bundle, part] = homes.get(path) ?? [];
        if (!bundle || kept.some((each) => join(root, each) === path)) return undefined;
        const names = fs.readFileSync(path, 'utf8').match(/(?<=^export (?:async )?function\*? )\w+/gm) ?? [];
        const stub = (name) =>
          `export const ${name} = (...all) => loadPart(__dirname, '${bundle}', '${part}', '${name}').${name}(...all);`;
        return { contents: [`import { loadPart } from ${loader};`, ...names.map(stub)].join('\n') };
      });
    },
  };
}

/** Each `import * as fs` would copy all of node:fs at start-up; this binds the functions that are used, once. */
const leanFs = {
  name: 'lean-fs',
  setup(builder) {
    const bindings = Object.keys(fs)
      .filter((name) => name !== 'default')
      .map((name) => `export const ${name} = /* @__PURE__ */ get('${name}');`);
    builder.onResolve({ filter: /^node:fs$/ }, ({ importer }) =>
      importer.startsWith(join(root, 'src')) ? { path: 'fs', namespace: 'lean' } : undefined,
    );
    builder.onLoad({ filter: /^fs$/, namespace: 'lean' }, () => ({
      contents: ["const get = (name) => require('node:fs')[name];", ...bindings].join('\n'),
    }));
  },
};

/** Node loads node:os, and what is behind `performance`, at their first use. These give the same answers without. */
const leanNode = {
  name: 'lean-node',
  setup(builder) {
    builder.onResolve({ filter: /^(?:node:os|lean-node)$/ }, ({ importer, path }) =>
      path === 'lean-node' || importer.startsWith(join(root, 'src')) ? { path: 'node', namespace: 'lean' } : undefined,
    );
    builder.onLoad({ filter: /^node$/, namespace: 'lean' }, () => ({
      contents: `const os = () => require('node:os');
        export const homedir = () => process.env[process.platform === 'win32' ? 'USERPROFILE' : 'HOME'] || os().homedir();
        export const hostname = () => os().hostname();
        export const tmpdir = () => os().tmpdir();
        const now = () => process.uptime() * 1000;
        export { now as 'performance.now' };`,
    }));
  },
};

/** Packages that build tables as they load, and the functions of theirs that are used. Most runs call none of them. */
const LAZY = {
  entities: { from: 'entities/decode', names: ['decodeHTMLStrict'] },
  '@exodus/bytes/single-byte.js': { names: ['windows1252fromString', 'windows1252toString'] },
  '@exodus/bytes/encoding-lite.js': { names: ['getBOMEncoding'] },
  'jsonc-parser': {
    names: ['applyEdits', 'findNodeAtLocation', 'getNodeValue', 'modify', 'parse', 'parseTree', 'printParseErrorCode'],
  },
};

const lazyPackages = {
  name: 'lazy-packages',
  setup(builder) {
    builder.onResolve({ filter: /^[^.]/, namespace: 'file' }, ({ path, importer, resolveDir }) =>
      Object.hasOwn(LAZY, path) && !importer.includes('@exodus')
        ? { path, namespace: 'lazy', pluginData: resolveDir }
        : undefined,
    );
    builder.onLoad({ filter: /./, namespace: 'lazy' }, ({ path, pluginData }) => {
      const { from = path, names } = LAZY[path];
      const functions = names.map((name) => `export const ${name} = (...all) => require('${from}').${name}(...all);`);
      return { contents: functions.join('\n'), resolveDir: pluginData };
    });
  },
};

/** markdown-it is published with a helper call for each field of each token, which doubles the time of a first parse. */
const plainFields = {
  name: 'plain-fields',
  setup(builder) {
    builder.onLoad({ filter: /markdown-it\.mjs$/ }, ({ path }) => ({
      contents: fs
        .readFileSync(path, 'utf8')
        .replace(/_defineProperty\(\s*this,\s*(?:\/\*\*[^]*?\*\/\s*)?"(\w+)",/g, '(this.$1 ='),
    }));
  },
};

/** The bundles that the editor loads. */
const EDITORS = ['extension', 'editor', 'client'];
const PROGRAM = { banner: { js: '#!/usr/bin/env node' } };
/** What io/bundles.ts runs. To wrap the text there would copy it again. */
const FUNCTION = {
  banner: { js: '(function (module, exports, require, __filename, __dirname) {' },
  footer: { js: '})' },
};

const common = {
  absWorkingDir: root,
  bundle: true,
  logLevel: 'warning',
  legalComments: 'none',
};

const builds = [
  {
    ...common,
    entryPoints: ['src/webview/main.ts'],
    outfile: 'dist/webview.js',
    format: 'iife',
    target: 'es2022',
  },
  ...Object.entries(BUNDLES).map(([name, entry]) => ({
    ...common,
    ...entryOf(entry),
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
    plugins: [
      leanFs,
      ...(EDITORS.includes(name) ? [] : [leanNode]),
      lazyPackages,
      plainFields,
      ...(SMALL[name] ? [deferring(SMALL[name])] : []),
    ],
    ...(EDITORS.includes(name) ? {} : { inject: ['lean-node'] }),
    ...(name === 'cli' ? PROGRAM : name === 'extension' ? {} : FUNCTION),
  })),
];

await (process.argv.includes('--watch') ? watch() : release());

async function release() {
  const results = await Promise.all(
    builds.map((options) => build({ ...options, minify: true, metafile: true, write: false })),
  );
  fs.mkdirSync(join(root, 'dist'), { recursive: true });
  for (const { path, text } of results.flatMap(({ outputFiles }) => outputFiles)) {
    // esbuild leaves non-ASCII characters in regular expressions, and one is enough to make V8 load the source as UTF-16.
    fs.writeFileSync(
      path,
      text.replace(/[\u0080-\uFFFF]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    );
  }
  // A bundle that an earlier build wrote would be packaged too.
  for (const name of fs.readdirSync(join(root, 'dist')))
    if (name.endsWith('.js') && !builds.some(({ outfile }) => outfile === `dist/${name}`))
      fs.rmSync(join(root, 'dist', name));
  // Node reads the nearest manifest at each start, and the product's own is long.
  fs.writeFileSync(join(root, 'dist', 'package.json'), '{ "type": "commonjs" }\n');
  fs.chmodSync(join(root, 'dist', 'cli.js'), 0o755);
  const outputs = results.flatMap(({ metafile }) => Object.values(metafile.outputs));
  const inputs = outputs.flatMap((output) => Object.entries(output.inputs));
  const bundled = inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([path]) => path);
  fs.writeFileSync(join(root, 'dist', 'THIRD-PARTY-NOTICES.txt'), notices(root, bundled));
}

/** Readable bundles with source maps, rebuilt at each change. .vscode/tasks.json waits for the two lines printed here. */
async function watch() {
  let running = 0;
  const progress = {
    name: 'progress',
    setup(builder) {
      builder.onStart(() => void (running++ === 0 && console.log('Building…')));
      builder.onEnd(() => void (--running === 0 && console.log('Watching for changes.')));
    },
  };
  const contexts = await Promise.all(
    builds.map(({ plugins = [], ...options }) =>
      context({ ...options, sourcemap: true, plugins: [...plugins, progress] }),
    ),
  );
  await Promise.all(contexts.map((bundle) => bundle.watch()));
}
