import { basename } from 'node:path';
import { isRecord, parseJson } from '../core/data';
import { HandshakeError } from '../core/errors';
import { readSmallFile, replaceFile } from './files';

const VERSION = 1;

/** A small JSON state file. One that is missing or damaged reads as empty; one from a later release is refused. */
export function readStored(path: string): Record<string, unknown> {
  const stored = parseJson(readSmallFile(path) ?? '');
  if (!isRecord(stored)) return {};
  if (!(Number(stored.version) > VERSION)) return stored;
  throw new HandshakeError('newer-format', {
    problem: `${basename(path)} is in format ${String(stored.version)}, and this version of Handshake knows format ${VERSION}.`,
    remedy: 'Update Handshake; nothing was changed.',
  });
}

/** Sets some fields of a state file and keeps the others, known or not. */
export function updateStored(path: string, fields: Record<string, unknown>): void {
  const before = readStored(path);
  const after = { version: VERSION, ...before, ...fields };
  if (JSON.stringify(after) !== JSON.stringify(before))
    replaceFile(path, `${JSON.stringify(after, undefined, 2)}\n`, 0o600);
}

/** The mapping under a key, or an empty one. */
export function mappingAt(stored: Record<string, unknown>, key: string): Record<string, unknown> {
  const value = Object.hasOwn(stored, key) ? stored[key] : undefined;
  return isRecord(value) ? value : {};
}
