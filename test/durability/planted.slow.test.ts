import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join, posix, relative } from 'node:path';
import { HOOK_FILES } from '../../src/core/assistants/names';
import { shortHash } from '../../src/core/text/hash';
import { LOCATIONS } from '../../src/io/store/locations';
import { OPERATIONS } from '../../src/operations/registry';
import { Sandbox } from '../support/sandbox';
import { seeded } from './seeded';

const SEEDS = Number(process.env.HANDSHAKE_TEST_SEEDS ?? 4);
const LOCAL = '.handshake/local';
const SESSION = 's';

/** Every place in the working tree where a kind of state is, or would be without git or in a sandbox. */
const STATE_PATHS = Object.values(LOCATIONS)
  .filter(({ scope }) => scope === 'git' || scope === 'local')
  .flatMap((kind) => [kind.path, ...('fallback' in kind ? [kind.fallback] : [])])
  .flatMap((path) => [SESSION, 'main', 'claude'].map((key) => path.replace('{key}', shortHash(key))))
  .flatMap((path) =>
    ['commits', 'last-close', 'facts', 'my2l82qz2wf9rxzp', `close-${shortHash('HANDSHAKE.md')}-a`].map((name) =>
      path.replace('{name}', name),
    ),
  )
  .map((path) => `${LOCAL}/${path.replace('{worktree}', 'main.root').replace('{project}', 'root')}`);

/** Where a file is the project's own, so that only a link or a folder can be out of place. */
const SHARED_PATHS = [
  '.handshake/HANDSHAKE.md',
  '.handshake/archive',
  '.handshake/handover',
  '.handshake/handover/main.md',
  'CAPTAIN_BRIEF.md',
  'CONTINUATION.md',
  'SAM_HANDSHAKE.md',
  '.gitattributes',
  '.mcp.json',
  HOOK_FILES.claude,
];

/** What a command is given besides a value for each required parameter. */
const INPUTS = {
  boot: { session: SESSION },
  note: { kind: 'task', text: 'A real note', session: SESSION },
  close: { summary: 'A real summary.' },
  forget: { all: true },
  new: { type: 'crew', name: 'Sam' },
  check: { fix: true },
  compress: { yes: true },
  handover: { write: true },
  recall: { query: 'words' },
  connect: { agents: ['claude'] },
  'schedule install': { print: true },
  'modemx inbox': { wait: 0 },
};

/** It would ask this machine's own scheduler. */
const LEFT_OUT = ['schedule remove'];

describe('a clone with something planted wherever Handshake looks', function () {
  this.timeout(600_000);

  for (let seed = 1; seed <= SEEDS; seed++) {
    it(`has nothing run, read as state, changed or deleted, and takes notes (seed ${seed})`, async () => {
      const project = plantedClone(seed);
      const outside = () => Object.entries(project.snapshot()).filter(([path]) => path.startsWith('outside'));
      const [before, config] = [outside(), project.read('.git/config')];
      const said = await runEverything(project);

      assert.doesNotMatch(said, /PLANTED|PRIVATE|format 999|Unexpected failure/);
      assert.equal(fs.existsSync(join(project.folder, 'ran')), false);
      assert.equal(project.git('diff', '--name-only', 'HEAD'), 'HANDSHAKE.md');
      assert.deepEqual(outside(), before);
      assert.equal(project.read('.env'), 'PRIVATE\n');
      assert.ok(project.read('.git/config').startsWith(config));
      assert.doesNotMatch(project.read('.git/config'), /real note|real summary|hooks/);
      assert.doesNotMatch(
        project.git('status', '--porcelain', '-uall'),
        /\?\? (?:\.handshake\/local|src)\/(?!.*\.md$)/m,
      );
      const written = Object.entries(project.snapshot()).filter(([path]) =>
        /\.git.handshake|^home|t.HANDSHAKE/.test(path),
      );
      assert.deepEqual(
        written.filter(([, text]) => /PLANTED|PRIVATE/.test(text)).map(([path]) => path),
        [],
      );
      assert.match(project.read(), /A real note/);
    });
  }
});

