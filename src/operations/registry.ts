import { AGENT_OPERATIONS } from './agents';
import { CONVENTION_OPERATIONS } from './convention';
import { CYCLE_OPERATIONS } from './cycle';
import { FACT_OPERATIONS } from './facts';
import { MODEMX_OPERATIONS } from './modemx';
import type { Operation } from './operation';
import { PROFILE_OPERATIONS } from './profile';
import { UPKEEP_OPERATIONS } from './upkeep';

/** Every operation, by the job that it belongs to. */
export const OPERATION_GROUPS: Readonly<Record<string, readonly Operation[]>> = {
  Sessions: CYCLE_OPERATIONS,
  Checking: FACT_OPERATIONS,
  Upkeep: UPKEEP_OPERATIONS,
  Assistants: AGENT_OPERATIONS,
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
