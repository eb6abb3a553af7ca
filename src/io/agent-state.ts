import * as fs from 'node:fs';
import { join } from 'node:path';
import { isRecord, parseJson } from '../core/data';
import { HandshakeError } from '../core/errors';
import { listFolder, makeFolder, readSmallFile, shortHash, uniqueName } from './files';
import { ensureLocal, isDenied, localPath, type Location, storePath } from './location';

const FORMAT = 1;
const KEPT = { sessions: 200, failures: 20 };

export interface HookFailure {
  readonly at: string;
  readonly agent: string;
  readonly cause: string;
}

/** One of the small private files in which hooks and `connect` remember things; empty when missing or damaged. */
export function readAgentState(location: Location, name: string): Record<string, unknown> {
  const text =
    readSmallFile(storePath(location, 'agents', location.id, `${name}.json`)) ??
    readSmallFile(localPath(location, 'agents', `${name}.json`));
  const state = parseJson(text ?? '{}');
  if (!isRecord(state)) return {};
  if (!(Number(state.v) > FORMAT)) return state;
  throw new HandshakeError('newer-format', {
    problem: `The assistants' state is in format ${String(state.v)}, and this version of Handshake knows format ${FORMAT}.`,
    remedy: 'Update Handshake; nothing was changed.',
  });
}

/** Replaces such a file in one step. It is not synced: the journal holds whatever must not be lost. */
export function writeAgentState(folder: string, name: string, state: object): void {
  const temp = join(folder, `${uniqueName()}.tmp`);
  fs.writeFileSync(temp, JSON.stringify({ ...state, v: FORMAT }), { mode: 0o600 });
  fs.renameSync(temp, join(folder, `${name}.json`));
}

/** Creates the folder of those files: in the store, or in the local folder where `.git` is read-only. */
export function ensureAgentFolder(location: Location): string {
  try {
    if (!location.repository) ensureLocal(location);
    const folder = storePath(location, 'agents', location.id);
    makeFolder(folder);
    fs.accessSync(folder, fs.constants.W_OK);
    return folder;
  } catch (error) {
    if (!isDenied(error)) throw error;
    return ensureLocal(location, 'agents');
  }
}

export function sessionStateName(session: string): string {
  return `session-${shortHash(session)}`;
}

/** Whether hooks have seen this session. */
export function isHookedSession(location: Location, session: string): boolean {
  return 'v' in readAgentState(location, sessionStateName(session));
}

/** Halves the sessions' files, oldest first, once there are too many. */
export function pruneSessionStates(folder: string): void {
  const paths = listFolder(folder)
    .filter((name) => /^session-\w+\.json$/.test(name))
    .map((name) => join(folder, name));
  if (paths.length <= KEPT.sessions) return;
  const byAge = paths
    .map((path) => ({ path, time: fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => a.time - b.time);
  for (const { path } of byAge.slice(0, -KEPT.sessions / 2)) fs.rmSync(path, { force: true });
}

/** Notes that an assistant was given a boot context. */
export function noteDelivery(location: Location, agent: string, at: Date): void {
  const name = `boot-${shortHash(agent)}`;
  writeAgentState(ensureAgentFolder(location), name, { ...readAgentState(location, name), at: at.toISOString() });
}

export function lastDelivery(location: Location, agent: string): string | undefined {
  const { at } = readAgentState(location, `boot-${shortHash(agent)}`);
  return typeof at === 'string' ? at : undefined;
}

export function logHookFailure(location: Location, failure: HookFailure): void {
  const others = hookFailures(location).filter(
    ({ agent, cause }) => agent !== failure.agent || cause !== failure.cause,
  );
  const failures = [...others, failure].slice(-KEPT.failures);
  writeAgentState(ensureAgentFolder(location), 'failures', { ...readAgentState(location, 'failures'), failures });
}

/** The latest time of each cause, oldest first. */
export function hookFailures(location: Location): HookFailure[] {
  const { failures } = readAgentState(location, 'failures');
  const isWhole = (entry: unknown): entry is HookFailure =>
    isRecord(entry) && [entry.at, entry.agent, entry.cause].every((field) => typeof field === 'string');
  return Array.isArray(failures) ? failures.filter(isWhole) : [];
}
