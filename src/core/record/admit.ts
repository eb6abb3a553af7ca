import { resolve, sep } from 'node:path';
import { shortHash } from '../text/hash';
import { flatten, shorten } from '../text/words';
import { type Command, type Deed, KEPT, type StoredAct, type Where } from './acts';
import {
  asksForSecret,
  cleanText,
  type Exchange,
  noteAnswer,
  notePasswords,
  noteReply,
  withoutPassphrase,
} from './exchange';
import { errorLines } from './failure';
import { markEdit } from './marks';
import type { Observed, Ran } from './observed';
import { outcomeOf } from './runs/outcome';

/** What `admit` must know of the project. */
export interface Surroundings extends Where {
  readonly home: string;
  /** Where a path lies in the project, in any of its worktrees; undefined for one outside it. */
  place(path: string): (Where & { readonly path: string }) | undefined;
}

/** Characters. Of a longer message, the start and the end are kept. */
export const LONGEST_MESSAGE = 12_000;
const MOST = { ...KEPT, failing: 20, steps: 30, files: 100 };

/**
 * The acts that the record keeps of what was observed, each with an id that starts with `id`. This is the one way
 * into the log, so nothing is stored that has not been redacted. `exchange` is changed in place.
 */
export function admit(observed: Observed, id: string, exchange: Exchange, around: Surroundings): StoredAct[] {
  const { at, branch, subagent, cwd = around.worktree } = observed;
  const own = around.place(cwd) ?? around;
  return deedsOf(observed, cwd, exchange, around).map(({ where = own, ...deed }, index) => ({
    ...deed,
    id: index === 0 ? id : `${id}.${index}`,
    at,
    subagent,
    branch: where.worktree === own.worktree ? branch : where.branch,
    worktree: where.worktree === around.worktree ? undefined : where.worktree,
  }));
}

/** Learns from a message or a command which words are secret, also where it is not kept. Gives what a user's message was asked for. */
export function overhear(observed: Observed, exchange: Exchange): Exchange['asksSecret'] {
  if (observed.kind === 'replied' || observed.kind === 'asked') noteReply(exchange, observed.text);
  if (observed.kind === 'ran') notePasswords(exchange, observed.command);
  if (observed.kind !== 'said') return undefined;
  const asked = observed.answers === undefined ? exchange.asksSecret : asksForSecret(observed.answers);
  noteAnswer(exchange, observed.text, asked);
  if (!observed.midTurn && !observed.byClient) exchange.asksSecret = undefined;
  return asked;
}

type Placed = Deed & { readonly where?: Where };

function deedsOf(observed: Observed, cwd: string, exchange: Exchange, around: Surroundings): Placed[] {
  const text = (given: string) => cleanText(given, LONGEST_MESSAGE, exchange);
  const line = (given: string) => shorten(flatten(text(given)), 2 * MOST.line);
  const placed = (paths: readonly string[]) =>
    paths.slice(0, MOST.files).flatMap((given) => {
      const where = around.place(resolve(cwd, given));
      return where?.path ? [{ given, path: line(where.path), where }] : [];
    });
  const row = observed.id && rowOf(observed.id);
  const asked = overhear(observed, exchange);
  switch (observed.kind) {
    case 'said': {
      const { midTurn, answers, byClient, parent } = observed;
      const words = asked === 'plainly' ? withoutPassphrase(observed.text) : observed.text;
      const said = { midTurn, byClient, answers: answers && line(answers), parent: parent && rowOf(parent), row };
      return [{ kind: 'said', text: byClient ? '' : text(words).trim(), ...said }];
    }
    case 'replied':
    case 'asked':
      return [{ kind: observed.kind, text: text(observed.text).trim(), row }];
    case 'compacted':
      return [{ kind: 'compacted', text: text(observed.text) }];
    case 'ran':
      return [commandOf(observed, resolve(cwd, observed.folder ?? ''), exchange, around)];
    case 'edited':
      return placed([...new Set(observed.files)]).map(({ given, path, where }) => {
        const edits = observed.edits?.filter((edit) => edit.path === given) ?? [];
        const side = (key: 'before' | 'after') => edits.map((edit) => edit[key]).join('\n');
        return { kind: 'edited', files: [markEdit(path, side('before'), side('after'))], where };
      });
    case 'changed':
      return placed(observed.files).map(({ path, where }) => {
        return { kind: 'changed', files: [path], changedAt: observed.changedAt, where };
      });
    case 'read':
      return placed([observed.file]).map(({ path }) => ({ kind: 'read', file: path }));
    case 'planned': {
      // A handover may be committed, and the path of a home folder names its user.
      const outside = (path: string) => line(path.replace(`${around.home}${sep}`, `~${sep}`));
      const file = observed.file && (placed([observed.file])[0]?.path ?? outside(observed.file));
      return [{ kind: 'planned', text: text(observed.text), file }];
    }
    case 'listed': {
      const steps = observed.steps.slice(0, MOST.steps).map((step) => ({ ...step, text: line(step.text) }));
      return [{ kind: 'listed', steps, merge: observed.merge }];
    }
    case 'refused':
      return [{ kind: 'refused', what: observed.what, text: observed.text && line(observed.text) }];
    case 'ended':
      return [{ kind: 'ended', ending: observed.ending }];
    case 'rewound':
      return [{ kind: 'rewound', from: observed.from && rowOf(observed.from), turns: observed.turns }];
  }
}

