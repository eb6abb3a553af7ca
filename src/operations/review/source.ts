import type { Guard } from '../../core/rules/guard';
import type { Project } from '../../io/project';
import type { Context } from '../operation';

/** Something that Handshake would write into the handshake, if the user agrees. */
export interface Proposal {
  /** Six characters or so, the same each time that this is proposed. */
  readonly id: string;
  readonly kind: 'rule' | 'lesson' | 'task' | 'done' | 'decision' | 'question';
  readonly text: string;
  /** Where it comes from, in a sentence. */
  readonly evidence: string;
  /** When it last came up. One that was accepted before that is proposed again. */
  readonly at?: string;
  /** For a rule: the guard that accepting it would set. */
  readonly guard?: Guard;
}

export interface Candidate extends Proposal {
  /** All the ids that it has gone by, if its wording can change. */
  readonly ids?: readonly string[];
  /** Writes it, and says what was done in plain sentences. Only a rule can be `personal`. */
  accept(options: { readonly personal?: boolean }): Promise<string>;
  /** Takes it out of wherever else it is told. */
  dismiss?(): void;
}

/** Gives what it would propose now, the most weighty first. `review` leaves out what the user has decided on. */
export type ProposalSource = (
  project: Project,
  context: Context,
) => readonly Candidate[] | Promise<readonly Candidate[]>;