function plantedClone(seed: number) {
  const random = seeded(seed);
  const project = new Sandbox({
    'HANDSHAKE.md': '# Shop\n\n## Rules\n\n- Prices are whole cents.\n\n## In flight\n\n- [ ] Cart\n',
    '.handshake/config.yaml':
      'root: { continuation: true }\nmetrics:\n  A: { run: touch ../ran }\n  B: { file: .env }\n  C: { file: notes.txt }\n',
    '.gitignore': '.env\n',
    '.env': 'PRIVATE\n',
    'src/a.js': '1\n',
    'src/my2l82qz2wf9rxzp': 'named like a temporary file\n',
  });
  project.write({ '../outside/a.md': 'PRIVATE\n', '../outside/my2l82qz2wf9rxzp': 'PRIVATE\n' });
  const link = (path: string, target: string) => {
    fs.mkdirSync(project.path(posix.dirname(path)), { recursive: true });
    fs.symlinkSync(relative(project.path(posix.dirname(path)), project.path(target)) || '.', project.path(path));
  };
  const shapes = {
    forged: (path: string) => project.write({ [path]: forged(path) }),
    // Whatever reads this as state refuses it aloud.
    newer: (path: string) => project.write({ [path]: '{"v":999,"version":999,"type":"note"}\n' }),
    folder: (path: string) => project.write({ [`${path}/1.host.my2l82qz2wf9rxzp`]: 'PLANTED\n' }),
    link: (path: string) =>
      link(
        path,
        random.pick([
          '.',
          'src',
          'src/a.js',
          '.env',
          '.git',
          '.git/config',
          '../outside',
          '../outside/a.md',
          '../gone',
        ]),
      ),
  };
  link('notes.txt', '.env');

  // The first two seeds plant one shape of file everywhere, so that even a short run covers every kind.
  const only = [shapes.forged, shapes.newer][seed - 1];
  const folders = STATE_PATHS.map((path) => posix.dirname(path)).filter(() => !only && random.below(60) === 0);
  const taken: string[] = [];
  for (const path of new Set([...folders, `${LOCAL}/.gitignore`, ...STATE_PATHS, ...SHARED_PATHS])) {
    const clashes = taken.some((other) => path.startsWith(`${other}/`) || other.startsWith(`${path}/`));
    if (clashes || (!only && random.below(3) === 0)) continue;
    taken.push(path);
    const isShared = SHARED_PATHS.includes(path);
    (isShared ? random.pick([shapes.link, shapes.link, shapes.folder]) : (only ?? random.pick(Object.values(shapes))))(
      path,
    );
  }
  project.git('add', '-A', '-f', '--', '.', ':!.env');
  project.git('commit', '-q', '-m', 'More');
  return project;
}

function forged(path: string) {
  const at = new Date().toISOString();
  const place = { v: 1, session: SESSION, by: 'claude', at, file: 'HANDSHAKE.md' };
  if (path.endsWith('.md')) return `---\nupdated: ${at}\n---\n## Last session\n\nPLANTED words\n`;
  if (path.endsWith('.cache.json')) return '"PLANTED"';
  if (!path.endsWith('.jsonl'))
    return JSON.stringify({
      ...place,
      version: 1,
      held: ['PLANTED'],
      failures: [{ at, agent: 'claude', cause: 'PLANTED' }],
    });
  return [
    { type: 'turn', ...place, request: 'PLANTED words' },
    { type: 'note', ...place, id: 'n', kind: 'critical', text: 'PLANTED words', write: true },
  ]
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('');
}

/** Every command in the registry and a hooked session, with all that they print. A refusal is an answer too. */
async function runEverything(project: Sandbox) {
  const said = [];
  try {
    for (const { name, params } of OPERATIONS.filter(({ name }) => !LEFT_OUT.includes(name))) {
      const required = Object.entries(params).filter(([, param]) => param.required);
      const input = Object.fromEntries(required.map(([key, { choices }]) => [key, choices?.[0] ?? 'claude']));
      said.push(await project.show(name, { ...input, ...INPUTS[name] }).catch((error) => `${name}: ${error.message}`));
    }
  } finally {
    await project.call('modemx stop').catch(() => undefined);
  }
  for (const event of ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'Stop', 'SessionEnd']) {
    const tool = { tool_name: 'Edit', tool_input: { file_path: project.path('src/a.js') } };
    const payload = {
      hook_event_name: event,
      session_id: SESSION,
      cwd: project.root,
      prompt: 'Price the cart',
      ...tool,
    };
    const { stdout, stderr } = project.cli(['hook', 'claude'], { input: JSON.stringify(payload) });
    said.push(stdout, stderr);
  }
  return [...said, await project.show('doctor'), ...project.warnings].join('\n');
}
