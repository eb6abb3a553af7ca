import type { Contributions } from '../contributions';

export const CONTRIBUTIONS: Contributions = {};
