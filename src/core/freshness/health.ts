import { count } from '../text/words';
import type { AlertLevel } from './freshness';

export interface Health {
  /** 0 to 100. */
  readonly score: number;
  /** The largest first. They add up to exactly what the score lacks. */
  readonly losses: readonly { readonly points: number; readonly cause: string }[];
}

const STALE_POINTS: Record<AlertLevel, number> = { low: 5, medium: 15, high: 25 };
const ROT_POINTS = 5;

export function judgeHealth(
  files: readonly { path: string; stale: boolean; level: AlertLevel; rotted: number }[],
): Health {
  const faults = files.flatMap(({ path, stale, level, rotted }) => [
    ...(stale ? [{ points: STALE_POINTS[level], cause: `${path} is stale (${level})` }] : []),
    ...(rotted > 0 ? [{ points: rotted * ROT_POINTS, cause: `${path} has ${count(rotted, 'false claim')}` }] : []),
  ]);
  let score = 100;
  const losses = faults
    .sort((a, b) => b.points - a.points)
    .map(({ points, cause }) => {
      const lost = Math.min(points, score);
      score -= lost;
      return { points: lost, cause };
    });
  return { score, losses: losses.filter(({ points }) => points > 0) };
}
