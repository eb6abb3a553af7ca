import type { Payload } from '../core/assistants/event';
import { isRecord, parseJson } from '../core/data';
import { HandshakeError, quietly } from '../core/errors';
import { after, readChunk } from '../io/stdin';
import { undoCodePage } from './ansi';

const MAX_BYTES = 32 * 2 ** 20;
const PATIENCE = 3000;
const [SPACE, CLOSING_BRACE] = [0x20, 0x7d];

/** The event on standard input. It is taken as soon as it is whole, whether or not the writer closes its end. */
export async function readPayload(first = readChunk()): Promise<Payload> {
  const deadline = Date.now() + PATIENCE;
  let isWaiting = true;
  void after(PATIENCE).then(() => isWaiting && stopWaiting());
  const chunks: Buffer[] = [];
  const parsed = () => {
    const text = String(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
    return parseJson((text.includes('"cursor_version"') ? undoCodePage(text) : text).trim());
  };
  try {
    for (let [size, next] = [0, first]; ; next = readChunk()) {
      const chunk = await next;
      if (chunk?.length === 0) break;
      if (chunk) {
        chunks.push(chunk);
        size += chunk.length;
        if (size > MAX_BYTES) throw badEvent('is larger than 32 MB');
        const payload = chunk.findLast((byte) => byte > SPACE) === CLOSING_BRACE && parsed();
        if (isRecord(payload)) return payload;
      } else {
        if (Date.now() > deadline) throw badEvent('did not arrive within 3 seconds');
        await new Promise((resume) => setTimeout(resume, 2));
      }
    }
  } finally {
    isWaiting = false;
  }
  const payload = parsed();
  if (isRecord(payload)) return payload;
  throw badEvent(chunks.length === 0 ? 'is empty' : 'is not a JSON object');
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
