/** A program's arguments, told apart. */
export interface Arguments {
  /** In order, each with its value or ''. A bundle such as `-rf` gives one for each letter. */
  readonly options: readonly (readonly [name: string, value: string])[];
  /** The words that are neither an option nor its value, those after `--` too. */
  readonly operands: readonly string[];
  /** Where each operand stands among the arguments. */
  readonly at: readonly number[];
  /** How many operands come before `--`, if it is there. */
  readonly beforeDashes?: number;
  readonly has: (...options: string[]) => boolean;
  /** The last value that one of these options was given. */
  readonly value: (...options: string[]) => string | undefined;
}

/**
 * `valued` says which options take a value, given the operands that have been read so far. Where a program has no
 * bundles, `-race` is one option, and is given as `--race`.
 */
export function readArguments(
  args: readonly string[],
  valued: readonly string[] | ((operands: readonly string[]) => readonly string[]) = [],
  hasBundles = true,
): Arguments {
  const options: [string, string][] = [];
  const operands: string[] = [];
  const at: number[] = [];
  let beforeDashes: number | undefined;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    if (beforeDashes !== undefined || !/^-./.test(arg)) {
      operands.push(arg);
      at.push(index);
      continue;
    }
    const takes = typeof valued === 'function' ? valued(operands) : valued;
    const [, name = '', attached] = /^([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
    if (arg === '--') beforeDashes = operands.length;
    else if (/^-(?:\w{2,})?-/.test(name) || takes.includes(name))
      options.push([name, attached ?? (takes.includes(name) ? (args[++index] ?? '') : '')]);
    else if (!hasBundles && name.length > 2) options.push([`-${name}`, attached ?? '']);
    else {
      // In a bundle such as -um, what follows an option that takes a value is that value.
      const letters = Array.from(name.slice(1), (letter) => `-${letter}`);
      const last = letters.findIndex((letter) => takes.includes(letter));
      for (const letter of last < 0 ? letters : letters.slice(0, last)) options.push([letter, '']);
      if (last >= 0) options.push([letters[last] ?? '', arg.slice(last + 2) || (args[++index] ?? '')]);
    }
  }
  const value = (...wanted: string[]) => options.findLast(([name]) => wanted.includes(name))?.[1];
  return { options, operands, at, beforeDashes, value, has: (...wanted) => value(...wanted) !== undefined };
}
