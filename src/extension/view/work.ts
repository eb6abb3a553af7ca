import { basename, dirname, join } from 'node:path';
import { titleOf } from '../../core/assistants/names';
import { isOpen } from '../../core/threads/state';
import { count, flatten, shorten } from '../../core/text/words';
import { describeRed } from '../../core/threads/text';
import { RECENT } from '../../io/threads/cards';
import type { LiveSession } from '../../operations/crew/crew';
import type { ListedThread } from '../../operations/threads/list';
import { type Act, type Content, group, type Row, since, unmarked } from './row';
import { threadActs } from './thread-acts';

export interface Work {
  readonly root: string;
  /** The open ones first, and the latest first. */
  readonly threads: readonly ListedThread[];
  readonly live: readonly LiveSession[];
  /** Those that can take a thread over. */
  readonly assistants: readonly string[];
  readonly paused: boolean;
  readonly now: Date;
}

const WARNING = 'list.warningForeground';

/** How a thread is shown, the most pressing first. */
const LOOKS = {
  waiting: { group: 'Needs You', says: 'waits for your answer', icon: 'question', color: WARNING },
  red: { group: 'Needs You', says: 'a check fails', icon: 'error', color: 'testing.iconFailed' },
  stopped: { group: 'Needs You', says: 'stopped in mid-turn', icon: 'debug-stop', color: WARNING },
  working: { group: 'At Work', says: 'in mid-turn', icon: 'pulse', color: 'charts.green' },
  open: { group: 'Open', says: 'open', icon: 'issues', color: 'charts.green' },
  committed: { group: 'Finished', says: 'committed', icon: 'git-commit', color: 'charts.purple' },
  merged: { group: 'Finished', says: 'merged', icon: 'git-merge', color: 'charts.purple' },
  discarded: { group: 'Finished', says: 'discarded', icon: 'discard', color: undefined },
  done: { group: 'Finished', says: 'done', icon: 'pass', color: undefined },
} as const;

type Look = keyof typeof LOOKS;

/** More assistants than this share one row, which asks. */
const CONTINUE_ROWS = 2;

/** The threads of all branches and worktrees. Only the first is unfolded. */
export function workContent(work: Work, connections: readonly Row[]): Content {
  const { threads, live, paused, now } = work;
  const latestOf = ({ session }: LiveSession) =>
    threads
      .filter(({ sessions }) => sessions.includes(session))
      .sort((a, b) => (a.lastActive < b.lastActive ? 1 : -1))[0];
  const looked = threads.map((thread) => {
    const sessions = live.filter((session) => latestOf(session) === thread);
    return { thread, sessions, look: lookOf(thread, sessions.length > 0) };
  });
  const rank = ({ look, thread }: (typeof looked)[number]) =>
    Object.keys(LOOKS).indexOf(isOpen(thread) ? look : 'done');
  const shown = looked.toSorted((a, b) => rank(a) - rank(b));
  const rowsIn = (name: string) =>
    shown
      .filter(({ look }) => LOOKS[look].group === name)
      .map((each) => ({ ...threadRow(each.thread, each.look, each.sessions, work), collapsed: each !== shown[0] }));
  const strays = live.filter((session) => !latestOf(session)).map((session) => liveRow(session, work.root, now));
  const open = threads.filter(isOpen).length;
  const earlier: Row = { label: 'Find Earlier Work…', icon: 'search', click: { command: 'handshake.recall' } };
  const finished = rowsIn('Finished');
  const unpause: Row = {
    label: 'Paused: nothing is captured or told',
    tooltip: 'Guards still hold. Click to end the pause.',
    icon: 'debug-pause',
    color: WARNING,
    click: { command: 'handshake.unpause' },
  };
  return {
    description: paused ? 'paused' : open > 0 ? `${open}${open >= RECENT ? '+' : ''} open` : undefined,
    message:
      threads.length + live.length > 0 || paused
        ? undefined
        : 'No work is recorded yet. Start a connected assistant, and its goal, questions and failing checks appear here.',
    rows: [
      ...(paused ? [unpause] : []),
      ...group({ label: 'Needs You' }, rowsIn('Needs You')),
      ...group({ label: 'At Work' }, [...rowsIn('At Work'), ...strays]),
      ...group({ label: 'Open' }, rowsIn('Open')),
      ...group(
        { label: 'Finished', description: String(finished.length), collapsed: open > 0 },
        finished.length > 0 ? [...finished, earlier] : [],
      ),
      ...(finished.length === 0 && open >= RECENT ? [earlier] : []),
      ...connections,
    ],
  };
}

function lookOf(thread: ListedThread, isLive: boolean): Look {
  const { state, ending, red } = thread;
  if (state !== 'open') return state;
  if (ending === 'open' && isLive) return 'working';
  return red ? 'red' : ending === 'finished' ? 'open' : 'stopped';
}

