import { createHash } from 'node:crypto';

/** Random choices that a seed repeats. */
export function seeded(seed: number) {
  let draws = 0;
  const below = (limit: number) => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  return { below, pick: <T>(choices: readonly T[]) => choices[below(choices.length)] };
}
