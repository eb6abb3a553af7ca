import type { Operation } from '../operation';

export const FACT_OPERATIONS: readonly Operation[] = [];
