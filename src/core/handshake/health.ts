import type { AlertLevel } from './freshness';

export interface Health {
  /** 0 to 100. */
  readonly score: number;
  readonly losses: readonly { readonly points: number; readonly cause: string }[];
}

const STALE_POINTS: Record<AlertLevel, number> = { low: 5, medium: 15, high: 25 };
const ROT_POINTS = 5;

export function judgeHealth(
  files: readonly { path: string; stale: boolean; level: AlertLevel; rotted: number }[],
): Health {
  const losses = files.flatMap(({ path, stale, level, rotted }) => [
    ...(stale ? [{ points: STALE_POINTS[level], cause: `${path} is stale (${level})` }] : []),
    ...(rotted > 0 ? [{ points: rotted * ROT_POINTS, cause: `${path} has rotted claims: ${rotted}` }] : []),
  ]);
  return { score: Math.max(0, 100 - losses.reduce((sum, { points }) => sum + points, 0)), losses };
}
