import { join } from 'node:path';
import * as z from 'zod/mini';
import { transcriptSchema } from '../../core/convention/messages';
import { expired, type RunRecord } from '../../core/convention/record';
import { parseJson } from '../../core/data';
import { HandshakeError } from '../../core/errors';
import { shortHash } from '../../core/text/hash';
import type { Environment } from '../environment';
import { makeFolder } from '../files';
import { withLock } from '../lock';
import { listState, type StateFile, stateFile } from '../store/state';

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
  makeFolder(join(home, 'convention'), 0o700);
  return withLock(join(home, 'convention', 'lock'), work);
}

export function loadRun(environment: Home, pair: Pair): OpenRun | undefined {
  return readWhole(runFile(environment, pair), runSchema);
}

/** The open runs that can be read. */
export function openRuns({ home }: Home): OpenRun[] {
  return listState(home, 'conventionRun').flatMap((file) => {
    const run = runSchema.safeParse(parseJson(file.text() ?? '')).data;
    return run && run.version <= RUN_VERSION ? [run] : [];
  });
}

export function saveRun(environment: Home, run: OpenRun): void {
  runFile(environment, run).write(JSON.stringify(run));
}

export function removeRun(environment: Home, pair: Pair): void {
  runFile(environment, pair).remove();
}

/** Returns the record's path. Two parties that share a home folder each get their own. */
export function saveRecord({ home }: Home, record: RunRecord, party = ''): string {
  const name = `${record.at.slice(0, 10)}-${shortHash(`${record.id}\n${party}`)}`;
  return stateFile(home, 'conventionRecord', name).write(readable(record));
}

/** Every record, or why it cannot be read. One whose time is up is cut down to a receipt on the way. */
export function sweepRecords({ home, now }: Home): { path: string; record?: StoredRecord; fault?: string }[] {
  return listState(home, 'conventionRecord').map((file) => {
    const path = file.path() ?? file.name;
    try {
      const record = readWhole(file, recordSchema);
      const receipt = record && expired(record, now());
      if (receipt) file.write(readable(receipt));
      return { path, record: receipt ? recordSchema.parse(receipt) : record };
    } catch (error) {
      if (error instanceof HandshakeError) return { path, fault: error.problem };
      throw error;
    }
  });
}

function runFile({ home }: Home, pair: Pair): StateFile {
  return stateFile(home, 'conventionRun', `${pair.as}\n${pair.with}`);
}

function readable(record: object): string {
  return `${JSON.stringify(record, undefined, 2)}\n`;
}

/** A run or a record is evidence, so damage is reported and not passed over. */
function readWhole<T>(file: StateFile, schema: z.ZodMiniType<T>): T | undefined {
  const path = file.path();
  if (path === undefined) return undefined;
  const parsed = schema.safeParse(file.read());
  if (parsed.success) return parsed.data;
  throw new HandshakeError('damaged', { problem: `${path} is damaged.`, remedy: 'Restore it, or delete it.' });
}
