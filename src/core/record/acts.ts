import type { Run } from './model';
import type { Plain, Said } from './observed';

/** One thing that happened in a session, as the record keeps it: redacted, bounded, and with paths from the project's root. */
export type Act = Deed & Where & { readonly id: string; readonly at: string };

/** As it stands in the log, where its entry and the acts before it supply what it leaves out. */
export type StoredAct = Deed & Partial<Where> & { readonly id: string; readonly at?: string };

export interface Where {
  /** Empty outside git and on a detached HEAD. */
  readonly branch: string;
  /** The project's root in the worktree that it acted on. */
  readonly worktree: string;
}

export type Deed = {
  /** The client's name for its row, by which a rewind names it. */
  readonly row?: string;
  readonly subagent?: boolean;
} & (Plain | Command | { readonly kind: 'edited'; readonly files: readonly FileEdit[] });

/** How much of a command the record keeps: characters of it, lines that say why it failed, and characters of each. */
export const KEPT = { command: 600, errors: 4, line: 200 };

export interface Command {
  readonly kind: 'ran';
  readonly command: string;
  /** From the root; absent for the root itself. */
  readonly folder?: string;
  /** Absent when its end was not seen. After a pipe it is that of the last program. */
  readonly status?: number;
  readonly running?: boolean;
  readonly byUser?: true;
  /** The first lines of its output that tell of a failure. They are a tool's words, and so data. */
  readonly errors?: readonly string[];
  readonly runs?: readonly Run[];
  /** The files that it plainly writes or removes. They may hold wildcards. */
  readonly writes?: readonly string[];
  readonly changes?: 'before' | 'after';
  readonly stash?: 'push' | 'pop';
  readonly published?: readonly string[];
  readonly commits?: boolean;
  readonly pushed?: boolean;
  readonly switched?: string;
}

/** The lines are known by their marks, which find them again and cannot be read back. */
export interface FileEdit {
  readonly path: string;
  readonly added?: readonly string[];
  readonly removed?: readonly string[];
  /** What it replaced is not known, so the file may have had its lines before. */
  readonly whole?: boolean;
}

/** A request, and what happened until the next one. */
export interface Turn {
  /** The same whether a hook, the transcript or both have brought it. */
  readonly id: string;
  readonly at: string;
  /** Absent where the record began in the middle of a turn. */
  readonly request?: Act & Said;
  /** Only the user's own typing gives a rule. A script is a headless session with one request. */
  readonly who: 'user' | 'script' | 'client';
  /** The commit that was checked out when it began, if a hook saw that. */
  readonly commit?: string;
  /** Absent until the threads have been brought up to date, and for a turn that is no work. */
  readonly thread?: string;
  /** It is the first of its thread in this stretch of the session. */
  readonly opens?: boolean;
  readonly acts: readonly Act[];
}

/** The files that a turn changed. */
export function filesOf({ acts }: { readonly acts: readonly Deed[] }): string[] {
  return acts.flatMap((act) =>
    act.kind === 'edited' ? act.files.map(({ path }) => path) : act.kind === 'changed' ? act.files : [],
  );
}

/** The assistant's last words in a turn. */
export function reportOf({ acts }: Turn): string {
  return acts.findLast((act) => act.kind === 'replied')?.text ?? '';
}

export function isUsersCommand(act: { readonly kind: string; readonly byUser?: true }): boolean {
  return act.byUser === true;
}
