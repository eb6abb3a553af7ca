export interface Bounds {
  readonly count: number;
  readonly size: number;
}

/** A list in order of id that forgets its oldest entries, at a constant cost for each one added. */
export class BoundedList<T extends { readonly id: number }> {
  private entries: T[] = [];
  private start = 0;
  private size = 0;

  constructor(
    private readonly bounds: Bounds,
    private readonly sizeOf: (entry: T) => number,
  ) {}

  get length(): number {
    return this.entries.length - this.start;
  }

  add(entry: T): void {
    this.entries.push(entry);
    this.size += this.sizeOf(entry);
    while (this.length > 1 && (this.length > this.bounds.count || this.size > this.bounds.size)) {
      const oldest = this.entries[this.start++];
      if (oldest) this.size -= this.sizeOf(oldest);
    }
    if (this.start > this.length) {
      this.entries = this.entries.slice(this.start);
      this.start = 0;
    }
  }

  /** The entries whose id is above `id`. */
  after(id: number): T[] {
    return this.entries.slice(Math.max(this.start, this.entries.findLastIndex((entry) => entry.id <= id) + 1));
  }
}
