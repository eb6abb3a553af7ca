import { estimateTokenCount } from 'tokenx';

/** An estimate, within about 12% of a real tokenizer on Markdown. Every budget uses this one measure. */
export function countTokens(text: string): number {
  return estimateTokenCount(text);
}
