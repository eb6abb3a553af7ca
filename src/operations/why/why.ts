import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { HandshakeError } from '../../core/errors';
import { markOf, marksOf } from '../../core/record/marks';
import type { Session } from '../../core/record/weave';
import { count } from '../../core/text/words';
import type { LineChange } from '../../core/why/changes';
import { type Story, storyOf } from '../../core/why/story';
import { type Blamed, type Writer, Writers } from '../../core/why/writers';
import { isFolder, peekProjectFile, readProjectFile, relativePath, resolveInside } from '../../io/files';
import { git } from '../../io/git';
import { openProject, type Project } from '../../io/project';
import { logOf } from '../../io/record/log';
import { sessionIn } from '../../io/record/session';
import { findCard } from '../../io/threads/cards';
import { blameOf } from '../../io/why/blame';
import { changeFinder } from '../../io/why/changes';
import type { Context } from '../operation';
import { withLines } from './view';

export interface Why {
  readonly file: string;
  readonly line?: number;
  /** For a line, the one that wrote it. For a file, those with most of its lines. */
  readonly threads: readonly WhyThread[];
  /** How many more threads have lines in the file. */
  readonly more: number;
  /** What `git blame` says of the line, or the latest commit that it names for the file. */
  readonly git?: Omit<Blamed, 'committed' | 'paths'>;
  readonly uncommitted: boolean;
}

export interface WhyThread extends Omit<Story, 'thread'> {
  readonly id: string;
  readonly goal: string;
  readonly turn: string;
  readonly at: string;
  readonly wrote: Writer['wrote'];
  /** For a file: how many of its lines are known to be this thread's. */
  readonly lines?: number;
  /** The name that the file had then, if that was another. */
  readonly formerPath?: string;
  readonly commit?: string;
}

export interface Place {
  /** Absolute. */
  readonly file: string;
  /** From 1. */
  readonly line?: number;
  /** The text in an editor, where it differs from the file. */
  readonly unsaved?: string;
}

const MOST = { threads: 5, samples: 5, formerPaths: 4 };
/** This many lines in common show that code has come from a file, where one or two may be chance. */
const MOVED_LINES = 3;

