import type { Operation } from '../operation';

export const UPKEEP_OPERATIONS: readonly Operation[] = [];
