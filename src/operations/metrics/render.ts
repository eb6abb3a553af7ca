import type { Metric } from '../../core/metrics/metrics';
import { ago } from '../../core/text/words';
import { type Format, paragraphs, titledList } from '../format';
import type { Trusted } from './trust';

/** "Specs: 12", and for one that failed, the age of its value and the cause. */
export function describeMetric({ name, value, at, cause }: Omit<Metric, 'history'>, now: Date): string {
  if (value === null) return `${name}: no value (${cause ?? 'not read yet'})`;
  if (cause === null) return `${name}: ${value}`;
  return `${name}: ${value} (stale${at === null ? '' : `, read ${ago(now.getTime() - Date.parse(at))}`}: ${cause})`;
}

export function renderTrusted({ entries, outcome }: Trusted, format: Format): string {
  const list = (title: string, trusted: boolean) =>
    titledList(
      format,
      title,
      entries
        .filter((entry) => entry.trusted === trusted)
        .map(({ name, action }) => `${format.text(name)}: ${format.code(action)}`),
    );
  const closing = {
    approved: `Run ${format.code('handshake refresh')} to read them. An entry that changes needs approval again.`,
    unchanged: entries.length === 0 && 'The config has no command, URL or outside file to approve.',
    waiting: `Nothing was approved. To approve these, run ${format.code('handshake trust --yes')}.`,
    revoked: 'This folder has no approvals any more.',
  };
  return paragraphs(list('Trusted in this folder', true), list('Waiting for approval', false), closing[outcome]);
}
