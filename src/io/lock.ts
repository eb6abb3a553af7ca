import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { errorCode, HandshakeError, quietly } from '../core/errors';
import { shortHash } from '../core/text/hash';
import { listFolder, uniqueName } from './files';

/** A holder that cannot be seen to be dead (another host, a reused pid) is given this long. */
const ABANDONED_AFTER = 20_000;

/**
 * Runs `work` under the lock at `path`, whose folder must exist. `work` is synchronous, so that the lock is never
 * held across a command or a model call.
 *
 * The lock is a folder with one uniquely named owner file, renamed into place. A takeover removes only the dead
 * owner's file, so two waiters cannot remove each other's lock.
 */
export async function withLock<T>(path: string, work: () => T, patience = 45_000): Promise<T> {
  const owner = `${process.pid}.${machine()}.${uniqueName()}`;
  const claim = `${path}.${owner}`;
  const deadline = process.uptime() * 1000 + patience;
  try {
    fs.mkdirSync(claim);
    for (let pause = 2; !tryClaim(claim, owner, path); pause = Math.min(pause * 1.5, 40)) {
      if (process.uptime() * 1000 > deadline) {
        const remedy = `Try again; if no other Handshake is running, delete ${path}.`;
        throw new HandshakeError('locked', {
          problem: 'Another Handshake process holds the lock.',
          remedy,
          refusal: true,
        });
      }
      if (!clearAbandoned(path)) await new Promise((resume) => setTimeout(resume, pause * (0.5 + Math.random())));
    }
  } catch (error) {
    if (fs.existsSync(claim)) fs.rmSync(claim, { recursive: true });
    throw error;
  }
  try {
    clearDeadClaims(path);
    return work();
  } finally {
    quietly(() => fs.unlinkSync(join(path, owner)));
    quietly(() => fs.rmdirSync(path));
  }
}

function tryClaim(claim: string, owner: string, path: string): boolean {
  // Written on each try, so that its time says when the lock was taken.
  fs.writeFileSync(join(claim, owner), '');
  try {
    fs.renameSync(claim, path);
    return true;
  } catch (error) {
    if (['ENOTEMPTY', 'EEXIST', 'EPERM', 'EBUSY'].includes(errorCode(error) ?? '')) return false;
    throw error;
  }
}

function clearAbandoned(path: string): boolean {
  const [owner] = listFolder(path);
  // Windows does not rename onto an empty folder.
  if (owner === undefined) return succeeds(() => fs.rmdirSync(path));
  const [pid, host] = owner.split('.');
  const taken = fs.statSync(join(path, owner), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  const abandoned = (host === machine() && !isAlive(Number(pid))) || Math.abs(Date.now() - taken) > ABANDONED_AFTER;
  return abandoned && succeeds(() => fs.unlinkSync(join(path, owner)));
}

/** A process that is killed while it waits for the lock leaves its claim behind. */
function clearDeadClaims(path: string): void {
  const start = `${basename(path)}.`;
  for (const name of listFolder(dirname(path)).filter((entry) => entry.startsWith(start))) {
    const owner = name.slice(start.length);
    const [pid, host] = owner.split('.');
    if (host !== machine() || isAlive(Number(pid))) continue;
    quietly(() => fs.unlinkSync(join(dirname(path), name, owner)));
    quietly(() => fs.rmdirSync(join(dirname(path), name)));
  }
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return !isZombie(pid);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** In a container with no init, a killed process whose parent has gone stays listed for good. */
function isZombie(pid: number): boolean {
  const stat = process.platform === 'linux' ? quietly(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8')) : undefined;
  return /\) Z [^)]*$/.test(stat ?? '');
}

/** A pid means something only on its own host and in its own container. */
function machine(): string {
  const namespace = process.platform === 'linux' ? quietly(() => fs.readlinkSync('/proc/self/ns/pid')) : undefined;
  return shortHash(hostname() + (namespace ?? ''));
}

function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
