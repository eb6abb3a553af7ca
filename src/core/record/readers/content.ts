import { field, records } from '../../data';
import type { Observed } from '../observed';
import { userWords } from '../user-words';

/** What a reader keeps from one row to the next. It is stored with the cursor, so it holds nothing that was said. */
export type Memory = Record<string, string | number | boolean | undefined>;

export const FINISHED = { kind: 'ended', ending: 'finished' } as const;

/** The text of a message's content, which is a string or a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === 'string') return content;
  return records(content)
    .flatMap((block) => field(block, 'text') ?? [])
    .join('\n');
}

export function said(content: unknown, midTurn?: boolean): Observed[] {
  const text = userWords(contentText(content));
  return text ? [{ kind: 'said', text, midTurn }] : [];
}

export function replied(content: unknown): Observed[] {
  const text = contentText(content).trim();
  return text ? [{ kind: 'replied', text }] : [];
}

export function numberOrNone(value: unknown): number | undefined {
  return typeof value === 'number' || (typeof value === 'string' && value !== '') ? Number(value) : undefined;
}
