import { NOTE_KINDS, type NoteKind } from '../journal/records';

/** "release needs…", "button is…": a subject and its verb, so the word before them describes that subject. */
const STATEMENT = /^\p{Ll}\S* (?:is|are|was|were|has|have|needs?|should|must|will|can|does|do)(?:n['’]?t|not)?\s/u;

/**
 * Reads what was typed after `/note`. The first word is the note's kind when it is written as a label: with a colon,
 * or in lower case. Otherwise it starts a sentence, and the whole sentence is a task.
 */
export function readTypedNote(typed: string): { kind: NoteKind; text: string } {
  const [, first = '', separator = '', text = ''] = /^(\w+)(\s*:\s*|\s+[-–—]\s+|\s+)([^]+)/.exec(typed) ?? [];
  const kind = NOTE_KINDS.find((known) => known === first.toLowerCase());
  return kind && (separator.trim() !== '' || isLabel(kind, first, text))
    ? { kind, text }
    : { kind: 'task', text: typed };
}

function isLabel(kind: NoteKind, first: string, rest: string): boolean {
  if (first !== kind) return (kind === 'decision' || kind === 'question') && /^\p{Lu}/u.test(rest);
  return !((kind === 'next' || kind === 'done') && STATEMENT.test(rest));
}

/** Reads what was typed after `/forget`. "This chat" is no text to look for, and gives nothing. */
export function readTypedForget(typed: string): { all?: true; text?: string; thread?: string; session?: string } {
  const [, flag, rest = ''] = /^(?:--(text|thread|session|all)\b\s*)?([^]*)/.exec(typed) ?? [];
  const value = rest.replace(/^(["'])(.*)\1$/, '$2');
  if (flag === 'all') return { all: true };
  const isVague = /^(?:everything|(?:th(?:is|at|e) )?(?:last |whole )?(?:session|thread|chat|conversation))[.!]?$/i;
  if (value === '' || (flag !== 'text' && isVague.test(value))) return {};
  return { [flag ?? (/^t-[\da-f]{6}$/i.test(value) ? 'thread' : 'text')]: value };
}
