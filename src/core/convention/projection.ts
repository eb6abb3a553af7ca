import { CONVENTION, type Criterion, CRITERION_IDS, type Role } from './catalogue';
import type { Declaration, Instance } from './instance';

/** An Instance cut down to what may leave, in the Convention's own shape. */
export interface Projection {
  readonly convention: string;
  readonly convention_version: string;
  readonly party: { readonly role: Role; readonly id?: string; readonly represents?: string };
  readonly criteria: Partial<Record<Criterion, Declaration & { readonly min_currency_days?: number }>>;
}

/** The default projection, or the least that the counterpart's requirements need. */
export function project(instance: Instance, counterpart?: Instance): Projection {
  const asked = counterpart ? askedBy(counterpart) : [];
  const wanted = counterpart ? asked : (instance.defaultProjection ?? CRITERION_IDS);
  const leaving = CRITERION_IDS.filter((id) => wanted.includes(id) && mayLeave(instance, id, asked));
  const { role, id, represents, criteria, minCurrencyDays } = instance;
  const entry = (name: Criterion) =>
    name === 'sources' ? { ...criteria[name], min_currency_days: minCurrencyDays } : criteria[name];
  return {
    convention: CONVENTION.name,
    convention_version: CONVENTION.version,
    party: leaving.includes('identity') ? { role, id, represents } : { role },
    criteria: Object.fromEntries(leaving.map((name) => [name, entry(name)])),
  };
}

/** The one rule for everything that leaves an Instance: projections, messages and prompts. */
export function mayLeave({ criteria }: Instance, id: Criterion, asked: readonly Criterion[]): boolean {
  const { disclosure } = criteria[id];
  return disclosure === 'open' || (disclosure === 'on-request' && asked.includes(id));
}

export function askedBy({ criteria }: Instance): Criterion[] {
  return CRITERION_IDS.filter((id) => criteria[id].requirement !== 'optional');
}
