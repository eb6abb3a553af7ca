import { type Reason } from '../../core/history/compress';

export interface Size {
  readonly lines: number;
  readonly tokens: number;
}

export interface Compressed {
  readonly root: string;
  readonly file: string;
  /** `preview`: this is what would move, and nothing has. */
  readonly outcome: 'moved' | 'preview' | 'unchanged';
  readonly before: Size;
  readonly after: Size;
  readonly budget: number;
  /** How many items, paragraphs, tables and code blocks move for each reason. */
  readonly reasons: Partial<Record<Reason, number>>;
  /** Every line that moves, by its number before. */
  readonly removed: readonly { readonly line: number; readonly text: string }[];
  /** While the result is over its budget, its longest sections. */
  readonly longest: readonly { readonly title: string; readonly lines: number }[];
  readonly archive: string | null;
}
