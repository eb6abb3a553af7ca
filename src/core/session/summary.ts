import { piecesOf } from '../language/sentences';
import type { NoteKind } from '../journal/records';
import type { CheckRun } from '../threads/model';
import { excerpt } from '../text/secrets';
import { count, flatten, listSome } from '../text/words';

export interface SessionFacts {
  readonly notes: readonly { readonly kind: NoteKind; readonly text: string }[];
  /** Subjects, newest first. */
  readonly commits: readonly string[];
  /** The threads in which it changed files. A summary goes into git, so it has their facts and none of their words. */
  readonly work?: readonly {
    readonly thread: string;
    readonly files: readonly string[];
    readonly checks: readonly CheckRun[];
  }[];
}

/** At most three sentences from recorded facts; undefined when nothing happened. */
export function summarise({ notes, commits, work = [] }: SessionFacts): string | undefined {
  const texts = (kind: NoteKind) => [...new Set(notes.filter((note) => note.kind === kind).map(({ text }) => text))];
  const quoted = (entries: readonly string[], most: number) => listSome(entries.map(quote), most);
  const [done, decisions, events] = [texts('done'), texts('decision'), texts('event')];
  const named = (kind: NoteKind, verb: string) => {
    const left = texts(kind).filter((text) => !done.includes(text));
    return left.length > 0 && `${verb} ${quoted(left, 2)}`;
  };

  const sentences = [
    [
      done.length > 0 && `finished ${quoted(done, 3)}`,
      named('task', 'started'),
      named('next', 'planned'),
      named('blocked', 'was blocked on'),
      named('park', 'parked'),
      named('question', 'asked'),
      named('critical', 'marked as critical'),
    ],
    [decisions.length > 0 && `decided ${quoted(decisions, 2)}`, events.length > 0 && `noted ${quoted(events, 2)}`],
    [
      commits.length > 0 && `made ${count(commits.length, 'commit')}: ${quoted(commits, 3)}`,
      ...work.slice(0, 2).map(({ thread, files, checks }) => {
        const red = checks.findLast(({ passed }) => passed === false);
        const green = checks.findLast(({ kind, passed, changedSince }) => kind === 'test' && passed && !changedSince);
        const result = red
          ? `, with the ${red.kind} run failing`
          : green
            ? `, with the tests passing${green.tally ? ` (${green.tally})` : ''}`
            : '';
        return `changed ${commits.length > 0 ? count(files.length, 'file') : listSome(files, 3)} in thread ${thread}${result}`;
      }),
    ],
  ].map((clauses) => clauses.filter(Boolean).join('; '));
  const text = sentences.filter(Boolean).map((sentence) => `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.`);
  return text.length > 0 ? text.join(' ') : undefined;
}

/** Whether a summary says no more than its thread does, which is told when it is needed. */
export function onlyNamesThread(summary: string): boolean {
  return /^(?:On another branch: )?(?:Made \d+ commits?: |Changed ).* in thread t-[\da-f]{6}\b/.test(summary);
}

/** Splits a summary after its third sentence. */
export function firstThreeSentences(text: string): { kept: string; rest: string } {
  const pieces = piecesOf(flatten(text));
  return { kept: pieces.slice(0, 3).join(''), rest: pieces.slice(3).join('').trim() };
}

/** A stop inside a quotation would start a further sentence. */
function quote(text: string): string {
  return `"${excerpt(text, 100)
    .replace(/[.!?]+$/, '')
    .replace(/[.!?]+(?= )/g, ';')}"`;
}
