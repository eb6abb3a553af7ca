import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isRecord, parseJson } from '../../core/data';
import { HandshakeError } from '../../core/errors';
import { STATE_VERSION } from '../../core/modemx/model';
import type { Environment } from '../environment';
import { replaceFile } from '../files';
import { OWNER_ONLY, readPrivate } from './private-file';

export const HOST = '127.0.0.1';
/** Carries `Address.key`. */
export const KEY_HEADER = 'x-modemx-key';

/** What a running service leaves beside its state file. */
export interface Address {
  readonly pid: number;
  readonly port: number;
  /** Whoever has it can read the owner's files, and so is the owner. */
  readonly key: string;
}

export function addressPath(state: string): string {
  return `${state}.service`;
}

/** It may be that of a service that was killed. */
export function readAddress(state: string): Address | undefined {
  const value = parseJson(readPrivate(addressPath(state))?.toString() ?? '');
  if (!isRecord(value)) return undefined;
  const { pid, port, key } = value;
  return typeof pid === 'number' && isPort(port) && typeof key === 'string' ? { pid, port, key } : undefined;
}

export function writeAddress(state: string, address: Address): void {
  replaceFile(addressPath(state), `${JSON.stringify({ version: STATE_VERSION, ...address })}\n`, OWNER_ONLY);
}

export function statePath({ variables }: Environment, given?: string): string {
  const path = [given, variables.MODEMX_STATE].find(Boolean);
  return resolve(path ?? join(process.platform === 'win32' ? tmpdir() : '/tmp', 'modemx_state.json'));
}

/** The port that was asked for, where 0 is any free one; undefined when none was. */
export function chosenPort({ variables }: Environment, given?: number): number | undefined {
  const text = variables.MODEMX_PORT?.trim();
  const port = given ?? (text ? Number(text) : undefined);
  if (port === undefined || isPort(port)) return port;
  throw new HandshakeError('usage', {
    problem: `${given === undefined ? `MODEMX_PORT is "${text}", which` : given} is not a port.`,
    remedy: 'Use a whole number from 1 to 65535, or 0 for any free port.',
  });
}

function isPort(value: unknown): value is number {
  return Number.isInteger(value) && Number(value) >= 0 && Number(value) <= 65535;
}
