import { toInline } from '../../core/text/inline';
import { SessionLog, type Store } from '../../io/record/log';
import { listState } from '../../io/store/state';

/** What the latest sessions were told. */
export interface Tally {
  /** How many were told anything. */
  readonly sessions: number;
  /** In how many of them a model was given this text. */
  timesTold(text: string): number;
  /** All that each was told, by its log's key and time. */
  readonly texts: ReadonlyMap<string, string>;
}

const LATEST = 30;

/** Only the logs that have changed since `before` are read. */
export function tallyOf(store: Store, before?: Tally): Tally {
  const logs = listState(store, 'record')
    .map((file) => ({ key: file.name, time: file.modified() ?? 0 }))
    .sort((a, b) => b.time - a.time)
    .slice(0, LATEST);
  const read = (key: string) =>
    new SessionLog(store, key)
      .entries()
      .flatMap((entry) => (entry.type === 'told' ? entry.told.map(({ text }) => text) : []))
      .join('\n');
  const texts = new Map(
    logs.map(({ key, time }) => [`${key} ${time}`, before?.texts.get(`${key} ${time}`) ?? read(key)]),
  );
  const told = [...texts.values()].filter(Boolean);
  return {
    sessions: told.length,
    timesTold: (text) => told.filter((all) => all.includes(text) || all.includes(toInline(text))).length,
    texts,
  };
}
