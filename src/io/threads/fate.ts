import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord, parseJson } from '../../core/data';
import { quietly } from '../../core/errors';
import { marksOf } from '../../core/record/marks';
import { shortHash } from '../../core/text/hash';
import { MINUTE } from '../../core/text/words';
import type { Card } from '../../core/threads/card';
import type { Fate } from '../../core/threads/state';
import { isFolder, peekProjectFile } from '../files';
import { git, workingTree } from '../git';
import type { Project } from '../project';
import { viewFile } from '../record/views';
import { currentHead, defaultBranch, findRepository, resolveRef } from '../repository';
import { fateOf } from './merged';

type File = Card['files'][number];

/** What the commits show of a thread. It holds until a branch moves. */
interface Traced extends Fate {
  /** For each file, the share of its marks that the thread's branch has; null where its marks tell nothing. */
  readonly shares: readonly (number | null)[];
}

const MOST = { commits: 6, remembered: 300 };
/** A formatter or a later edit may have changed some lines. */
const PRESENT = 0.5;

/** Beside the cards, since a worktree may have no local folder for a cache. */
const fatesFile = (project: Project) => viewFile(project, 'threads', 'fates.json');

/** Holds threads' edits against the working trees and the history. */
export class Fates {
  private readonly changed = new Map<string, Promise<readonly string[] | undefined>>();
  private readonly known: Record<string, unknown>;
  private isNews = false;

  /** `uncommitted` are the changed files of the project's own worktree, if they are known already. */
  constructor(
    private readonly project: Project,
    uncommitted?: Promise<readonly string[] | undefined>,
  ) {
    if (uncommitted) this.changed.set(project.root, uncommitted);
    const stored = quietly(() => parseJson(fatesFile(project).text() ?? ''));
    this.known = isRecord(stored) ? stored : {};
  }

  uncommittedIn(root: string): Promise<readonly string[] | undefined> {
    const ask = async () =>
      isFolder(root) ? (await workingTree({ ...this.project, root, repository: findRepository(root) }))?.changed : [];
    return this.changed.get(root) ?? this.changed.set(root, ask()).get(root) ?? ask();
  }

  /** `branch` is the thread's, under its present name. */
  async of(card: Card, branch: string | undefined): Promise<Fate> {
    const { repository } = this.project;
    if (!repository || card.files.length === 0) return { is: 'unknown' };
    const [uncommitted, traced] = await Promise.all([this.uncommittedIn(card.worktree), this.traced(card, branch)]);
    if (!uncommitted || !traced) return { is: 'unknown' };
    const { shares, ...fate } = traced;
    const onDisk = (file: File) => shareIn(peekProjectFile(card.worktree, file.path), file);
    const isOwnChange = (file: File, index: number) => {
      if (!uncommitted.some((path) => path === file.path || (path.endsWith('/') && `${file.path}/`.startsWith(path))))
        return false;
      const [committed, time] = [shares[index], quietly(() => lstatSync(join(card.worktree, file.path)).mtimeMs)];
      if (typeof committed === 'number' && (onDisk(file) ?? 0) > committed) return true;
      // Its marks cannot tell, so the file's time does: a later change is somebody else's.
      const isUntouched = (time ?? 0) <= Date.parse(card.at) + MINUTE;
      return typeof committed === 'number'
        ? isUntouched && !card.committed && committed < 1 && (onDisk(file) ?? 0) > 0
        : fate.is === 'discarded' || fate.is === 'unknown' || (isUntouched && !card.committed);
    };
    if (card.files.some(isOwnChange)) return { is: 'uncommitted' };
    if (fate.is === 'discarded' && card.imported) return { is: 'unknown' };
    // A file that git ignores is in no commit, and has not been thrown away.
    return fate.is === 'discarded' &&
      card.files.some(
        (file) => (onDisk(file) ?? 0) >= PRESENT && file.added.length > 0 && shares.every((share) => !share),
      )
      ? { is: 'unknown' }
      : fate;
  }

  save(): void {
    if (!this.isNews || this.project.preview) return;
    const latest = Object.fromEntries(Object.entries(this.known).slice(-MOST.remembered));
    quietly(() => fatesFile(this.project).write(JSON.stringify(latest)));
  }

  private async traced(card: Card, branch: string | undefined): Promise<Traced | undefined> {
    const { repository } = this.project;
    if (!repository) return undefined;
    const trunk = defaultBranch(repository);
    const refs = (...names: string[]) => [...new Set(names.flatMap((name) => resolveRef(repository, name) ?? []))];
    const home = isFolder(card.worktree) ? findRepository(card.worktree) : undefined;
    const checkedOut = home && currentHead(home);
    const [tip] = branch ? refs(`refs/heads/${branch}`) : card.branch === '' ? [checkedOut] : [];
    const trunks = trunk && card.branch !== trunk ? refs(`refs/heads/${trunk}`, `refs/remotes/origin/${trunk}`) : [];
    const key = shortHash([card.at, card.files.length, tip, checkedOut, ...trunks, ...refs('refs/stash')].join());
    const kept = this.known[card.id];
    if (isRecord(kept) && kept.key === key) return kept.traced as Traced;
    const traced = await trace(this.project, card, tip, trunks);
    if (traced) [this.known[card.id], this.isNews] = [{ key, traced }, true];
    return traced;
  }
}

