import type { Reply } from '../../core/assistants/event';
import type { Heard } from '../../core/profile/hearing';
import type { ChatMemory } from '../turn/memory';
import type { Turn } from '../turn/turn';

/** What is done once for a message, however often Retry sends it. */
export interface Once {
  /** Retry drops the earlier result, and at a chat's first message the session's id with it. */
  opened?: Pick<ChatMemory, 'session' | 'boot'>;
  heard?: Heard;
  rules?: Reply;
  /** What the record answered to the request. It offers each thing once. */
  told?: Reply;
}

/** The latest message of each session. */
const latest = new Map<string | undefined, { identity: string; once: Once }>();

/**
 * The editor does not say that a turn is a retry. It is one when it has the words and the place of its session's latest
 * message, or, in a chat that has no session yet, of the window's latest.
 */
export function onceFor({ memory: { folder, session }, history, request }: Turn): Once {
  const identity = JSON.stringify([folder, history.length, request.command, request.prompt]);
  const last = latest.get(session);
  const once = last?.identity === identity ? last.once : {};
  latest.delete(undefined);
  latest.set(session, { identity, once });
  return once;
}
