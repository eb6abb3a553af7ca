import type { Operation } from '../operation';
import { LESSON_OPERATIONS } from './lessons-index';

export const MEMORY_OPERATIONS: readonly Operation[] = [...LESSON_OPERATIONS];