function threadRow(thread: ListedThread, look: Look, sessions: readonly LiveSession[], work: Work): Row {
  const { id, goal, made, by, lastActive, question, red, next, edits, files, here, worktree } = thread;
  const { root, now } = work;
  const { says, icon, color } = LOOKS[look];
  const acts = threadActs(thread);
  const place = placeOf(thread, root);
  const assistants = work.assistants.filter((assistant) => here || assistant !== 'chat');
  const terminals = assistants.filter((assistant) => assistant !== 'chat');
  const offered = terminals.length > CONTINUE_ROWS ? [undefined, ...assistants.slice(terminals.length)] : assistants;
  const latest = { ...thread, assistant: by, session: thread.sessions.at(-1) ?? '' };
  const failed = red && describeRed(red, flatten);
  const details: (Row | false | undefined)[] = [
    question !== undefined && { key: 'question', label: unmarked(question), icon: 'comment', color: WARNING },
    red && {
      key: 'red',
      label: failed ?? '',
      description: red.failing.join(', '),
      icon: 'error',
      color: 'testing.iconFailed',
    },
    look === 'stopped' && { label: 'The last turn did not finish', icon: 'ellipsis' },
    next &&
      isOpen(thread) && {
        key: 'next',
        label: `Next: ${unmarked(next.text)}`,
        description: `${count(next.steps, 'step')} left`,
        icon: 'checklist',
      },
  ];
  const fileRow = (path: string): Row => ({
    key: path,
    label: basename(path),
    description: dirname(path) === '.' ? undefined : dirname(path),
    tooltip: path,
    file: join(worktree, path),
    click: acts.change(path),
    actions: { openFile: { command: 'handshake.open', argument: { path: join(worktree, path) } } },
  });
  return {
    key: id,
    label: shorten(flatten(unmarked(goal)), 80) || id,
    description: [since(lastActive, now), titleOf(by), place].filter(Boolean).join(' · '),
    tooltip: [
      shorten(goal, 300),
      ...(made ? [`It ${unmarked(made)}`] : []),
      '',
      `${id}: ${says}${edits && edits !== says ? `; edits ${edits}` : ''}`,
      `${titleOf(by)}, ${since(lastActive, now)}${place && `, on ${place}`}`,
      ...(question ? [`Asks: ${unmarked(question)}`] : []),
      ...(failed ? [failed] : []),
    ].join('\n'),
    status: says,
    icon,
    color,
    click: acts.open,
    actions: {
      ...(terminals.length > 0 && { continue: acts.continueIn() }),
      ...(files.length > 0 && { changes: acts.changes }),
      told: toldIn(latest.session),
      renameThread: acts.rename,
      ...(isOpen(thread) && { close: acts.close }),
      forget: acts.forget,
    },
    children: [
      ...details.flatMap((row) => (row ? [{ ...row, click: acts.open }] : [])),
      ...(sessions.length > 0
        ? sessions.map((session) => liveRow(session, root, now))
        : [sessionRow(latest, root, now)]),
      ...group(
        {
          label: 'Changes',
          description: edits ?? '',
          icon: 'files',
          collapsed: true,
          actions: { changes: acts.changes },
        },
        files.map(fileRow),
      ),
      ...(isOpen(thread) ? offered : []).map((assistant) => ({
        label: `Continue in${assistant ? ` ${titleOf(assistant)}` : '…'}`,
        tooltip: `Start an assistant on this thread${place && `, on ${place}`}.`,
        icon: 'play',
        color: 'debugIcon.startForeground',
        click: acts.continueIn(assistant),
      })),
    ],
  };
}

type Session = Pick<LiveSession, 'assistant' | 'session' | 'lastActive' | 'branch' | 'worktree'>;

function liveRow(session: Session, root: string, now: Date): Row {
  return { ...sessionRow(session, root, now), icon: 'pulse', color: 'charts.green', status: 'still open' };
}

function sessionRow({ assistant, session, lastActive, ...where }: Session, root: string, now: Date): Row {
  const place = placeOf(where, root);
  return {
    key: session,
    label: titleOf(assistant),
    description: [since(lastActive, now), place].filter(Boolean).join(' · '),
    tooltip: `Last active ${since(lastActive, now)}, in ${where.worktree}\nClick to read what it was told.`,
    icon: 'hubot',
    click: toldIn(session),
    actions: { showTold: toldIn(session) },
  };
}

function toldIn(session: string): Act {
  return { command: 'handshake.told', argument: { input: { session } } };
}

/** The branch, and the worktree if that is another. */
function placeOf({ branch, worktree }: Pick<Session, 'branch' | 'worktree'>, root: string): string {
  const folder = worktree === root ? undefined : basename(worktree);
  return branch && folder && folder !== branch ? `${branch} in ${folder}` : (branch ?? folder ?? '');
}
