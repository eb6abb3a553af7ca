import type { Span, TextEdit } from '../text/edits';
import type { Amount } from './amount';
import type { Criterion, Disclosure, Requirement, Role } from './catalogue';

/** A party's declarations, with its role's defaults filled in. It holds no comment and nothing of the body. */
export interface Instance {
  readonly role: Role;
  readonly id: string | undefined;
  /** Only ever set for an agent. */
  readonly represents: string | undefined;
  readonly criteria: Readonly<Record<Criterion, Declaration>>;
  readonly mandate: Mandate;
  /** The greatest age of the other side's sources. */
  readonly minCurrencyDays: number | undefined;
  /** What `projections.default` names, if it is there. */
  readonly defaultProjection: readonly Criterion[] | undefined;
}

export interface Declaration {
  readonly disclosure: Disclosure;
  readonly requirement: Requirement;
  /** JSON data, without secrets and private hosts. Undefined when nothing is declared. */
  readonly value: unknown;
}

export type Mandate =
  | { readonly kind: 'none' }
  | { readonly kind: 'unreadable' }
  | { readonly kind: 'limit'; readonly limit: Amount; /** Its last instant. */ readonly until: Date | undefined };

export interface InstanceProblem {
  readonly code: 'schema' | 'expired-mandate' | 'secret' | 'internal-leak';
  readonly severity: 'error' | 'warning' | 'info';
  /** For the author. It may quote the file, but never a secret. */
  readonly message: string;
  /** The same fault without a word from the file, for output that others may see. */
  readonly summary: string;
  readonly span: Span;
  /** What the author meant to withhold or demand is in doubt, so nothing may be shared until this is corrected. */
  readonly blocking: boolean;
  /** `safe` is false where the fix guesses at a level or a name, and so could widen what is disclosed. */
  readonly fix?: { readonly title: string; readonly edits: readonly TextEdit[]; readonly safe: boolean };
}
