import type { Operation } from '../operation';

export const PROFILE_OPERATIONS: readonly Operation[] = [];
