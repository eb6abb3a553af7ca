import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { Sandbox } from '../test/support/sandbox';
import { type Measurement, median } from './measuring';

const SENDERS = [...'αβγδεζηθικλμνξοπ'];
const CONFIG = `roster: [${SENDERS.join(', ')}]\nglossary: { constants: { Φ: 0.042 }, ports: { GLOSS: 9292, ROUTX: 9191 } }\n`;
const HANDSHAKE = '---\ntype: crew\n---\n\n# Bench\n\n## Tools & Vocabulary\n\n- MEDX: port 9393\n';
const ROUNDS = 11;
const ROUND = 1600;
const HISTORY = 100_000;

const echoServer = (setUp = '', reply = 'answer()') => `${setUp}
require('node:http').createServer((request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk)).on('end', () => {
    const body = JSON.stringify(JSON.parse(Buffer.concat(chunks)));
    const answer = () => response.setHeader('content-type', 'application/json').end(body);
    ${reply};
  });
}).listen(0, '127.0.0.1', function () { console.log('127.0.0.1:' + this.address().port); });`;

/** The least that durability costs: the requests of one turn share one write into a file that never grows, and one sync. */
const DURABLE_ECHO = echoServer(
  `const fs = require('node:fs');
  const log = fs.openSync('echo.log', 'w');
  const waiting = [];
  function commit() {
    const batch = waiting.splice(0);
    fs.writeSync(log, batch.map(({ body }) => body).join().padEnd(4096), 0);
    fs.fdatasyncSync(log);
    for (const { answer } of batch) answer();
  }`,
  'if (waiting.push({ body, answer }) === 1) setImmediate(() => setImmediate(commit))',
);

/** The cost of a frame beside that of an echo, and after a long history beside that of an early one. */
export async function measure(): Promise<Measurement[]> {
  const children: ChildProcess[] = [];
  const start = (child: ChildProcess) => {
    children.push(child);
    return Crew.join(child);
  };
  const service = async () => {
    const project = new Sandbox({ '.handshake/config.yaml': CONFIG, 'HANDSHAKE.md': HANDSHAKE });
    const crew = await start(project.start(['modemx', 'serve']));
    await crew.each((socket, from, to) => post(socket, '/handshake', { from, to }));
    return crew;
  };
  try {
    const old = await service();
    const cwd = new Sandbox({}, { git: false }).root;
    const echo = await start(spawn(process.execPath, ['-e', echoServer()], { env: {} }));
    const durable = await start(spawn(process.execPath, ['-e', DURABLE_ECHO], { env: {}, cwd }));
    echo.isEcho = durable.isEcho = true;
    for (const crew of [old, echo, durable]) await crew.send(10 * ROUND);
    const plain = await compare(old, echo);
    const floor = await compare(durable, echo);

    while (old.sent < HISTORY) await old.send(4 * ROUND);
    const young = await service();
    // Warms its code as the other's is warm, mostly with repeats, which add no history.
    await young.send(ROUND);
    await young.send(8 * ROUND, { repeat: true });
    const aged = await compare(old, young);

    const method = `median of ${ROUNDS} alternating rounds of ${ROUND} from ${SENDERS.length} sockets`;
    return [
      {
        work: 'a verified, durable MODEMX frame, 16 senders',
        ratio: plain.ratio,
        limit: 2.5,
        detail: `${plain.costs} for a bare echo; ${method}`,
      },
      { work: 'its floor: an echo that only syncs to disk first', ratio: floor.ratio, detail: floor.costs },
      {
        work: 'a frame after 100,000',
        ratio: aged.ratio,
        limit: 1.2,
        detail: `${aged.costs} in a new service; ${method}`,
      },
    ];
  } finally {
    for (const child of children) if (child.kill('SIGKILL')) await once(child, 'exit');
  }
}

