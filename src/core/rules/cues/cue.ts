import { mayHold } from '../sentences';

/** A kind of wording. A test runs each example and counter-example. */
export interface Cue {
  /**
   * Every sentence that fits holds one of these texts, which `|` separates. Compiling all the patterns would take a
   * large part of the prompt hook's time, so a pattern is tried only then.
   */
  readonly needs: string;
  /** Tried on the sentence's plain form. */
  readonly pattern: RegExp;
  readonly example: string;
  readonly counter: string;
}

/** Where in a sentence's plain form the first of the cues that fit starts. Undefined if none does. */
export function cueAt(cues: Readonly<Record<string, Cue>>, plain: string): number | undefined {
  for (const { needs, pattern } of Object.values(cues)) {
    const match = mayHold(plain, needs) && pattern.exec(plain);
    if (match) return match.index;
  }
  return undefined;
}

const START = String.raw`(?:^|[,;:(] ?| [-–—]+ |[–—]| (?:and|but|so) )(?:(?:please|pls|also|and|but|so|just|ok|okay|oh|no|nope|yes|yeah|hey|btw|fyi|then|again|actually|(?:remember|be (?:sure|careful)) to|lets),? )*`;

/** Any of these at a clause's start, after any words that only lead in. */
export function order(...wordings: string[]): RegExp {
  return new RegExp(`${START}(?:${wordings.join('|')})`);
}

export function anywhere(...wordings: string[]): RegExp {
  return new RegExp(wordings.join('|'));
}

/** A word that is a verb's plain form, as far as its ending shows, and that tells nobody's state of mind. */
export const VERB = String.raw`(?!(?:mind|know|think|see|seen|understand|worry|bother|care|need|have|had|has|get|got|was|were|is|been|the|a|an|in|on|at|true|false|null|empty|heard|saw|ran|did|done|made|found|said|knew|thought|remember|forget|like|really|quite|seem|exist|work(?! on| in)|panic|happen|want|good|\w*[^e]ed|\w*[^su\W]s)\b)[a-z]`;
/** An object that only this conversation explains. */
export const THIS = String.raw`(?:it|that|this|them|those|these|him|her|anything|so|yet|now)\b`;
export const DONT = '(?:dont|do not)';
export const HERE = String.raw`(?:in|for|across) (?:this|our) (?:repo(?:sitory)?|project|code ?base|team)\b`;
/** A path, or a name in quotes or backticks. */
export const PATH = String.raw`(?:\S*[/.]\w\S*|\S+/|quotation)`;
/** Choices that a project makes once. */
export const TOOL = String.raw`(?:p?npm|yarn|bun|deno|pip|poetry|uv|conda|jest|vitest|mocha|pytest|unittest|gradle|maven|tabs|spaces|esm|commonjs)\b`;
