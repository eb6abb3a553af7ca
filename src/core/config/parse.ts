import { isNode } from 'yaml';
import * as z from 'zod/mini';
import { isRecord } from '../data';
import { Lines } from '../text/lines';
import { parseYaml } from '../text/yaml';
import { type Config, CONFIG_VERSION } from './model';
import { configSchema } from './schema';

export interface ConfigProblem {
  readonly line: number;
  readonly message: string;
}

/** Reads a config. A faulty key is left out and reported, and the others still apply. */
export function parseConfig(text: string): { config: Config; problems: ConfigProblem[] } {
  const lines = new Lines(text);
  const yaml = parseYaml(text);
  if (!yaml.ok)
    return { config: {}, problems: [{ line: lines.position(yaml.span.start).line, message: yaml.message }] };
  if (yaml.value === null) return { config: {}, problems: [] };
  const value = asTyped(yaml.value, z.toJSONSchema(configSchema));
  if (!isRecord(value)) return { config: {}, problems: [{ line: 1, message: 'expected "name: value" lines' }] };
  if (typeof value.version === 'number' && value.version > CONFIG_VERSION) {
    return { config: {}, problems: [{ line: 1, message: `version ${value.version} needs a newer Handshake` }] };
  }

  const first = configSchema.safeParse(value);
  if (first.success) return { config: first.data, problems: [] };
  const problems = first.error.issues.map((issue) => {
    const nodes = issue.path.map((_, index) => yaml.tree.getIn(issue.path.slice(0, index + 1), true));
    const offset = nodes.findLast(isNode)?.range?.[0] ?? 0;
    return { line: lines.position(offset).line, message: `${issue.path.join('.')}: ${describe(issue)}` };
  });
  const faulty = new Set(first.error.issues.map(({ path }) => path[0]));
  const sound = Object.fromEntries(Object.entries(value).filter(([key]) => !faulty.has(key)));
  // One broken guard must not switch off the others.
  const isSound = (_: unknown, index: number) =>
    !first.error.issues.some(({ path }) => path[0] === 'guards' && path[1] === index);
  if (Array.isArray(value.guards)) sound.guards = value.guards.filter(isSound);
  return { config: configSchema.safeParse(sound).data ?? {}, problems };
}

const TYPE_NAMES: Record<string, string> = {
  object: 'keys with values',
  record: 'keys with values',
  array: 'a list',
  int: 'a whole number',
};

function describe(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return `expected ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
    case 'invalid_value':
      return `expected ${issue.values.join(', ')}`;
    case 'too_small':
      return `expected ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `expected at most ${issue.maximum}`;
    case 'invalid_union':
      return issue.errors.flat().map(describe).join(', or ');
    default:
      return issue.message;
  }
}

const WORDS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };

/** Forgives what people type: any letter case in keys and choices, quoted numbers, yes and no, empty keys. */
function asTyped(value: unknown, schema: unknown): unknown {
  if (!isRecord(schema)) return value;
  const options = (Array.isArray(schema.anyOf) ? (schema.anyOf as unknown[]) : [schema]).filter(isRecord);
  const option = (...types: string[]) =>
    options.find(({ type }) => [type].flat().some((name) => types.includes(String(name))));
  if (Array.isArray(value))
    return value.filter((entry) => entry !== null).map((entry) => asTyped(entry, option('array')?.items));
  if (isRecord(value)) {
    const { properties, additionalProperties } = option('object') ?? {};
    const known = isRecord(properties) ? properties : {};
    const entries = Object.entries(value).filter(([, entry]) => entry !== null);
    return Object.fromEntries(
      entries.map(([key, entry]) => {
        const name = key.trim().toLowerCase();
        return Object.hasOwn(known, name)
          ? [name, asTyped(entry, known[name])]
          : [key, asTyped(entry, additionalProperties)];
      }),
    );
  }
  if (option('array') && options.length === 1) return asTyped([value], schema);
  if (typeof value === 'number') return option('number', 'integer') || !option('string') ? value : String(value);
  if (typeof value !== 'string') return value;
  const word = value.trim().toLowerCase();
  if (option('boolean') && Object.hasOwn(WORDS, word)) return WORDS[word];
  if (options.some((choice) => Array.isArray(choice.enum))) return word;
  return !option('string') && /^\d+(?:\.\d+)?$/.test(word) ? Number(word) : value.trim();
}
