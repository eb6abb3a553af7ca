/** Text as one word for a POSIX shell, whatever it holds. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** Text as one word for a POSIX shell, in quotes only where it needs them: for a command that a person reads. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : shellQuote(text);
}

/**
 * The words that somebody typed after a chat command. Quotes of any kind keep words together. It is no shell: a
 * backslash stays, as a Windows path needs, and so does the apostrophe in "don't".
 */
export function splitWords(text: string): string[] {
  const words = text.matchAll(/["“„]([^"“”]*)["”“]|['‘]((?:[^'‘’]|['’](?=\S)){0,500}?)['’](?!\S)|\S+/g);
  return [...words].map(([word, double, single]) => double ?? single ?? word);
}
