import { setTimeout as pause } from 'node:timers/promises';
import { errorCode, explain } from '../../core/errors';
import { type Client, connect, findClient } from '../../io/modemx/client';
import { openProject } from '../../io/project';
import type { Context } from '../../operations/operation';
import type { ToView } from '../../webview/messages';

/** A long poll ends this often even without events, which is when a changed roster shows. */
const POLL_SECONDS = 3;
const MILLISECONDS = { betweenUpdates: 50, betweenLooks: 1000 };
const NOT_RUNNING = 'MODEMX is not running. Sessions and unread messages are kept.';

/** Pushes a project's events to the view as they happen, across restarts of the service. */
export class Feed {
  private cursor: { created: string; after: number } | undefined;
  private running: AbortController | undefined;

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
  }

  pause(): void {
    this.running?.abort();
  }

  private async run(start: boolean, signal: AbortSignal): Promise<void> {
    // Why a start failed stays on show until the service is found.
    let reason = NOT_RUNNING;
    for (let starts = start; !signal.aborted; starts = false) {
      let client: Client | undefined;
      try {
        const context = this.context();
        const project = await openProject(context.cwd, context, true);
        if (starts) (await connect(project, { dist: context.dist })).close();
        client = await findClient(project, { signal });
        if (client) await this.watch(client, signal);
      } catch (error) {
        reason = errorCode(error) === 'no-answer' && client ? NOT_RUNNING : explain(error).message;
      } finally {
        client?.close();
      }
      await this.rest(reason, signal);
    }
  }

  private async rest(reason: string, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    this.post({ type: 'disconnected', reason });
    await pause(MILLISECONDS.betweenLooks, undefined, { signal }).catch(() => undefined);
  }

  private async watch(client: Client, signal: AbortSignal): Promise<void> {
    let wait = 0;
    for (;;) {
      const { cursor } = this;
      const { created, events, status } = await client.watch(cursor?.after ?? 0, wait);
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
