/** The address of a link that runs a command with one argument. */
export function commandUri(command: string, argument: unknown): string {
  const query = encodeURIComponent(JSON.stringify([argument]))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  return `command:${command}?${query}`;
}