/** A command, in the worktree where its checks ran. A check outside the project says nothing of it. */
function commandOf(ran: Ran, folder: string, exchange: Exchange, around: Surroundings): Placed {
  const { runs, writes, published, commits, pushed, ...outcome } = outcomeOf(ran, { folder, home: around.home });
  const errors = errorLines(ran);
  // What is quoted from an output is judged with the lines around it, and a scope with its whole command.
  const safeCommand = cleanText(ran.command, LONGEST_MESSAGE, exchange);
  let safeOutput: string | undefined;
  const quoted = (texts: readonly string[], most: number) =>
    texts.slice(0, most).flatMap((given) => {
      const safe = flatten(cleanText(given, LONGEST_MESSAGE, exchange));
      safeOutput ??= flatten(cleanText(ran.output, Infinity, exchange));
      const isHidden = flatten(ran.output).includes(flatten(given)) && !safeOutput.includes(safe);
      return isHidden ? [] : [shorten(safe, MOST.line)];
    });
  const isShown = (word: string) => safeCommand === ran.command || safeCommand.includes(word);
  const placedRuns = runs.flatMap((run) => {
    const where = around.place(run.folder ?? folder);
    return where ? [{ run, where }] : [];
  });
  const where = placedRuns.at(-1)?.where ?? around.place(folder);
  const kept = placedRuns
    .filter((each) => each.where.worktree === where?.worktree)
    .map(({ run, where: { path } }) => ({
      ...run,
      command: shorten(
        flatten(run.command)
          .split(' ')
          .map((word) => (isShown(word.replace(/^"|"$/g, '')) ? word : '[redacted]'))
          .join(' '),
        160,
      ),
      scope: run.scope
        .filter(isShown)
        .slice(0, 8)
        .map((word) => shorten(word, MOST.line)),
      folder: path || undefined,
      failing: quoted(run.failing, MOST.failing),
      errors: quoted(run.errors, MOST.errors),
    }));
  const some = <T>(list: readonly T[]) => (list.length > 0 ? list : undefined);
  const command: Command = {
    kind: 'ran',
    command: shorten(safeCommand.trim(), MOST.command),
    folder: around.place(folder)?.path || undefined,
    status: ran.exitCode,
    running: ran.running,
    byUser: ran.byUser,
    pushed,
    errors: some(quoted(errors, MOST.errors)),
    runs: some(kept),
    writes: some(
      writes
        .slice(0, MOST.steps)
        .flatMap((path) => around.place(path)?.path || [])
        .filter(isShown),
    ),
    ...(where && { ...outcome, published: some(quoted(published, 5)), commits: commits || undefined }),
  };
  return { ...command, where };
}

function rowOf(id: string): string {
  return shortHash(id).slice(-10);
}
