import { read } from 'node:fs';
import { errorCode } from '../core/errors';

/**
 * Empty at the end of the input; undefined when nothing has come yet. It reads the descriptor, since loading Node's
 * streams for `process.stdin` costs a fifth of a bare start.
 */
export function readChunk(): Promise<Buffer | undefined> {
  const buffer = Buffer.allocUnsafe(64 * 1024);
  return new Promise((resolve, reject) =>
    read(0, buffer, 0, buffer.length, null, (error, size) => {
      if (!error || errorCode(error) === 'EOF') resolve(buffer.subarray(0, error ? 0 : size));
      else if (errorCode(error) === 'EAGAIN') resolve(undefined);
      else reject(error);
    }),
  );
}

/** Resolves after a time, and keeps no process alive. Node's timers would have to be compiled first, in each hook. */
export function after(milliseconds: number): Promise<unknown> {
  return Promise.resolve(Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds).value);
}
