// Writes schemas/instance.schema.json from the catalogue: `npx tsx scripts/instance-schema.ts`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import {
  byCriterion,
  CONVENTION,
  CRITERIA,
  type Criterion,
  CRITERION_IDS,
  DISCLOSURES,
  FIELDS,
  namesOf,
  REQUIREMENTS,
  RESERVED_CRITERIA,
  ROLES,
} from '../src/core/convention/catalogue';

export const INSTANCE_SCHEMA_PATH = join(__dirname, '..', 'schemas', 'instance.schema.json');

/** The JSON Schema of an Instance's frontmatter, in its canonical spelling. */
export function instanceSchema(): string {
  const party = z.strictObject({
    role: z.enum(namesOf(ROLES)).check(z.describe(FIELDS.party.role)),
    id: z.string().check(z.describe(FIELDS.party.id)),
    ...optional(FIELDS.party, { represents: z.string() }),
  });
  const reserved = optional(RESERVED_CRITERIA, { 'budget-frame': z.unknown(), 'exit-conditions': z.unknown() });
  const names = z.array(z.enum([...CRITERION_IDS, ...namesOf(RESERVED_CRITERIA)]));
  const agentsRepresent = {
    if: { properties: { role: { const: 'agent' } } },
    then: { required: ['represents'] },
  };
  const instance = z.looseObject({
    convention: z.literal(CONVENTION.name).check(z.describe(FIELDS.top.convention)),
    convention_version: z.string().check(z.regex(/^\d+\.\d+\.\d+$/), z.describe(FIELDS.top.convention_version)),
    party: party.check(z.meta({ description: FIELDS.top.party, ...agentsRepresent })),
    ...optional(FIELDS.top, {
      criteria: z.strictObject({ ...byCriterion(criterion), ...reserved }),
      projections: z.catchall(z.object(optional(FIELDS.projections, { default: names })), names),
    }),
  });
  const title = `An Instance of the AI Handshake Convention ${CONVENTION.version}`;
  return `${JSON.stringify(z.toJSONSchema(instance.check(z.meta({ title })), { target: 'draft-7' }), undefined, 2)}\n`;
}

function criterion(id: Criterion) {
  const days = z.int().check(z.minimum(0));
  const { mandate, escalation, recording, 'data-use': dataUse } = FIELDS.value;
  const values: Partial<Record<Criterion, z.ZodMiniType>> = {
    mandate: z.looseObject({
      commit_up_to: z.string().check(z.regex(/^\d+(?:\.\d+)? [A-Z]{3}$/), z.describe(mandate.commit_up_to)),
      ...optional(mandate, { until: z.string().check(z.regex(/^\d{4}-\d\d-\d\d/)), revocable_by: z.string() }),
    }),
    'data-use': z.looseObject(optional(dataUse, { retain_days: days, train: z.boolean() })),
    escalation: z.looseObject(optional(escalation, { to: z.string(), when: z.array(z.string()) })),
    recording: z.looseObject(optional(recording, { recorded: z.boolean() })),
  };
  const fields = optional(FIELDS.criterion, {
    disclosure: z.enum(namesOf(DISCLOSURES)),
    requirement: z.enum(namesOf(REQUIREMENTS)),
    value: values[id] ?? z.unknown(),
    ...(id === 'sources' && { min_currency_days: days }),
  });
  return z.optional(z.strictObject(fields)).check(z.describe(CRITERIA[id].meaning));
}

/** Optional fields, each described by its meaning in the catalogue. */
function optional(meanings: Record<string, string>, fields: Record<string, z.ZodMiniType>) {
  const described = ([name, schema]: [string, z.ZodMiniType]) => [
    name,
    z.optional(schema).check(z.describe(meanings[name])),
  ];
  return Object.fromEntries(Object.entries(fields).map(described));
}

if (require.main === module) {
  mkdirSync(dirname(INSTANCE_SCHEMA_PATH), { recursive: true });
  writeFileSync(INSTANCE_SCHEMA_PATH, instanceSchema());
}
