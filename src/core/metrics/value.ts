import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { excerpt, redact, redactUnder } from '../text/secrets';
import { flatten } from '../text/words';
import { parseYaml } from '../text/yaml';
import type { Reading } from './metrics';

const MAX_VALUE_LENGTH = 120;

/** The value in what a file, a command or a URL gave: the one at `path`, or else the last line. */
export function valueIn(text: string, path: string | undefined, fileName = ''): Reading {
  if (path === undefined)
    return asReading(
      redact(text)
        .split(/[\r\n]+/)
        .findLast((line) => flatten(line) !== '') ?? '',
    );
  const data = parseData(asMeant(text), fileName);
  if (typeof data !== 'object' || data === null) return { cause: 'it is not JSON, YAML or TOML with keys' };
  const value = dig(
    data,
    path
      .replace(/\[(\d+)\]/g, '.$1')
      .replace(/^\$?\./, '')
      .split('.'),
  );
  if (value instanceof Date) return asReading(value.toISOString());
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean')
    return asReading(redactUnder(path, String(value)));
  return { cause: value === undefined || value === null ? `nothing is at ${path}` : `${path} is not a single value` };
}

/** Outside text, as it may be stored and shown. */
export function tidy(text: string): string {
  return excerpt(text.replace(/\p{Cc}\[[\d;]*m/gu, ''), MAX_VALUE_LENGTH);
}

function asReading(text: string): Reading {
  const value = tidy(text);
  return value === '' ? { cause: 'it gave no value' } : { value };
}

/** Without what pasting adds: a code fence, non-breaking spaces and bare CR line ends. */
function asMeant(text: string): string {
  const plain = text.replace(/\r\n?/g, '\n').replaceAll('\u00A0', ' ');
  return /^\s*```\w*\n([^]*)\n```\s*$/.exec(plain)?.[1] ?? plain;
}

function parseData(text: string, fileName: string): unknown {
  try {
    if (/\.toml$/i.test(fileName)) return parseToml(text);
    const errors: ParseError[] = [];
    const json: unknown = parseJsonc(text, errors, { allowTrailingComma: true });
    if (errors.length === 0) return json;
    const yaml = parseYaml(text);
    return yaml.ok && typeof yaml.value === 'object' ? yaml.value : parseToml(text);
  } catch {
    return undefined;
  }
}

/** A key may itself hold dots, as in `dependencies.socket.io`. */
function dig(value: unknown, keys: readonly string[]): unknown {
  if (keys.length === 0) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  for (let taken = 1; taken <= keys.length; taken++) {
    const key = keys.slice(0, taken).join('.');
    if (Object.hasOwn(value, key)) return dig(Reflect.get(value, key), keys.slice(taken));
  }
  return undefined;
}
