import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HandshakeError } from '../../core/errors';
import { DAY, HOUR } from '../../core/text/words';
import type { Card } from '../../core/threads/card';
import { weighty } from '../../core/threads/handover';
import type { Handover } from '../../core/threads/model';
import { isOpen, stateOf, type Thread } from '../../core/threads/state';
import { isFolder } from '../../io/files';
import { git } from '../../io/git';
import type { Project } from '../../io/project';
import type { Refreshing } from '../../io/record/views';
import { currentBranch, currentHead, findRepository } from '../../io/repository';
import { BranchNames } from '../../io/threads/branches';
import { findCard, listCards, recentCards } from '../../io/threads/cards';
import { Fates } from '../../io/threads/fate';
import { handoverFor, withThreads } from './view';

/** When work is of no more interest. A turn that was `brokenOff` and left nothing behind need only outlast a long weekend. */
const FADES = { open: 21 * DAY, brokenOff: 4 * DAY, finished: 12 * HOUR };
const AT_ONCE = 4;

/** A project's threads as they stand now, for one call. */
export class Threads {
  readonly branch: string | undefined;
  private readonly names: BranchNames;
  private readonly fates: Fates;

  private constructor(
    readonly project: Project,
    uncommitted: Promise<readonly string[] | undefined> | undefined,
  ) {
    this.branch = project.repository && currentBranch(project.repository);
    this.names = new BranchNames(project.repository);
    this.fates = new Fates(project, uncommitted);
  }

  /** Reads what the transcripts have gained first, for at most `budget` milliseconds. */
  static async of(
    project: Project,
    { budget, except, uncommitted }: Refreshing & { uncommitted?: Promise<readonly string[] | undefined> } = {},
  ): Promise<Threads> {
    return new Threads(await withThreads(project, budget, except), uncommitted);
  }

  /** The latest first. */
  recent(): Card[] {
    return recentCards(this.project);
  }

  named(given: string): Card {
    const id = `t-${given.trim().toLowerCase().replace(/^t-/, '')}`;
    const card = findCard(this.project, id);
    if (card) return card;
    const remedy = '`handshake threads --all` lists them.';
    throw new HandshakeError('no-thread', { problem: `There is no thread "${given}".`, remedy, refusal: true });
  }

  /** Those of `cards` that belong to what is checked out here: its branch, or uncommitted work that was taken along to it. */
  async here(cards: readonly Card[]): Promise<Card[]> {
    const { root, repository } = this.project;
    const isOnBranch = (card: Card) =>
      this.branch === undefined
        ? card.worktree === root && (card.branch === '' || !repository)
        : this.isOn(card, this.branch);
    const own = cards.filter(isOnBranch);
    const last = cards.find(({ worktree }) => worktree === root);
    const isTakenAlong =
      last && !own.includes(last) && !last.committed && (await this.stand([last]))[0]?.fate.is === 'uncommitted';
    return cards.filter((card) => own.includes(card) || (isTakenAlong && card === last));
  }

  /** The latest thread here, or on a branch. One that the user has closed gives way to any other. */
  async latest(branch?: string): Promise<Card | undefined> {
    for (const list of [() => this.recent(), () => listCards(this.project)]) {
      const cards =
        branch === undefined || branch === this.branch
          ? await this.here(list())
          : list().filter((card) => this.isOn(card, branch) || card.branch === branch);
      if (cards.length > 0) return cards.find(({ done }) => !done) ?? cards[0];
    }
    return undefined;
  }

  /** Asks git how each stands. */
  async stand(cards: readonly Card[]): Promise<Thread[]> {
    const threads: Thread[] = [];
    for (let start = 0; start < cards.length; start += AT_ONCE) {
      const some = cards.slice(start, start + AT_ONCE).map(async (card) => {
        const { terms, ...facts } = card;
        const branchNow = this.names.now(card);
        const fate = await this.fates.of(card, branchNow);
        return { ...facts, branchNow, fate, state: stateOf(card, fate) };
      });
      threads.push(...(await Promise.all(some)));
    }
    this.fates.save();
    return threads;
  }

  /** A thread whole, without what weighs less than `least`. A `lead` session that goes on has its own work first. */
  async read(
    card: Card,
    { lead, least }: { lead?: string; least?: number } = {},
  ): Promise<{ thread: Thread; handover: Handover } | undefined> {
    // Git answers while the sessions are read.
    if (this.project.repository && card.files.length > 0) void this.fates.uncommittedIn(card.worktree);
    const whole = handoverFor(this.project, card, lead);
    if (!whole) return undefined;
    const handover = weighty(whole, least);
    const [[thread], changedAt] = await Promise.all([this.stand([card]), this.lastChange(handover)]);
    const checks = handover.checks.map((run) => ({
      ...run,
      changedSince: run.changedSince || (run.passed === true && changedAt > run.at),
    }));
    return thread && { thread, handover: { ...handover, checks } };
  }

  isFresh(thread: Thread): boolean {
    const leftWork = isOpen({ state: stateOf({ ...thread, ending: 'finished' }, thread.fate) });
    const kind = !isOpen(thread) ? 'finished' : leftWork ? 'open' : 'brokenOff';
    return this.project.environment.now().getTime() - Date.parse(thread.at) < FADES[kind];
  }

  private isOn(card: Card, branch: string): boolean {
    return card.branch !== '' && this.names.now(card) === branch;
  }

  /** When the code last changed, by anybody and by any means. It outdates a green run, and excuses no red one. */
  private async lastChange({ checks, files, worktree: root }: Handover): Promise<string> {
    const green = checks.find(({ passed }) => passed);
    if (!green || !isFolder(root)) return '';
    const repository = findRepository(root);
    const head = repository && currentHead(repository);
    const diff = ['diff', '--name-only', '--no-renames', '--relative', '-z', green.commit ?? '', 'HEAD', '--'];
    const [uncommitted = [], committed = ''] = await Promise.all([
      this.fates.uncommittedIn(root),
      green.commit && green.commit !== head ? git({ ...this.project, root, repository }, diff) : undefined,
    ]);
    // Once its own edits are stashed, discarded or reverted, git shows no difference at all.
    const times = [...new Set([...files, ...uncommitted, ...committed.split('\0')])]
      .filter((path) => path !== '' && !/\.mdx?$|\/$|(?:^|\/)\.handshake\//i.test(path))
      .slice(0, 500)
      .map((path) => changedAt(join(root, path)));
    return times.length > 0 ? new Date(Math.max(...times)).toISOString() : '';
  }
}

/** The latest thread here, while its work is neither over nor old. */
export async function workInHand(project: Project): Promise<{ thread: Thread; handover: Handover } | undefined> {
  const threads = await Threads.of(project);
  const standing = await threads.stand((await threads.here(threads.recent())).slice(0, 5));
  const thread =
    standing.find(isOpen) ?? standing.find(({ state, done }) => state !== 'merged' && state !== 'discarded' && !done);
  return thread && threads.isFresh(thread) ? threads.read(threads.named(thread.id)) : undefined;
}

/** A deleted file changed when its folder did. */
export function changedAt(path: string): number {
  try {
    return lstatSync(path).mtimeMs;
  } catch {
    return dirname(path) === path ? 0 : changedAt(dirname(path));
  }
}
