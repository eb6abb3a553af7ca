import type { Span } from '../text/edits';
import type { Lines } from '../text/lines';
import type { CodeBlock, GeneratedBlock, Problem } from './model';

const MARKER = /^ {0,3}<!--\s*handshake:(begin|end)\s+([\w-]+)\s*-->\s*$/i;

export function marker(side: 'begin' | 'end', name: string): string {
  return `<!-- handshake:${side} ${name} -->`;
}

/** Pairs the markers of generated blocks. One that has no partner is a problem, since the block's end is unknown. */
export function readMarkers(
  lines: Lines,
  code: readonly CodeBlock[],
): { generated: GeneratedBlock[]; problems: Problem[] } {
  const generated: GeneratedBlock[] = [];
  const problems: Problem[] = [];
  const report = (index: number, fault: string) => {
    const message = `has ${fault} on line ${index + 1}`;
    const remedy = 'Give each generated block one begin marker and, after it, one end marker.';
    problems.push({ code: 'marker', message, remedy, span: lines.span(index) });
  };
  let open: { name: string; index: number } | undefined;
  for (let index = 0; index < lines.count && problems.length < 20; index++) {
    const match = MARKER.exec(lines.at(index));
    if (!match || inCode(code, lines.start(index))) continue;
    const name = (match[2] ?? '').toLowerCase();
    if (match[1]?.toLowerCase() === 'begin') {
      if (open) report(open.index, 'a begin marker with no end marker');
      else if (generated.some((block) => block.name === name)) report(index, `a second "${name}" block`);
      open = { name, index };
    } else if (open?.name === name) {
      generated.push({ name, span: lines.span(open.index, index + 1), body: lines.span(open.index + 1, index) });
      open = undefined;
    } else {
      report(index, 'an end marker with no begin marker');
    }
  }
  if (open) report(open.index, 'a begin marker with no end marker');
  return { generated, problems };
}

export interface Conflict {
  readonly span: Span;
  readonly ours: Span;
  /** Present in git's diff3 style. */
  readonly base: Span | undefined;
  readonly theirs: Span;
}

/** Git's complete conflict hunks, in order. */
export function findConflicts(lines: Lines): Conflict[] {
  const conflicts: Conflict[] = [];
  let [start, base, middle] = [-1, -1, -1];
  for (let index = 0; index < lines.count; index++) {
    const line = lines.at(index);
    if (/^<{7}(?: |$)/.test(line)) [start, base, middle] = [index, -1, -1];
    else if (start >= 0 && middle < 0 && /^\|{7}(?: |$)/.test(line)) base = index;
    else if (start >= 0 && middle < 0 && /^={7}\s*$/.test(line)) middle = index;
    else if (middle >= 0 && /^>{7}(?: |$)/.test(line)) {
      conflicts.push({
        span: lines.span(start, index + 1),
        ours: lines.span(start + 1, base < 0 ? middle : base),
        base: base < 0 ? undefined : lines.span(base + 1, middle),
        theirs: lines.span(middle + 1, index),
      });
      [start, base, middle] = [-1, -1, -1];
    }
  }
  return conflicts;
}

export function inCode(code: readonly CodeBlock[], offset: number): boolean {
  return code.some(({ span }) => span.start <= offset && offset < span.end);
}
