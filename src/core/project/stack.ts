import { type Folder, readTable, record } from './folder';

/** What one folder is built with, the most telling first. */
export interface Stack {
  readonly languages: readonly string[];
  readonly frameworks: readonly string[];
  /** How its language's own tools run the tests. */
  readonly tests: readonly string[];
}

interface Ecosystem {
  readonly language: string | ((folder: Folder, declared: string) => string);
  /** The files that mark it and declare its dependencies. */
  readonly files: RegExp;
  readonly frameworks?: Readonly<Record<string, RegExp>>;
  readonly test: (folder: Folder, declared: string) => string | undefined;
}

const jvm = (_: Folder, declared: string) =>
  /kotlin[(.-](?:"jvm"|jvm|android|multiplatform|maven)/.test(declared) ? 'Kotlin' : 'Java';
const JVM = {
  'Spring Boot': /spring-boot|springframework\.boot/,
  Android: /com\.android|android\.application/,
  Quarkus: /quarkus/,
};

const ECOSYSTEMS: readonly Ecosystem[] = [
  {
    language: 'Rust',
    files: /^Cargo\.toml$/,
    frameworks: { Axum: /^axum\b/m, 'Actix Web': /^actix-web\b/m, Tauri: /^tauri\b/m, Bevy: /^bevy\b/m },
    test: (_, declared) => (/^\[workspace[\].]/m.test(declared) ? 'cargo test --workspace' : 'cargo test'),
  },
  {
    language: 'Go',
    files: /^go\.(?:mod|work)$/,
    frameworks: { Gin: /gin-gonic\/gin /, Echo: /labstack\/echo/ },
    test: ({ names }) => (names.includes('go.mod') ? 'go test ./...' : undefined),
  },
  {
    language: 'Python',
    files:
      /^(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile|manage\.py|(?:\w+[-_])?requirements[\w.-]*\.txt|(?:tox|pytest)\.ini|environment\.ya?ml)$/,
    frameworks: {
      Django: /(?:^|["'])django(?![\w-])/im,
      FastAPI: /(?:^|["'])fastapi(?![\w-])/im,
      Flask: /(?:^|["'])flask(?![\w-])/im,
      PyTorch: /(?:^|["'])torch(?![\w-])/m,
      Streamlit: /(?:^|["'])streamlit(?![\w-])/m,
    },
    test: pythonTest,
  },
  {
    language: 'Ruby',
    files: /^Gemfile$/,
    frameworks: { Rails: /gem ["']rails["']/ },
    test: ({ names }, declared) => {
      if (names.includes('spec')) return 'bundle exec rspec';
      if (!names.includes('test')) return undefined;
      return /gem ["']rails["']/.test(declared) ? 'bin/rails test' : 'bundle exec rake test';
    },
  },
  {
    language: 'PHP',
    files: /^composer\.json$/,
    frameworks: { Laravel: /laravel\/framework/, Symfony: /symfony\/framework-bundle/ },
    test: (folder, declared) => {
      if ('test' in record(readTable(folder, 'composer.json').scripts)) return 'composer test';
      if (folder.names.includes('artisan')) return 'php artisan test';
      return declared.includes('phpunit/phpunit') ? 'vendor/bin/phpunit' : undefined;
    },
  },
  {
    language: jvm,
    files: /^pom\.xml$/,
    frameworks: JVM,
    test: ({ names }) => (names.includes('mvnw') ? './mvnw test' : 'mvn test'),
  },
  {
    language: jvm,
    files: /^(?:build|settings)\.gradle(?:\.kts)?$/,
    frameworks: JVM,
    test: ({ names }) => (names.includes('gradlew') ? './gradlew test' : 'gradle test'),
  },
  {
    language: (_, declared) => (declared.includes('.fsproj') ? 'F#' : 'C#'),
    files: /\.(?:slnx?|csproj)$/,
    frameworks: { 'ASP.NET Core': /Microsoft\.NET\.Sdk\.Web/ },
    test: (_, declared) =>
      /Tests?\b[\w.]*\.[cf]sproj|Microsoft\.NET\.Test\.Sdk/.test(declared) ? 'dotnet test' : undefined,
  },
  { language: 'Elixir', files: /^mix\.exs$/, frameworks: { Phoenix: /\{:phoenix,/ }, test: () => 'mix test' },
  {
    language: 'Swift',
    files: /^Package\.swift$/,
    test: (_, declared) => (declared.includes('testTarget') ? 'swift test' : undefined),
  },
  {
    language: 'Dart',
    files: /^pubspec\.yaml$/,
    frameworks: { Flutter: /sdk: flutter/ },
    test: ({ names }, declared) =>
      names.includes('test') ? `${declared.includes('sdk: flutter') ? 'flutter' : 'dart'} test` : undefined,
  },
  { language: 'Deno', files: /^deno\.jsonc?$/, test: () => 'deno test' },
  {
    language: 'Zig',
    files: /^build\.zig$/,
    test: (_, declared) => (declared.includes('"test"') ? 'zig build test' : undefined),
  },
  {
    language: (_, declared) => (/\bCXX\b|_CXX_|\.c(?:pp|c)\b/.test(declared) ? 'C++' : 'CMake'),
    files: /^CMakeLists\.txt$/,
    test: (_, declared) => (/enable_testing|include\(CTest/.test(declared) ? 'ctest' : undefined),
  },
];

/** A TOML table of what only the tests, the tools or an extra use. */
const NOT_NEEDED = /^\[[^\]\n]*(?:dev|optional|group|tool\.(?!poetry))[^\]\n]*\].*(?:\r?\n(?!\[).*)*/gm;

export function stackOf(folder: Folder): Stack {
  const found = ECOSYSTEMS.flatMap(({ language, files, frameworks = {}, test }) => {
    const names = folder.names.filter((name) => files.test(name));
    if (names.length === 0) return [];
    const manifests = names.map((name) => ({ name, text: folder.read(name) ?? '' }));
    const declared = manifests.map(({ text }) => text).join('\n');
    const needed = manifests
      .filter(({ name }) => !/dev|test|doc|tox/.test(name))
      .map(({ text }) => text.replace(NOT_NEEDED, ''))
      .join('\n');
    return {
      languages: [typeof language === 'string' ? language : language(folder, declared)],
      frameworks: Object.keys(frameworks).filter((name) => frameworks[name]?.test(needed)),
      tests: [test(folder, declared) ?? []].flat(),
    };
  });
  const isScript = folder.names.includes('package.json') && (found.length === 0 || !isToolingOnly(folder));
  const all: Stack[] = [...found, ...(isScript ? [scriptStack(folder)] : [])];
  const each = (key: keyof Stack) => [...new Set(all.flatMap((stack) => stack[key]))];
  return { languages: each('languages'), frameworks: each('frameworks'), tests: each('tests') };
}

const SOURCES: Readonly<Record<string, string>> = {
  py: 'Python',
  ipynb: 'Python',
  ts: 'TypeScript',
  js: 'JavaScript',
  c: 'C',
  cpp: 'C++',
  cs: 'C#',
  java: 'Java',
  kt: 'Kotlin',
  swift: 'Swift',
  rb: 'Ruby',
  php: 'PHP',
  lua: 'Lua',
  r: 'R',
  tf: 'Terraform',
  sh: 'Shell',
};

/** For a project without a manifest: the language of most files near its root. */
export function stackOfSources(folder: Folder): Stack {
  const inner = folder.names
    .filter((name) => !/\.|^(?:node_modules|vendor|scripts|benchmarks)$/.test(name))
    .slice(0, 30);
  const totals = new Map<string, number>();
  for (const name of [...folder.names, ...inner.flatMap((path) => folder.list(path))]) {
    const ending = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '';
    const language = Object.hasOwn(SOURCES, ending) ? SOURCES[ending] : undefined;
    if (language) totals.set(language, (totals.get(language) ?? 0) + 1);
  }
  const [language] = [...totals].filter(([, total]) => total > 1).sort((a, b) => b[1] - a[1])[0] ?? [];
  const test = language === 'Python' ? pythonTest(folder, '') : undefined;
  return { languages: language ? [language] : [], frameworks: [], tests: test ? [test] : [] };
}

/** A package.json that only brings a formatter or a site for the docs, in a project of another language. */
export function isToolingOnly(folder: Pick<Folder, 'read'>): boolean {
  const manifest = readTable(folder, 'package.json');
  const scripts = Object.keys(record(manifest.scripts));
  return (
    !scripts.some((name) => /^(?:build|dev|start)$/.test(name)) &&
    !(manifest.workspaces ?? manifest.exports ?? manifest.bin)
  );
}

/** By package. One that is a compiler counts among the development dependencies too; a library's tests may use the others. */
const SCRIPT_FRAMEWORKS: readonly { name: string; from: string; compiler?: true; implies?: string }[] = [
  { name: 'Next.js', from: 'next', implies: 'React' },
  { name: 'Nuxt', from: 'nuxt', compiler: true },
  { name: 'SvelteKit', from: '@sveltejs/kit', compiler: true, implies: 'Svelte' },
  { name: 'Remix', from: '@remix-run/react' },
  { name: 'Astro', from: 'astro', compiler: true },
  { name: 'Expo', from: 'expo' },
  { name: 'React Native', from: 'react-native', implies: 'React' },
  { name: 'React', from: 'react' },
  { name: 'Vue', from: 'vue' },
  { name: 'Svelte', from: 'svelte', compiler: true },
  { name: 'Angular', from: '@angular/core' },
  { name: 'NestJS', from: '@nestjs/core', implies: 'Express' },
  { name: 'Express', from: 'express' },
  { name: 'Fastify', from: 'fastify' },
  { name: 'Hono', from: 'hono' },
  { name: 'Electron', from: 'electron', compiler: true },
  { name: 'Vite', from: 'vite', compiler: true },
];

function scriptStack(folder: Folder): Stack {
  const manifest = readTable(folder, 'package.json');
  const needed = { ...record(manifest.dependencies), ...record(manifest.peerDependencies) };
  const tools = record(manifest.devDependencies);
  const used = SCRIPT_FRAMEWORKS.filter(({ from, compiler }) => from in needed || (compiler && from in tools));
  const isTyped = folder.names.includes('tsconfig.json') || 'typescript' in tools;
  const isFramed = used.some(({ name }) => !/^(?:Express|Fastify|Hono|Vite)$/.test(name));
  return {
    languages: [isTyped ? 'TypeScript' : isFramed ? 'JavaScript' : 'Node.js'],
    frameworks: used
      .map(({ name }) => name)
      .filter((name) => !used.some(({ implies }) => implies === name))
      .filter((name, index) => name !== 'Vite' || (index === 0 && folder.names.includes('index.html'))),
    tests: [],
  };
}

const PYTHON_RUNNERS = { 'uv.lock': 'uv', 'poetry.lock': 'poetry', 'pdm.lock': 'pdm', Pipfile: 'pipenv' };

function pythonTest(folder: Folder, declared: string): string | undefined {
  const { names } = folder;
  const locked = Object.entries(PYTHON_RUNNERS).find(([file]) => names.includes(file))?.[1];
  const runner = locked ?? (declared.includes('[tool.poetry]') ? 'poetry' : undefined);
  const run = (command: string) => (runner ? `${runner} run ${command}` : command);
  const files = ['tests', 'test']
    .flatMap((name) => folder.list(name).map((inner) => `${name}/${inner}`))
    .concat(names)
    .filter((path) => /(?:^|\/)(?:test_.*|.*_test|conftest)\.py$/.test(path));
  if (/\bpytest\b/.test(declared) || files.some((path) => path.endsWith('conftest.py'))) return run('pytest');
  if (names.includes('manage.py')) return run('python manage.py test');
  const [first] = files;
  if (first === undefined) return names.includes('tox.ini') ? 'tox' : undefined;
  const source = folder.read(first) ?? '';
  if (!source.includes('TestCase') || /\bpytest\b/.test(source)) return run('pytest');
  return run(`python -m unittest${first.includes('/') ? ` discover ${first.split('/')[0]}` : ''}`);
}