async function compare(subject: Crew, floor: Crew) {
  const rounds: { own: number; other: number }[] = [];
  for (let round = 0; round < ROUNDS; round++)
    rounds.push({ own: await subject.send(ROUND), other: await floor.send(ROUND) });
  const typical = (of: (round: (typeof rounds)[number]) => number) => median(rounds.map(of));
  return {
    ratio: typical(({ own, other }) => own / other),
    costs: `${typical(({ own }) => own).toFixed(0)} µs against ${typical(({ other }) => other).toFixed(0)} µs`,
  };
}

/** Sixteen raw sockets, each with one request in flight: an HTTP client would cost more than the server. */
class Crew {
  isEcho = false;
  sent = 0;

  private constructor(private readonly port: number) {}

  static async join(server: ChildProcess) {
    const [line] = await Promise.race([once(server.stdout!, 'data'), once(server, 'exit')]);
    const port = Number(/127\.0\.0\.1:(\d+)/.exec(String(line))?.[1]);
    assert.ok(port, 'the server did not start');
    return new Crew(port);
  }

  /** Has each sender do something at once, and gives the milliseconds until all are done. */
  async each(work: (socket: Socket, from: string, to: string) => Promise<unknown>) {
    const sockets = SENDERS.map(() => connect({ port: this.port, host: '127.0.0.1', noDelay: true }));
    await Promise.all(sockets.map((socket) => once(socket, 'connect')));
    const began = performance.now();
    await Promise.all(
      sockets.map((socket, index) => work(socket, SENDERS[index], SENDERS[(index + 1) % SENDERS.length])),
    );
    const took = performance.now() - began;
    for (const socket of sockets) socket.destroy();
    return took;
  }

  /** Gives the microseconds for one frame. Every payload differs, and the receivers acknowledge afterwards. */
  async send(frames: number, { repeat = false } = {}) {
    const before = this.sent / SENDERS.length;
    const prepared = new Map(
      SENDERS.map((from, index) => {
        const seqs = Array.from({ length: frames / SENDERS.length }, (_, offset) =>
          repeat ? before : before + offset + 1,
        );
        return [from, seqs.map((seq) => frameRequest(from, SENDERS[(index + 1) % SENDERS.length], seq, index))];
      }),
    );
    const expected = this.isEcho ? '"payload"' : '"gloss_verified":true';
    const took = await this.each(async (socket, from) => {
      for (const request of prepared.get(from)!) {
        const reply = await exchange(socket, request);
        assert.ok(reply.includes(expected), reply);
      }
    });
    if (!repeat) this.sent += frames;
    if (!this.isEcho) await this.each(readInbox);
    return (took * 1000) / frames;
  }
}

function frameRequest(from: string, to: string, seq: number, sender: number) {
  const payload = `Report ${sender}-${seq}. New fact: GLOSS is on port 9292`;
  return request('/frame', { from, to, seq, payload, checksum: createHash('sha256').update(payload).digest('hex') });
}

async function readInbox(socket: Socket, as: string) {
  const { frames } = JSON.parse(await post(socket, '/inbox', { as, limit: 10_000 }));
  await post(socket, '/ack', { as, ids: frames.map(({ id }: { id: number }) => id) });
}

function post(socket: Socket, path: string, fields: object) {
  return exchange(socket, request(path, fields));
}

function request(path: string, fields: object) {
  const body = JSON.stringify(fields);
  return Buffer.from(
    `POST ${path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
  );
}

function exchange(socket: Socket, bytes: Buffer) {
  return new Promise<string>((resolve, reject) => {
    let received: Buffer = Buffer.alloc(0);
    const onData = (chunk: Buffer) => {
      received = received.length === 0 ? chunk : Buffer.concat([received, chunk]);
      const start = received.indexOf('\r\n\r\n') + 4;
      const length = Number(/content-length: (\d+)/i.exec(received.toString('latin1', 0, start))?.[1]);
      if (!(received.length >= start + length)) return;
      socket.off('data', onData).off('error', reject);
      resolve(received.toString('utf8', start));
    };
    socket.on('data', onData).on('error', reject).write(bytes);
  });
}
