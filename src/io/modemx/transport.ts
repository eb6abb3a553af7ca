import { type Agent, request } from 'node:http';
import { isRecord, parseJson } from '../../core/data';
import { errorCode, HandshakeError } from '../../core/errors';
import { HOST } from './address';

export interface Call {
  readonly port: number;
  readonly path: string;
  /** Without one the request is a GET. */
  readonly body?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly agent?: Agent;
  /** Milliseconds for the whole exchange. */
  readonly timeout: number;
  readonly signal?: AbortSignal;
}

export interface Health {
  readonly pid: number;
  /** The path of its state file. */
  readonly state: string;
}

const PROBE_TIMEOUT = 3000;
const LARGEST_REPLY = 2 ** 27;

/** One request to the loopback address. `body` is undefined when the answer is not JSON. */
export function exchange(call: Call): Promise<{ status: number; body: unknown }> {
  const { port, path, body, headers, agent = false, signal } = call;
  return new Promise((resolve, reject) => {
    const method = body === undefined ? 'GET' : 'POST';
    const outgoing = request({ host: HOST, port, path, method, headers, agent, signal }, (response) => {
      const chunks: Buffer[] = [];
      let size = 0;
      response.on('error', reject);
      response.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > LARGEST_REPLY) outgoing.destroy(portTaken(port));
        else chunks.push(chunk);
      });
      response.on('end', () =>
        resolve({ status: response.statusCode ?? 0, body: parseJson(Buffer.concat(chunks).toString()) }),
      );
    });
    const timer = setTimeout(() => outgoing.destroy(noAnswer(port)), call.timeout);
    outgoing.on('close', () => clearTimeout(timer));
    outgoing.on('error', reject).end(body);
  });
}

/** Who is on a port. */
export async function probe(port: number): Promise<Health | 'nobody' | 'another program' | 'silent'> {
  try {
    const { body } = await exchange({ port, path: '/health', timeout: PROBE_TIMEOUT });
    const { service, pid, state } = isRecord(body) ? body : {};
    return service === 'modemx' && typeof pid === 'number' && typeof state === 'string'
      ? { pid, state }
      : 'another program';
  } catch (error) {
    if (errorCode(error) === 'no-answer') return 'silent';
    if (errorCode(error) === 'EPERM' || errorCode(error) === 'EACCES') throw forbidden(port);
    // A service that is just ending resets the connection. Starting one will show whether the port is free.
    return isDisconnection(error) ? 'nobody' : 'another program';
  }
}

export function isDisconnection(error: unknown): boolean {
  return ['ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'ECONNABORTED'].includes(errorCode(error) ?? '');
}

export function portTaken(port: number): HandshakeError {
  return new HandshakeError('port-taken', {
    problem: `Port ${port} is in use by another program, which does not answer as MODEMX.`,
    remedy: 'Stop that program, or choose another port with --port or MODEMX_PORT.',
    refusal: true,
  });
}

export function noAnswer(port: number): HandshakeError {
  return new HandshakeError('no-answer', {
    problem: `MODEMX on port ${port} does not answer.`,
    remedy: 'Try again; if it stays silent, end its process. No acknowledged frame is lost by that.',
    refusal: true,
  });
}

function forbidden(port: number): HandshakeError {
  return new HandshakeError('no-network', {
    problem: `This process may not connect to ${HOST}:${port}, as in a sandbox without a network.`,
    remedy: "Use Handshake's MCP tools instead, or run the command outside the sandbox.",
    refusal: true,
  });
}
