import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../core/data';
import { quietly } from '../core/errors';
import { handoverOf } from '../core/threads/handover';
import type { Handover } from '../core/threads/model';
import type { Work } from '../core/threads/work';
import { type Capture, listCaptures } from './captures';
import type { Location } from './location';
import { defaultBranch } from './repository';
import { stateFile } from './store/state';

/** How many of a branch's latest sessions make up its handover. */
const SESSIONS_READ = 25;

/** What a reading of several handovers shares. */
export interface Captured {
  readonly captures: readonly Capture[];
  /** Work that has been read already, by session. In a preview it is newer than what is stored. */
  readonly works: Map<string, Work | undefined>;
}

/** Where the work on a branch stood at its last capture. `lead` names a session whose own work comes first. */
export function readHandover(
  location: Location,
  branch: string | undefined,
  captured: Captured = { captures: listCaptures(location), works: new Map() },
  { lead, uncommitted = [] }: { lead?: string; uncommitted?: readonly string[] } = {},
): Handover | undefined {
  const isTrunk = !location.repository || branch === (defaultBranch(location.repository) ?? branch);
  return handoverOf(worksOn(location, branch, captured), {
    branch,
    isTrunk,
    lead,
    changedAt: lastChange(location, uncommitted),
  });
}

function lastChange({ root }: Location, paths: readonly string[]): string | undefined {
  const times = paths
    .filter((path) => !/\.mdx?$|\/$/i.test(path))
    .slice(0, 200)
    .map((path) => quietly(() => lstatSync(join(root, path)).mtimeMs) ?? 0);
  return times.length > 0 ? new Date(Math.max(...times)).toISOString() : undefined;
}

function worksOn(location: Location, branch: string | undefined, captured: Captured): Work[] {
  return captured.captures
    .filter(({ branches = {} }) => Object.hasOwn(branches, branch ?? ''))
    .slice(-SESSIONS_READ)
    .flatMap(({ session }) => workOf(location, session, captured) ?? []);
}

export function workOf(location: Location, session: string, { works }: Captured): Work | undefined {
  if (!works.has(session)) works.set(session, asWork(stateFile(location, 'handovers', session).read().work));
  return works.get(session);
}

export function asWork(stored: unknown): Work | undefined {
  const lists = ['turns', 'stints', 'plans', 'runs', 'files', 'published'];
  return isRecord(stored) && lists.every((name) => Array.isArray(stored[name]))
    ? (stored as unknown as Work)
    : undefined;
}
