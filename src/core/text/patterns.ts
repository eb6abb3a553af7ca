const LONG_TEXT = '\0'.repeat(1000);
const ready = new WeakSet<RegExp>();

/**
 * A large pattern without the flag `g` or `y`, compiled once. V8 compiles one for its interpreter first, which takes
 * twice as long as the machine code that follows at its second use, and skips that step for a long text.
 */
export function compiled(pattern: RegExp): RegExp {
  if (!ready.has(pattern)) pattern.test(LONG_TEXT);
  ready.add(pattern);
  return pattern;
}
