// Every import must be allowed below, type-only and dynamic ones too. In each list, a line may import the lines under it.

const CORE = [
  'assistants|check',
  'session',
  'brief|customer|crew|rules',
  'history|freshness|metrics|schedule|modemx|profile|convention',
  'memory',
  'why',
  'threads',
  'record',
  'project',
  'claims|journal',
  'document|config|shell',
  'language',
  'text',
];

const OPERATIONS = [
  'assistants',
  'schedule',
  'session',
  'brief|check',
  'review',
  'crew',
  'rules',
  'history|modemx',
  'memory',
  'why',
  'threads',
  'record',
  'freshness',
  'metrics|customer|profile|convention',
  'claims|project',
];

const EXTENSION = [
  'view|chat',
  'status|assistants|language|palette|modemx|schedule|terminal|why|walkthrough|profile',
  'turn',
];

const HOSTS = 'server|cli|hooks|mcp|modemx-service|webview';

const allow = (from, to) => ({ from: { path: from }, to: { path: to } });

/** Each folder may import itself, and the folders on the lines under its own. */
const ordered = (layer, lines) =>
  lines.map((line, index) =>
    allow(`^src/${layer}/(${line})/`, `^src/${layer}/(${['$1', ...lines.slice(index + 1)].join('|')})/`),
  );

module.exports = {
  forbidden: [{ name: 'no-cycle', severity: 'error', from: {}, to: { circular: true } }],
  allowedSeverity: 'error',
  allowed: [
    allow(`^src/(${HOSTS})/`, '^src/($1|operations|io|core)/'),
    allow('^src/extension/main\\.ts$', '^src/extension/[^/]+/index\\.ts$'),
    ...ordered('extension', EXTENSION),
    allow('^src/extension/', ['^src/extension/(?!main)[^/]+\\.ts$', '^src/(operations|io|core)/']),
    allow('^src/extension/', ['^src/webview/messages\\.ts$', '^vscode$|^node_modules/@types/vscode/']),
    allow('^src/operations/registry\\.ts$', '^src/operations/[^/]+/index\\.ts$'),
    ...ordered('operations', OPERATIONS),
    allow('^src/operations/', ['^src/operations/(?!registry)[^/]+\\.ts$', '^src/(io|core)/']),
    allow('^src/io/', '^src/(io|core)/'),
    ...ordered('core', CORE),
    allow('^src/core/', ['^src/core/[^/]+\\.ts$', '^(node:)?(path|crypto)$']),
    { from: { pathNot: '^src/(core|webview)/' }, to: { dependencyTypes: ['core'] } },
    allow('^src/', ['^node_modules/(?!@types/vscode/)', '^(package\\.json|l10n/)']),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
