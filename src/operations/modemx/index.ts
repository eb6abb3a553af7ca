import type { Operation } from '../operation';

export const MODEMX_OPERATIONS: readonly Operation[] = [];
