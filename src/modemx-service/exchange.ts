import { basename } from 'node:path';
import { explain } from '../core/errors';
import type { Setting } from '../core/modemx/identity';
import { STATE_VERSION } from '../core/modemx/model';
import { waitingOf } from '../core/modemx/overview';
import { readEnvelope, readWait } from '../core/modemx/requests';
import { rootsInWorktrees, sharedRoot } from '../io/crew/worktrees';
import { withdrawNotices, writeNotice } from '../io/modemx/notice';
import { Store } from '../io/modemx/store';
import { isSameSecret, readToken } from '../io/modemx/tokens';
import { LiveFacts, type ProjectFacts } from '../operations/modemx/facts';
import type { Context } from '../operations/operation';
import { Alarm } from './alarm';
import { httpError, type Request } from './http';
import type { Route, Step } from './routes';

/** A project that has had a request since the service started. All worktrees of a repository share one. */
interface Line {
  /** As of its latest request. */
  roster: ProjectFacts['roster'];
  /** The long polls to wake at its next commit. */
  readonly sleepers: Set<() => void>;
  announcement?: NodeJS.Timeout;
}

/** A message is judged against the worktree that it comes from. */
interface Worktree {
  readonly live: LiveFacts;
  /** The root that its ledger is kept under. */
  readonly shared: string;
  facts?: ProjectFacts;
}

const CROWD = { events: 3, milliseconds: 25 };

/** Connects each request with its project's facts and ledger. */
export class Exchange {
  readonly store: Store;
  private readonly lines = new Map<string, Line>();
  private readonly worktrees = new Map<string, Worktree>();
  private lastWarning = '';
  private isClosing = false;

  constructor(
    private readonly options: { root: string; state: string; strict: boolean },
    private readonly context: Context,
  ) {
    this.store = new Store(options.state, context.home, {
      committed: (root, events) => this.committed(root, events),
      warn: context.warn,
    });
  }

  /** Reads the project that it was started in, and corrects what boot and hooks are told. */
  async open(): Promise<void> {
    await this.factsOf(this.options.root);
    // A ledger that has just taken in its worktrees' holds more than its notice says.
    for (const root of this.store.joined) await this.factsOf(root).catch(() => this.announce(root));
    try {
      withdrawNotices(this.context, this.store.path, this.store.roots);
    } catch (error) {
      this.warnOnce(explain(error).message);
    }
  }

  async answer(route: Route, request: Request, owner: boolean): Promise<object> {
    const { body, headers } = request;
    const { project, token = /^Bearer (.+)/i.exec(headers.authorization ?? '')?.[1] } = readEnvelope(body);
    const folder = project === undefined ? this.options.root : owner ? project : this.knownRoot(project);
    const facts = await this.factsOf(folder);
    const { roster, branch, branches } = facts;
    const root = this.worktreeOf(folder).shared;
    const worked = route.showsSlot && facts.worked();
    const mayActAs: Setting['mayActAs'] = (callsign) =>
      owner || !facts.tokens || isSameSecret(token, readToken({ root: folder, environment: this.context }, callsign));

    const decide = async <Reply>(step: Step<Reply>) => {
      if (this.isClosing) throw stopping();
      const at = this.context.now().toISOString();
      const strict = this.options.strict || facts.strict;
      const setting = { at, roster, branch, branches, strict, owner, mayActAs, worked };
      const { reply, event } = step(this.store.ledger(root, at), setting);
      if (event) this.store.record(root, event);
      await this.store.durable();
      return reply;
    };
    const poll = async <Reply>(step: Step<Reply>, isWorthGiving: (reply: Reply) => boolean) => {
      const { sleepers } = this.lineOf(root);
      const alarm = new Alarm(sleepers, readWait(body));
      request.onClose(alarm.end);
      for (;;) {
        // Set before looking, so that no commit falls between the look and the sleep.
        const change = alarm.next();
        const reply = await decide(step);
        if (isWorthGiving(reply) || !(await change)) return reply;
      }
    };
    return route.answer({ body, facts, decide, poll });
  }

  /** Ends the long polls and saves the state. */
  async close(): Promise<void> {
    this.isClosing = true;
    for (const { sleepers } of this.lines.values()) for (const wake of sleepers) wake();
    await this.store.close();
    for (const [root, { announcement }] of this.lines) if (announcement) this.announce(root);
  }

  /** Only the owner adds a project. Anyone may name a known one, by its path or its folder's name. */
  private knownRoot(project: string): string {
    if (this.store.roots.includes(project)) return project;
    const roots = [...new Set(this.store.roots.flatMap((root) => [root, ...rootsInWorktrees(root)]))];
    if (roots.includes(project)) return project;
    const [only, ...others] = roots.filter((root) => basename(root) === project);
    if (only !== undefined && others.length === 0) return only;
    throw httpError(
      'unknown-project',
      only === undefined ? 'MODEMX knows no such project.' : 'Several projects have that name.',
      'Run `handshake modemx status` in it once, and send the path that it prints.',
    );
  }

  private lineOf(root: string): Line {
    const line = this.lines.get(root) ?? { roster: [], sleepers: new Set() };
    this.lines.set(root, line);
    return line;
  }

  private worktreeOf(root: string): Worktree {
    const worktree = this.worktrees.get(root) ?? { live: new LiveFacts(root, this.context), shared: sharedRoot(root) };
    this.worktrees.set(root, worktree);
    return worktree;
  }

  private async factsOf(root: string): Promise<ProjectFacts> {
    const worktree = this.worktreeOf(root);
    const facts = await worktree.live.current();
    if (facts !== worktree.facts) {
      worktree.facts = facts;
      this.lineOf(worktree.shared).roster = facts.roster;
      if (facts.fault) this.warnOnce(facts.fault.message);
      this.announce(worktree.shared);
    }
    return facts;
  }

  /** A lone sender's frame is announced before its reply leaves; a crowd's frames are announced together. */
  private committed(root: string, events: number): void {
    const line = this.lineOf(root);
    for (const wake of line.sleepers) wake();
    if (events < CROWD.events) this.announce(root);
    else line.announcement ??= setTimeout(() => this.announce(root), CROWD.milliseconds);
  }

  private announce(root: string): void {
    const line = this.lineOf(root);
    clearTimeout(line.announcement);
    line.announcement = undefined;
    const waiting = waitingOf(this.store.ledger(root, this.context.now().toISOString()), line.roster);
    try {
      writeNotice(
        { root, environment: this.context },
        { version: STATE_VERSION, root, state: this.store.path, waiting },
      );
    } catch (error) {
      this.warnOnce(`${explain(error).problem}\nMessages are delivered, but not announced at boot.`);
    }
  }

  private warnOnce(message: string): void {
    if (message !== this.lastWarning) this.context.warn(message);
    this.lastWarning = message;
  }
}

export function stopping() {
  return httpError('stopping', 'MODEMX is stopping.', 'Send the request again once it runs.');
}
