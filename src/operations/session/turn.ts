import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Observed } from '../../core/record/observed';
import { readCapture, type Source } from '../../io/captures';
import { workingTree } from '../../io/git';
import { openProject, type Project } from '../../io/project';
import { record } from '../../io/writer';
import { capture, type Taken } from '../threads/capture';
import type { Context } from '../operation';
import { reviewReply } from '../profile/review';
import { placeOf } from '../project/place';
import { findSession } from '../project/session-id';
import { hearCaptured } from './heard';

const MOST_FILES = 100;
/** A file system's clock may lag the process's by a tick. */
const CLOCK_TICK = 10;

export interface EndedTurn extends Source {
  /** What the host itself knows of the turn. A transcript may say the rest. */
  readonly acts: readonly Observed[];
  /** When it began, in milliseconds. Files that changed after that count as its work. */
  readonly since?: number;
  /** The session ends with it. */
  readonly closes?: boolean;
  /** The host has held the reply against the user's profile itself. */
  readonly isReviewed?: boolean;
}

/** Captures a turn into the handover, and journals the files that it changed for the session's summary. */
export async function endTurn(turn: EndedTurn, context: Context): Promise<Taken | undefined> {
  const { session, by } = turn;
  const project = await openProject(context.cwd, context);
  const changed = await changedFiles(project, turn.since ?? Infinity);
  // A request comes first, so that the changes belong to its turn.
  const [asked, rest] = turn.acts[0]?.kind === 'said' ? [turn.acts.slice(0, 1), turn.acts.slice(1)] : [[], turn.acts];
  const taken = await capture(project, turn, [...asked, ...rest, ...changed], context, turn.closes);
  await hearCaptured(project, [readCapture(project, session) ?? []].flat(), context);
  const named = taken?.work.files.map(({ path }) => path).reverse() ?? changed.flatMap(({ files }) => files);
  const place = (file?: string) => placeOf(project, file ?? project.file);
  await record(project, (state) => {
    const known = findSession(state, session);
    const files = named.filter((path) => path !== project.file && !known?.files.includes(path)).slice(0, MOST_FILES);
    return files.length > 0 || !turn.closes
      ? [{ type: 'turn', session, by, ...place(known?.file), files: files.reverse() }]
      : [];
  });
  const reply = [...(taken?.acts ?? turn.acts)].findLast((act) => act.kind === 'replied')?.text;
  if (reply && !turn.isReviewed)
    await reviewReply(context, session, { reply, prompt: taken?.work.turns.at(-1)?.request });
  return taken;
}

/** What git sees as changed during the turn, oldest first, since a shell command names no file. */
async function changedFiles(project: Project, since: number) {
  const dirty = (await workingTree(project))?.changed ?? [];
  return dirty
    .map((path) => ({ path, time: changedAt(join(project.root, path)) }))
    .filter(({ time }) => time >= since - CLOCK_TICK)
    .sort((a, b) => a.time - b.time)
    .slice(-MOST_FILES)
    .map(({ path, time }) => ({ kind: 'changed', files: [path], changedAt: new Date(time).toISOString() }) as const);
}

/** A deleted file changed when its folder did. */
function changedAt(path: string): number {
  try {
    return lstatSync(path).mtimeMs;
  } catch {
    return dirname(path) === path ? 0 : changedAt(dirname(path));
  }
}
