import { type AlertLevel, describeAge } from '../../core/freshness/freshness';
import { count, DAY, HOUR, MINUTE } from '../../core/text/words';
import type { FileStatus } from '../../operations/freshness/age';
import type { Status } from '../../operations/session/status';

export interface Appearance {
  readonly text: string;
  /** For screen readers. */
  readonly label: string;
  /** The highest level among the stale files. */
  readonly alert: AlertLevel | undefined;
  /** One line for each file. */
  readonly details: readonly string[];
}

const LEVELS: readonly AlertLevel[] = ['high', 'medium', 'low'];

/** How the status bar shows a project at a given time. */
export function appearanceOf({ files, file, queued, health, paused }: Status, now: Date): Appearance {
  const own = files.find(({ path }) => path === file) ?? files.find(({ type }) => type === 'crew');
  const stale = files.filter((each) => isStaleAt(each, now));
  const alert = LEVELS.find((level) => stale.some((each) => each.level === level));
  const details = files.flatMap((each) => [`${each.path}: ${describe(each, now)}`, ...each.problems]);
  if (!own) return { text: '$(add) Handshake', label: 'Handshake: none in this project yet', alert, details };

  if (paused)
    return {
      text: '$(debug-pause) Handshake paused',
      label: 'Handshake: paused',
      alert: 'medium',
      details: ['Paused: nothing is captured or told in this project. Guards still hold.', ...details],
    };

  const others = stale.filter((each) => each !== own).length;
  const parts = [
    `${stale.includes(own) ? 'stale ' : ''}${own.updated ? shortAge(now.getTime() - Date.parse(own.updated)) : ''}`,
    own.commits > 0 && count(own.commits, 'commit'),
    own.rotted > 0 && count(own.rotted, 'false claim'),
    queued > 0 && `${queued} queued`,
    others > 0 && count(others, 'stale file'),
  ];
  const icon = alert || own.rotted > 0 || own.problems.length > 0 ? 'warning' : 'check';
  return {
    text: `$(${icon}) Handshake ${parts.filter(Boolean).join(' · ')}`,
    label: `Handshake: ${describe(own, now)}${others > 0 ? `, ${count(others, 'other stale file')}` : ''}`,
    alert,
    details: [...details, `Health ${health} of 100`],
  };
}

export function isStaleAt({ stale, staleAt }: FileStatus, now: Date): boolean {
  return stale || (staleAt !== null && Date.parse(staleAt) < now.getTime());
}

function describe(file: FileStatus, now: Date): string {
  const verdict = isStaleAt(file, now) ? `stale (${file.level})` : 'fresh';
  return file.updated
    ? `${verdict}, updated ${describeAge(new Date(file.updated), now, file.commits, file.rotted)}`
    : 'missing';
}

function shortAge(age: number): string {
  if (age < MINUTE) return 'now';
  if (age < HOUR) return `${Math.floor(age / MINUTE)}m`;
  return age < 2 * DAY ? `${Math.floor(age / HOUR)}h` : `${Math.floor(age / DAY)}d`;
}
