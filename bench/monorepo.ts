import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../test/support/sandbox';
import { compare, type Measurement, peer, sideBySide, timeCli, timeNode } from './measuring';

const [COMMITS, PACKAGES, MODULES] = [10_000, 300, 10];
/** ctxlint reads the log once for each file, which takes minutes here. Stopping it can only raise our ratio. */
const PATIENCE = 60_000;

/** `check` on a long history with a context file in every package. */
export async function monorepo(): Promise<Measurement[]> {
  const project = monorepoProject();
  const check =
    (paths: string[], { cold = true } = {}) =>
    () => {
      if (cold) rmSync(project.path('.git/handshake'), { recursive: true, force: true });
      const last = paths.length > 0 ? 'p0' : `p${PACKAGES - 1}`;
      return timeCli(project, ['check', '--json', ...paths], { expect: new RegExp(`${last}/src/renamed`) });
    };
  const folder = peer('@yawlabs/ctxlint', '0.14.1');
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const ctxlint = () =>
    timeNode(project, [join(folder, bin.ctxlint ?? bin), '--format', 'json'], {
      expect: /p299\/AGENTS/,
      timeout: PATIENCE,
    });
  const cases = [check(['packages/p0/AGENTS.md']), check([]), check([], { cold: false })];
  const [one, cold, warm] = await sideBySide(cases, 5, 1);
  const theirs = ctxlint();
  return [
    compare('check: 300 files on 10,000 commits, caches cold', 3, [cold, one], 'one file'),
    compare('check: the same', 1, [cold, theirs], theirs < PATIENCE ? 'ctxlint' : 'ctxlint, stopped after'),
    compare('check: the same, a second run', 0.25, [warm, cold], 'the first'),
  ];
}

function source(pack: number, module: number, revision: number) {
  const names = Array.from({ length: 8 }, (_, index) => `handleP${pack}M${module}Case${index}`);
  const bodies = names.map((name, index) => `  return input.length + ${index === revision % 8 ? revision : index};`);
  return names.map((name, index) => `export function ${name}(input) {\n${bodies[index]}\n}\n`).join('\n');
}

/** Thirty lines, most of which make a claim. A path has moved, a function is gone and a script never was. */
function contextFile(pack: number) {
  const modules = Array.from(
    { length: MODULES - 2 },
    (_, index) =>
      `- \`src/module${index + 2}.ts\` holds \`handleP${pack}M${index + 2}Case0()\`, which takes the raw input.`,
  );
  return `# Package ${pack}

It serves one area of the shop, and is built with React 18 on Node 22.

## Commands

\`\`\`sh
npm run build
npm run test
npm run deploy
\`\`\`

## Layout

- Start at \`src/module0.ts\`.
- Requests go through \`handleP${pack}M1Case3()\` first.
${modules.join('\n')}

## Rules

- Keep changes small, and ask before changing how anything behaves for existing users.
- Read [the manifest](package.json) before adding a dependency.
`;
}

export function monorepoProject() {
  const project = new Sandbox({}, { git: false });
  const stream: string[] = [];
  const start = Math.floor(Date.now() / 1000) - COMMITS * 3600;
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const put = (path: string, text: string) => `M 100644 inline ${path}\n${data(text)}`;
  const commit = (changes: string[]) => {
    const author = `committer Test <test@example.com> ${start + stream.length * 3600} +0000`;
    stream.push(`commit refs/heads/main\n${author}\n${data(`Change ${stream.length}`)}${changes.join('')}`);
  };
  const packs = Array.from({ length: PACKAGES }, (_, pack) => pack);
  const pathOf = (pack: number, module: number) => `packages/p${pack}/src/module${module}.ts`;
  const manifest = (name: string) =>
    JSON.stringify(
      { name, engines: { node: '>=22' }, scripts: { build: 'tsc', test: 'mocha' }, dependencies: { react: '^18.2.0' } },
      undefined,
      2,
    );
  commit([
    put('package.json', manifest('shop')),
    ...packs.flatMap((pack) => [
      put(`packages/p${pack}/package.json`, manifest(`p${pack}`)),
      put(`packages/p${pack}/AGENTS.md`, contextFile(pack)),
      ...Array.from({ length: MODULES }, (_, module) => put(pathOf(pack, module), source(pack, module, 0))),
    ]),
  ]);
  const edit = (n: number) => [n % PACKAGES, 2 + (n % 7)] as const;
  while (stream.length < COMMITS - PACKAGES) {
    const n = stream.length;
    commit([n, n * 7 + 1].map(edit).map(([pack, module]) => put(pathOf(pack, module), source(pack, module, n))));
  }
  for (const pack of packs)
    commit([`R ${pathOf(pack, 0)} packages/p${pack}/src/renamed.ts\n`, `D ${pathOf(pack, 1)}\n`]);
  project.git('init', '-q', '-b', 'main');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: project.root, env: project.env, input: stream.join('') });
  project.git('gc', '-q');
  project.git('reset', '-q', '--hard');
  // Git hashes every file again until its index is younger than they are.
  execFileSync(process.execPath, ['-e', 'setTimeout(() => {}, 1100)']);
  project.git('status');
  return project;
}
