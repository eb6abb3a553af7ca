import { HandshakeError } from '../../core/errors';
import { filesOf, type Turn } from '../../core/record/acts';
import type { Run, TurnEnding } from '../../core/record/model';
import { isWork } from '../../core/threads/fold';
import type { Handover } from '../../core/threads/model';
import type { Thread } from '../../core/threads/state';
import { type Span, spanOf } from '../../io/threads/span';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { Threads } from './current';
import { readThread } from './view';

/** A thread for a person to read: all its turns, where a handover picks what a model needs. */
export interface Story {
  readonly root: string;
  readonly thread: Thread;
  /** It belongs to what is checked out here. */
  readonly here: boolean;
  readonly handover: Handover;
  /** Oldest first. */
  readonly turns: readonly StoryTurn[];
  /** Absent where git has none of its edits. */
  readonly span?: Span;
}

export interface StoryTurn {
  readonly id: string;
  readonly at: string;
  readonly by: string;
  readonly session: string;
  readonly request: string;
  /** What the assistant said, in order. */
  readonly replies: readonly string[];
  readonly files: readonly string[];
  /** The last run of each. */
  readonly checks: readonly Run[];
  readonly published: readonly string[];
  readonly ending?: TurnEnding;
}

export async function storyOf(id: string, context: Context): Promise<Story> {
  const threads = await Threads.of(await projectOf(context));
  const { project } = threads;
  const card = threads.named(id);
  const { handover, sessions, works } = readThread(project, card.id, card.sessions);
  const [thread] = await threads.stand([card]);
  if (!handover || !thread)
    throw new HandshakeError('no-thread', {
      problem: `Nothing is left of thread ${card.id}.`,
      remedy: '`handshake threads` lists the recent work.',
    });
  const turns = sessions.flatMap(({ head: { by, session }, turns: all }) =>
    all.filter((turn) => turn.thread === card.id && isWork(turn)).map((turn) => ({ by, session, ...told(turn) })),
  );
  const edited = works.flatMap(({ files }) => files.map(({ at }) => at)).sort();
  return {
    root: project.root,
    thread,
    here: (await threads.here([card])).length > 0,
    handover,
    turns: turns.sort((a, b) => (a.at < b.at ? -1 : 1)),
    span: await spanOf(project, thread, handover.files, edited.at(-1) ?? thread.at),
  };
}

function told(turn: Turn): Omit<StoryTurn, 'by' | 'session'> {
  const { id, at, request, acts } = turn;
  const commands = acts.filter((act) => act.kind === 'ran');
  const runs = commands.flatMap((act) => act.runs ?? []);
  const replies = acts.flatMap((act) =>
    (act.kind === 'replied' || act.kind === 'asked') && !act.subagent ? [act.text] : [],
  );
  return {
    id,
    at,
    request: request?.text ?? '',
    replies: [...new Set(replies)],
    files: [...new Set(filesOf(turn))],
    checks: [...new Map(runs.map((run) => [run.command, run])).values()],
    published: commands.flatMap((act) => act.published ?? []),
    ending: acts.findLast((act) => act.kind === 'ended')?.ending,
  };
}
