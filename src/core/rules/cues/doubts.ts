import { anywhere, type Cue, DONT } from './cue';

const { raw } = String;

/** Wording that keeps a sentence from being a rule, whatever else it holds. */
export const DOUBTS = {
  question: {
    needs: '?|wh|how|should|is|are|do|did',
    pattern:
      /\?[\s\W]*$|^(?:(?:so|and|but|also|ok|hmm),? )?(?:why|what|how(?! many times)|should (?:we|i)|is|are|does|did|do (?:we|you|i))\b/,
    example: "Why don't we always use pnpm",
    counter: 'Do not use pnpm.',
  },
  'for-the-moment': {
    needs: 'now|yet|this|moment|today',
    pattern:
      /\b(?:for now|(?:right|just) now|yet|this time|this once|for the moment|at the moment|today|for this (?:one|task|change|fix|pr|step|run|test|feature)|in this (?:case|pr|step|task))\b/,
    example: 'Never touch the schema in this PR.',
    counter: 'Never touch the schema in this repo.',
  },
  'limits-this-task': {
    needs: 'dont|do not|only|you',
    pattern: anywhere(
      raw`\b${DONT} (?:\w+ or )?(?:edit|write|change|modify|fix|touch|make)(?: any| the)?(?: project| code)? (?:files|code|changes|edits)\b(?! (?:in|to|under|inside|that|with|without|unless|comments|outside|i)\b)`,
      raw`\b(?:research|(?<!(?:/\w*|quotation|folder|directory) (?:is|are) )read).only[.,; ]*(?:$|[-—])`,
      raw`^(?:can|could) you (?:review|check|look|validate)`,
    ),
    example: 'Find the cause, but do not edit files.',
    counter: 'Do not edit files in vendor/.',
  },
  reported: {
    needs: 'say|said|wrote|claim|suggest|states|told me|according',
    pattern:
      /\b(?:(?<!\bi )says?|(?<!\bi |\bi already )said|wrote|claims?|suggests?|suggested|states|told me|according to)\b.{0,30}\b(?:never|always|dont|do not|use|should|must)\b/,
    example: 'The guide says, never use floats.',
    counter: 'I said never use floats.',
  },
  expectation: {
    needs: 'should',
    pattern:
      /\bshould(?: all)? (?:pass|work|be (?:green|fine|fixed|ok|good|done))(?: now| again| after th\w+)?\W*$|\bshould.*\bwhen i (?:click|press|tap|type|scroll|hover)/,
    example: 'Everything should be green now.',
    counter: 'Everything should be typed.',
  },
} as const satisfies Record<string, Cue>;

/** Wording that leaves a sentence undecided, unless it only comes in the reason after a firm instruction. */
export const HEDGES = {
  musing: {
    needs: 'maybe|perhaps|guess|wonder|not sure|what if|probably|might',
    pattern: /\b(?:maybe|perhaps|i guess|i wonder|wondering|not sure|what if|probably|might)\b/,
    example: 'Maybe we should always retry.',
    counter: 'Never push on Fridays, it might break.',
  },
} as const satisfies Record<string, Cue>;
