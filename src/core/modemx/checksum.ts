import { hash } from 'node:crypto';

/** SHA-256 of the payload's UTF-8 bytes, in hex. */
export function checksumOf(payload: string): string {
  return hash('sha256', payload);
}

export function isSameChecksum(sent: string, right: string): boolean {
  return (
    sent === right ||
    sent
      .trim()
      .toLowerCase()
      .replace(/^sha256:/, '') === right
  );
}

/** The right checksum in the sender's own notation. */
export function writtenLike(sent: string, right: string): string {
  return /^\s*sha256/i.test(sent) ? `sha256:${right}` : right;
}
