import { existsSync, mkdirSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { errorCode, explain, HandshakeError } from '../core/errors';
import { STATE_VERSION } from '../core/modemx/model';
import { withLock } from '../io/lock';
import { type Address, addressPath, HOST, KEY_HEADER, readAddress, writeAddress } from '../io/modemx/address';
import { serviceOf } from '../io/modemx/discovery';
import { isSameSecret, newSecret } from '../io/modemx/tokens';
import { portTaken, probe } from '../io/modemx/transport';
import type { Context } from '../operations/operation';
import { Exchange, stopping } from './exchange';
import { createJsonServer, httpError, type Request } from './http';
import { ROUTES } from './routes';

export interface ServiceOptions {
  /** The project that a request means when it names none. */
  readonly root: string;
  readonly port: number;
  readonly state: string;
  readonly strict: boolean;
  /** Milliseconds without a request after which it ends. */
  readonly idle: number;
}

const UPKEEP_INTERVAL = 5000;

/** The process's one service: it owns the port and the state file. */
export class Service {
  private readonly server = createJsonServer((request) => this.answer(request));
  private address: Address = { pid: process.pid, port: 0, key: newSecret() };
  /** Requests that come while it starts wait for this. */
  private opened: Promise<Exchange> | undefined;
  private stopped: Promise<void> | undefined;
  private upkeep: NodeJS.Timeout | undefined;
  private busy = 0;
  private lastUsed = performance.now();

  constructor(
    private readonly options: ServiceOptions,
    private readonly context: Context,
  ) {}

  /** Gives the port once requests are answered. */
  async start(): Promise<number> {
    const { state, idle } = this.options;
    mkdirSync(dirname(state), { recursive: true, mode: 0o700 });
    const before = readAddress(state);
    const rival = await serviceOf(state);
    if (rival) throw alreadyRunning(rival.port, state);
    await this.listen();
    let exchange: Exchange;
    try {
      exchange = await (this.opened = this.open(before));
    } catch (error) {
      this.release();
      this.server.closeAllConnections();
      throw error;
    }
    this.lastUsed = performance.now();
    this.upkeep = setInterval(() => this.keepUp(exchange), Math.min(UPKEEP_INTERVAL, idle / 4));
    return this.address.port;
  }

  /** Saves the state and frees the port. The process then ends by itself. */
  stop(): Promise<void> {
    return (this.stopped ??= (async () => {
      clearInterval(this.upkeep);
      await (await this.opened)?.close();
      this.release();
      // Gives the last replies time to leave.
      setTimeout(() => this.server.closeAllConnections(), 100).unref();
    })());
  }

  private async listen(): Promise<void> {
    const { port } = this.options;
    try {
      await new Promise<void>((resolve, reject) => this.server.once('error', reject).listen(port, HOST, resolve));
    } catch (error) {
      if (errorCode(error) !== 'EADDRINUSE') throw explain(error, `port ${port}`);
      const holder = await probe(port);
      throw typeof holder === 'object' ? alreadyRunning(port, holder.state) : portTaken(port);
    }
    this.server.on('error', (error) => this.context.warn(explain(error).message));
    this.address = { ...this.address, port: (this.server.address() as AddressInfo).port };
  }

  /** Takes the state file, unless another service has taken it since `before` was found to be dead. */
  private async open(before: Address | undefined): Promise<Exchange> {
    const { state } = this.options;
    await withLock(`${state}.lock`, () => {
      const now = readAddress(state);
      if (now && now.key !== before?.key) throw alreadyRunning(now.port, state);
      writeAddress(state, this.address);
    });
    const exchange = new Exchange(this.options, this.context);
    await exchange.open();
    return exchange;
  }

  private release(): void {
    const { state } = this.options;
    try {
      if (readAddress(state)?.key === this.address.key) rmSync(addressPath(state));
    } catch {
      // The next service sees that this one is dead.
    }
    this.server.close();
  }

  private async answer(request: Request): Promise<object> {
    this.busy += 1;
    try {
      const exchange = await this.opened;
      if (!exchange || this.stopped) throw stopping();
      return await this.route(request, exchange);
    } finally {
      this.busy -= 1;
      // Asking whether it runs is not a use.
      if (request.path !== '/health') this.lastUsed = performance.now();
    }
  }

  private async route(request: Request, exchange: Exchange): Promise<object> {
    const { path, method, headers } = request;
    const key = headers[KEY_HEADER];
    const owner = key !== undefined;
    if (owner && !isSameSecret(String(key), this.address.key))
      throw httpError('stale-key', "That key is not this service's.", 'Read it again: each start makes a new one.');
    const allow = (methods: readonly string[] = ['POST'], ownerOnly = false) => {
      if (!methods.includes(method))
        throw httpError('bad-method', `${path} does not take ${method}.`, `Use ${methods.join(' or ')}.`);
      if (ownerOnly && !owner)
        throw httpError('owner-only', `${path} is for the service's owner.`, 'Use the command line or the editor.');
    };

    const route = ROUTES.get(path);
    if (route) {
      allow(route.methods, route.ownerOnly);
      return exchange.answer(route, request, owner);
    }
    if (path === '/health') {
      allow(['GET', 'HEAD', 'POST']);
      this.restoreFiles(exchange);
      const { port, pid } = this.address;
      return { status: 'ok', service: 'modemx', port, pid, version: STATE_VERSION, state: this.options.state };
    }
    if (path === '/stop') {
      allow(['POST'], true);
      await this.stop();
      return { ack: true };
    }
    throw httpError('no-route', 'There is no such route.', `Use one of ${['/health', ...ROUTES.keys()].join(', ')}.`);
  }

  private keepUp(exchange: Exchange): void {
    if (this.busy === 0 && performance.now() - this.lastUsed > this.options.idle) void this.stop();
    else this.restoreFiles(exchange);
  }

  /** A cleaner of the temporary folder may remove its files. If the folder itself is gone, so is the service's job. */
  private restoreFiles({ store }: Exchange): void {
    const { state } = this.options;
    try {
      if (!existsSync(dirname(state))) return void this.stop();
      if (!existsSync(addressPath(state))) writeAddress(state, this.address);
      store.restoreFiles();
    } catch (error) {
      this.context.warn(explain(error, state).message);
    }
  }
}

function alreadyRunning(port: number, state: string): HandshakeError {
  return new HandshakeError('already-running', {
    problem: `MODEMX is already running on port ${port}, with the state file ${state}.`,
    remedy: `Use that one, or end it with \`handshake modemx stop --port ${port}\`.`,
    refusal: true,
  });
}
