import { parseDocument } from '../document/parse';
import type { Span } from '../text/edits';

export interface Borrowed {
  readonly span: Span;
  /** Where it stands in the crew handshake. */
  readonly path: string;
  readonly line: number;
}

/** A shorter line is too common to say where it came from. Of a longer one, any run of this many words counts. */
const WORDS = { least: 4, run: 8 };
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{N}]+/gu;
/** What a new crew handshake repeats from the manifest. */
const FROM_MANIFEST = /^[-*+] (?:Project: \S+|(?:Version: |Issues: )\S+$|Built with [\w, .]+$)/;

/** The passages of `text` that come from a crew handshake. Words are compared, so rewrapping and markup hide none. */
export function findCopiedText(
  text: string,
  crew: readonly { readonly path: string; readonly text: string }[],
  published: string,
): Borrowed[] {
  const known = new Map(crew.flatMap(({ path, text: source }) => runsOf(path, source)));
  if (known.size === 0) return [];
  const open = ` ${wordsOf(published).join(' ')} `;
  const matches = [...text.matchAll(WORD)];
  const words = matches.map(([word]) => fold(word));
  const found: Borrowed[] = [];
  for (const [index, first] of matches.entries()) {
    for (let length = WORDS.run; length >= WORDS.least; length--) {
      const last = matches[index + length - 1];
      const run = words.slice(index, index + length).join(' ');
      const origin = known.get(run);
      if (!last || !origin || open.includes(` ${run} `)) continue;
      const end = last.index + last[0].length;
      const before = found.at(-1);
      if (before && before.span.end > first.index)
        found[found.length - 1] = { ...before, span: { ...before.span, end: Math.max(end, before.span.end) } };
      else found.push({ span: { start: first.index, end }, ...origin });
      break;
    }
  }
  return found;
}

function runsOf(path: string, text: string): [string, Omit<Borrowed, 'span'>][] {
  const { blocks, lines } = parseDocument(text);
  const runs: [string, Omit<Borrowed, 'span'>][] = [];
  for (const { span } of blocks) {
    for (let index = lines.indexOf(span.start); lines.start(index) < span.end; index++) {
      const line = lines.at(index);
      if (line.includes('<!-- handshake:')) continue;
      const words = wordsOf(line.replace(FROM_MANIFEST, '').replace(/^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\])?/, ''));
      if (words.length < WORDS.least) continue;
      for (let start = 0; start === 0 || start + WORDS.run <= words.length; start++)
        runs.push([words.slice(start, start + WORDS.run).join(' '), { path, line: index + 1 }]);
    }
  }
  return runs;
}

function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map(fold);
}

function fold(word: string): string {
  return word.normalize('NFKC').toLowerCase();
}
