import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { PLAIN } from '../../src/operations/format';
import { perform } from '../../src/operations/input';
import { operationNamed } from '../../src/operations/registry';

export const ROOT = join(__dirname, '..', '..');
export const CLI = join(ROOT, 'dist', 'cli.js');
/** Real files that are not part of the project. */
export const SHARED = join(ROOT, '..', 'shared');

/** A suite that reads those files. Without them it shows as skipped. */
export function describeShared(title: string, suite: () => void) {
  describe(title, fs.existsSync(SHARED) ? suite : () => void it('needs ../shared'));
}

type Files = Record<string, string | Buffer>;

let base: string | undefined;

export function removeSandboxes() {
  if (base) fs.rmSync(base, { recursive: true, force: true, maxRetries: 3 });
  base = undefined;
}

/** A real project folder with its own HOME. By default it is a git repository on main, with `files` committed. */
export class Sandbox {
  readonly folder: string;
  readonly root: string;
  readonly home: string;
  readonly env: Record<string, string>;
  /** The clock of in-process calls; undefined means the real one. */
  clock: Date | undefined;
  /** What in-process calls have said besides their result. */
  readonly warnings: string[] = [];

  constructor(files: Files = {}, options: { git?: boolean; name?: string } = {}) {
    base ??= fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'handshake-test-')));
    this.folder = fs.mkdtempSync(join(base, 's'));
    this.root = join(this.folder, options.name ?? 'project');
    this.home = join(this.folder, 'home');
    fs.mkdirSync(this.root);
    fs.mkdirSync(this.home);
    this.env = {
      PATH: process.env.PATH ?? '',
      HOME: this.home,
      USERPROFILE: this.home,
      LANG: 'C.UTF-8',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_AUTHOR_NAME: 'Test',
      GIT_AUTHOR_EMAIL: 'test@example.com',
      GIT_COMMITTER_NAME: 'Test',
      GIT_COMMITTER_EMAIL: 'test@example.com',
      // Keeps every test away from a real service's state.
      MODEMX_STATE: join(this.folder, 'modemx_state.json'),
      MODEMX_PORT: '0',
    };
    this.write(files);
    if (options.git === false) return;
    this.git('init', '-q', '-b', 'main');
    this.commit('Start');
  }

  path(name: string) {
    return join(this.root, name);
  }

  read(name = 'HANDSHAKE.md') {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  exists(name: string) {
    return fs.existsSync(this.path(name));
  }

  write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), content);
    }
  }

  /** Every file under the sandbox, `.git` and HOME included, with its content. */
  snapshot() {
    const files = fs
      .readdirSync(this.folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile());
    const paths = files.map((entry) => join(entry.parentPath, entry.name));
    return Object.fromEntries(paths.map((path) => [relative(this.folder, path), fs.readFileSync(path, 'latin1')]));
  }

  git(...args: string[]) {
    const date = this.clock && {
      GIT_AUTHOR_DATE: this.clock.toISOString(),
      GIT_COMMITTER_DATE: this.clock.toISOString(),
    };
    return execFileSync('git', args, {
      cwd: this.root,
      env: { ...this.env, ...date },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  commit(subject: string, files: Files = {}) {
    this.write(files);
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', subject);
  }

  /** Moves the clock of in-process calls and of commits. */
  advance(minutes: number) {
    this.clock = new Date((this.clock ?? new Date()).getTime() + minutes * 60_000);
  }

  context(overrides = {}) {
    return {
      cwd: this.root,
      home: join(this.home, '.obi'),
      variables: this.env,
      trusted: true,
      actor: 'user',
      dist: dirname(CLI),
      now: () => this.clock ?? new Date(),
      warn: (message: string) => void this.warnings.push(message),
      ...overrides,
    };
  }

  /** Calls an operation in this process, and gives its JSON. */
  async call(name: string, input = {}, overrides = {}) {
    const { result } = await perform(operationNamed(name), input, this.context(overrides));
    return JSON.parse(JSON.stringify(result));
  }

  /** Calls an operation in this process, and gives what a terminal would show. */
  async show(name: string, raw = {}, overrides = {}) {
    const { result, input } = await perform(operationNamed(name), raw, this.context(overrides));
    return operationNamed(name).render(result, PLAIN, input);
  }

  /** Runs the built command line. */
  cli(args: string[], options: { input?: string; cwd?: string; env?: Record<string, string> } = {}) {
    const settings = {
      cwd: options.cwd ?? this.root,
      env: { ...this.env, ...options.env },
      input: options.input ?? '',
    };
    const { status, signal, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
      ...settings,
      encoding: 'utf8',
      maxBuffer: 2 ** 27,
    });
    return { status, signal, stdout, stderr };
  }

  /** Runs the built command line, expects exit 0, and gives its JSON. */
  json(...args: string[]) {
    const { status, stdout, stderr } = this.cli([...args, '--json']);
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  }

  /** Starts the built command line without waiting for it. */
  start(args: string[], env: Record<string, string> = {}) {
    return spawn(process.execPath, [CLI, ...args], { cwd: this.root, env: { ...this.env, ...env } });
  }
}
