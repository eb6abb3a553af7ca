import { NO_LETTER } from '../language/letters';
import { sentencesOf } from '../language/sentences';
import { linesOf } from './blocks';
import { ANTI_PATTERNS, type AntiPatternName, type Exchange, HOLDING_UP } from './anti-patterns';
import { styleOf } from './directives';
import { wantsNoStops } from './hearing';
import { asksToRun, isInstruction } from './instructions';
import { observe } from './learning';
import { addCount, type Book, keepSession, sessionOf } from './ledger';
import { listen } from './listen';
import { fold } from './speech';
import { findSteps } from './steps';
import { fingerprint, topicOf } from './topic';

export interface Turn {
  readonly reply: string;
  /** The message that it answers. */
  readonly prompt?: string;
  /** False when the assistant had no way to run a command. */
  readonly hasTools?: boolean;
  /** The host holds steps back and counts them itself, so a long list is no fault. */
  readonly heldBack?: boolean;
}

const LONGEST_REPLY = 50_000;
const KEPT_SENTENCES = 60;

/** Finds the anti-patterns in a reply, and keeps them for the next turn and for learning. */
export function review(book: Book, id: string, turn: Turn, now: Date): AntiPatternName[] {
  const session = sessionOf(book.ledger, id, now);
  const reply = turn.reply.slice(0, LONGEST_REPLY);
  const prose = [...linesOf(reply)].map(({ line, code }) => (code ? '' : line)).join('\n');
  const steps = findSteps(reply);
  const commands = asksToRun(reply);
  const sentences = explanationsIn(prose);
  const exchange: Exchange = {
    style: styleOf(book, session),
    prose,
    commands,
    left: session.left,
    words: wordsIn(prose),
    steps: turn.heldBack ? 0 : steps.length,
    preamble: steps.length > 0 || commands ? preambleOf(prose) : 0,
    repeats: sentences.filter((mark) => session.explained.includes(mark)).length >= 2,
    prompt: kindOf(turn.prompt),
    hasTools: turn.hasTools ?? true,
  };
  const findings = (Object.keys(ANTI_PATTERNS) as AntiPatternName[]).filter(
    (name) => ANTI_PATTERNS[name].shows(exchange) && !(wantsNoStops(session) && HOLDING_UP.includes(name)),
  );

  for (const name of findings) observe(book, name, now);
  session.findings = findings;
  session.explained = [...new Set([...session.explained, ...sentences])].slice(-KEPT_SENTENCES);
  const given = steps.length || Number(commands);
  if (given > 0) session.open = { steps: turn.heldBack ? 0 : given, topic: topicOf(`${reply} ${turn.prompt ?? ''}`) };
  else session.open = undefined;
  // A lone command is seldom confirmed in words, so only a list counts as work handed out.
  if (steps.length > 0 && !turn.heldBack) addCount(session, 'given', steps.length);
  keepSession(book.ledger, session, now);
  return findings;
}

function kindOf(prompt: string | undefined): Exchange['prompt'] {
  if (prompt === undefined) return 'other';
  const { cues, only } = listen(prompt);
  if (cues.includes('status')) return 'status';
  if (
    only === 'done' ||
    new RegExp(String.raw`^(?:ok(?:ay)?|k|thanks|got it|danke|vale|gracias)${NO_LETTER}*$`, 'i').test(prompt.trim())
  )
    return 'go-ahead';
  return /\b(?:again|repeat|remind|recap|noch ?mal|wiederhol\w*|otra vez|repite)\b/i.test(prompt) ? 'repeat' : 'other';
}

function preambleOf(prose: string): number {
  const paragraphs = prose.split(/\n{2,}/).filter((paragraph) => paragraph.trim() !== '');
  const first = paragraphs.findIndex(
    (paragraph) =>
      asksToRun(`${paragraph}\n\`\`\``) ||
      paragraph.split('\n').some((line) => isInstruction(line.replace(/^\W*(?:step )?\d*\W+/i, ''))),
  );
  return paragraphs.slice(0, Math.max(0, first)).filter((paragraph) => wordsIn(paragraph) >= 15).length;
}

/** A fingerprint of each sentence that is long enough to explain something. */
function explanationsIn(prose: string): number[] {
  const sentences = sentencesOf(prose).filter((sentence) => wordsIn(sentence) >= 10);
  return [...new Set(sentences.map((sentence) => fingerprint(fold(sentence).replace(/[\s.!?*_`]/g, ''))))].slice(0, 20);
}

function wordsIn(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}
