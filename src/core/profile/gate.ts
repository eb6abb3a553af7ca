import { isInstruction } from './instructions';
import { joinBlocks, separate } from './remarks';
import { findLists, findSteps, isRuledOut, isSteps, type List, type Step } from './steps';

/** The start of a line that may yet turn out to be a list's marker. */
const UNDECIDED = /^[\s#*+•\d.):-]*(?:s(?:t(?:ep?)?|c(?:h(?:r(?:i(?:tt?)?)?)?)?)?|p(?:a(?:so?)?)?)?[\s\d]*$/i;
/** Past this a reply is a document, not a set of steps, and reading it again at every chunk would be slow. */
const LONGEST = 60_000;

/**
 * Lets a reply stream through, up to the first step that the user's pace does not allow yet. What is held and turns
 * out to be no step is let through as soon as that is clear.
 */
export class StepGate {
  private reply = '';
  private passed = 0;
  /** What was decided about the line being written. It stands until that line ends. */
  private line: 'undecided' | 'passes' | 'held' = 'undecided';

  constructor(private readonly atOnce: number) {}

  /** Takes the next chunk, and gives the text that may be shown now. */
  push(chunk: string): string {
    this.reply += chunk;
    if (chunk.includes('\n')) this.line = 'undecided';
    if (this.atOnce === Infinity || this.reply.length > LONGEST || this.line === 'passes') return this.flush();
    if (this.line === 'held') return '';

    const lineStart = this.reply.lastIndexOf('\n') + 1;
    const line = this.reply.slice(lineStart);
    if (line.length < 20 && UNDECIDED.test(line))
      return chunk.includes('\n') ? this.passTo(this.safeEnd(lineStart)) : '';
    const end = this.safeEnd(this.reply.length);
    this.line = end === this.reply.length ? 'passes' : 'held';
    return this.passTo(end);
  }

  /**
   * Gives the last text to show. When steps were held back, also the remarks among and after them, which are
   * never held back, all of the steps, and how many of them were shown.
   */
  end(): { text: string; around: string; steps: Step[]; shown: number } {
    const { reply } = this;
    const placed = reply.length > LONGEST ? [] : findSteps(reply);
    const shown = placed.findIndex(({ start }, index) => index >= this.atOnce && start >= this.passed);
    const next = placed[shown];
    if (!next) return { text: this.flush(), around: '', steps: [], shown: 0 };
    const { steps, remarks } = separate(reply, placed);
    const held = remarks.filter(({ start }) => start >= next.start);
    return { text: this.passTo(next.start), around: joinBlocks(held), steps, shown };
  }

  /** Gives everything that is held. */
  flush(): string {
    return this.passTo(this.reply.length);
  }

  /** How far the reply may be shown, judged by its first `known` characters. */
  private safeEnd(known: number): number {
    let allowed = this.atOnce;
    for (const list of findLists(this.reply.slice(0, known)).filter(mayBeSteps)) {
      const held = list.items[allowed];
      if (held) return held.start;
      allowed -= list.items.length;
      // What follows a list of steps may be the title of the next.
      if (allowed === 0 && list.interrupted) return list.end;
    }
    return known;
  }

  private passTo(end: number): string {
    const text = this.reply.slice(this.passed, Math.max(this.passed, end));
    this.passed += text.length;
    return text;
  }
}

function mayBeSteps(list: List): boolean {
  if (isRuledOut(list)) return false;
  const finished = list.interrupted ? list.items : list.items.slice(0, -1);
  const hasOrder = finished.some(({ title }) => isInstruction(title));
  if (list.interrupted) return list.kind === 'bulleted' ? isSteps(list) : hasOrder;
  return hasOrder || finished.length < 3;
}
