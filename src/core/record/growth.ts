import { shortHash } from '../text/hash';
import type { Session } from './weave';

/** Names a session as it once stood, so that one can tell later whether it has only grown. */
export interface Stage {
  readonly length: number;
  readonly digest: string;
  /** When its last turn but one began. Replies may still be added to the turns from there on. */
  readonly since: string;
}

export function stageOf(session: Session): Stage {
  const outline = outlineOf(session);
  return { length: outline.length, digest: shortHash(outline), since: session.turns.at(-2)?.at ?? '' };
}

/** The time before which a session is as it was at `stage`. Empty when something was taken back or put in between. */
export function unchangedUntil(session: Session, stage: Stage | undefined): string {
  return stage && shortHash(outlineOf(session).slice(0, stage.length)) === stage.digest ? stage.since : '';
}

const outlines = new WeakMap<Session, string>();

/** Without replies and ends, which a hook brings first and the transcript replaces a turn later. */
function outlineOf(session: Session): string {
  const { turns, heard = [] } = session;
  let outline = outlines.get(session);
  if (outline !== undefined) return outline;
  outline = String(heard.length);
  for (const { who, at, request, acts } of turns) {
    outline += `|${who} ${at} ${request?.id ?? ''}`;
    for (const { kind, id } of acts) if (kind !== 'replied' && kind !== 'ended') outline += ` ${id}`;
  }
  outlines.set(session, outline);
  return outline;
}
