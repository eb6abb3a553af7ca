import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { openPrivate, OWNER_ONLY } from './private-file';

/** Syncing a write that makes a file longer takes about twice as long, so the log grows by this much at a time. */
const ROOM = 2 ** 18;

/** An append-only file. Past its content it holds spaces, which a reader takes for an unfinished line. */
export class Log {
  private readonly descriptor: number;
  private allocated: number;

  /** Cuts off whatever follows the first `length` bytes. */
  constructor(
    path: string,
    private length: number,
  ) {
    this.descriptor = openPrivate(path, fs.constants.O_WRONLY | fs.constants.O_CREAT);
    this.allocated = length;
    try {
      fs.fchmodSync(this.descriptor, OWNER_ONLY);
      fs.ftruncateSync(this.descriptor, length);
      // Old lines must not come back, after a power failure, behind new ones.
      fs.fsyncSync(this.descriptor);
      syncFolder(dirname(path));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Returns once the data is on disk. */
  append(data: Buffer): void {
    const end = this.length + data.length;
    for (let done = 0; done < data.length;) {
      done += fs.writeSync(this.descriptor, data, done, data.length - done, this.length + done);
    }
    if (end > this.allocated) this.makeRoom(end);
    fs.fdatasyncSync(this.descriptor);
    this.length = end;
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }

  private makeRoom(end: number): void {
    try {
      this.allocated = end + fs.writeSync(this.descriptor, Buffer.alloc(ROOM, ' '), 0, ROOM, end);
    } catch {
      // On a nearly full disk, each write takes only what it needs.
    }
  }
}

/** Makes a new name in a folder durable. Windows cannot open a folder, and some file systems cannot sync one. */
export function syncFolder(folder: string): void {
  let descriptor;
  try {
    descriptor = fs.openSync(folder, 'r');
    fs.fsyncSync(descriptor);
  } catch {
    // The name is then as durable as that system makes it.
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
