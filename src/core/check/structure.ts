import { findConflicts } from '../document/markers';
import { mergeConflicts } from '../document/merge';
import type { Document, DocumentKind, Problem } from '../document/model';
import { findWrapper } from '../document/parse';
import { insertAt } from '../text/edits';
import type { Code } from './codes';
import { difference, type Finding, finding, type Fix, lineSpan } from './finding';

const CODE_OF: Record<Problem['code'], Code> = {
  'merge-conflict': 'merge-conflict',
  frontmatter: 'frontmatter',
  'newer-format': 'frontmatter',
  marker: 'structure',
  wrapped: 'structure',
  unclosed: 'structure',
  'too-deep': 'structure',
};

/** What the parser found wrong. A context file's shape is its author's business, so only conflicts count there. */
export function structureFindings(document: Document, kind: DocumentKind): Finding[] {
  const { lines, problems } = document;
  const merge = mergeFixes(document);
  return problems
    .filter(({ code }) => kind !== 'context' || code === 'merge-conflict')
    .map((problem) => {
      const { start, end } = problem.span;
      const span = { start, end: Math.max(start, Math.min(end, lineSpan(lines, lines.indexOf(start)).end)) };
      const isConflict = problem.code === 'merge-conflict';
      const fixes = isConflict ? merge : fixesFor(document, problem);
      const remedy =
        isConflict && merge.length === 0 ? 'They cannot be merged by item; resolve them by hand.' : problem.remedy;
      return finding(CODE_OF[problem.code], span, `This file ${problem.message}. ${remedy}`, { fixes });
    });
}

function fixesFor(document: Document, problem: Problem): Fix[] {
  if (problem.code === 'wrapped') return unwrapFixes(document);
  return problem.code === 'unclosed' ? closeFixes(document, problem) : [];
}

/** Hunks are merged together, since a task that moved spans two of them. */
function mergeFixes({ text, lines, problems }: Document): Fix[] {
  const real = problems.filter(({ code }) => code === 'merge-conflict').length;
  // A conflict that is shown as an example must stay as it is.
  if (real === 0 || findConflicts(lines).length > real) return [];
  const merged = mergeConflicts(text).text;
  const fix = { title: 'Merge the conflicts by item', safe: true, edits: () => [difference(text, merged)] };
  return merged === text ? [] : [fix];
}

function unwrapFixes({ lines }: Document): Fix[] {
  const edits = () => {
    const { from = 0, to = 0 } = findWrapper(lines) ?? {};
    return [lines.span(0, from + 1), lines.span(to)].map((span) => ({ span, text: '' }));
  };
  return [{ title: 'Remove the fence around the file', safe: true, edits }];
}

/** Where the author meant the block to end is a guess, so this fix is only offered. */
function closeFixes({ lines, text }: Document, { span }: Problem): Fix[] {
  const opening = lines.indexOf(span.start);
  const fence = /^\s*(`{3,}|~{3,})/.exec(lines.at(opening))?.[1];
  if (!fence) return [];
  const edits = () => {
    let end = opening + 1;
    while (end < lines.count && !/^#{2,6} /.test(lines.at(end))) end++;
    while (lines.at(end - 1).trim() === '') end--;
    const offset = lines.start(end);
    return [insertAt(offset, `${/[\r\n]/.test(text.charAt(offset - 1)) ? '' : lines.eol}${fence}${lines.eol}`)];
  };
  return [{ title: 'Close the fence before the next heading', safe: false, edits }];
}
