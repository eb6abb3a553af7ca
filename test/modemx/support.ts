import assert from 'node:assert/strict';
import type { ChildProcess } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { Sandbox } from '../support/sandbox';

export const CONFIG = `roster:
  - { callsign: γ, name: claude, registers: [LX formal, LX-P] }
  - { callsign: μ, name: codex, registers: [LX-P] }
  - { callsign: π }
  - { callsign: σ, registers: [Morse] }
glossary:
  constants: { Φ: 0.042 }
  ports: { GLOSS: 9292, ROUTX: 9191 }
`;

const started: ChildProcess[] = [];
const projects: Sandbox[] = [];

export function crewProject(config = CONFIG, files = {}) {
  const project = new Sandbox(
    { '.handshake/config.yaml': config, 'src/cart.ts': 'export {};\n', ...files },
    { name: 'the shöp' },
  );
  projects.push(project);
  return project;
}

/** Ends every service that a test started, by hand or on demand. */
export async function stopServices() {
  await Promise.all(started.splice(0).map((child) => end(child)));
  for (const project of projects.splice(0)) await project.call('modemx stop').catch(() => undefined);
}

export function sha256(text: string) {
  return createHash('sha256').update(text, 'utf8').digest('hex');
}

/** Runs `modemx serve`, and returns once it listens. */
export async function serve(project: Sandbox, ...flags: string[]) {
  return served(project.start(['modemx', 'serve', ...flags]));
}

export async function served(child: ChildProcess) {
  started.push(child);
  let said = '';
  child.stderr?.on('data', (text) => (said += text));
  const [line] = await Promise.race([once(child.stdout!, 'data'), once(child, 'close')]);
  const port = Number(/127\.0\.0\.1:(\d+)/.exec(String(line))?.[1]);
  assert.ok(port, said);

  const http = (path: string, body?: string | Buffer, headers = {}) =>
    new Promise<{ status?: number; body }>((resolve, reject) => {
      const method = body === undefined ? 'GET' : 'POST';
      // What `curl -d` sends.
      const options = { method, headers: { 'content-type': 'application/x-www-form-urlencoded', ...headers } };
      request(`http://127.0.0.1:${port}${path}`, options, (response) => {
        response
          .toArray()
          .then(
            (chunks) => resolve({ status: response.statusCode, body: JSON.parse(Buffer.concat(chunks).toString()) }),
            reject,
          );
      })
        .on('error', reject)
        .end(body);
    });
  const post = async (path: string, fields = {}) => (await http(path, JSON.stringify(fields))).body;
  return {
    child,
    port,
    http,
    post,
    open: (fields = {}) => post('/handshake', { from: 'γ', to: 'μ', ...fields }),
    frame: (seq: number, payload: string, fields = {}) =>
      post('/frame', { from: 'γ', to: 'μ', seq, payload, checksum: sha256(payload), ...fields }),
    payloads: async (as = 'μ') => (await post('/inbox', { as, limit: 100_000 })).frames.map(({ payload }) => payload),
    kill: (signal?: NodeJS.Signals) => end(child, signal),
  };
}

/** Asserts the fields that are named, and lets there be more. */
export function has(actual: Record<string, unknown>, expected: Record<string, unknown>) {
  assert.deepEqual(
    Object.fromEntries(Object.keys(expected).map((key) => [key, actual[key]])),
    expected,
    JSON.stringify(actual),
  );
}

async function end(child: ChildProcess, signal: NodeJS.Signals = 'SIGKILL') {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, 'exit');
}
