import type { Operation } from '../operation';

export const CONVENTION_OPERATIONS: readonly Operation[] = [];
