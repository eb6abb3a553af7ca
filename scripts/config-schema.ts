import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { CODES } from '../src/core/check/codes';
import { configSchema } from '../src/core/config/schema';

export const CONFIG_SCHEMA_PATH = join(__dirname, '..', 'schemas', 'config.schema.json');

/** The JSON Schema of `.handshake/config.yaml`, from the definition that the product itself reads it with. */
export function configJsonSchema(): string {
  const { $schema, ...schema } = z.toJSONSchema(configSchema, {
    target: 'draft-7',
    // What the definition says in code, which has no JSON Schema of its own.
    override({ jsonSchema, path }) {
      const keys = path.filter((key) => key !== 'properties').join('.');
      if (keys === 'metrics.additionalProperties') {
        jsonSchema.oneOf = ['count', 'file', 'run', 'url'].map((source) => ({ required: [source] }));
      }
      if (keys === 'check.severity' && jsonSchema.additionalProperties) {
        const level = jsonSchema.additionalProperties as object;
        const codes = Object.entries(CODES).map(([code, { summary }]) => [code, { ...level, description: summary }]);
        jsonSchema.properties = Object.fromEntries(codes);
      }
    },
  });
  return `${JSON.stringify({ $schema, title: 'Handshake config', ...schema }, undefined, 2)}\n`;
}

if (require.main === module) writeFileSync(CONFIG_SCHEMA_PATH, configJsonSchema());
