/** Narrows parsed JSON or YAML to a mapping. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The parsed value, or undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  if (text === '') return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The first of the named fields that holds text. */
export function field(value: unknown, ...names: string[]): string | undefined {
  if (!isRecord(value)) return undefined;
  return names.map((name) => value[name]).find((text): text is string => typeof text === 'string' && text !== '');
}

/** The value at a path of keys, if there is one. */
export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((outer, key) => (isRecord(outer) ? outer[key] : undefined), value);
}

/** The mappings in a list; none when it is no list. */
export function records(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}
