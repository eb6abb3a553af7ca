import { readSync } from 'node:fs';
import type { Payload } from '../core/assistants/event';
import { isRecord, parseJson } from '../core/data';
import { errorCode, HandshakeError } from '../core/errors';
import { undoCodePage } from './ansi';

const MAX_BYTES = 32 * 2 ** 20;
const PATIENCE = 3000;

/** The event on standard input. It is taken as soon as it is whole, whether or not the writer closes its end. */
export function readPayload(): Payload {
  stopBlocking();
  const deadline = Date.now() + PATIENCE;
  const chunks: Buffer[] = [];
  const parsed = () => {
    const text = Buffer.concat(chunks).toString('utf8');
    return parseJson((text.includes('"cursor_version"') ? undoCodePage(text) : text).trim());
  };
  for (let size = 0; ;) {
    const chunk = readChunk();
    if (chunk?.length === 0) break;
    if (chunk) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) throw badEvent('is larger than 32 MB');
      const payload = /\}\s*$/.test(chunk.toString('latin1', Math.max(0, chunk.length - 8))) && parsed();
      if (isRecord(payload)) return payload;
    } else {
      if (Date.now() > deadline) throw badEvent('did not arrive within 3 seconds');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
  const payload = parsed();
  if (isRecord(payload)) return payload;
  throw badEvent(chunks.length === 0 ? 'is empty' : 'is not a JSON object');
}

/** Empty at the end of the input; undefined when nothing has come yet. */
function readChunk(): Buffer | undefined {
  const buffer = Buffer.allocUnsafe(64 * 1024);
  try {
    return buffer.subarray(0, readSync(0, buffer));
  } catch (error) {
    if (errorCode(error) === 'EAGAIN') return undefined;
    if (errorCode(error) === 'EOF') return buffer.subarray(0, 0);
    throw error;
  }
}

interface PipeBinding {
  binding(name: 'pipe_wrap'): { Pipe: new (type: number) => { open(descriptor: number): number } };
}

/**
 * Makes reads of standard input return at once, so that a silent writer cannot hold the hook. `process.stdin` does the
 * same, but loading Node's streams for it costs a fifth of a bare start.
 */
function stopBlocking(): void {
  if (process.platform === 'win32') return;
  try {
    new ((process as unknown as PipeBinding).binding('pipe_wrap').Pipe)(0).open(0);
  } catch {
    process.stdin.pause();
  }
}

function badEvent(fault: string): HandshakeError {
  return new HandshakeError('bad-event', {
    problem: `The event on standard input ${fault}.`,
    remedy: 'Let the assistant run this command; `handshake connect` sets that up.',
  });
}
