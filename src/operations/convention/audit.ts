import { resolve } from 'node:path';
import { vouchesFor } from '../../core/convention/record';
import { isRecord, parseJson } from '../../core/data';
import { HandshakeError } from '../../core/errors';
import { type StoredRecord, sweepRecords } from '../../io/convention/store';
import { readTextFile } from '../../io/files';
import type { Context } from '../operation';
import { finishAbandoned } from './runs';

export interface Audited {
  readonly records: readonly {
    readonly path: string;
    /** `receipt`: there is no transcript to hold the digest against. */
    readonly verdict: 'intact' | 'receipt' | 'altered' | 'unreadable';
    readonly at?: string;
    readonly outcome?: string;
    readonly phase?: string;
    readonly digest?: string;
    readonly fault?: string;
  }[];
}

/** Checks each stored record against its own transcript; or a transcript from elsewhere against the stored record. */
export function audit({ file }: { file?: string }, context: Context): Audited {
  finishAbandoned(context);
  const stored = sweepRecords(context);
  if (file === undefined) {
    const records = stored.map(({ path, record, fault }) =>
      record ? judge(path, record, record.content?.transcript) : ({ path, verdict: 'unreadable', fault } as const),
    );
    return { records: records.toSorted((a, b) => ('at' in a && 'at' in b ? a.at.localeCompare(b.at) : 0)) };
  }

  const { id, transcript } = readCopy(file, context);
  const { path, record } = stored.find((candidate) => candidate.record?.id === id) ?? {};
  if (path && record) return { records: [judge(path, record, transcript)] };
  const remedy = 'Run `handshake convention audit` for the records that are kept here.';
  throw new HandshakeError('no-record', {
    problem: `No record of the run in ${file} is kept here.`,
    remedy,
    refusal: true,
  });
}

function judge(path: string, record: StoredRecord, transcript: unknown) {
  const { at, outcome, phase, digest } = record;
  const verdict = transcript === undefined ? 'receipt' : vouchesFor(record, transcript) ? 'intact' : 'altered';
  return { path, verdict, at, outcome, phase, digest } as const;
}

/** Either side's `--json` output, or its stored record. */
function readCopy(file: string, { cwd }: Context): { id: unknown; transcript: unknown } {
  const data = parseJson(readTextFile(resolve(cwd, file), file)?.text ?? '');
  const [receipt, content] = isRecord(data) ? [data.record ?? data, data.content ?? data] : [];
  if (isRecord(receipt) && isRecord(content) && receipt.id !== undefined && content.transcript !== undefined) {
    return { id: receipt.id, transcript: content.transcript };
  }
  throw new HandshakeError('usage', {
    problem: `${file} is missing, or holds no transcript of a run.`,
    remedy: 'Name a record, or the saved --json output of `handshake convention talk`.',
  });
}
