import { spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HandshakeError, quietly } from '../../core/errors';
import { DEFAULT_PORT } from '../../core/modemx/model';
import type { Environment } from '../environment';
import { isAlive } from '../lock';
import { type Address, chosenPort, readAddress, statePath } from './address';
import { readNotice } from './notice';
import { noAnswer, portTaken, probe } from './transport';

export interface ServedProject {
  readonly root: string;
  readonly environment: Environment;
}

export interface Service extends Address {
  readonly state: string;
}

const IDLE_MINUTES = 30;
const START_TIMEOUT = 30_000;

/** The service on the port that was asked for; else that of the state file; else one that was started for this project. */
export async function findService(project: ServedProject, given?: number): Promise<Service | undefined> {
  const port = chosenPort(project.environment, given);
  if (port) {
    // A service that hangs looks like any other silent program, unless its own address names the port.
    const state = statePath(project.environment);
    return (readOwnAddress(state)?.port === port ? await serviceOf(state) : undefined) ?? serviceOn(port);
  }
  for (const state of new Set([statePath(project.environment), readNotice(project)?.state])) {
    const service = state === undefined ? undefined : await serviceOf(state);
    if (service) return service;
  }
  return port === undefined && !project.environment.variables.MODEMX_STATE ? serviceOn(DEFAULT_PORT) : undefined;
}

/** The running service that owns a state file. */
export async function serviceOf(state: string): Promise<Service | undefined> {
  const address = readAddress(state);
  if (!address || address.pid === process.pid || !isAlive(address.pid)) return undefined;
  const answer = await probe(address.port);
  if (answer === 'silent') throw noAnswer(address.port);
  return typeof answer === 'object' && answer.pid === address.pid ? { ...address, state } : undefined;
}

/** Starts a service that outlives this process. Of several that start at once one wins, and all its rivals use it. */
export async function startService(
  project: ServedProject,
  options: { dist: string; port?: number; state?: string },
): Promise<Service> {
  if (!project.environment.trusted) {
    throw new HandshakeError('untrusted', {
      problem: 'MODEMX is not started in Restricted Mode.',
      remedy: 'Trust this folder, then try again.',
      refusal: true,
    });
  }
  const port = chosenPort(project.environment, options.port) ?? DEFAULT_PORT;
  const state = statePath(project.environment, options.state);
  const failure = await launch(project, options.dist, ['--port', `${port}`, '--state', state]);
  const service = port === 0 || !failure ? await serviceOf(state) : await serviceOn(port);
  if (service) return service;
  const [problem = '', remedy = 'Run `handshake modemx serve` to see why.'] = failure?.split('\n') ?? [];
  throw new HandshakeError('not-started', { problem: problem || 'MODEMX did not start.', remedy, refusal: true });
}

async function serviceOn(port: number): Promise<Service | undefined> {
  const answer = await probe(port);
  if (answer === 'nobody') return undefined;
  if (typeof answer === 'string') throw portTaken(port);
  const address = readOwnAddress(answer.state);
  if (address?.pid === answer.pid && address.port === port) return { ...address, state: answer.state };
  // It may have ended since it answered.
  if ((await probe(port)) === 'nobody') return undefined;
  throw new HandshakeError('port-taken', {
    problem: `The MODEMX on port ${port} belongs to another user or container.`,
    remedy: 'Choose your own port and state file with MODEMX_PORT and MODEMX_STATE.',
    refusal: true,
  });
}

function readOwnAddress(state: string): Address | undefined {
  return quietly(() => readAddress(state));
}

/** Undefined once the service listens; else what it said as it ended. */
function launch({ root, environment }: ServedProject, dist: string, flags: string[]): Promise<string | undefined> {
  const args = [join(dist, 'cli.js'), '-C', root, 'modemx', 'serve', ...flags, '--idle', `${IDLE_MINUTES}`];
  const child = spawn(process.execPath, args, {
    // Not the project, which Windows could then not delete.
    cwd: tmpdir(),
    // In an editor, the executable is Electron.
    env: { ...environment.variables, OBI_HOME: environment.home, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
    windowsHide: true,
  });
  return new Promise((resolve) => {
    let said = '';
    const finish = (failure?: string) => {
      clearTimeout(timer);
      child.stdout.destroy();
      child.stderr.destroy();
      child.unref();
      resolve(failure);
    };
    const timer = setTimeout(() => child.kill('SIGKILL'), START_TIMEOUT);
    child.stderr.setEncoding('utf8').on('data', (text: string) => (said += text));
    child.stdout.once('data', () => finish());
    child.once('error', (error) => finish(`MODEMX did not start: ${error.message}`));
    child.once('close', () => finish(said.trim().split('\n').slice(-2).join('\n')));
  });
}
