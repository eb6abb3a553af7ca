const running = new Map<string, Promise<unknown>>();

/** Makes a double click one click: while work of this key runs, and for `linger` milliseconds after, it is not begun again. */
export function once(key: string, work: () => Promise<unknown>, linger = 0): Promise<unknown> {
  if (running.has(key)) return Promise.resolve();
  const begun = work();
  running.set(key, begun);
  return begun.finally(() => setTimeout(() => running.delete(key), linger));
}
