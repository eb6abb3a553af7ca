import type { Cue } from '../threads/cues';

/** What a request asks for. */
export const WHY_CUES = {
  fix: {
    pattern: /\b(?:fix(?:es|ing)?|bugs?|regressions?|leaks?|race|exceeded|exception|vulnerab\w+)\b/i,
    example: 'Fix the rounding of fares',
    counter: 'Add a prefix to each fare',
  },
  removal: {
    pattern:
      /\b(?:remove|delete|drop|get rid of|take (?:\w+ ){0,4}out|rip out|(?:don['’]?t|do not|no longer) (?:need|want)|no need for|stop \w+ing)\b/i,
    example: "We don't need the seed panel",
    counter: 'Add a dropdown for the seed',
  },
  undo: {
    pattern:
      /\b(?:revert|undo|roll ?back|restore|reinstate|re-?add|re-?enable|re-?introduce|back out|(?:put|bring|add|get|change|switch|go|set|roll|want|need)\b[^.?!]{0,60}(?<! a| the)\sback|after all|as it was)\b/i,
    example: 'Put the seed panel back',
    counter: 'Add a back button',
  },
} as const satisfies Record<string, Cue>;
