import { basename } from 'node:path';
import { readMessage } from '../language/message';
import { termsOf } from '../language/terms';
import { reportOf, type Turn } from '../record/acts';
import { bareOf } from '../record/marks';
import { flatten } from '../text/words';
import { fits } from '../threads/cues';
import { isPastedPlan } from '../threads/plans';
import { requestKind } from '../threads/subjects';
import type { LineChange } from './changes';
import { WHY_CUES } from './cues';
import type { Story } from './story';
import type { Difference, Undoing } from './undoing';

/** A shorter line, such as `display: flex;`, is written again by chance. */
const TELLING_LENGTH = 24;
/** This many lines do not come back by chance. */
const PASSAGE = 5;
const COMMENT = /^(?:\/[/*]|\{\/\*|<!--|(?:\*|#+|--) )/;
const IMPORT = /^(?:import\b|from \S+ import\b|using [\w.]+;|use [\w:]+|#include\b|"[\w./-]+"$)|\brequire\(/;

/** The lines of an undoing that could show it. Those that the project has elsewhere are still to be left out. */
export function tellingLines({ lines, swaps }: Undoing): string[] {
  return lines.filter(
    (line) => (swaps === true || bareOf(line).length >= TELLING_LENGTH) && !IMPORT.test(line) && !COMMENT.test(line),
  );
}

/** Whether an edit undoes a decision, and does not merely touch its lines. `lines` are the telling ones. */
export function isUndone(
  { change, kind, lines: all, swaps }: Undoing,
  lines: readonly string[],
  edit: Difference,
): boolean {
  if (lines.length === 0) return false;
  if (kind === 'takes-out') {
    // A rewrite, or the end of a whole feature, is not aimed at the fix. Lines that are reworded still hold it.
    const kept = new Set(namesIn([...edit.gained.values()]));
    const names = namesIn(lines);
    return all.length >= edit.lost.size / 2 && names.filter((name) => kept.has(name)).length < names.length / 2;
  }
  const share = all.length / change.removed.length;
  if (lines.length >= PASSAGE || (swaps && share >= 1 / 3)) return true;
  return change.aim ? share >= 1 / 3 || all.length >= edit.gained.size / 2 : lines.length >= 2 && share >= 1 / 2;
}

/** Lines come and go in any larger work. These went on purpose if that was the aim, or somebody spoke of them. */
export function isDeliberate(
  { aim, path }: LineChange,
  { request, answer, reason }: Story,
  lines: readonly string[],
): boolean {
  const said = new Set(termsOf(`${request} ${answer?.text ?? ''} ${answer?.to ?? ''}`));
  return (
    (aim ?? reason) !== undefined || termsOf(`${lines.join(' ')} ${basename(path)}`).some((term) => said.has(term))
  );
}

/** The latest request, and where that is a short answer, what it answers. */
export function requestsInHand(turns: readonly Turn[]): string[] {
  const isTask = ({ request }: Turn) =>
    request !== undefined && ['task', 'complaint'].includes(requestKind(flatten(request.text))) && !request.midTurn;
  const since = turns.slice(Math.max(0, turns.findLastIndex(isTask))).slice(-4);
  return [
    ...since.flatMap(({ request }) => (request ? typedIn(request.text) : [])),
    ...since.slice(-2, -1).map((turn) => reportOf(turn).slice(-600)),
  ];
}

/** A pasted log names much that the user has not asked for. A pasted plan is what they ask for. */
function typedIn(request: string): string {
  const { lines, pasted } = readMessage(request);
  if (!pasted || isPastedPlan(request)) return request;
  return lines.map(({ text, sure }, index) => (index < lines.length - 1 ? text.slice(0, sure) : text)).join('\n');
}

/** Whether the user wants this: they ask for a way back, or they name what the edit changes. */
export function isAskedFor(requests: readonly string[], { kind, lines }: Undoing, edit: Difference): boolean {
  const [gained, lost] = [edit.gained, edit.lost].map((side) => new Set(termsOf([...side.values()].join(' '))));
  const changed = termsOf(lines.join(' ')).filter((term) => !(kind === 'puts-back' ? lost : gained)?.has(term));
  return requests.some((request) => {
    const said = new Set(termsOf(request.slice(0, 3000)));
    const named = new Set(changed.filter((term) => said.has(term))).size;
    return (
      fits(WHY_CUES.undo, request.slice(0, 600)) ||
      (kind === 'takes-out' && fits(WHY_CUES.removal, request.slice(0, 600))) ||
      (named > 0 && named >= new Set(changed).size / 2)
    );
  });
}

function namesIn(lines: readonly string[]): string[] {
  return [...new Set(lines.join(' ').match(/[\p{L}_][\p{L}\d_]{2,}/gu))];
}
