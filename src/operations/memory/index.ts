import type { Operation } from '../operation';
import { LESSON_OPERATIONS } from './lessons-index';
import { RECORD_OPERATIONS } from './record-operations';

export const MEMORY_OPERATIONS: readonly Operation[] = [...LESSON_OPERATIONS, ...RECORD_OPERATIONS];
