import type { z } from 'zod/mini';
import type { configSchema } from './schema';

/** What `.handshake/config.yaml` holds. Every key is optional; `DEFAULTS` has the values that then apply. */
export type Config = z.infer<typeof configSchema>;

export const CONFIG_PATH = '.handshake/config.yaml';
export const CONFIG_VERSION = 1;

/** Whether a path from the root is the config's, in any of the spellings that it is saved under. */
export function isConfigPath(path: string): boolean {
  return /^\.handshake\/config\.ya?ml$/i.test(path);
}

export const DEFAULTS = {
  budget: { tokens: 1500, lines: 200 },
  staleness: {
    crew: { hours: 24, level: 'medium' },
    brief: { hours: 12, level: 'high' },
    watched: { hours: 24, level: 'low' },
  },
  schedule: { refresh: '04:00', staleness: '04:30', brief: '06:00' },
} as const;
