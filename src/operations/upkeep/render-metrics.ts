import { ago, count } from '../../core/text/words';
import type { Metric } from '../../core/upkeep/metrics';
import { type Format, paragraphs, titledList } from '../format';
import type { Refreshed, RefreshedFile } from './refresh';
import type { Trusted } from './trust';

export function renderRefreshed({ now, files, metrics }: Refreshed, format: Format): string {
  return paragraphs(
    ...files.map((file) => format.text(describeRefresh(file))),
    titledList(
      format,
      'Metrics',
      metrics.map((metric) => format.text(describeMetric(metric, new Date(now)))),
    ),
  );
}

export function describeRefresh({ path, outcome, renewed, commits, rotted }: RefreshedFile): string {
  const said = {
    written: `Refreshed ${path}.`,
    queued: `The refresh of ${path} is queued.`,
    local: `Refreshed ${path} in local state; on this branch the file stays as it is, and boot has the new values.`,
    unchanged: `Nothing is new, so ${path} is unchanged${renewed ? ' and counts as fresh' : ''}.`,
  };
  return [
    said[outcome],
    !renewed && commits > 0 && `It keeps its age, with ${count(commits, 'commit')} since its last update.`,
    rotted > 0 && `It has ${count(rotted, 'rotted claim')}: run \`handshake check\`.`,
  ]
    .filter(Boolean)
    .join(' ');
}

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
