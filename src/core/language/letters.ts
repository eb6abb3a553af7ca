/** For a class in a pattern: the letters that `\w` lacks. `\p{L}` would cost each prompt's hook its compilation. */
export const OTHER_LETTERS = '\\xc0-\\u1fff\\u3040-\\ud7ff';

/** A space or a mark. `\W` would take the letters of other scripts for one. */
export const NO_LETTER = `[^\\w${OTHER_LETTERS}]`;
