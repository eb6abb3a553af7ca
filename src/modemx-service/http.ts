import { isUtf8 } from 'node:buffer';
import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { isRecord, parseJson } from '../core/data';
import { errorCode, explain, HandshakeError } from '../core/errors';
import { LIMITS } from '../core/modemx/model';
import type { Body } from '../core/modemx/requests';
import { decode } from '../core/text/encoding';

export interface Request {
  readonly method: string;
  readonly path: string;
  readonly headers: IncomingMessage['headers'];
  readonly body: Body;
  /** Calls back when the reply has left, or the caller has. */
  readonly onClose: (listener: () => void) => void;
}

/** Milliseconds for a whole request to arrive. */
const PATIENCE = 4000;
const LOOPBACK = /^(?:127\.0\.0\.1|localhost)(?::\d+)?$/i;

/** By error code. The protocol's other refusals are ordinary replies, with status 200 and `ack: false`. */
const STATUS: Readonly<Record<string, number | undefined>> = {
  'bad-request': 400,
  'bad-json': 400,
  'foreign-caller': 403,
  'owner-only': 403,
  'stale-key': 403,
  'no-route': 404,
  'unknown-project': 404,
  'no-folder': 404,
  'bad-method': 405,
  stalled: 408,
  'too-large': 413,
  'inbox-full': 429,
  stopping: 503,
  ENOSPC: 507,
  EDQUOT: 507,
  EFBIG: 507,
};

/** A server that takes and gives JSON, whatever the Content-Type, and only to programs on this machine. */
export function createJsonServer(answer: (request: Request) => Promise<object>): Server {
  const limits = { headersTimeout: PATIENCE, requestTimeout: PATIENCE, connectionsCheckingInterval: 500 };
  const server = createServer({ ...limits, requireHostHeader: false }, (incoming, response) => {
    serve(incoming, answer, response).then(
      (reply) => respond(response, ('error' in reply && STATUS[String(reply.error)]) || 200, reply),
      (error: unknown) => {
        const failure = explain(error);
        respond(response, STATUS[failure.code] ?? 500, failureBody(failure));
      },
    );
  });
  return server.on('clientError', refuseConnection);
}

export function httpError(code: string, problem: string, remedy: string): HandshakeError {
  return new HandshakeError(code, { problem, remedy });
}

async function serve(
  incoming: IncomingMessage,
  answer: (request: Request) => Promise<object>,
  response: ServerResponse,
) {
  checkCaller(incoming);
  const { method = '', url = '', headers } = incoming;
  const body = parseBody(await readBody(incoming));
  const path = url.includes('?') ? url.slice(0, url.indexOf('?')) : url;
  return answer({ method, path, headers, body, onClose: (listener) => response.once('close', listener) });
}

/** A page gives itself away by its Origin; one that has pointed its own name at this machine, by its Host. */
function checkCaller({ headers: { host = '', origin, 'sec-fetch-site': site }, socket }: IncomingMessage): void {
  const isOwnOrigin = origin === undefined || (origin === `http://${host}` && host.endsWith(`:${socket.localPort}`));
  if (LOOPBACK.test(host) && isOwnOrigin && site !== 'cross-site' && site !== 'same-site') return;
  throw httpError(
    'foreign-caller',
    'MODEMX answers no web page and no other host.',
    'Call 127.0.0.1 from a program, without an Origin.',
  );
}

/** Past the limit the rest is read and dropped: closing at once could cost the caller the refusal. */
function readBody(incoming: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = () =>
      reject(
        httpError(
          'too-large',
          'The request is too large: the limit is 1 MB.',
          'Put the content in a file, and send its path.',
        ),
      );
    if (Number(incoming.headers['content-length']) > LIMITS.bodyBytes) return refuse();
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= LIMITS.bodyBytes) chunks.push(chunk);
      else refuse();
    });
    incoming.on('end', () => resolve(Buffer.concat(chunks)));
    incoming.on('error', reject);
  });
}

function parseBody(bytes: Buffer): Body {
  if (bytes.length === 0) return {};
  // The second reading is for a file that a Windows shell saved, with a byte order mark or as UTF-16.
  const value = (isUtf8(bytes) ? parseJson(bytes.toString()) : undefined) ?? parseJson(decode(bytes)?.text ?? '');
  if (isRecord(value)) return value;
  throw httpError('bad-json', 'The body is not a JSON object.', 'Send one, such as {"from":"γ","to":"μ"}.');
}

function respond(response: ServerResponse, status: number, reply: object): void {
  const body = `${JSON.stringify(reply)}\n`;
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'content-length': Buffer.byteLength(body),
  });
  response.end(body);
}

function refuseConnection(error: Error, socket: Duplex): void {
  const failure =
    errorCode(error) === 'ERR_HTTP_REQUEST_TIMEOUT'
      ? httpError(
          'stalled',
          `The request did not arrive within ${PATIENCE / 1000} seconds.`,
          'Send it whole, with the right Content-Length.',
        )
      : httpError('bad-request', 'The request is not valid HTTP.', 'Send it again with an HTTP client.');
  const status = STATUS[failure.code] ?? 400;
  const body = `${JSON.stringify(failureBody(failure))}\n`;
  const head = ['Connection: close', 'Content-Type: application/json', `Content-Length: ${Buffer.byteLength(body)}`];
  if (socket.writable) socket.write([`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...head, '', body].join('\r\n'));
  socket.destroy();
}

function failureBody({ code, problem, remedy }: HandshakeError) {
  return { ack: false, error: code, message: problem, remedy };
}
