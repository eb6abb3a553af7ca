import { setTimeout as pause } from 'node:timers/promises';
import { errorCode, explain } from '../../core/errors';
import { type Client, connect, findClient } from '../../io/modemx/client';
import { openProject, type Project } from '../../io/project';
import type { Context } from '../../operations/operation';
import type { Cause, ToView } from '../../webview/messages';

/** A long poll ends this often even without events, which is when a changed roster shows. */
const POLL_SECONDS = 3;
const MILLISECONDS = { betweenUpdates: 50, betweenLooks: 1000, overdue: 5000 };
const STOPPED = { cause: 'stopped', reason: 'MODEMX is not running. Sessions and unread messages are kept.' } as const;

/** Pushes a project's events to the view as they happen, across restarts of the service. */
export class Feed {
  private cursor: { created: string; after: number } | undefined;
  private running: AbortController | undefined;
  /** The service's process, when it last answered. */
  private pid: number | undefined;

  constructor(
    private readonly context: () => Context,
    private readonly post: (message: ToView) => void,
  ) {}

  /** `start`: whether to start the service if none runs. It is never started again unasked, so that `stop` holds. */
  follow({ start = false, afresh = false } = {}): void {
    this.pause();
    if (afresh) this.cursor = undefined;
    this.running = new AbortController();
    void this.run(start, this.running.signal);
    void this.watchConfig(this.running.signal);
  }

  pause(): void {
    this.running?.abort();
  }

  private async run(start: boolean, signal: AbortSignal): Promise<void> {
    // Why a start failed stays on show until the service is found.
    let absence: { cause: Cause; reason: string } = STOPPED;
    for (let starts = start; !signal.aborted; starts = false) {
      let client: Client | undefined;
      let hung: typeof absence | undefined;
      const attempt = new AbortController();
      try {
        const project = await this.project();
        if (starts) (await connect(project, { dist: this.context().dist })).close();
        client = await findClient(project, { signal: AbortSignal.any([signal, attempt.signal]) });
        if (client) await this.watch(client, signal, () => attempt.abort());
      } catch (error) {
        const isSilent = errorCode(error) === 'no-answer';
        if (client && (isSilent || attempt.signal.aborted)) {
          // Only another look tells a service that has ended from one that hangs.
          absence = STOPPED;
          await pause(MILLISECONDS.betweenUpdates);
          continue;
        }
        if (isSilent) hung = { cause: 'hung', reason: this.whyHung() };
        else absence = { cause: 'failed', reason: explain(error).message };
      } finally {
        client?.close();
      }
      await this.report(hung ?? absence, signal);
    }
  }

  private async report(absence: { cause: Cause; reason: string }, signal: AbortSignal): Promise<void> {
    if (!signal.aborted) this.post({ type: 'disconnected', ...absence });
    await rest(signal);
  }

  private whyHung(): string {
    const process = this.pid === undefined ? 'its process' : `its process (${this.pid})`;
    return `MODEMX is running but does not answer. If that lasts, end ${process} and start it again. No accepted message is lost.`;
  }

  /** The service goes on with the defaults when the config has a fault, so only the config itself can tell. */
  private async watchConfig(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const project = await this.project().catch(() => undefined);
      this.post({ type: 'config', fault: project?.configError?.message });
      await rest(signal);
    }
  }

  private project(): Promise<Project> {
    const context = this.context();
    return openProject(context.cwd, context, true);
  }

  private async watch(client: Client, signal: AbortSignal, giveUp: () => void): Promise<void> {
    let wait = 0;
    for (;;) {
      const { cursor } = this;
      // The first reply holds the whole history, and may take its time.
      const overdue = cursor && setTimeout(giveUp, wait * 1000 + MILLISECONDS.overdue);
      const { created, events, status } = await client
        .watch(cursor?.after ?? 0, wait)
        .finally(() => clearTimeout(overdue));
      this.pid = client.service.pid;
      signal.throwIfAborted();
      if (cursor && cursor.created !== created) {
        this.cursor = undefined;
        continue;
      }
      this.cursor = { created, after: events.at(-1)?.id ?? cursor?.after ?? 0 };
      this.post({ type: 'update', reset: !cursor, events, status, port: client.service.port });
      wait = POLL_SECONDS;
      await pause(MILLISECONDS.betweenUpdates, undefined, { signal });
    }
  }
}

function rest(signal: AbortSignal): Promise<void> {
  return pause(MILLISECONDS.betweenLooks, undefined, { signal }).catch(() => undefined);
}
