import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Page } from '../../core/memory/pages';
import type { Volume } from '../../core/memory/search';
import { Segment, SegmentBuilder, segmentIn } from '../../core/memory/segment';
import { listFolder, uniqueName } from '../files';
import type { Store } from '../record/log';
import { viewFile } from '../record/views';
import type { StateFile } from '../store/state';

/** Raise it when pages, terms or segments change. */
export const INDEX_FORMAT = 2;
/** Past this many bytes of pages a segment takes no more, so that no merge is slow. */
const FULL = 8 * 2 ** 20;

/** A segment's file, and whose pages it holds, in order. An owner is a session or a file; one that was replaced is empty. */
interface Listed {
  readonly name: string;
  readonly size: number;
  readonly owners: string[];
  readonly counts: number[];
}

/**
 * A search index in a view's folder: segments that never change, and a list of them that is replaced in one step. So
 * a kill leaves the old index or the new. Writers hold the view's lock; readers need none.
 */
export class IndexFiles {
  private readonly list: StateFile;
  private readonly listed: Listed[];
  private folder: string | undefined;
  private fresh = new SegmentBuilder();
  private readonly unsaved = { owners: [] as string[], counts: [] as number[] };
  /** False if the list or a segment is missing or cut short. It then counts as empty. */
  readonly isWhole: boolean;
  isChanged = false;

  constructor(
    private readonly store: Store,
    private readonly view: string,
  ) {
    this.list = viewFile(store, view, 'segments.json');
    const { format, segments } = this.list.read();
    const listed = format === INDEX_FORMAT && Array.isArray(segments) ? (segments as Listed[]) : undefined;
    this.isWhole =
      listed?.every(({ name, size }) => fs.statSync(this.pathOf(name), { throwIfNoEntry: false })?.size === size) ??
      false;
    this.listed = (this.isWhole && listed) || [];
  }

  owners(): string[] {
    return this.listed.flatMap(({ owners }) => owners).filter(Boolean);
  }

  /** Takes the place of the owner's earlier pages; `undefined` only removes those. */
  put(owner: string, pages: readonly Page[] | undefined): void {
    for (const { owners } of [...this.listed, this.unsaved])
      if (owners.includes(owner)) owners[owners.indexOf(owner)] = '';
    this.isChanged = true;
    if (!pages) return;
    for (const page of pages) this.fresh.add(page);
    this.unsaved.owners.push(owner);
    this.unsaved.counts.push(pages.length);
  }

  save(): void {
    const { fresh, unsaved } = this;
    let [bytes, first] = [fresh.bytes, this.listed.length];
    // Segments of a like size are merged, so that there are few and each page is rewritten only a few times.
    for (let last; (last = this.listed[first - 1]) && last.size < Math.min(FULL, 3 * bytes + 50_000); first--)
      bytes += last.size;
    const merged = this.listed.slice(first);
    const builder = new SegmentBuilder();
    for (const each of merged) builder.absorb(segmentIn(fs.readFileSync(this.pathOf(each.name))), wantedIn(each));
    builder.absorb(segmentIn(fresh.build()), wantedIn(unsaved));
    const kept = [...merged, unsaved].flatMap(({ owners, counts }) =>
      owners.flatMap((owner, at) => (owner ? [[owner, counts[at] ?? 0] as const] : [])),
    );
    const [name, content] = [`${uniqueName()}.segment`, builder.build()];
    const folder = dirname(viewFile(this.store, this.view, name).write(content));
    this.listed.splice(first, Infinity, {
      name,
      size: content.length,
      owners: kept.map(([owner]) => owner),
      counts: kept.map(([, count]) => count),
    });
    [this.fresh, unsaved.owners, unsaved.counts] = [new SegmentBuilder(), [], []];
    this.list.write(JSON.stringify({ format: INDEX_FORMAT, segments: this.listed }));
    for (const file of listFolder(folder))
      if (/\.(?:segment|tmp)$/.test(file) && !this.listed.some((each) => each.name === file))
        fs.rmSync(join(folder, file), { force: true });
  }

  /** Lets `work` read the index, with what has not been saved. It throws if a writer has merged a segment away meanwhile. */
  read<T>(work: (volumes: Volume[]) => T): T {
    const descriptors: number[] = [];
    try {
      const volumes = this.listed.map((each) => {
        const descriptor = fs.openSync(this.pathOf(each.name), 'r');
        descriptors.push(descriptor);
        const segment = new Segment((start, length) => {
          const bytes = Buffer.allocUnsafe(length);
          return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, length, start));
        });
        return { segment, wanted: wantedIn(each) };
      });
      if (this.fresh.bytes > 0)
        volumes.push({ segment: segmentIn(this.fresh.build()), wanted: wantedIn(this.unsaved) });
      return work(volumes);
    } finally {
      for (const descriptor of descriptors) fs.closeSync(descriptor);
    }
  }

  discard(): void {
    this.list.remove();
  }

  private pathOf(name: string): string {
    return join((this.folder ??= dirname(this.list.path() ?? this.list.prepare())), basename(name));
  }
}

function wantedIn({ owners, counts }: Pick<Listed, 'owners' | 'counts'>): Uint8Array {
  const wanted = new Uint8Array(counts.reduce((sum, count) => sum + count, 0));
  if (!owners.includes('')) return wanted.fill(1);
  let start = 0;
  for (const [at, count] of counts.entries()) wanted.fill(owners[at] ? 1 : 0, start, (start += count));
  return wanted;
}
