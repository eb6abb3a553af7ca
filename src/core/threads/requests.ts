import { flatten, shorten } from '../text/words';
import { fits, REPLY_CUES, REQUEST_CUES } from './cues';
import { sentencesOf } from '../language/sentences';
import { labelsIn, optionsIn } from './options';
import type { Passage } from './passages';
import { requestKind } from './subjects';
import type { Round } from './work';

const LENGTH = { head: 800, tail: 200, proposal: 360, directions: 300 };

/** How Claude Code begins a session with a plan that the user has approved. Its title says what is wanted. */
const APPROVED_PLAN = /^Implement the following plan:\s+#+ (?:Plan: )?(.*)/;

/** A request as a thread is named by it. A list has room for its first words only, so a plan's title leads. */
export function titleOf(request: string): string {
  return request.replace(/^Implement the plan "(.*?)"\.(?: (?:Context )?|$)/, 'Plan: $1. ').trimEnd();
}

export function isApprovedPlan(request: string): boolean {
  return request.startsWith('Implement the plan "');
}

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
  const proposal = asked ?? (fits(REQUEST_CUES.assent, flat) ? proposalIn(before, flat) : undefined);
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

/** What a short answer refers to: the options that it names, or else the questions that ended the last reply. */
export function proposalIn(turn: Round | undefined, answer: string): string | undefined {
  const reply = turn?.replies.at(-1);
  const labels = labelsIn(answer);
  const options = reply && labels.length > 0 ? optionsIn(reply.text, labels) : [];
  if (options.length > 0) return options.map((text) => shorten(text, LENGTH.proposal / options.length)).join(' ');
  const questions = questionsIn(turn);
  // Where nothing was asked, "okay, now the docs" changes the subject and "no, the other one" corrects.
  const standsAlone = /^ok(?:ay)?\b.{20}/i.test(answer) || fits(REQUEST_CUES.correction, answer);
  if (questions.length === 0 && (labels.length > 0 || standsAlone)) return undefined;
  const passages = reply?.passages.filter(({ kind }) => kind !== 'aside') ?? [];
  const asked = questions.join(' ');
  const end = asked ? passages.findIndex(({ text }) => text === questions[0]) : passages.length;
  // A bare "Shall I?" needs what stands before it.
  const text = asked.length < 60 ? `${lastPoint(passages.slice(0, Math.max(0, end)))} ${asked}`.trim() : asked;
  return text.length > LENGTH.proposal ? `…${text.slice(1 - LENGTH.proposal).replace(/^\S* /, '')}` : text || undefined;
}

/** The last passage. A list comes whole or not at all, since its last item would pass for all that was proposed. */
function lastPoint(passages: readonly Passage[]): string {
  const list = passages.slice(passages.findLastIndex(({ isListed }) => !isListed) + 1).map(({ text }) => text);
  if (list.length === 0) return passages.at(-1)?.text ?? '';
  return list.join(' ').length < LENGTH.proposal - 60 ? list.join(' ') : '';
}
