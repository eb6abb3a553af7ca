import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { explain, quietly } from '../../core/errors';
import { apply, emptyLedger, type Ledger } from '../../core/modemx/ledger';
import { mergeLedger, takeIn } from '../../core/modemx/merge';
import type { ProtocolEvent } from '../../core/modemx/model';
import { type Ledgers, parseSnapshot, printBatch, printSnapshot, replayLog } from '../../core/modemx/stored';
import { decode } from '../../core/text/encoding';
import { sharedRoot } from '../crew/worktrees';
import { listFolder, replaceFile } from '../files';
import { Log, syncFolder } from './log';
import { snapshotPath } from './notice';
import { OWNER_ONLY, readPrivate } from './private-file';

/** The log is folded into the snapshot once it has twice its size, so each event pays a constant share of that. */
const SMALLEST_FOLDED_LOG = 2 ** 20;
const MOST_TURNS = 4;

export interface StoreListener {
  /** A project's new events are on disk; their replies have not left yet. */
  committed(root: string, events: number): void;
  warn(message: string): void;
}

interface Batch {
  readonly events: Map<string, ProtocolEvent[]>;
  readonly durable: Promise<void>;
}

/**
 * The ledgers on disk: a snapshot, and a log of the events since. Events that arrive together share one
 * write and one sync. Both are in the user's folder, since a restart of the machine may clear the state file, which is
 * a copy of the snapshot. Only one process may have a store open.
 */
export class Store {
  /** The roots whose ledgers took in those of their worktrees when the store was opened. */
  readonly joined: readonly string[];
  private readonly snapshotPath: string;
  private ledgers: Ledgers;
  private log: Log | undefined;
  private logBytes = 0;
  private foldAt = SMALLEST_FOLDED_LOG;
  private batch: Batch | undefined;
  private recorded = 0;

  constructor(
    /** The state file. */
    readonly path: string,
    home: string,
    private readonly listener: StoreListener,
  ) {
    this.snapshotPath = snapshotPath(home, path);
    this.ledgers = load(this.snapshotPath);
    // Version 1 kept its log beside the state file, and an older install may have run since.
    const oldLog = `${path}.log`;
    if (!fs.existsSync(this.snapshotPath) || fs.existsSync(oldLog)) takeIn(this.ledgers, load(path));
    else readPrivate(path);
    for (const file of [path, this.snapshotPath]) removeLeftovers(file);
    this.fold();
    fs.rmSync(oldLog, { force: true });
    // Only now that the log is empty: replayed after a crash, it would bring a merged ledger back.
    this.joined = this.joinWorktrees();
    if (this.joined.length > 0) this.fold();
  }

  get roots(): string[] {
    return [...this.ledgers.projects.keys()];
  }

  /** Not to be kept across an `await`: a failed write replaces it. */
  ledger(root: string, at: string): Ledger {
    const known = this.ledgers.projects.get(root);
    if (known) return known;
    const ledger = emptyLedger(at);
    this.ledgers.projects.set(root, ledger);
    return ledger;
  }

  record(root: string, event: ProtocolEvent): void {
    apply(this.ledger(root, event.at), event);
    this.batch ??= this.startBatch();
    this.recorded += 1;
    const events = this.batch.events.get(root);
    if (events) events.push(event);
    else this.batch.events.set(root, [event]);
  }

  /** Resolves when everything recorded so far is on disk, or has been undone. */
  durable(): Promise<void> | undefined {
    return this.batch?.durable;
  }

  /** Writes its files again if something, such as a cleaner of the temporary folder, has removed one. */
  restoreFiles(): void {
    if (!this.batch && ![this.path, this.snapshotPath, this.logPath].every((file) => fs.existsSync(file))) this.fold();
  }

  async close(): Promise<void> {
    while (this.batch) await this.batch.durable.catch(() => undefined);
    if (fs.existsSync(dirname(this.path))) this.tryToFold();
    this.closeLog();
  }

  private get logPath(): string {
    return `${this.snapshotPath}.log`;
  }

