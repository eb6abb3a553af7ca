import { posix, win32 } from 'node:path';
import type { Config } from '../config/model';
import { fromInline, toInline } from '../text/inline';

export type MetricEntry = NonNullable<Config['metrics']>[string];

/** A metric as it stands. One whose last reading failed has a `cause`, and keeps the value from before. */
export interface Metric {
  readonly name: string;
  readonly value: string | null;
  /** When the value was last read. */
  readonly at: string | null;
  readonly cause: string | null;
  /** The latest changes of the value, oldest first. */
  readonly history: readonly { readonly at: string; readonly value: string }[];
}

export type Reading = { readonly value: string } | { readonly cause: string };

const CHANGES_KEPT = 60;
const NO_VALUE = 'no value';

export function withReading(metric: Metric, reading: Reading, now: Date): Metric {
  if ('cause' in reading) return { ...metric, cause: reading.cause };
  const change = { at: now.toISOString(), value: reading.value };
  const changed = metric.history.at(-1)?.value !== reading.value;
  const history = changed ? [...metric.history.slice(1 - CHANGES_KEPT), change] : metric.history;
  return { ...metric, ...change, cause: null, history };
}

/** Its line in Current State. The age is a date, so that the line stays true and stays the same. */
export function metricLine({ name, value, at, cause }: Metric): string {
  const since = at === null ? '' : `, as of ${at.slice(0, 10)} ${at.slice(11, 16)} UTC`;
  const mark = cause === null ? '' : value === null ? ` (${cause})` : ` (stale${since}: ${cause})`;
  return `- ${toInline(`${name}: ${value ?? NO_VALUE}${mark}`)}`;
}

/** What Current State says of a metric, for a clone that has not read it yet. `dated` is the file's own date. */
export function metricInLines(name: string, lines: readonly string[], dated: string | null): Metric {
  const empty = { name, value: null, at: null, cause: null, history: [] };
  const lead = `${name}: `;
  const said = lines
    .map((line) => fromInline(line.replace(/^[-*+] /, '')))
    .find((line) => line.startsWith(lead))
    ?.slice(lead.length);
  if (!said || said.startsWith(NO_VALUE)) return empty;
  const [, value = said, day, time, cause] = /^(.*?) \(stale(?:, as of (\S+) (\S+) UTC)?: (.*)\)$/.exec(said) ?? [];
  const at = day ? `${day}T${time}:00.000Z` : dated;
  return { name, value, at, cause: cause ?? null, history: at === null ? [] : [{ at, value }] };
}

/** "+2", "-0.5" or "was 1.2.0": the change since a time, or since the first reading after it. */
export function describeChange({ value, history }: Metric, since: string | undefined): string | undefined {
  const before = (history.findLast(({ at }) => since !== undefined && at <= since) ?? history[0])?.value;
  if (before === undefined || value === null || before === value) return undefined;
  const [from, to] = [before, value].map((text) => /^(\D{0,3}?)(-?\d+(?:,\d{3})*(?:\.\d+)?)(\D*)$/.exec(text));
  if (!from || !to || from[1] !== to[1] || from[3] !== to[3]) return `was ${before}`;
  const amount = (match: RegExpExecArray) => Number(match[2]?.replaceAll(',', ''));
  const difference = Number((amount(to) - amount(from)).toFixed(6));
  return `${difference > 0 ? '+' : ''}${difference}, was ${before}`;
}

/** What the user must approve before an entry is read, in words; undefined for a shared file of the project. */
export function approvalFor({ run, url, file, count, path }: MetricEntry, isPrivate = false): string | undefined {
  const part = path === undefined ? '' : `, path ${JSON.stringify(path)}`;
  if (run !== undefined) return `run ${JSON.stringify(run)}${part}`;
  if (url !== undefined) return `call ${JSON.stringify(url)}${part}`;
  if (file !== undefined) return isPrivate || leavesProject(file) ? `read ${JSON.stringify(file)}${part}` : undefined;
  return leavesProject(count ?? '') ? `count ${JSON.stringify(count)}` : undefined;
}

/** The address, if it is HTTP on this machine. */
export function loopbackUrl(address: string): URL | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const isLocal = url && /^https?:$/.test(url.protocol) && /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(url.hostname);
  return isLocal ? url : undefined;
}

function leavesProject(path: string): boolean {
  return win32.isAbsolute(path) || /^(?:~|\.\.)(?:\/|$)/.test(posix.normalize(path.replaceAll('\\', '/')));
}
