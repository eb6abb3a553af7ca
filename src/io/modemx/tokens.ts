import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../../core/text/hash';
import { readSmallFile, replaceFile } from '../files';
import { type Place, placeFolder, sharedPlace } from './notice';
import { OWNER_ONLY } from './private-file';

export function readToken(place: Place, callsign: string): string | undefined {
  const token = readSmallFile(tokenPath(place, callsign))?.trim();
  return token === '' ? undefined : token;
}

/** Replaces the callsign's token, if it had one. */
export function issueToken(place: Place, callsign: string): string {
  const token = newSecret();
  replaceFile(tokenPath(place, callsign), `${token}\n`, OWNER_ONLY);
  return token;
}

export function newSecret(): string {
  return randomBytes(24).toString('hex');
}

export function isSameSecret(given: string | undefined, secret: string | undefined): boolean {
  if (given === undefined || secret === undefined) return false;
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', secret, 'buffer'));
}

/** A token that version 1 issued for one worktree stays that worktree's. */
function tokenPath(place: Place, callsign: string): string {
  const name = `${shortHash(callsign)}.token`;
  const own = join(placeFolder(place), name);
  return existsSync(own) ? own : join(placeFolder(sharedPlace(place)), name);
}
