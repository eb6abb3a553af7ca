import type { StoredAct } from './acts';
import type { Entry } from './entries';
import { weave } from './weave';

/**
 * A session's log without one thread's turns, and the acts that went. Only what another turn is known to need stays,
 * so a hook's copy of a reply or a turn that was taken back goes too.
 */
export function withoutThread(entries: readonly Entry[], thread: string): { kept: Entry[]; gone: StoredAct[] } {
  const { turns, head } = weave(entries);
  const others = turns.filter((turn) => turn.thread !== thread);
  if (others.length === turns.length) return { kept: [...entries], gone: [] };
  const began = turns.find((turn) => turn.thread === thread)?.at ?? '';
  // A summary of the conversation tells of all that came before it.
  const acts = others.flatMap((turn) => turn.acts).filter(({ kind, at }) => kind !== 'compacted' || at < began);
  const ids = new Set([...acts, ...others, ...others.flatMap(({ request }) => request ?? [])].map(({ id }) => id));
  const prompts = new Set(others.flatMap(({ request }) => request?.text ?? []));
  const gone: StoredAct[] = [];
  const isLast = turns.at(-1)?.thread === thread;
  const lastRead = entries.findLast((entry) => entry.type === 'read' && entry.serial === head.readings - 1);
  const kept = entries.flatMap((entry): Entry[] => {
    if (entry.type === 'took' || entry.type === 'steered') return entry.thread === thread ? [] : [entry];
    if (entry.type !== 'read' && entry.type !== 'event') return [entry];
    const stays = (act: StoredAct) =>
      ids.has(act.id) || (entry.type === 'event' && act.kind === 'said' && prompts.has(act.text));
    gone.push(...(entry.acts ?? []).filter((act) => !stays(act)));
    const left = (entry.acts ?? []).filter(stays);
    if (entry.type === 'event') return [{ ...entry, acts: left, touches: undefined }];
    const { waiting, ...reading } = entry.reading;
    const next = isLast ? { away: 'barred' as const } : entry === lastRead ? { waiting } : {};
    return [{ ...entry, acts: left, reading: { ...reading, ...next, partial: true } }];
  });
  return { kept, gone };
}
