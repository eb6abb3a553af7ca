import { type Session, weave } from '../../core/record/weave';
import { entriesIn, type SessionLog } from './log';

let last: { readonly text: string; readonly session: Session } | undefined;

/** A session as its log stands now. At a turn's end every view asks for the same one, which is woven once. */
export function sessionIn(log: SessionLog): Session {
  const text = log.text();
  if (last?.text !== text) last = { text, session: weave(entriesIn(text)) };
  return last.session;
}
