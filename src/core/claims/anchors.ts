import { posix } from 'node:path';
import { matchesIn } from '../text/matches';
import { claimAt, finder, type Proof, quote, type Subject } from './candidate';
import type { Evidence } from './evidence';
import type { Claim } from './model';
import type { Passage } from './passages';

/** A link to a heading of another Markdown file: `[setup](docs/guide.md#setup)`. */
export const findAnchors = finder((passages) => passages.flatMap(anchorsIn), judgeAnchor);

interface Anchor {
  readonly claim: Claim;
  readonly file: string;
}

function anchorsIn(passage: Passage): Anchor[] {
  return passage.inlines.flatMap(({ kind, content: { start, end } }) => {
    const [, file, name] =
      (kind === 'link' && /^([\w./-]+\.md)(#(?!L\d)[\w-]+)$/.exec(passage.text.slice(start, end))) || [];
    return file && name ? { file, claim: claimAt('link', passage, start + file.length, name) } : [];
  });
}

/** Sites differ in how they make an anchor of a heading, so only its letters are compared. */
function lettersOf(text: string): string {
  return text
    .replace(/\]\([^)]*\)/g, '')
    .toLowerCase()
    .replace(/[^a-z]/g, '');
}

async function judgeAnchor({ claim, file }: Anchor, { folder }: Subject, evidence: Evidence): Promise<Proof> {
  const path = posix.join(file.startsWith('/') ? '.' : folder, file);
  const text = path.startsWith('../') ? undefined : await evidence.read(path);
  // Such a page gets more headings when its site is built.
  if (text === undefined || /^(?::::|--8<--|\{[{%])/m.test(text)) return undefined;
  const headings = matchesIn(
    text,
    /^[ >]{0,8}#{1,6} .+|^.+(?=\r?\n(?:==|--))|<(?:h\d|summary|a )[^\n]+|\b(?:id|name)=\S+|\{ ?#.+/gm,
  );
  const wanted = lettersOf(claim.text);
  if (headings.some(([heading]) => lettersOf(heading).includes(wanted))) return undefined;
  return {
    kind: 'mismatch',
    rule: 'no-such-heading',
    source: path,
    evidence: `${quote(path)} has no heading for ${quote(claim.text)}.`,
  };
}
