import { stemOf } from '../language/terms';
import { fits } from '../language/wordings';
import { type Act, reportOf, type Turn } from '../record/acts';
import { FORGOTTEN } from '../record/barrier';
import type { Session } from '../record/weave';
import { shortHash } from '../text/hash';
import { flatten } from '../text/words';
import { labelsIn, optionsIn } from '../threads/options';
import { FACTS } from './cues';
import {
  isForNow,
  isInstruction,
  isOfItsTask,
  leansBack,
  movesOn,
  type Sentence,
  sentencesIn,
  standsAlone,
} from './instructions';
import { type Lift, liftOf, likeness, type Meaning, meaningOf, unsigned } from './meaning';

/** A sentence of the user's that may last, with what happened around it. */
export interface Remark extends Meaning {
  readonly text: string;
  readonly at: string;
  /** The key of its session's log. */
  readonly session: string;
  /**
   * - `firm`, `likely`: by its wording. A sentence that the user asked to have written down is firm.
   * - `stopping`: the user stopped the assistant's work to say it.
   * - `follow-up`: it came after some of the session's work, and led to more.
   * - `task`: it opened the session.
   * - `lift`: it only takes something back.
   */
  readonly why: 'firm' | 'likely' | 'stopping' | 'follow-up' | 'task' | 'lift';
  readonly question?: true;
  /** The user stopped the assistant's work to say it, however it is worded. */
  readonly stopped?: true;
  readonly lift?: Lift;
  /** A digest of its message, if that is too long to have been typed twice by chance. */
  readonly request?: string;
  /** The same for that message with the one before it, or alone if it must have been copied. */
  readonly run?: string;
}

/** Terms that only move the work on, or hand it in. To repeat them asks for nothing that should last. */
const ROUTINE =
  'ahead|amend|apply|better|branch|carry|commit|continue|create|current|draft|edit|everything|fine|fix|force|git|gh|github|hub|ignore|idea|implement|implementation|instead|issue|main|merge|open|opinion|plan|pr|proceed|push|rebase|rest|retry|task|work|write|back|great|leave|left|make|nice|perfect|phase|pick|sense|start|step|yeap|review|comment|respond|address'
    .split('|')
    .map(stemOf);
const PUBLISHING = ['push', 'merge'].map(stemOf);
/** A line of some program's, which comes again with each paste: a prompt's or a banner's signs, a status, an error, figures. */
const PRINTED = /[\u2500-\u259f\ue000-\uf8ff]|^===|^exit status \d|^\w+ failed: |(?:\b\d+\b\D+){4}/;
/** Characters. A longer message after a stop is a new task, and a longer one than `remark` specifies or pastes something. */
const LONGEST = { plain: 200, correction: 120, retyped: 160, remark: 450 };
/** Clients ask for labels of up to five words, and add "(Recommended)". A longer answer was typed. */
const LABEL_WORDS = 7;

/** `since`, or the session's start where a later sentence points back at an earlier one. */
export function remarksChangeFrom({ turns }: Session, since: string): string {
  const points = ({ at, request }: Turn) =>
    at >= since && sentencesIn(request?.text ?? '').some(({ form }) => form === 'pointer');
  return since === '' || turns.some(points) ? '' : since;
}

/** What the user said in one session, from `since` on. */
export function remarksIn({ turns, heard = [] }: Session, session: string, since = ''): Remark[] {
  const remarks = heard
    .filter(({ text, at }) => at >= since && !text.includes(FORGOTTEN))
    .map(({ text, at, firm }): Remark => ({
      text,
      at,
      session,
      why: firm ? 'firm' : 'likely',
      ...meaningOf(text),
    }));
  const earlier: { sentence: Sentence; at: string }[] = [];
  const firstWork = turns.findIndex(({ acts }) => acts.some(({ kind }) => kind !== 'ended'));
  for (const [index, turn] of turns.entries()) {
    const { at } = turn;
    if (at < since) continue;
    const hasWorked = firstWork >= 0 && firstWork < index;
    const message = turn.who === 'user' ? (turn.request?.text ?? '') : '';
    // The label of an option is the assistant's wording, however firm it sounds.
    const isLabel = turn.request?.answers !== undefined && message.split(' ').length <= LABEL_WORDS;
    const sentences = isLabel ? [] : sentencesIn(message);
    const stopped = (message.length <= LONGEST.correction && isStopping(message, turns[index - 1])) || undefined;
    const before = message.length > LONGEST.retyped ? '' : (turns[index - 1]?.request?.text ?? '');
    const [request, run] = [digestOf(message), digestOf(`${before} ${message}`)];
    for (const [place, sentence] of sentences.entries()) {
      const { text, form, plain } = sentence;
      const last = earlier.at(-1);
      if (form === 'pointer' && last && isPointedAt(last.sentence, place > 0 || plain.includes('rule'))) {
        if (remarks.at(-1)?.text === last.sentence.text) remarks.pop();
        const meant = withWhatItNeeds(earlier.map((each) => each.sentence));
        remarks.push({ text: meant, at: last.at, session, why: 'firm', ...meaningOf(meant) });
      }
      earlier.push({ sentence, at });
      const [meaning, lift] = [meaningOf(text, isInstruction(sentence)), liftOf(sentence)];
      const isLeave = lift !== undefined && lift.kind !== 'wish';
      const isInBrief = message.length > LONGEST.remark && !message.trimEnd().endsWith(text) && !fits(FACTS, plain);
      const isChoice = turn.request?.answers !== undefined || picksOption(text, turns[index - 1]);
      const setting = { stopped, hasWorked, isInBrief, isChoice, isAlone: sentences.length === 1 };
      const why = isLeave ? 'lift' : (reasonFor(sentence, meaning, turn, setting) ?? (lift && 'lift'));
      const question = form === 'question' || undefined;
      if (why) remarks.push({ text, at, session, why, question, stopped, lift, request, run, ...meaning });
    }
  }
  return remarks.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at));
}

