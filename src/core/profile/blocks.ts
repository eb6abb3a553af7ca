/** A paragraph, a list's item with what is nested in it, or a fenced block. Offsets are into the reply. */
export interface Block {
  readonly kind: 'prose' | 'bullet' | 'code';
  readonly start: number;
  readonly end: number;
  readonly depth: number;
  /** Without its indentation. */
  readonly text: string;
}

/** The blocks of a part of a reply. Unlike in Markdown, a line that is indented less starts a new one. */
export function blocksOf(reply: string, from: number, to?: number): Block[] {
  const found: { kind: Block['kind']; start: number; end: number; depth: number }[] = [];
  for (const { line, start, end, code } of linesOf(reply.slice(from, to))) {
    if (line === '' && !code) continue;
    const depth = line.length - line.trimStart().length;
    const kind = code ? 'code' : /^\s*(?:[-*+•]|\d{1,3}[.)]) /.test(line) ? 'bullet' : 'prose';
    const last = found.at(-1);
    const goesOn =
      last?.kind === 'bullet' ? !code && depth > last.depth : last?.kind === kind && (code || depth >= last.depth);
    if (last?.end === from + start && goesOn) last.end = from + end;
    else found.push({ kind, start: from + start, end: from + end, depth });
  }
  return found.map((block) => ({
    ...block,
    text: reply
      .slice(block.start, block.end)
      .replace(new RegExp(`^[ \\t]{0,${block.depth}}`, 'gm'), '')
      .trimEnd(),
  }));
}

/** Whether it is a heading, a label or a lead-in. */
export function introduces({ text }: Block): boolean {
  return /^#+ |^\*\*.*\*\*$|:\**$/.test(text);
}

/** Each line with its offsets, and whether it is part of a fenced block. */
export function* linesOf(text: string): Generator<{ line: string; start: number; end: number; code: boolean }> {
  let fence: string | undefined;
  let start = 0;
  for (const line of text.split('\n')) {
    const end = Math.min(text.length, start + line.length + 1);
    const [, lead, mark, rest = ''] = /^\s*((?:\d+[.)]|[-*+]) +)?(`{3,}(?=[^`]*$)|~{3,})(.*)/.exec(line) ?? [];
    const wasOpen = fence !== undefined;
    if (fence === undefined) fence = mark;
    else if (mark?.startsWith(fence) && !lead && rest.trim() === '') fence = undefined;
    yield { line: line.trimEnd(), start, end, code: wasOpen || (fence !== undefined && !lead) };
    start = end;
  }
}
