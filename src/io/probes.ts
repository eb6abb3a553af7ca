import { type ChildProcess, spawn } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { errorCode } from '../core/errors';
import { decode } from '../core/text/encoding';
import type { Environment } from './environment';

/** What a probe found, or why it found nothing. None of them throws. */
export type Probed = { readonly output: string } | { readonly cause: string };

const MAX_OUTPUT = 256 * 1024;
const TOO_MUCH = { cause: `it gave more than ${MAX_OUTPUT / 1024} KB` };
/** How long output may still arrive after a command has ended and left a child holding its pipe. */
const DRAIN = 250;

/** Runs a command in the system's shell. Past a limit it is ended, with whatever it started. */
export function runCommand(
  command: string,
  { cwd, variables, seconds }: { cwd: string; variables: Environment['variables']; seconds: number },
): Promise<Probed> {
  return new Promise((resolve) => {
    const child = spawn(command, {
      cwd,
      env: variables,
      shell: true,
      windowsHide: true,
      detached: process.platform !== 'win32',
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const release = endWithUs(child);
    const finish = (result: Probed) => {
      clearTimeout(timer);
      release();
      child.stdout.destroy();
      child.stderr.destroy();
      resolve(result);
    };
    const abandon = (result: Probed) => {
      endTree(child);
      finish(result);
    };
    const timer = setTimeout(() => abandon(timedOut(seconds)), seconds * 1000);
    const output = collector(() => abandon(TOO_MUCH));
    let complaint = '';
    const ended = (code: number | null, signal: string | null) => {
      const how = code === null ? `was ended by ${signal}` : `failed with exit code ${code}`;
      finish(code === 0 ? output.result() : { cause: `the command ${how}${gistOf(complaint)}` });
    };
    child.stdout.on('data', output.add);
    child.stderr.on(
      'data',
      (chunk: Buffer) => (complaint = (complaint + chunk.toString().slice(0, 4096)).slice(0, 4096)),
    );
    child.on('error', (error) => finish({ cause: `the command could not start (${errorCode(error)})` }));
    child.on('exit', (code, signal) => setTimeout(ended, DRAIN, code, signal).unref());
    child.on('close', ended);
  });
}

/** The body at a URL. A redirect is not followed, since it could leave this machine. */
export async function fetchBody(url: URL, seconds: number): Promise<Probed> {
  const { get } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  return new Promise((resolve) => {
    const finish = (result: Probed) => {
      clearTimeout(timer);
      resolve(result);
      request.destroy();
    };
    const failed = (error: Error) => {
      const code = errorCode(error);
      finish({ cause: code === 'ECONNREFUSED' ? 'the connection was refused' : `the request failed (${code})` });
    };
    const timer = setTimeout(() => finish(timedOut(seconds)), seconds * 1000);
    const request = get(url, { agent: false }, (response) => {
      const status = response.statusCode ?? 0;
      const body = collector(() => finish(TOO_MUCH));
      response.on('data', body.add).on('error', failed);
      response.on('end', () => finish(body.result()));
      if (status < 200 || status > 299) finish({ cause: `it answered with HTTP ${status}` });
    }).on('error', failed);
  });
}

/** Counts the files under `folder` whose path from there matches, to a depth. Links to folders are not followed. */
export async function countFiles(
  folder: string,
  { matches, depth, seconds }: { matches: (path: string) => boolean; depth: number; seconds: number },
): Promise<Probed> {
  const deadline = performance.now() + seconds * 1000;
  const waiting = [{ path: '', level: 1 }];
  let total = 0;
  for (const { path, level } of waiting) {
    if (performance.now() > deadline) return timedOut(seconds);
    for (const entry of await readdir(join(folder, path), { withFileTypes: true }).catch(() => [])) {
      if (!entry.isDirectory()) total += Number(matches(path + entry.name));
      else if (level < depth && entry.name !== '.git' && entry.name !== 'node_modules')
        waiting.push({ path: `${path}${entry.name}/`, level: level + 1 });
    }
  }
  return { output: String(total) };
}

function timedOut(seconds: number): Probed {
  return { cause: `it timed out after ${seconds} s` };
}

function collector(overflow: () => void) {
  const chunks: Buffer[] = [];
  let size = 0;
  return {
    add: (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_OUTPUT) overflow();
      else chunks.push(chunk);
    },
    result(): Probed {
      const text = decode(Buffer.concat(chunks))?.text;
      return text === undefined ? { cause: 'it gave binary data' } : { output: stripVTControlCharacters(text) };
    },
  };
}

/** The line of a command's errors that says most: a stack trace starts with a path, and not with its message. */
function gistOf(errors: string): string {
  const lines = stripVTControlCharacters(errors)
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== '');
  const gist = lines.findLast((line) => /^\w*(?:error|exception|fatal)\b/i.test(line)) ?? lines[0];
  return gist ? `: ${gist}` : '';
}

function endTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' }).on('error', () => undefined);
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const running = new Set<ChildProcess>();

/** A command has a process group of its own, which Ctrl+C does not reach. Returns how to stop watching. */
function endWithUs(child: ChildProcess): () => void {
  if (running.size === 0) for (const signal of SIGNALS) process.on(signal, passOn);
  running.add(child);
  return () => forget(child);
}

function forget(child: ChildProcess): void {
  running.delete(child);
  if (running.size === 0) for (const signal of SIGNALS) process.off(signal, passOn);
}

function passOn(signal: NodeJS.Signals): void {
  for (const child of running) {
    endTree(child);
    forget(child);
  }
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}
