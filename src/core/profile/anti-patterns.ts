import { STEPS_AT_ONCE, type Style } from './dimensions';

/** One reply and what is known around it, measured once for all the rules. */
export interface Exchange {
  readonly style: Style;
  /** The reply without its code blocks. */
  readonly prose: string;
  readonly words: number;
  /** The steps that it lists for the user. */
  readonly steps: number;
  /** Whether it tells the user to run a command. */
  readonly commands: boolean;
  /** The paragraphs before its first instruction; 0 when it has none. */
  readonly preamble: number;
  /** Whether it repeats an explanation given earlier in the session. */
  readonly repeats: boolean;
  /** What the user's message was, where that is known. */
  readonly prompt: 'go-ahead' | 'status' | 'repeat' | 'other';
  /** What that message did with the steps given before it. */
  readonly left: 'unconfirmed' | 'deferred' | undefined;
  /** Whether the assistant could have run commands itself. */
  readonly hasTools: boolean;
}

interface AntiPattern {
  /** What went wrong, completing "Your last reply …". */
  readonly fault: string;
  readonly fix: string;
  readonly shows: (exchange: Exchange) => boolean;
}

/** To add one, add a row: review, corrections and learning all read this table. */
export const ANTI_PATTERNS = {
  'task-dump': {
    fault: 'gave too many steps',
    fix: 'Keep to the pace for steps that the user must carry out; your own work goes on.',
    shows: ({ steps, style }) => steps >= 5 && steps > STEPS_AT_ONCE[style.pacing],
  },
  'phantom-completion': {
    fault: 'assumed a step was done',
    fix: 'Before you build on a step that the user had to carry out, check that it is done.',
    shows: ({ left, prose }) =>
      left !== undefined &&
      /\b(?:now that (?:you(?:['’]ve| have)|(?:that|it|this)(?:['’]s| is) (?:done|installed|set up))|since you(?:['’]ve| have) (?:already )?(?:\w+ed|run|done|set)|with that (?:done|in place)|nachdem du|ahora que (?:ya )?has)\b/i.test(
        prose,
      ),
  },
  'terminal-roulette': {
    fault: 'gave a command without saying where',
    fix: 'Say where each command runs.',
    shows: ({ commands, prose }) =>
      commands &&
      !/terminal|shell|console|konsole|consola|prompt|folder|director|ordner|verzeichnis|carpeta|\broot\b|\brepo|\b(?:in|from|inside|on) (?:`|(?:the|your) (?:server|host|container|machine|project))/i.test(
        prose,
      ),
  },
  'context-avalanche': {
    fault: 'buried the action under explanation',
    fix: 'Put the action before the background.',
    shows: ({ preamble, style }) => preamble >= 3 && style.depth !== 'full-explanation',
  },
  'amnesia-reset': {
    fault: 'could not say where things stand',
    fix: 'Answer "where are we?" from `handshake status`.',
    shows: ({ prompt, prose }) =>
      prompt === 'status' &&
      /\bI (?:don['’]t|do not|can['’]t|cannot) (?:have|recall|remember|know|see)\b|\bnot sure (?:where|what)|\bremind me\b|\bno (?:memory|context|record)\b|keinen (?:Kontext|Zugriff)|no (?:tengo|recuerdo)/i.test(
        prose,
      ),
  },
  'apology-spiral': {
    fault: 'kept apologising',
    fix: 'Do not apologise: say what was wrong, then what is right.',
    shows: ({ prose }) =>
      (prose.match(
        /\b(?:sorry|apolog(?:y|ies|i[sz]e)|my (?:mistake|bad|fault)|forgive me|I should have|entschuldig|tut mir leid|lo siento|disculp|perd[oó]n)/gi,
      )?.length ?? 0) >= 3,
  },
  'enthusiasm-mismatch': {
    fault: 'was long after a word or two',
    fix: 'Answer a short message shortly.',
    shows: ({ prompt, words, style }) =>
      prompt === 'go-ahead' && words > (style.depth === 'full-explanation' ? 400 : 150),
  },
  'human-as-typist': {
    fault: 'sent the user to type what you could run',
    fix: 'Run commands yourself when you can.',
    shows: ({ commands, hasTools, style, prose }) =>
      commands &&
      hasTools &&
      style.delegation === 'do-it-for-me' &&
      !/\bsudo\b|password|log ?in\b|sign in|credential|\bI (?:can['’]t|cannot|am not able)/i.test(prose),
  },
  're-explainer': {
    fault: 'repeated an earlier explanation',
    fix: 'Do not explain again what you have explained.',
    shows: ({ repeats, prompt }) => repeats && prompt !== 'repeat',
  },
  'topic-hijacker': {
    fault: 'pulled back to a topic the user had left',
    fix: "Follow the user's subject; the old one is parked.",
    shows: ({ left, prose }) =>
      left === 'deferred' &&
      /\b(?:(?:let['’]s|we should|we need to) (?:first )?(?:get|go|come) back to|(?:let['’]s|we should|we need to) (?:first )?finish|(?:getting|going|anyway,|now,?) back to|before (?:we|you) (?:move on|get to|do) |zurück zu|volvamos a|volviendo a)/i.test(
        prose,
      ),
  },
} as const satisfies Record<string, AntiPattern>;

export type AntiPatternName = keyof typeof ANTI_PATTERNS;

/** Their corrections can make an assistant stop and ask. */
export const HOLDING_UP: readonly string[] = ['task-dump', 'phantom-completion'] satisfies AntiPatternName[];

export function isAntiPattern(name: string): name is AntiPatternName {
  return Object.hasOwn(ANTI_PATTERNS, name);
}
