import { read } from 'node:fs';
import type { Payload } from '../core/assistants/event';
import { isRecord, parseJson } from '../core/data';
import { errorCode, HandshakeError, quietly } from '../core/errors';
import { undoCodePage } from './ansi';

const MAX_BYTES = 32 * 2 ** 20;
const PATIENCE = 3000;

/** The event on standard input. It is taken as soon as it is whole, whether or not the writer closes its end. */
export async function readPayload(): Promise<Payload> {
  const deadline = Date.now() + PATIENCE;
  const timer = setTimeout(stopWaiting, PATIENCE);
  const chunks: Buffer[] = [];
  const parsed = () => {
    const text = Buffer.concat(chunks).toString('utf8');
    return parseJson((text.includes('"cursor_version"') ? undoCodePage(text) : text).trim());
  };
  try {
    for (let size = 0; ;) {
      const chunk = await readChunk();
      if (chunk?.length === 0) break;
      if (chunk) {
        chunks.push(chunk);
        size += chunk.length;
        if (size > MAX_BYTES) throw badEvent('is larger than 32 MB');
        const payload =
          chunk
            .toString('latin1', Math.max(0, chunk.length - 8))
            .trimEnd()
            .endsWith('}') && parsed();
        if (isRecord(payload)) return payload;
      } else {
        if (Date.now() > deadline) throw badEvent('did not arrive within 3 seconds');
        await new Promise((resume) => setTimeout(resume, 2));
      }
    }
  } finally {
    clearTimeout(timer);
  }
  const payload = parsed();
  if (isRecord(payload)) return payload;
  throw badEvent(chunks.length === 0 ? 'is empty' : 'is not a JSON object');
}

/**
 * Empty at the end of the input; undefined when nothing has come yet. It reads the descriptor, since loading Node's
 * streams for `process.stdin` costs a fifth of a bare start.
 */
function readChunk(): Promise<Buffer | undefined> {
  const buffer = Buffer.allocUnsafe(64 * 1024);
  return new Promise((resolve, reject) =>
    read(0, buffer, 0, buffer.length, null, (error, size) => {
      if (!error || errorCode(error) === 'EOF') resolve(buffer.subarray(0, error ? 0 : size));
      else if (errorCode(error) === 'EAGAIN') resolve(undefined);
      else reject(error);
    }),
  );
}

/**
 * Node cannot exit while a read waits. Opening the stream makes reads return at once, and on Linux setting the group,
 * even to itself, restarts the one under way. Elsewhere the assistant's own timeout ends the hook.
 */
function stopWaiting(): void {
  if (process.platform !== 'linux') return;
  process.stdin.pause();
  quietly(() => process.setegid?.(process.getegid?.() ?? 0));
}

function badEvent(fault: string): HandshakeError {
  return new HandshakeError('bad-event', {
    problem: `The event on standard input ${fault}.`,
    remedy: 'Let the assistant run this command; `handshake connect` sets that up.',
  });
}
