// The file of `memory export`: a line that says what it is, then one line for each session.
import * as z from 'zod/mini';
import type { Act } from '../record/acts';
import { LONGEST_MESSAGE } from '../record/admit';
import { cleanText } from '../record/exchange';
import type { Session } from '../record/weave';
import { dropInvisible } from '../text/invisible';

export const TRANSFER = { handshake: 'memory', version: 1 } as const;

// A file may come from anyone, so each text is cleaned as if it had just been heard, and unknown fields are dropped.
const text = (most: number) =>
  z.pipe(
    z.string(),
    z.transform((given) => cleanText(dropInvisible(given), most)),
  );
const matching = (pattern: RegExp) => z.string().check(z.regex(pattern));
const some = <T extends z.ZodMiniType>(item: T, most = 100) => z.array(item).check(z.maxLength(most));
const [message, line, flag] = [text(LONGEST_MESSAGE + 20), text(600), z.optional(z.boolean())];
const lines = z.optional(some(line));
const time = z.iso.datetime();
const id = matching(/^[\w.-]{1,60}$/);
const thread = matching(/^t-[\da-f]{6}$/);
/** It stays inside the project. */
const path = z.pipe(matching(/^(?![\\/]|\w:|(?:.*[\\/])?\.\.(?:[\\/]|$))[^\0\n]+$/), line);
/** Git cannot take it for an option. */
const branch = z.pipe(matching(/^(?!-)\S*$/), line);
const marks = z.optional(some(id, 5000));

const deed = <Kind extends string, Shape extends z.core.$ZodLooseShape>(kinds: readonly Kind[], shape: Shape) =>
  z.object({ kind: z.literal(kinds), id, at: time, branch, subagent: flag, ...shape });

const passed: z.ZodMiniType<boolean | undefined> = flag;
const run = z.object({
  kind: z.enum(['test', 'build', 'lint']),
  command: line,
  scope: some(line),
  folder: z.optional(path),
  passed,
  tally: z.optional(line),
  failing: some(line),
  errors: some(line),
});

const act = z.discriminatedUnion('kind', [
  deed(['said'], { text: message, midTurn: flag, answers: z.optional(line), byClient: flag }),
  deed(['replied', 'asked', 'compacted'], { text: message }),
  deed(['ran'], {
    command: line,
    folder: z.optional(path),
    status: z.optional(z.int()),
    running: flag,
    errors: lines,
    runs: z.optional(some(run)),
    writes: z.optional(some(path)),
    changes: z.optional(z.enum(['before', 'after'])),
    stash: z.optional(z.enum(['push', 'pop'])),
    published: lines,
    commits: flag,
    switched: z.optional(branch),
  }),
  deed(['edited'], { files: some(z.object({ path, added: marks, removed: marks })) }),
  deed(['changed'], { files: some(path), changedAt: z.optional(time) }),
  deed(['read'], { file: path }),
  deed(['planned'], { text: message, file: z.optional(path) }),
  deed(['listed'], {
    steps: some(z.object({ text: line, state: z.enum(['open', 'active', 'done']), id: z.optional(line) })),
    merge: flag,
  }),
  deed(['refused'], { what: z.enum(['plan', 'command', 'edit', 'other']), text: z.optional(line) }),
  deed(['ended'], { ending: z.enum(['finished', 'open', 'interrupted', 'error']) }),
]);

export const travellingSession = z.object({
  session: z.pipe(matching(/^[^\p{Cc}]{1,200}$/u), line),
  by: matching(/^[\w -]{1,40}$/),
  headless: flag,
  turns: z.array(z.object({ thread: z.optional(thread), acts: z.array(act) })),
  steered: z.array(
    z.object({
      at: time,
      thread,
      done: flag,
      goal: z.optional(line),
      ticked: z.optional(line),
      dropped: z.optional(line),
    }),
  ),
});

export type Travelling = z.infer<typeof travellingSession>;

/** A session without what belongs to this machine: its paths, its transcript, and what it was told, with the profile's directives. */
export function toTravel({ head, turns, steered }: Session): Travelling {
  const carried = (given: Act) => {
    const root = JSON.stringify(given.worktree).slice(1, -1);
    const moved =
      root.length > 1
        ? JSON.stringify(given).replaceAll(`${root}/`, './').replaceAll(`${root} `, '. ')
        : JSON.stringify(given);
    // A plan's file is often the assistant's own, outside the project.
    const { data } = act.safeParse(
      JSON.parse(moved, (key, value: unknown) =>
        key === 'file' && !path.safeParse(value).success ? undefined : value,
      ),
    );
    return data ? [data] : [];
  };
  return {
    session: head.session,
    by: head.by,
    headless: head.headless,
    turns: turns.map(({ thread, request, acts }) => ({
      thread,
      acts: [...(request ? [request] : []), ...acts].flatMap(carried),
    })),
    steered: steered.map(({ at, thread, done, goal, ticked, dropped }) => ({
      at,
      thread,
      done,
      goal,
      ticked,
      dropped,
    })),
  };
}
