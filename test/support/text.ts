import assert from 'node:assert/strict';

/** Asserts that every line of `before` is still in `after`, in order. */
export function assertLinesKept(before: string, after: string) {
  const lines = after.split(/\r\n|\r|\n/);
  let at = 0;
  for (const line of before.replace(/[\r\n]+$/, '').split(/\r\n|\r|\n/)) {
    at = lines.indexOf(line, at) + 1;
    assert.ok(at > 0, `lost ${JSON.stringify(line)} in ${JSON.stringify(after.slice(0, 1000))}`);
  }
}

export function occurrences(text: string, part: string) {
  return text.split(part).length - 1;
}

/** Asserts that a message is two lines, the first of which names the cause. */
export function assertTwoLines(message: string, cause: RegExp) {
  const lines = message.trimEnd().split('\n');
  assert.equal(lines.length, 2, message);
  assert.match(lines[0], cause);
}
