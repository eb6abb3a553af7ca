import type { Operation } from '../operation';

export const AGENT_OPERATIONS: readonly Operation[] = [];