  private startBatch(): Batch {
    const events = new Map<string, ProtocolEvent[]>();
    return { events, durable: this.gather().then(() => this.commit(events)) };
  }

  /** Lasts while each turn of the event loop brings more events, so that a lone sender waits for nobody. */
  private async gather(): Promise<void> {
    for (let turn = 0, seen = -1; turn < MOST_TURNS && seen !== this.recorded; turn++) {
      seen = this.recorded;
      await nextTurn();
    }
  }

  private commit(events: Batch['events']): void {
    this.batch = undefined;
    const data = Buffer.from([...events].map(([root, list]) => printBatch(root, list)).join(''));
    try {
      (this.log ?? this.openLog()).append(data);
    } catch (error) {
      this.undo();
      throw explain(error, this.logPath);
    }
    this.logBytes += data.length;
    if (this.logBytes > this.foldAt) this.tryToFold();
    for (const [root, { length }] of events) this.listener.committed(root, length);
  }

  /** Goes back to what is on disk. If even that fails, memory and disk disagree, and only a restart is safe. */
  private undo(): void {
    try {
      this.closeLog();
      this.openLog();
      this.ledgers = load(this.snapshotPath);
    } catch (error) {
      this.listener.warn(explain(error, this.path).message);
      process.exit(2);
    }
  }

  /** Version 1 kept a ledger for each worktree. */
  private joinWorktrees(): string[] {
    const { projects } = this.ledgers;
    const linked = [...projects].filter(([root]) => sharedRoot(root) !== root);
    for (const [root, ledger] of linked) {
      const shared = sharedRoot(root);
      const main = projects.get(shared);
      if (main) mergeLedger(main, ledger);
      else projects.set(shared, ledger);
      projects.delete(root);
    }
    return linked.map(([root]) => sharedRoot(root));
  }

  /** A crash before the log is emptied is harmless, since replaying skips what the snapshot holds. */
  private fold(): void {
    const snapshot = printSnapshot(this.ledgers);
    // Without a snapshot, a log that is left over must never meet the new one.
    if (!fs.statSync(this.snapshotPath, { throwIfNoEntry: false })?.size) fs.rmSync(this.logPath, { force: true });
    replaceFile(this.snapshotPath, snapshot, OWNER_ONLY);
    syncFolder(dirname(this.snapshotPath));
    this.closeLog();
    this.logBytes = 0;
    this.foldAt = Math.max(SMALLEST_FOLDED_LOG, 2 * snapshot.length);
    this.openLog();
    replaceFile(this.path, snapshot, OWNER_ONLY, false);
  }

  /** The log holds everything, so a failure loses nothing. */
  private tryToFold(): void {
    try {
      this.fold();
    } catch (error) {
      this.foldAt *= 2;
      this.listener.warn(explain(error, this.path).message);
    }
  }

  /** Cuts off whatever follows the last commit. */
  private openLog(): Log {
    return (this.log = new Log(this.logPath, this.logBytes));
  }

  private closeLog(): void {
    this.log?.close();
    this.log = undefined;
  }
}

function load(path: string): Ledgers {
  const bytes = readPrivate(path);
  const log = readPrivate(`${path}.log`);
  const text = bytes === undefined ? '' : (decode(bytes)?.text ?? 'binary');
  // Removing the snapshot starts afresh, and a log means nothing without it.
  if (text.trim() === '') return { projects: new Map(), other: {} };
  const ledgers = parseSnapshot(text, path);
  replayLog(ledgers, log?.toString() ?? '', `${path}.log`);
  return ledgers;
}

/** The half-written snapshots of a service that was killed. */
function removeLeftovers(path: string): void {
  const prefix = `.${basename(path)}.`;
  for (const name of listFolder(dirname(path))) {
    // Another user's cannot be removed, and does no harm.
    if (name.startsWith(prefix) && /^[a-z\d]+\.tmp$/.test(name.slice(prefix.length)))
      quietly(() => fs.unlinkSync(join(dirname(path), name)));
  }
}
