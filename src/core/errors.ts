/** A failure that a user can act on. Each host catches it once and shows its two lines. */
export class HandshakeError extends Error {
  readonly problem: string;
  readonly remedy: string;
  /** 1 for a refusal, 2 for bad usage or input. */
  readonly exitCode: 1 | 2;
  /** The file to correct, which an editor offers to open. */
  readonly place?: { readonly path: string; readonly line: number };

  constructor(
    readonly code: string,
    detail: { problem: string; remedy: string; refusal?: boolean; place?: HandshakeError['place'] },
  ) {
    super(`${oneLine(detail.problem)}\n${oneLine(detail.remedy)}`);
    this.problem = oneLine(detail.problem);
    this.remedy = oneLine(detail.remedy);
    this.exitCode = detail.refusal ? 1 : 2;
    this.place = detail.place;
  }
}

const SYSTEM_FAULTS: Record<string, readonly [cause: string, remedy: string]> = {
  ENOSPC: ['the disk is full', 'Free some space, then run the command again.'],
  EDQUOT: ['the disk quota is used up', 'Free some space, then run the command again.'],
  EFBIG: ['it would pass the limit on file size', 'Raise the limit, then run the command again.'],
  EROFS: ['the file system is read-only', 'Run the command where the project can be written.'],
  EACCES: ['permission is denied', 'Check its owner and mode, then run the command again.'],
  EPERM: ['the operation is not permitted', 'Check its owner and mode, then run the command again.'],
  ENOENT: ['it does not exist', 'Check the path.'],
  ENOTDIR: ['a part of its path is not a folder', 'Move that file out of the way, or check the path.'],
  EEXIST: ['something else has that name', 'Move it out of the way, then run the command again.'],
  EISDIR: ['it is a folder', 'Name a file, or move the folder out of the way.'],
  ELOOP: ['its links form a loop', 'Remove the link.'],
};

/** Any thrown value as a two-line error. `subject` names the file when the system's error does not. */
export function explain(error: unknown, subject?: string): HandshakeError {
  if (error instanceof HandshakeError) return error;
  const code = errorCode(error);
  const fault = code === undefined ? undefined : SYSTEM_FAULTS[code];
  if (code !== undefined && fault) {
    const path = error instanceof Error && 'path' in error ? String(error.path) : 'a file';
    return new HandshakeError(code, { problem: `Cannot use ${subject ?? path}: ${fault[0]}.`, remedy: fault[1] });
  }
  return new HandshakeError('internal', {
    problem: `Unexpected failure: ${error instanceof Error ? error.message : String(error)}`,
    remedy: 'Run `handshake doctor`, and report this message if it comes again.',
  });
}

/** The two lines of any failure. Each bundle has a class of its own for our errors, so they are known by their shape. */
export function causeOf(error: unknown): string {
  return (error instanceof Error && 'remedy' in error ? error : explain(error)).message;
}

/** The `code` of a system error, such as ENOENT. */
export function errorCode(error: unknown): string | undefined {
  return typeof error === 'object' && error !== null && 'code' in error && typeof error.code === 'string'
    ? error.code
    : undefined;
}

/** The result of work that is allowed to fail; undefined when it does. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ').trim();
}
