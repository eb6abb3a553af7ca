import { Cron } from 'croner';
import { type Config, DEFAULTS } from '../config/model';
import { DAY } from '../text/words';

/** In the order in which they run when several are due. */
export const JOBS = ['refresh', 'staleness', 'brief'] as const;
export type Job = (typeof JOBS)[number];

export interface Daily {
  readonly hour: number;
  readonly minute: number;
  /** Undefined for the machine's. */
  readonly timezone: string | undefined;
}

/** Undefined for a job that is turned off. */
export function timeOf({ schedule, timezone }: Config, job: Job): Daily | undefined {
  const time = schedule?.[job] ?? DEFAULTS.schedule[job];
  if (time === false) return undefined;
  const [hour = 0, minute = 0] = time.split(':').map(Number);
  return { hour, minute, timezone };
}

export function clockOf({ hour, minute }: Daily): string {
  return [hour, minute].map((part) => String(part).padStart(2, '0')).join(':');
}

/**
 * The last time that a daily job was due, and the next. A time that a clock change skips comes right after the
 * change, and one that it repeats counts once.
 */
export function slotsAround({ hour, minute, timezone }: Daily, now: Date): { last: Date; next: Date } {
  const slots = new Cron(`${minute} ${hour} * * *`, { timezone }).nextRuns(5, new Date(now.getTime() - 2.5 * DAY));
  return { last: slots.findLast((slot) => slot <= now) ?? now, next: slots.find((slot) => slot > now) ?? now };
}
