// A segment is a part of the search index that is written once: a table of offsets, then its shelves of terms, the
// terms' postings and its pages. A search reads only the few ranges that it needs.
import { stemOf, termsOf } from '../language/terms';
import type { Page } from './pages';

/** Terms that start alike share a shelf, so that one read finds a word's longer forms and near spellings too. */
const SHELVES = 256;
const END = '\n.';
/** BM25's constants. The usual length is fixed, so that a posting can hold its finished weight. */
const BM25 = { k1: 1.2, b: 0.5, usualTerms: 150 };
/** A posting is a page's number, followed by this many bits for the term's weight there. */
export const WEIGHT_BITS = 8;
export const SCALE = 2 ** WEIGHT_BITS;

export class Segment {
  private readonly shelves = new Map<number, string>();

  constructor(private readonly read: (start: number, length: number) => Buffer) {}

  /** The terms that start so, each with the place and the number of its postings. A final space asks for one term. */
  starting(prefix: string, index = shelfOf(prefix)): [term: string, start: number, count: number][] {
    const shelf = this.shelves.get(index) ?? this.range(index).toString();
    this.shelves.set(index, shelf);
    if (!shelf.endsWith(END)) throw new Error('The search index is damaged.');
    const found: [string, number, number][] = [];
    for (let at = -1; (at = shelf.indexOf(`\n${prefix}`, at + 1)) >= 0 && at < shelf.length - END.length;) {
      const [term = '', start, count] = shelf.slice(at + 1, shelf.indexOf('\n', at + 1)).split(' ');
      found.push([term, Number(start), Number(count)]);
    }
    return found;
  }

  postings(start: number, count: number): Uint32Array {
    return new Uint32Array(new Uint8Array(this.read(start, 4 * count)).buffer);
  }

  page(number: number): Buffer {
    return this.range(SHELVES + number);
  }

  private range(index: number): Buffer {
    const ends = this.read(4 * index, 8);
    return this.read(ends.readUInt32LE(0), ends.readUInt32LE(4) - ends.readUInt32LE(0));
  }
}

export class SegmentBuilder {
  bytes = 0;
  private readonly pages: Buffer[] = [];
  private readonly postings = new Map<string, number[]>();

  add(page: Page): void {
    const terms = searchTerms([page.heading ?? '', ...page.parts.map(({ text }) => text)].join('\n'));
    const counts = new Map<string, number>();
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    const damping = BM25.k1 * (1 - BM25.b + (BM25.b * terms.length) / BM25.usualTerms);
    const number = this.keep(Buffer.from(JSON.stringify(page)));
    for (const [term, count] of counts)
      this.listOf(term).push(number * SCALE + Math.ceil(((SCALE - 1) * count) / (count + damping)));
  }

  /** Takes over the pages of a segment that are still wanted, without reading their words again. */
  absorb(segment: Segment, wanted: Uint8Array): void {
    const numbers = Array.from(wanted, (isWanted, number) => (isWanted ? this.keep(segment.page(number)) : -1));
    for (let shelf = 0; shelf < SHELVES; shelf++)
      for (const [term, start, count] of segment.starting('', shelf)) {
        const list = this.listOf(term);
        for (const posting of segment.postings(start, count)) {
          const number = numbers[Math.floor(posting / SCALE)] ?? -1;
          if (number >= 0) list.push(number * SCALE + (posting % SCALE));
        }
      }
  }

  build(): Buffer {
    const table = Buffer.alloc(4 * (SHELVES + this.pages.length + 1));
    const shelves = Array.from({ length: SHELVES }, (): string[] => []);
    const lists: Uint8Array[] = [];
    let offset = table.length;
    for (const [term, list] of this.postings) {
      if (list.length === 0) continue;
      shelves[shelfOf(term)]?.push(`\n${term} ${offset} ${list.length}`);
      lists.push(new Uint8Array(Uint32Array.from(list).buffer));
      offset += 4 * list.length;
    }
    const ranges = [...shelves.map((shelf) => Buffer.from(shelf.join('') + END)), ...this.pages];
    table.writeUInt32LE(offset);
    for (const [index, { length }] of ranges.entries()) table.writeUInt32LE((offset += length), 4 * (index + 1));
    return Buffer.concat([table, ...lists, ...ranges]);
  }

  private keep(page: Buffer): number {
    this.bytes += page.length;
    return this.pages.push(page) - 1;
  }

  private listOf(term: string): number[] {
    return this.postings.get(term) ?? this.postings.set(term, []).get(term) ?? [];
  }
}

/** A name in mixed case also counts whole, since "SQLite" is looked for as "sqlite". */
export function searchTerms(text: string): string[] {
  const whole = (text.match(/[A-Za-z\d]{3,40}/g) ?? []).filter((word) => /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}/.test(word));
  return [...termsOf(text), ...whole.map((word) => stemOf(word.toLowerCase()))];
}

export function segmentIn(bytes: Buffer): Segment {
  return new Segment((start, length) => bytes.subarray(start, start + length));
}

function shelfOf(term: string): number {
  const first = term.charCodeAt(0);
  // In a script without spaces, one character is a word and starts a pair.
  return (first * 31 + (first < 0xe00 ? term.charCodeAt(1) || 32 : 0)) % SHELVES;
}
