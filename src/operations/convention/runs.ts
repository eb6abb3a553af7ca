import { randomUUID } from 'node:crypto';
import { type Account, accountOf } from '../../core/convention/account';
import type { Mandate } from '../../core/convention/instance';
import type { Message } from '../../core/convention/messages';
import { progressOf } from '../../core/convention/progress';
import { recordOf, type RunRecord } from '../../core/convention/record';
import { MINUTE } from '../../core/text/words';
import { type OpenRun, openRuns, type Pair, removeRun, saveRecord } from '../../io/convention/store';
import type { Context } from '../operation';

export interface Met extends Account {
  /** My own, when a meeting of two files stopped at it. It may be withheld, so no assistant is given it. */
  readonly mandate?: string;
  /** Absent while a live run goes on. */
  readonly record?: Omit<RunRecord, 'content'> & {
    readonly kept: 'all' | 'receipt' | 'nothing';
    readonly path?: string;
  };
}

/** A run in which nothing moves for this long ends in a clean exit. */
export const PATIENCE = 10 * MINUTE;

export const SILENCE: Message = { kind: 'end', outcome: 'clean-exit', cause: 'silence' };

export function isOverdue(active: string, now: Date): boolean {
  return !(now.getTime() - Date.parse(active) < PATIENCE);
}

/** Replaces an ended run with its record. */
export function finish(run: OpenRun, context: Context, mandate?: Mandate): Met {
  const account = accountOf(run.transcript, context.now(), mandate);
  const record = recordOf(run.id ?? randomUUID(), account, context.now());
  const path = saveRecord(context, record, run.as);
  removeRun(context, run);
  return withRecord(account, record, path);
}

/** Ends the runs that nobody came back to, so that their messages do not stay on disk. */
export function finishAbandoned(context: Context, except?: Pair): void {
  for (const run of openRuns(context)) {
    if (!isOverdue(run.active, context.now()) || (run.as === except?.as && run.with === except.with)) continue;
    const ending = progressOf(run.transcript).outcome ? [] : [{ from: 'mine', message: SILENCE } as const];
    finish({ ...run, transcript: [...run.transcript, ...ending] }, context);
  }
}

export function withRecord(account: Account, { content, ...receipt }: RunRecord, path: string | undefined): Met {
  return { ...account, record: { ...receipt, kept: content ? 'all' : path ? 'receipt' : 'nothing', path } };
}
