import { basename } from 'node:path';

/** Programs that run another, each with its options that take a value. */
const WRAPPERS: Readonly<Record<string, readonly string[]>> = {
  sudo: ['-u', '-g', '-D'],
  doas: ['-u'],
  env: ['-u', '-C'],
  command: [],
  builtin: [],
  exec: ['-a'],
  nohup: [],
  time: ['-f', '-o'],
  nice: ['-n'],
  timeout: ['-s', '-k'],
  stdbuf: [],
  xargs: ['-I', '-n', '-P', '-d', '-L'],
  corepack: [],
  npx: ['-p', '--package'],
  bunx: ['-p', '--package'],
};

const SHELLS = /^(?:ba|z|da|k)?sh$/;

/** A command without the programs that only start it, and the script that it hands to another shell. */
export function unwrap(given: readonly string[]): { words: readonly string[]; wrappers: string[]; script?: string } {
  const wrappers: string[] = [];
  let words = given;
  for (let name; Object.hasOwn(WRAPPERS, (name = basename(words[0] ?? '')));) {
    const start = commandStart(words, WRAPPERS[name] ?? []);
    // `command -v npm` only looks the program up.
    if (start >= words.length || (name === 'command' && /^-v$/i.test(words[1] ?? ''))) break;
    wrappers.push(name);
    words = words.slice(start);
  }
  const [program = '', ...args] = words;
  if (program === 'eval') return { words, wrappers, script: args.join(' ') };
  const flag = SHELLS.test(basename(program)) ? args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg)) : -1;
  return { words, wrappers, script: flag < 0 ? undefined : args[flag + 1] };
}

/** The first word that is no option, assignment or duration. */
function commandStart(words: readonly string[], valued: readonly string[]): number {
  let index = 1;
  while (/^-|^\w+=|^[\d.]+[smhd]?$/.test(words[index] ?? '')) index += valued.includes(words[index] ?? '') ? 2 : 1;
  return index;
}
