import { HandshakeError } from '../core/errors';
import type { Context, Input, Operation, Param, Params } from './operation';

/** Runs an operation on input from outside, after checking it. Every host calls this. */
export async function perform(operation: Operation, raw: Readonly<Record<string, unknown>>, context: Context) {
  const input = checkInput(operation, raw);
  return { input, result: await operation.run(input, context) };
}

export function checkInput(
  { name: command, params }: Pick<Operation, 'name' | 'params'>,
  raw: Readonly<Record<string, unknown>>,
): Input<Params> {
  const entries = Object.entries(params).flatMap(([name, param]) => {
    const refuse = (fault: string) =>
      new HandshakeError('usage', {
        problem: `${paramLabel(name, param)} ${fault}.`,
        remedy: `Usage: ${usage({ name: command, params })}`,
      });
    const given = raw[name];
    if (given === undefined || given === null || (param.required && typeof given === 'string' && given.trim() === '')) {
      if (param.required) throw refuse('is missing');
      return [];
    }
    const value = coerce(given, param);
    if (value !== undefined) return [[name, value]];
    const expected = param.choices ? `one of ${param.choices.join(', ')}` : EXPECTED[param.type];
    throw refuse(`must be ${expected}, not ${JSON.stringify(given).slice(0, 60)}`);
  });
  return Object.fromEntries(entries) as Input<Params>;
}

/** The JSON Schema of the params that a model may set. */
export function toolSchema({ params, tool }: Operation) {
  const offered = Object.entries(params).filter(([name]) => tool?.params.includes(name));
  const schema = ({ type, description, choices }: Param) => ({
    ...(type === 'strings' ? { type: 'array', items: { type: 'string' } } : { type }),
    ...(choices && { enum: choices }),
    description,
  });
  return {
    type: 'object' as const,
    properties: Object.fromEntries(offered.map(([name, param]) => [name, schema(param)])),
    required: offered.filter(([, param]) => param.required).map(([name]) => name),
  };
}

/** What a model sent, without anything that it may not set. */
export function toolInput({ tool }: Operation, sent: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(sent).filter(([name]) => tool?.params.includes(name)));
}

export function usage({ name, params }: Pick<Operation, 'name' | 'params'>): string {
  const words = Object.entries(params).map(([key, param]) =>
    param.required ? paramUsage(key, param) : `[${paramUsage(key, param)}]`,
  );
  return ['handshake', name, ...words].join(' ');
}

/** "TEXT", "PATH…" or "--budget TOKENS". */
export function paramUsage(name: string, param: Param): string {
  const value = `${param.value ?? name.toUpperCase()}${param.type === 'strings' ? '…' : ''}`;
  return param.positional ? value : `--${flagName(name)}${param.type === 'boolean' ? '' : ` ${value}`}`;
}

export function flagName(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

const EXPECTED = { string: 'text', number: 'a number', boolean: 'true or false', strings: 'a list of texts' };

function paramLabel(name: string, param: Param): string {
  return param.positional ? (param.value ?? name.toUpperCase()) : `--${flagName(name)}`;
}

function coerce(given: unknown, { type, choices }: Param): unknown {
  switch (type) {
    case 'string':
      if (typeof given !== 'string') return undefined;
      return choices ? choices.find((choice) => choice.toLowerCase() === given.trim().toLowerCase()) : given;
    case 'number': {
      const number = typeof given === 'string' && given.trim() !== '' ? Number(given) : given;
      return Number.isFinite(number) ? number : undefined;
    }
    case 'boolean':
      return typeof given === 'boolean' ? given : undefined;
    case 'strings': {
      const list: unknown[] = [given].flat();
      return list.every((entry) => typeof entry === 'string') ? list : undefined;
    }
  }
}
