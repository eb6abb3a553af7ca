/** The sentences of one line. */
export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?]["')]?)(?<!\b(?:e\.g|i\.e|etc|vs|\d)\.) +(?=[^a-z])|(?<=[。！？])/).filter(Boolean);
}
