import { flatten, shorten } from '../text/words';
import { fits, REPLY_CUES, REQUEST_CUES } from './cues';
import { sentencesOf } from '../language/sentences';
import { requestKind } from './subjects';
import type { Round } from './work';

const LENGTH = { head: 800, tail: 200, proposal: 360, directions: 300 };

/** How Claude Code begins a session with a plan that the user has approved. Its title says what is wanted. */
const APPROVED_PLAN = /^Implement the following plan:\s+#+ (?:Plan: )?(.*)/;

/** What is kept of a request. `asked` is the question that it answers, where a tool put that. */
export function describeRequest(
  text: string,
  asked: string | undefined,
  before: Round | undefined,
): Pick<Round, 'request' | 'answers' | 'kind' | 'directions' | 'unanswered'> {
  const flat = flatten(
    text
      .replace(APPROVED_PLAN, 'Implement the plan "$1".')
      .replace(/\[(https?:[^\]\s]+)\]\(\1\)/g, '$1')
      .replace(/\*\*|^#+ |^```\w*$/gm, ''),
  );
  const kind = asked ? 'assent' : requestKind(flat);
  // "Okay, now the docs" only changes the subject, unless something was asked.
  const isAnswer =
    fits(REQUEST_CUES.assent, flat) && (!/^ok(?:ay)?\b.{20}/i.test(flat) || questionsIn(before).length > 0);
  const proposal = asked ?? (isAnswer ? proposalIn(before, flat) : undefined);
  // A long request often ends with what is wanted, after what was pasted.
  const isLong = flat.length > LENGTH.head + LENGTH.tail;
  const request = isLong ? `${shorten(flat, LENGTH.head)} ${flat.slice(-LENGTH.tail).replace(/^\S* /, '')}` : flat;
  const directions = text
    .replace(/```[^]*?```/g, '')
    .split('\n')
    .filter((line, index, lines) => index < 2 || index >= lines.length - 3 || lines.length < 12)
    .flatMap((line) => sentencesOf(flatten(line)))
    .filter((sentence) => sentence.length < 220 && fits(REQUEST_CUES.direction, sentence))
    .filter((sentence) => !sentence.endsWith('?') && !fits(REQUEST_CUES.complaint, sentence));
  const isChore = kind === 'routine' && !fits(REQUEST_CUES.assent, flat);
  const unanswered = isChore && before ? questionsIn(before).filter((each) => !fits(REPLY_CUES.offer, each)) : [];
  return {
    request,
    kind,
    ...(unanswered.length > 0 && { unanswered }),
    ...(proposal && { answers: shorten(proposal, LENGTH.proposal) }),
    ...(directions.length > 0 && { directions: shorten(directions.join(' … '), LENGTH.directions) }),
  };
}

/** The questions that wait for the user at a turn's end. */
export function questionsIn(round: Round | undefined): string[] {
  const { replies = [], unanswered = [] } = round ?? {};
  const passages = replies.at(-1)?.passages ?? [];
  // A question in the middle of a long reply is one that the reply goes on to answer.
  const own = passages.filter(({ kind }, index) => kind === 'question' && index >= passages.length - 4);
  return [...new Set([...unanswered, ...own.map(({ text }) => text)])].slice(-4);
}

/** What a short answer refers to: the items that it numbers, or else the question that ended the last reply. */
export function proposalIn(turn: Round | undefined, answer: string): string | undefined {
  const passages = turn?.replies.at(-1)?.passages.filter(({ kind }) => kind !== 'aside') ?? [];
  const named = [...answer.slice(0, 40).matchAll(/\b(\d)(?: ?- ?(\d))?\b|(?<=ption )[A-D]\b/g)].flatMap(
    ([label, from, to = from]) =>
      from
        ? ['1', '2', '3', '4', '5', '6', '7', '8', '9'].filter((digit) => digit >= from && digit <= (to ?? from))
        : [label],
  );
  const items = named.flatMap((label) => {
    const starts = [`\\b[Oo]ption ${label}\\b.*`, `(?:\\(${label}\\)|#${label}\\b|(?<!\\w)${label} \\|) ?.*`];
    return starts
      .flatMap((start) => passages.flatMap(({ text }) => new RegExp(start).exec(text)?.[0] ?? []))
      .slice(0, 1);
  });
  if (items.length > 0) return items.map((text) => shorten(text, LENGTH.proposal / items.length)).join(' ');
  // A bare "Shall I?" needs the sentence before it too.
  const asked = passages.findLastIndex(({ kind }) => kind === 'question');
  if (asked < 0 && turn?.unanswered) return turn.unanswered.at(-1);
  const last = asked < 0 ? passages.length - 1 : asked;
  const first = (passages[last]?.text.length ?? 0) < 60 ? Math.max(0, last - 1) : last;
  const text = passages
    .slice(first, last + 1)
    .map((passage) => passage.text)
    .join(' ');
  return text.length > LENGTH.proposal ? `…${text.slice(1 - LENGTH.proposal).replace(/^\S* /, '')}` : text || undefined;
}
