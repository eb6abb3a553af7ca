/** Each dimension's values, in the order along which an adjustment steps. */
export const DIMENSIONS = {
  pacing: ['serial', 'batch', 'parallel'],
  depth: ['action-first', 'brief-context', 'full-explanation'],
  errors: ['silent-fix', 'acknowledge', 'explain'],
  vocab: ['non-technical', 'intermediate', 'technical', 'expert'],
  delegation: ['do-it-for-me', 'guide-me', 'let-me-drive'],
  feedback: ['direct', 'diplomatic', 'collaborative'],
  memory: ['fresh-start', 'carry-context', 'full-history'],
} as const;

export type Dimension = keyof typeof DIMENSIONS;
export type Value<D extends Dimension = Dimension> = (typeof DIMENSIONS)[D][number];
export type Style = { readonly [D in Dimension]: Value<D> };

export const DIMENSION_NAMES = Object.keys(DIMENSIONS) as Dimension[];

export const DEFAULT_STYLE: Style = {
  pacing: 'serial',
  depth: 'action-first',
  errors: 'acknowledge',
  vocab: 'technical',
  delegation: 'do-it-for-me',
  feedback: 'direct',
  memory: 'carry-context',
};

/** How many steps a reply may put before the user. */
export const STEPS_AT_ONCE = { serial: 1, batch: 3, parallel: Infinity } as const;

/** One end of a dimension. */
export type Direction = { [D in Dimension]: { readonly dimension: D; readonly toward: Value<D> } }[Dimension];

/** The eight phrases. One that `jumps` goes straight to its end; the others go one step. */
export const PHRASES = {
  'too fast': { dimension: 'pacing', toward: 'serial', jumps: false },
  'too slow': { dimension: 'pacing', toward: 'parallel', jumps: false },
  'too much': { dimension: 'depth', toward: 'action-first', jumps: false },
  'too little': { dimension: 'depth', toward: 'full-explanation', jumps: false },
  'one at a time': { dimension: 'pacing', toward: 'serial', jumps: true },
  'give me everything': { dimension: 'pacing', toward: 'parallel', jumps: true },
  'you do it': { dimension: 'delegation', toward: 'do-it-for-me', jumps: true },
  'let me drive': { dimension: 'delegation', toward: 'let-me-drive', jumps: true },
} as const satisfies Record<string, Direction & { jumps: boolean }>;

export type Phrase = keyof typeof PHRASES;
export const PHRASE_NAMES = Object.keys(PHRASES) as Phrase[];

export function stepToward(style: Style, { dimension, toward }: Direction): Value {
  const values: readonly Value[] = DIMENSIONS[dimension];
  const index = values.indexOf(style[dimension]);
  return values[index + Math.sign(values.indexOf(toward) - index)] ?? toward;
}

export function isDimension(name: string): name is Dimension {
  return Object.hasOwn(DIMENSIONS, name);
}

/** The name that was meant, whatever its case, its separators or a remark in brackets after it. */
export function pickName<Name extends string>(names: readonly Name[], written: unknown): Name | undefined {
  if (typeof written !== 'string') return undefined;
  const bare = (text: string) =>
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\([^]*|[\s._\u2010-\u2015-]/g, '');
  const wanted = bare(written);
  return names.find((name) => bare(name) === wanted);
}
