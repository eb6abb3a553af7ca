import { createInterface } from 'node:readline/promises';

/** Asks on the terminal. A choice is picked by its letter, its number or its start; an empty answer skips. */
export async function ask(question: string, choices: readonly string[] = []): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const ended = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const letter = (index: number) => String.fromCharCode(65 + index);
  process.stderr.write(
    `${[question, ...choices.map((choice, index) => `  (${letter(index)}) ${choice}`)].join('\n')}\n`,
  );
  try {
    for (;;) {
      const answer = (await Promise.race([terminal.question('> ').catch(() => ''), ended])).trim();
      if (answer === '' || choices.length === 0) return answer || undefined;
      const picked =
        choices.find((_, index) => [letter(index), String(index + 1)].includes(answer.toUpperCase())) ??
        choices.find((choice) => choice.toLowerCase().startsWith(answer.toLowerCase()));
      if (picked !== undefined || answer.toLowerCase() === 'skip') return picked;
      process.stderr.write(`Type a letter from A to ${letter(choices.length - 1)}, or press Enter to skip.\n`);
    }
  } finally {
    terminal.close();
  }
}
