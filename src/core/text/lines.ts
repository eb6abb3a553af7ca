import type { Span } from './edits';

/** Line starts of a text, for LF, CRLF and CR alike. Indexes count from 0; `position` counts from 1. */
export class Lines {
  private readonly starts: number[] = [0];
  /** The line end that most lines use. */
  readonly eol: string;

  constructor(private readonly text: string) {
    const seen = new Map<string, number>();
    for (const match of text.matchAll(/\r\n|\r|\n/g)) {
      this.starts.push(match.index + match[0].length);
      seen.set(match[0], (seen.get(match[0]) ?? 0) + 1);
    }
    this.eol = [...seen].sort((a, b) => b[1] - a[1])[0]?.[0] ?? '\n';
  }

  /** A final line end starts no further line. */
  get count(): number {
    return this.starts.length - (this.starts.at(-1) === this.text.length ? 1 : 0);
  }

  start(index: number): number {
    return this.starts[index] ?? this.text.length;
  }

  /** The line without its line end. */
  at(index: number): string {
    let end = this.start(index + 1);
    const start = this.start(index);
    while (end > start && (this.text[end - 1] === '\n' || this.text[end - 1] === '\r')) end--;
    return this.text.slice(start, end);
  }

  /** Whole lines `from` up to but not including `to`, with their line ends. */
  span(from: number, to = from + 1): Span {
    return { start: this.start(from), end: this.start(to) };
  }

  indexOf(offset: number): number {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.start(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  position(offset: number): { line: number; column: number } {
    const index = this.indexOf(offset);
    return { line: index + 1, column: offset - this.start(index) + 1 };
  }
}
