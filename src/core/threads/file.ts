import { HANDSHAKE_FORMAT } from '../document/frontmatter';
import type { Document } from '../document/model';
import { toStamp } from '../document/stamp';
import { shortHash } from '../text/hash';

export const HANDOVER_FOLDER = '.handshake/handover';

/** The path of the handover that travels with a branch. A name that is not safe as it is gets a digest. */
export function handoverPath(branch: string | undefined): string {
  const name = branch ?? 'handover';
  const safe = name.replace(/[^a-z0-9._-]+/gi, '-').slice(0, 80);
  return `${HANDOVER_FOLDER}/${safe === name.replaceAll('/', '-') ? safe : `${safe}-${shortHash(name).slice(0, 8)}`}.md`;
}

export function writeHandoverFile(branch: string | undefined, workedAt: Date, text: string): string {
  const fields = ['handshake: handover', `format: ${HANDSHAKE_FORMAT}`, `updated: ${toStamp(workedAt)}`];
  return [
    '---',
    ...fields,
    ...(branch ? [`branch: ${JSON.stringify(branch)}`] : []),
    '---',
    '',
    '# Handover',
    '',
    text,
    '',
  ].join('\n');
}

export interface HandoverFile {
  readonly branch?: string;
  readonly updated?: Date;
  /** Its lines, without the title. */
  readonly lines: readonly string[];
}

/** Undefined for a file that is not one of these. */
export function readHandoverFile({ frontmatter, text }: Document): HandoverFile | undefined {
  if (frontmatter?.fields.get('handshake')?.value !== 'handover') return undefined;
  const [branch, updated] = ['branch', 'updated'].map((name) => frontmatter.fields.get(name)?.value);
  const time = Date.parse(String(updated));
  return {
    branch: typeof branch === 'string' ? branch : undefined,
    updated: Number.isNaN(time) ? undefined : new Date(time),
    lines: text
      .slice(frontmatter.span.end)
      .split(/\r\n?|\n/)
      .filter((line) => line.trim() && !/^# /.test(line)),
  };
}
