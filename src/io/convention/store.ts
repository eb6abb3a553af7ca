import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { transcriptSchema } from '../../core/convention/messages';
import { expired, RECORD_VERSION, type RunRecord } from '../../core/convention/record';
import { isRecord, parseJson } from '../../core/data';
import { HandshakeError } from '../../core/errors';
import type { Environment } from '../environment';
import { listFolder, readSmallFile, replaceFile, shortHash } from '../files';
import { withLock } from '../lock';

export const RUN_VERSION = 1;

const runSchema = z.looseObject({
  version: z.number(),
  as: z.string(),
  with: z.string(),
  /** The Instance's path. Its content is read anew at each step, so that a revoked mandate counts at once. */
  instance: z.string(),
  /** The project whose MODEMX sessions carry the run: that of the side that came first. */
  venue: z.string(),
  id: z.optional(z.string()),
  /** When the run last moved. */
  active: z.string(),
  offer: z.optional(z.object({ decimal: z.string(), currency: z.string() })),
  proposal: z.optional(z.string()),
  strict: z.optional(z.boolean()),
  /** A request for their assumptions that waits for my turn. */
  curious: z.optional(z.boolean()),
  /** The decision that was last put to the caller. */
  asked: z.optional(z.object({ about: z.string(), turn: z.number() })),
  /** My latest message may not have reached the service. */
  unsent: z.optional(z.boolean()),
  transcript: transcriptSchema,
});

const recordSchema = z.looseObject({
  version: z.number(),
  id: z.string(),
  at: z.string(),
  outcome: z.string(),
  phase: z.string(),
  digest: z.string(),
  keepUntil: z.optional(z.string()),
  content: z.optional(z.looseObject({ transcript: z.unknown() })),
});

/** A live run between two calls. It is deleted when the run ends. */
export type OpenRun = z.infer<typeof runSchema>;
export type StoredRecord = z.infer<typeof recordSchema>;
type Home = Pick<Environment, 'home' | 'now'>;
export type Pair = Pick<OpenRun, 'as' | 'with'>;

/** Two sides that start at the same moment must see each other's runs. */
export function withRunsLocked<T>({ home }: Home, work: () => T): Promise<T> {
  mkdirSync(join(home, 'convention'), { recursive: true, mode: 0o700 });
  return withLock(join(home, 'convention', 'lock'), work);
}

export function loadRun(environment: Home, pair: Pair): OpenRun | undefined {
  return readStored(runPath(environment, pair), runSchema, RUN_VERSION);
}

/** The open runs that can be read. */
export function openRuns({ home }: Home): OpenRun[] {
  return storedFiles(home, 'runs').flatMap((path) => {
    const run = runSchema.safeParse(parseJson(readSmallFile(path) ?? '')).data;
    return run && run.version <= RUN_VERSION ? [run] : [];
  });
}

export function saveRun(environment: Home, run: OpenRun): void {
  replaceFile(runPath(environment, run), JSON.stringify(run), OWNER_ONLY);
}

export function removeRun(environment: Home, pair: Pair): void {
  rmSync(runPath(environment, pair), { force: true });
}

/** Returns the record's path. Two parties that share a home folder each get their own. */
export function saveRecord({ home }: Home, record: RunRecord, party = ''): string {
  const name = `${record.at.slice(0, 10)}-${shortHash(`${record.id}\n${party}`)}.json`;
  const path = join(home, 'convention', 'records', name);
  replaceFile(path, `${JSON.stringify(record, undefined, 2)}\n`, OWNER_ONLY);
  return path;
}

/** Every record, or why it cannot be read. One whose time is up is cut down to a receipt on the way. */
export function sweepRecords({ home, now }: Home): { path: string; record?: StoredRecord; fault?: string }[] {
  return storedFiles(home, 'records').map((path) => {
    try {
      const record = readStored(path, recordSchema, RECORD_VERSION);
      const receipt = record && expired(record, now());
      if (receipt) replaceFile(path, `${JSON.stringify(receipt, undefined, 2)}\n`, OWNER_ONLY);
      return { path, record: receipt ? recordSchema.parse(receipt) : record };
    } catch (error) {
      if (error instanceof HandshakeError) return { path, fault: error.problem };
      throw error;
    }
  });
}

const OWNER_ONLY = 0o600;

function runPath({ home }: Home, pair: Pair): string {
  return join(home, 'convention', 'runs', `${shortHash(`${pair.as}\n${pair.with}`)}.json`);
}

function storedFiles(home: string, kind: 'runs' | 'records'): string[] {
  const folder = join(home, 'convention', kind);
  return listFolder(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(folder, name));
}

function readStored<T>(path: string, schema: z.ZodMiniType<T>, version: number): T | undefined {
  const text = readSmallFile(path);
  if (text === undefined) return undefined;
  const data = parseJson(text);
  if (isRecord(data) && Number(data.version) > version) {
    const problem = `${path} is in a newer format than this Handshake knows.`;
    throw new HandshakeError('newer-format', { problem, remedy: 'Update Handshake.' });
  }
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new HandshakeError('damaged', { problem: `${path} is damaged.`, remedy: 'Restore it, or delete it.' });
}
