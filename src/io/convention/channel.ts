import type { Phase } from '../../core/convention/messages';
import { type Envelope, seal, unseal } from '../../core/convention/wire';
import { GUEST } from '../../core/modemx/model';
import type { Environment } from '../environment';
import { connect, refusalError } from '../modemx/client';
import type { OpenRun } from './store';

/** The line between two parties, over MODEMX. */
export interface Channel {
  send(envelope: Envelope, phase: Phase): Promise<void>;
  /** Waits up to `seconds` for messages, and acknowledges them once `keep` has returned. */
  listen(seconds: number, keep: (envelopes: readonly Envelope[], sentAt: string) => void): Promise<void>;
  close(): void;
}

export async function openChannel(
  run: OpenRun,
  environment: Environment & { readonly dist: string; readonly signal?: AbortSignal },
): Promise<Channel> {
  const { dist, signal } = environment;
  const client = await connect({ root: run.venue, environment }, { dist, signal });
  const [me, them] = [GUEST + run.as, GUEST + run.with];
  const topic = `convention ${[run.as, run.with].sort().join(' + ')}`;
  return {
    async send(envelope, phase) {
      const frame = { from: me, to: them, topic, phase, payload: seal(envelope), verify: false, transient: true };
      const reply = await client.send(frame);
      if (!reply.ack) throw refusalError(reply);
    },
    async listen(seconds, keep) {
      const { frames } = await client.inbox({ as: me, topic, wait: seconds });
      const theirs = frames.filter(({ from }) => from === them);
      const latest = theirs.at(-1);
      if (latest) {
        keep(
          theirs.flatMap(({ payload }) => unseal(payload) ?? []),
          latest.at,
        );
      }
      await client.acknowledge(
        me,
        frames.map(({ id }) => id),
      );
    },
    close: () => client.close(),
  };
}
