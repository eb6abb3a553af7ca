import { applyEdits, type TextEdit } from '../text/edits';
import type { Finding } from './finding';

export interface Fixed {
  readonly text: string;
  readonly applied: readonly { readonly finding: Finding; readonly title: string }[];
}

/** Each round can uncover more, as when unwrapping a file shows its sections; a new handshake needs six. */
const MOST_ROUNDS = 12;

/** Applies the safe fixes until none is left. `examine` gives the findings in a text. */
export async function fixAll(text: string, examine: (text: string) => Promise<readonly Finding[]>): Promise<Fixed> {
  let result: Fixed = { text, applied: [] };
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const next = fixOnce(result.text, await examine(result.text));
    if (next.text === result.text) break;
    result = { text: next.text, applied: [...result.applied, ...next.applied] };
  }
  return result;
}

/** The findings that `fixAll` starts with. While the structure is broken, nothing else in the file is edited. */
export function fixableNow(findings: readonly Finding[]): readonly Finding[] {
  const broken = findings.filter(({ code }) => ['merge-conflict', 'structure', 'frontmatter'].includes(code));
  return (broken.length > 0 ? broken : findings).filter(({ fixes }) => fixes.some(({ safe }) => safe));
}

function fixOnce(text: string, findings: readonly Finding[]): Fixed {
  const edits: TextEdit[] = [];
  const applied = [];
  for (const finding of fixableNow(findings)) {
    const fix = finding.fixes.find(({ safe }) => safe);
    const own = fix?.edits() ?? [];
    if (fix && own.length > 0 && !own.some((edit) => edits.some((taken) => touches(edit, taken)))) {
      edits.push(...own);
      applied.push({ finding, title: fix.title });
    }
    // One merge covers every hunk.
    if (finding.code === 'merge-conflict') break;
  }
  return { text: applyEdits(text, edits), applied };
}

/** Two insertions at one place touch too: each was written without knowing of the other. */
function touches({ span: a }: TextEdit, { span: b }: TextEdit): boolean {
  return a.start <= b.end && b.start <= a.end;
}
