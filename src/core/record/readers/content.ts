import { field, records } from '../../data';
import type { Observed, Said } from '../observed';
import { isByClient, userWords } from '../user-words';

/** What a reader keeps from one row to the next. It is stored with the cursor, so it holds nothing that was said. */
export type Memory = Record<string, string | number | boolean | undefined>;

export const FINISHED = { kind: 'ended', ending: 'finished' } as const;
export const INTERRUPTED = { kind: 'ended', ending: 'interrupted' } as const;
export const FAILED = { kind: 'ended', ending: 'error' } as const;
export const BY_CLIENT = { kind: 'said', text: '', byClient: true } as const;

/** The text of a message's content, which is a string or a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === 'string') return content;
  return records(content)
    .flatMap((block) => (block.thought ? [] : (field(block, 'text') ?? [])))
    .join('\n');
}

export function said(content: unknown, more: Pick<Said, 'midTurn' | 'parent'> = {}): Observed[] {
  const prompt = contentText(content);
  const text = userWords(prompt);
  return text ? [{ kind: 'said', text, ...more }] : !more.midTurn && isByClient(prompt) ? [BY_CLIENT] : [];
}

export function replied(content: unknown): Observed[] {
  const text = contentText(content).trim();
  return text ? [{ kind: 'replied', text }] : [];
}

export function numberOrNone(value: unknown): number | undefined {
  return typeof value === 'number' || (typeof value === 'string' && value !== '') ? Number(value) : undefined;
}

/** A time given as text or in milliseconds. */
export function timeOf(value: unknown): string | undefined {
  const time = new Date(typeof value === 'string' || typeof value === 'number' ? value : NaN);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}
