import type { CodeBlock } from '../document/model';
import { isShell, type Mention, mentionAt, mentionsIn } from './mentions';
import type { Passage } from './passages';

/** The entries of each code block that draws a folder tree, with the paths that their indentation gives them. */
export function treesIn(passages: readonly Passage[]): Map<CodeBlock, Mention[]> {
  const blocks = new Map<CodeBlock, Passage[]>();
  for (const passage of passages) {
    if (!passage.code || !(isShell(passage) || /^(?:tree|markdown|md)$/.test(passage.code.language))) continue;
    const lines = blocks.get(passage.code) ?? [];
    blocks.set(passage.code, lines);
    lines.push(passage);
  }
  return new Map([...blocks].filter(([, lines]) => isTree(lines)).map(([block, lines]) => [block, entriesOf(lines)]));
}

const ENTRY = /^((?:[\s│├└─┣┗┃━|`+\\-]|📁|📂|📄){0,120})([^\s│├└─|]{1,200})(.?.?)/u;

function isTree(lines: readonly Passage[]): boolean {
  if (lines.some(({ text }) => /[┌┐┘▼▶]/.test(text))) return false;
  const branches = lines.filter(({ text }) => /(?:[├└┣┗][─━]|[|`+]--) ?[^\s─]|[├└]── /.test(text)).length;
  const folders = lines.filter(({ text }) => /^\S+\/(?:\s|$)/.test(text.trimStart())).length;
  return branches >= 2 || (folders >= 1 && lines.some(({ text }) => /^\s{1,40}[\w.-]+[./]\w*(?:\s|$)/.test(text)));
}

/** The files that an entry's description names. */
function filesAfter(passage: Passage, offset: number): Mention[] {
  return mentionsIn(passage).filter(
    ({ claim, shape }) => shape === 'file' && claim.span.start > passage.start + offset,
  );
}

function entriesOf(lines: readonly Passage[]): Mention[] {
  const open: { depth: number; path: string }[] = [];
  const peers: Mention[] = [];
  return lines.flatMap((passage) => {
    const [, indent = '', name = ''] = ENTRY.exec(passage.text) ?? [];
    if (name === '' || /^(?:#|\/\/|\([^)]*$)/.test(name)) return [];
    while ((open.at(-1)?.depth ?? -1) >= indent.length) open.pop();
    const parent = open.at(-1)?.path ?? '';
    // "Tools layer (/src/tools/)" is a label, with the folder that the entries under it are in.
    const labelled = /^[A-Z][\w -]* \(\/?([\w./-]+\/)\)/.exec(passage.text.slice(indent.length))?.[1];
    const path = (labelled ?? parent + name.replace(/^\.?\/|^\.$/, '')).slice(0, 400);
    // What is drawn under a module's file is in the folder of the same name.
    open.push({
      depth: indent.length,
      path: path === '' || path.endsWith('/') ? path : `${path.replace(/\.(?:rs|py|rb|go|ts)$/, '')}/`,
    });
    // "`queue.ts` (v2/)" is not where it is drawn.
    const isElsewhere = /^ +\([\w./-]+\/\)/.test(passage.text.slice(indent.length + name.length));
    if (labelled || isElsewhere || /[*<{$]|\.\.\.(?!\w)/.test(path)) return [];
    const entry = mentionAt(passage, indent.length, name, 'tree').map((mention) => ({
      ...mention,
      path,
      isPart: true,
      peers,
    }));
    peers.push(...entry);
    return [...entry, ...filesAfter(passage, indent.length + name.length)];
  });
}
