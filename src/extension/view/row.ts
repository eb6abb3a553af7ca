import { ago } from '../../core/text/words';
import type { RowAction } from './actions';

/** What a click does: an operation, which says its result only if it is to `announce` it; or one of the editor's commands. */
export type Act =
  | { readonly operation: string; readonly input: Readonly<Record<string, unknown>>; readonly announce?: true }
  | { readonly command: string; readonly argument?: object };

/** One line of a tree. It is plain data, so that what the view shows can be worked out and tested without an editor. */
export interface Row {
  readonly label: string;
  /** Tells it from its siblings while its label changes. Default: the label. */
  readonly key?: string;
  readonly description?: string;
  /** Plain text. Default: the label and description, which a narrow view cuts. */
  readonly tooltip?: string;
  /** What its icon means, for a screen reader. */
  readonly status?: string;
  /** A codicon, and a theme colour for it. */
  readonly icon?: string;
  readonly color?: string;
  /** An absolute path. The row then has that file's icon, and its git colour. */
  readonly file?: string;
  readonly checkbox?: { readonly checked: boolean; readonly toggle: Act };
  readonly click?: Act;
  readonly actions?: Readonly<Partial<Record<RowAction, Act>>>;
  readonly children?: readonly Row[];
  readonly collapsed?: boolean;
}

/** What one tree shows. */
export interface Content {
  readonly rows: readonly Row[];
  /** Beside its title. */
  readonly description?: string;
  /** Above its rows, where it can wrap. */
  readonly message?: string;
  readonly badge?: { readonly value: number; readonly tooltip: string };
}

export const NOTHING: Content = { rows: [] };

export function open(path: string, line?: number): Act {
  return { command: 'handshake.open', argument: { path, line } };
}

/** A row that holds others; none when there are no others. */
export function group(row: Row, children: readonly Row[]): Row[] {
  return children.length > 0 ? [{ description: String(children.length), ...row, children }] : [];
}

export function since(time: string, now: Date): string {
  return ago(now.getTime() - Date.parse(time));
}

/** A line of Markdown without the marks that a tree cannot render. */
export function unmarked(text: string): string {
  return text.replace(/`([^`]+)`|\*\*([^*]+)\*\*|\[([^\]]+)\]\((?!command:)[^\s)]+\)/g, '$1$2$3');
}