async function trace(
  project: Project,
  card: Card,
  tip: string | undefined,
  trunks: readonly string[],
): Promise<Traced | undefined> {
  const { files, base, began } = card;
  const since = `--since=${Math.floor(Date.parse(began) / 1000) - 1}`;
  const paths = files.map(({ path }) => `:(literal)${path}`);
  const log = (...range: string[]) =>
    git(project, ['log', '--all', '--source', '--format=%H %S', ...range, '--', ...paths]);
  const listed = (base && (await log(`^${base}`, since))) ?? (await log(since));
  if (listed === undefined) return undefined;
  const commits = listed
    .split('\n')
    .filter(Boolean)
    .reverse()
    .slice(0, MOST.commits)
    .map((line) => line.split(' '));
  const revisions = [base, tip, ...trunks, ...commits.map(([id]) => id)].filter((id) => id !== undefined);
  const blobs = await blobsAt(project, revisions, files);
  const before = (file: File) => (base ? blobs.get(`${base}:${file.path}`) : undefined);
  // A mark that the file had already proves nothing.
  const telling = files.map((file) => {
    const old = marksOf(before(file) ?? '');
    return {
      ...file,
      added: file.added.filter((mark) => !old.has(mark)),
      removed: file.removed.filter((mark) => old.has(mark)),
    };
  });
  const sharesAt = (revision: string | undefined) =>
    telling.map((file) => shareIn(revision && blobs.get(`${revision}:${file.path}`), file) ?? null);
  const holds = (revision: string | undefined, least = PRESENT) => {
    const shares = sharesAt(revision).filter((share) => share !== null);
    return revision !== undefined && shares.reduce((sum, share) => sum + share, 0) >= least * shares.length;
  };
  const shares = tip ? sharesAt(tip) : sharesAt(undefined).map((share) => share && 0);
  const isAsBefore = (revision: string | undefined) =>
    base !== undefined && files.every((file) => blobs.get(`${revision}:${file.path}`) === before(file));
  const kept = commits.filter(([, source]) => source !== 'refs/stash');
  const isMerged = async () =>
    trunks.length > 0 && card.branch !== '' && (await fateOf(project, card.branch)) === 'merged';

  const isMarked = shares.some((share) => share !== null);
  const holders = isMarked ? kept.filter(([id]) => holds(id)) : kept;
  const trunk = isMarked ? trunks.find((id) => holds(id)) : undefined;
  const isChanged = (revision: string | undefined) =>
    isMarked && !holds(revision, 1) && holders.some(([id]) => holds(id, 1));
  if (trunk && (!holds(tip, 1) || holds(trunk, 1) || (await isMerged())))
    return { is: 'merged', changedSince: isChanged(trunk), shares };
  if (isMarked && holds(tip) && !(await isMerged())) return { is: 'committed', changedSince: isChanged(tip), shares };
  if (holders.length > 0 || (card.committed && kept.length > 0)) {
    const merged = await isMerged();
    const now = merged ? trunks.at(0) : tip;
    const isOnTip =
      tip !== undefined &&
      (await git(project, ['merge-base', '--is-ancestor', holders[0]?.[0] ?? tip, tip])) !== undefined;
    if ((merged || isOnTip) && kept.length > 1 && isAsBefore(now)) return { is: 'reverted', shares };
    return {
      is: merged ? 'merged' : 'committed',
      changedSince: isMarked && (merged || isOnTip) && holders.length > 0,
      shares,
    };
  }
  if (commits.length > kept.length) return { is: 'stashed', shares };
  // Its lines may have been rewritten before they were committed, so a commit of its files leaves that open.
  const isProved = (isMarked || files.some(({ wasDirty }) => wasDirty)) && (kept.length === 0 || isAsBefore(tip));
  return { is: isProved ? 'discarded' : 'unknown', shares };
}

/** The share of a file's edits that a text shows. Undefined when it has no marks. */
function shareIn(text: string | undefined, { added, removed }: File): number | undefined {
  if (added.length + removed.length === 0) return undefined;
  const marks = marksOf(text ?? '');
  const shown = added.filter((mark) => marks.has(mark)).length + removed.filter((mark) => !marks.has(mark)).length;
  return shown / (added.length + removed.length);
}

/** The text of each file at each revision, under "REVISION:PATH". */
async function blobsAt(
  project: Project,
  revisions: readonly string[],
  files: readonly File[],
): Promise<Map<string, string>> {
  const names = [...new Set(revisions)].flatMap((revision) => files.map(({ path }) => [revision, path] as const));
  const input = names.map(([revision, path]) => `${revision}:./${path}\n`).join('');
  const listed =
    (await git(project, ['cat-file', '--batch-check=%(objectname) %(objecttype) %(objectsize)'], { input }))?.split(
      '\n',
    ) ?? [];
  const ids = listed.map((line) => /^(\w+) blob (\d+)$/.exec(line));
  const isRead = (index: number) =>
    files.some((file) => file.path === names[index]?.[1] && file.added.length + file.removed.length > 0);
  const wanted = [
    ...new Set(
      ids.flatMap((match, index) => (match && Number(match[2]) < 2 ** 20 && isRead(index) ? [match[1] ?? ''] : [])),
    ),
  ];
  const output =
    wanted.length > 0
      ? await git(project, ['cat-file', '--batch=<%(objectname)>'], { input: `${wanted.join('\n')}\n` })
      : '';
  const parts = (output ?? '').split(new RegExp(`^<(?:${wanted.join('|')})>\\n`, 'm')).slice(1);
  // A file that is not read is known by its id, which is enough to compare it.
  return new Map(
    names.flatMap(([revision, path], index) => {
      const id = ids[index]?.[1];
      return id ? [[`${revision}:${path}`, parts[wanted.indexOf(id)] ?? id]] : [];
    }),
  );
}
