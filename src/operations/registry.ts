import { ASSISTANT_OPERATIONS } from './assistants';
import { BRIEF_OPERATIONS } from './brief';
import { CHECK_OPERATIONS } from './check';
import { CONVENTION_OPERATIONS } from './convention';
import { CREW_OPERATIONS } from './crew';
import { THREAD_OPERATIONS } from './threads';
import { HISTORY_OPERATIONS } from './history';
import { MEMORY_OPERATIONS } from './memory';
import { METRIC_OPERATIONS } from './metrics';
import { MODEMX_OPERATIONS } from './modemx';
import type { Operation } from './operation';
import { PROFILE_OPERATIONS } from './profile';
import { REVIEW_OPERATIONS } from './review';
import { RULE_OPERATIONS } from './rules';
import { SCHEDULE_OPERATIONS } from './schedule';
import { SESSION_OPERATIONS } from './session';
import { WHY_OPERATIONS } from './why';

/** Every operation, by the job that it belongs to. */
export const OPERATION_GROUPS: Readonly<Record<string, readonly Operation[]>> = {
  Sessions: [...SESSION_OPERATIONS, ...THREAD_OPERATIONS, ...WHY_OPERATIONS, ...CREW_OPERATIONS],
  'Rules and proposals': [...RULE_OPERATIONS, ...REVIEW_OPERATIONS],
  Memory: MEMORY_OPERATIONS,
  Checking: CHECK_OPERATIONS,
  Upkeep: [...BRIEF_OPERATIONS, ...METRIC_OPERATIONS, ...SCHEDULE_OPERATIONS, ...HISTORY_OPERATIONS],
  Assistants: ASSISTANT_OPERATIONS,
  Profile: PROFILE_OPERATIONS,
  Messages: MODEMX_OPERATIONS,
  Convention: CONVENTION_OPERATIONS,
};

export const OPERATIONS: readonly Operation[] = Object.values(OPERATION_GROUPS).flat();

export function operationNamed(name: string): Operation {
  const operation = OPERATIONS.find((candidate) => candidate.name === name);
  if (!operation) throw new Error(`There is no operation "${name}".`);
  return operation;
}