export async function why({ target }: { target: string }, context: Context): Promise<Why> {
  const [, name = target, line] = /^(.+?)(?::|#L)(-?\d+)(?:[-:]L?\d+)?:?$/.exec(target.trim()) ?? [];
  const project = await openProject(context.cwd, context);
  // A model gives paths from the project's root, wherever its server was started.
  const paths = (given: string) => [context.cwd, project.root].map((folder) => resolve(folder, given));
  const literal = paths(target).find((path) => existsSync(path));
  const file = literal ?? paths(name).find((path) => existsSync(path)) ?? resolve(context.cwd, name);
  return explain(project, { file, line: literal || line === undefined ? undefined : Number(line) });
}

/** With `quiet`, git is not asked about a file that no session has edited, and the record gets little time to catch up. */
export async function explain(given: Project, { file, line, unsaved }: Place, quiet = false): Promise<Why> {
  const path = relativePath(given.root, resolveInside(given.root, file));
  const lines = linesAt(given, path, line, unsaved);
  const blaming = quiet ? undefined : blameOf(given, path, unsaved);
  const project = await withLines(given, quiet ? 300 : Infinity);
  const finder = changeFinder(project);
  const samples = (
    line ? [lines[line - 1] ?? '', ...longest(lines.slice(Math.max(0, line - 4), line + 3), 2)] : longest(lines)
  ).flatMap((each) => markOf(each) ?? []);
  const own = finder.ofPaths([path]);
  const mark = line && markOf(lines[line - 1] ?? '');
  const alike = mark && own.some(({ added }) => added.includes(mark)) ? [] : finder.withMarks(samples);
  const answer = { file: path, line, threads: [], more: 0, uncommitted: false };
  if (quiet && own.length + alike.length === 0) return answer;

  const blame = (await (blaming ?? blameOf(given, path, unsaved))) ?? [];
  const named = blame.flatMap((commit) => commit?.paths ?? []);
  const former = new Set([...named, ...(await movedFrom(project, path, lines, alike))].filter((it) => it !== path));
  const writers = new Writers(lines, blame, [...own, ...finder.ofPaths([...former])]);
  const written = line
    ? [{ index: line - 1, ...writers.of(line - 1) }]
    : lines.map((_, index) => ({ index, change: writers.exactly(index), wrote: 'line' as const }));
  const byThread = groups(written, ({ change }) => change && (change.thread ?? change.session));
  const sessions = new Map<string, Session>();
  const threads = byThread.slice(0, MOST.threads).flatMap((all): WhyThread[] => {
    const [most = []] = groups(all, ({ change }) => change?.turn);
    const { change, wrote, index = 0 } = most[0] ?? {};
    if (!change || !wrote) return [];
    const session = sessions.get(change.session) ?? sessionIn(logOf(project, change.session));
    sessions.set(change.session, session);
    const code = most.slice(0, 20).map((each) => lines[each.index]);
    const story = storyOf(session, change, code.join('\n'));
    if (!story) return [];
    const { thread: id, ...told } = story;
    const facts = { turn: change.turn, at: change.at, wrote, lines: line ? undefined : all.length };
    const formerPath = change.path === path ? undefined : change.path;
    const goal = findCard(project, id)?.goal ?? told.request;
    return [{ id, goal, ...told, ...facts, formerPath, commit: blame[index]?.id }];
  });
  const commit = line ? blame[line - 1] : blame.toSorted((a, b) => (b?.committed ?? 0) - (a?.committed ?? 0))[0];
  return {
    ...answer,
    threads,
    more: Math.max(0, byThread.length - MOST.threads),
    git: commit && { id: commit.id, author: commit.author, subject: commit.subject, at: commit.at },
    uncommitted: !commit && project.repository !== undefined && project.environment.trusted,
  };
}

function linesAt({ root }: Project, path: string, line: number | undefined, unsaved: string | undefined): string[] {
  const refuse = (problem: string) =>
    new HandshakeError('usage', { problem, remedy: 'Name a file of this project, such as `src/cart.ts:12`.' });
  if (isFolder(join(root, path))) throw refuse(`${path || '.'} is a folder.`);
  const text = unsaved ?? readProjectFile(root, path)?.text;
  if (text === undefined) throw refuse(`There is no file ${path}.`);
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  if (line !== undefined && (line < 1 || line > lines.length))
    throw refuse(`${path} has ${count(lines.length, 'line')}, so there is no line ${line}.`);
  return lines;
}

/** Files that have lost these lines to this one, where git has not seen the move. A copy is somebody else's work. */
async function movedFrom(project: Project, path: string, lines: readonly string[], alike: readonly LineChange[]) {
  const elsewhere = alike.filter((change) => change.path !== path);
  const here = elsewhere.length > 0 ? marksOf(lines.join('\n')) : new Set<string>();
  const shared = (marks: Iterable<string>) => [...new Set(marks)].filter((mark) => here.has(mark));
  const candidates = groups(elsewhere, (change) => change.path)
    .map((changes) => ({ old: changes[0]?.path ?? '', marks: shared(changes.flatMap(({ added }) => added)) }))
    .sort((a, b) => b.marks.length - a.marks.length)
    .slice(0, MOST.formerPaths);
  const found = candidates.map(async ({ old, marks }) => {
    const left = peekProjectFile(project.root, old);
    const stayed = marksOf(left ?? '');
    const gone = marks.filter((mark) => !stayed.has(mark));
    if (gone.length >= MOVED_LINES && gone.length > marks.length / 2) return [old];
    if (left !== undefined || gone.length === 0) return [];
    if (basename(old) === basename(path) || gone.length === here.size) return [old];
    const committed = await git(project, ['cat-file', 'blob', `HEAD:./${old}`]);
    return shared(marksOf(committed ?? '')).length >= here.size / 2 ? [old] : [];
  });
  return (await Promise.all(found)).flat();
}

function longest(lines: readonly string[], most = MOST.samples): string[] {
  return lines.toSorted((a, b) => b.trim().length - a.trim().length).slice(0, most);
}

/** The largest first. Items without a key are left out. */
function groups<T>(items: readonly T[], keyOf: (item: T) => string | undefined): T[][] {
  const found = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && !found.get(key)?.push(item)) found.set(key, [item]);
  }
  return [...found.values()].sort((a, b) => b.length - a.length);
}