/** A form that is filled in with other numbers is the same message. */
function digestOf(text: string): string | undefined {
  return text.length > 100 ? shortHash(flatten(text).replace(/\d+/g, '')).slice(-6) : undefined;
}

interface Setting {
  readonly stopped?: boolean;
  readonly hasWorked: boolean;
  /** It is part of a long message, and neither a last word after it nor a fact about the machine. */
  readonly isInBrief: boolean;
  /** It picks one of the assistant's options, and means nothing without the question. */
  readonly isChoice: boolean;
  /** It is the whole message. */
  readonly isAlone: boolean;
}

function reasonFor(
  { form, text }: Sentence,
  meaning: Meaning,
  turn: Turn,
  { stopped, hasWorked, isInBrief, isChoice, isAlone }: Setting,
): Remark['why'] | undefined {
  if (form === 'firm') return hasEdited(turn) && isForNow(text) ? 'likely' : form;
  if (PRINTED.test(text) || meaning.terms.length === 0) return undefined;
  if (isInBrief && form !== 'likely') return undefined;
  if (form === 'likely' && !isInBrief && !isOfItsTask(text)) return form;
  if (text.length > LONGEST.plain || !hasSubject(meaning) || isChore(turn, meaning)) return undefined;
  // When a slash command is run is the user's to say each time, too.
  if (/^(?:\w+ ){0,3}\/[\w:-]+$/.test(text)) return undefined;
  if (isChoice || wasGivenUp(turn)) return undefined;
  if (form === 'question') return hasWorked && hasEdited(turn) ? 'follow-up' : undefined;
  if (form !== 'plain' && form !== 'likely') return undefined;
  if (stopped && standsAlone(text) && !movesOn(text) && !meaning.terms.includes(stemOf('continue'))) return 'stopping';
  // What alone sets a session to work is its task. What comes with a task may be a habit.
  return hasWorked ? 'follow-up' : standsAlone(text) && !(isAlone && turn.acts.some(isWork)) ? 'task' : undefined;
}

function picksOption(sentence: string, before: Turn | undefined): boolean {
  const labels = labelsIn(sentence);
  return before !== undefined && labels.length > 0 && optionsIn(reportOf(before), labels).length > 0;
}

/** Whether the user refused a command or an edit, or interrupted one, to make this request. */
function isStopping(request: string, before: Turn | undefined): boolean {
  const acts = before?.acts ?? [];
  const last = acts.findLast(({ kind }) => kind !== 'ended' && kind !== 'replied');
  const wasInterrupted = acts.some((act) => act.kind === 'ended' && act.ending === 'interrupted');
  const wasStopped = last?.kind === 'refused' ? last.what !== 'plan' : wasInterrupted && last && isWork(last);
  // People also interrupt to correct their own typing.
  return (
    Boolean(wasStopped) && likeness(meaningOf(request, false), meaningOf(before?.request?.text ?? '', false)) < 0.5
  );
}

/** "Add this to AGENTS.md" in a message of its own mostly means what the assistant has just found. */
function isPointedAt(sentence: Sentence, isMeant: boolean): boolean {
  return (
    isInstruction(sentence) ||
    (isMeant && ['plain', 'report'].includes(sentence.form) && hasSubject(meaningOf(sentence.text)))
  );
}

/** The last sentence, from the nearest one on that can be understood alone. */
function withWhatItNeeds(sentences: readonly Sentence[]): string {
  const texts = sentences.slice(-3).map(({ text }) => text);
  const whole = texts.slice(texts.findLastIndex((text) => !leansBack(text))).join(' ');
  return whole.length > LONGEST.plain ? (texts.at(-1) ?? '') : whole;
}

/** A script without spaces gives a term for each character. */
function hasSubject({ terms }: Meaning): boolean {
  const size = terms.reduce((sum, term) => sum + (unsigned(term) > '\u0e00' ? 0.7 : 1), 0);
  const own = terms.filter((term) => !ROUTINE.includes(unsigned(term)));
  // Leave to push or merge is given each time, and would be misread at another session's start.
  return size >= 2 && own.length > (terms.some((term) => PUBLISHING.includes(term)) ? terms.length / 2 : 0);
}

function hasEdited({ acts }: Turn): boolean {
  return acts.some(({ kind }) => kind === 'edited');
}

/** The user left it before any work or answer, mostly to send it again in a new session. */
function wasGivenUp({ acts, request }: Turn): boolean {
  const hasBegun = acts.length > 0 || request?.midTurn === true;
  return hasBegun && !acts.some((act) => isWork(act) || (act.kind === 'ended' && act.ending === 'finished'));
}

function isWork({ kind }: Act): boolean {
  return kind === 'edited' || kind === 'ran' || kind === 'changed';
}

/** In any language, a few words that led only to git's commands ask for a commit. That is the user's to say each time. */
function isChore({ acts }: Turn, { terms }: Meaning): boolean {
  const isGit = acts.every(
    (act) => act.kind !== 'edited' && (act.kind !== 'ran' || /^(?:\w+ )?git /.test(act.command)),
  );
  return terms.length <= 4 && isGit && acts.some((act) => act.kind === 'ran' && act.commits);
}
