import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { SessionEvent } from '../../core/assistants/event';
import { quietly } from '../../core/errors';
import { admit, overhear } from '../../core/record/admit';
import type { Change, EventEntry } from '../../core/record/entries';
import { valuesIn, withoutPrivate } from '../../core/record/exchange';
import { type Head, promptMark } from '../../core/record/head';
import type { Observed } from '../../core/record/observed';
import { userWords } from '../../core/record/user-words';
import { mayWrite } from '../../core/shell/writes';
import { shortHash } from '../../core/text/hash';
import { DAY } from '../../core/text/words';
import { capturesSessions } from '../../io/environment';
import { isFolder } from '../../io/files';
import type { Location } from '../../io/location';
import { readBarrier } from '../../io/record/barrier';
import type { SessionLog } from '../../io/record/log';
import { surroundingsOf } from '../../io/record/surroundings';
import { currentHead } from '../../io/repository';
import { latestTime } from '../../io/threads/cards';
import type { Context } from '../operation';
import type { ToolUse } from '../tool-use';
import { isBehind, readInto } from './read';

/** A file's time comes from a coarser clock than ours. */
const CLOCK_SLACK = 20;
/** A clock that is further behind than this was wrong before, and not now. */
const MOST_SET_BACK = 7 * DAY;

/** Milliseconds. A report whose transcript takes longer to read is left for that transcript to bring. */
const READING = 2000;

/** Adds an event to its session's log, and gives the head as it found it. Undefined for an event that has come before. */
export function recordEvent(
  log: SessionLog,
  event: SessionEvent,
  { id, use, boots }: { id: string; use?: ToolUse; boots: boolean },
  location: Location,
  context: Context,
): Head | undefined {
  const { kind: moment, session, agent: by, transcript, folder = context.cwd } = event;
  const now = context.now();
  const off = !capturesSessions(context.variables);
  // The transcript must be read first where it knows what these words answer, which secrets they may repeat, or
  // whether their turn is this project's.
  const isAnswer = event.kind === 'prompt' && log.head.busy && valuesIn(event.text, true).length > 0;
  const isUnheard = event.kind === 'turn-end' && !log.head.prompted;
  const isReport = event.kind === 'turn-end' && Boolean(event.report);
  const deadline = isReport ? performance.now() + READING : Infinity;
  if (isAnswer || isUnheard || isReport || (log.head.off && !off)) {
    const source = { session, by, transcript: transcript ?? log.head.transcript, worktree: location.root };
    if (!off || log.head.off) readInto(log, location, now, { source, deadline });
  }
  const isUnsure = performance.now() > deadline && isBehind(log.head);
  const { head } = log;
  const around = surroundingsOf(location);
  const exchange = { ...head.exchange, asksSecret: head.exchange.asksSecret ?? head.reading.asksSecret };
  if (event.kind === 'tool' && event.answer && !off) overhear(event.answer, exchange);
  // The report of a turn that ran during a pause tells of what happened in it.
  const unpaused = moment === 'prompt' || use ? '' : (readBarrier(location).pauses.at(-1)?.until ?? '');
  const ranInPause = (head.asked ?? head.booted?.at ?? '') < unpaused;
  const observed = off || ranInPause || isUnsure || (isUnheard && head.reading.away) ? [] : observedIn(event, head);
  const acts = observed.flatMap((each, index) =>
    admit({ cwd: folder, ...each }, index === 0 ? id : `${id}-${index}`, exchange, around),
  );

  const written = use?.line && mayWrite(use.line) ? use.commands().flatMap(({ writes }) => writes) : [];
  const files = use
    ? [...use.files, ...written.filter((path) => !/[*?$`]/.test(path) && !isFolder(path))]
    : event.kind === 'tool'
      ? event.files
      : [];
  const touches = [
    ...head.changes.filter(hasHappened).map(({ planned, ...change }) => change),
    ...files.flatMap((file) => {
      const place = around.place(resolve(folder, file));
      return place?.path ? [{ worktree: place.worktree, path: place.path, planned: use && true }] : [];
    }),
  ];
  const isWords = observed.some(({ kind }) => kind === 'said' || kind === 'replied');
  const latest = moment === 'prompt' ? latestTime(location) : undefined;
  const isSetBack = latest && latest > now.toISOString() && Date.parse(latest) - now.getTime() < MOST_SET_BACK;
  return log.append({
    type: 'event',
    at: now.toISOString(),
    id,
    moment,
    ...{ session, by, transcript, worktree: around.worktree, branch: around.branch },
    source: event.kind === 'start' && event.source !== 'new' ? event.source : undefined,
    echo: echoOf(event),
    pid: boots ? process.pid : undefined,
    commit: moment === 'prompt' && location.repository ? currentHead(location.repository) : undefined,
    acts: acts.length > 0 ? acts : undefined,
    exchange: isWords || exchange.secrets !== head.exchange.secrets ? exchange : undefined,
    touches: touches.length > 0 ? touches : undefined,
    headless: event.headless,
    wakeups: event.kind === 'turn-end' ? event.wakeups?.map((prompt) => promptMark(userWords(prompt))) : undefined,
    off: off || undefined,
    after: isSetBack ? new Date(Date.parse(latest) + 1).toISOString() : undefined,
  });
}

/** What the event itself shows. A transcript may bring it again, and more. */
function observedIn(event: SessionEvent, head: Head): readonly Observed[] {
  switch (event.kind) {
    case 'prompt':
      return [
        { kind: 'said', text: event.text, byClient: event.byClient || withoutPrivate(event.text) === '' || undefined },
      ];
    case 'tool': {
      const { files, edits, ran, keepsRun, observed = [] } = event;
      return [
        ...(files.length > 0 ? [{ kind: 'edited', files, edits } as const] : []),
        ...(ran && keepsRun ? [{ kind: 'ran', ...ran } as const] : []),
        ...observed,
      ];
    }
    case 'turn-end': {
      const { request, report, ending = 'finished' } = event;
      return [
        ...(request && head.asked === undefined && !head.reading.began
          ? [{ kind: 'said', text: request } as const]
          : []),
        ...(report ? [{ kind: 'replied', text: report } as const] : []),
        { kind: 'ended', ending },
      ];
    }
    default:
      return [];
  }
}

function echoOf(event: SessionEvent): EventEntry['echo'] {
  const { agent, session, stamp, route, transcript, folder, headless, ...happening } = event;
  if (route === undefined || event.kind === 'tool' || event.kind === 'before-tool') return undefined;
  // Cut short, so that nobody can test a guess of a prompt against it.
  const key = shortHash(JSON.stringify(happening)).slice(-5);
  return { key, stamp: stamp === undefined ? undefined : shortHash(key + stamp), route };
}

/** No event follows a shell's write or an edit that the user refused, so the file's own time decides. */
function hasHappened({ planned, worktree, path, at }: Change): boolean {
  const file = `${worktree}/${path}`;
  const stats = planned && existsSync(file) ? quietly(() => statSync(file)) : undefined;
  return stats?.isFile() === true && stats.ctimeMs > Date.parse(at) - CLOCK_SLACK;
}
