import { mayHold, ownSentences, plainOf, type Sentence } from './sentences';

/** Wording that makes a sentence a standing instruction. A test runs each example and counter-example. */
export interface Cue {
  /** Tried on the sentence's plain form. */
  readonly pattern: RegExp;
  /** It says outright that it is meant to last. Any other sentence is offered only once it is repeated. */
  readonly firm?: true;
  readonly example: string;
  readonly counter: string;
}

interface HintedCue extends Cue {
  /** The pattern is tried only on a sentence that holds one of these, since compiling them all would double a hook's time. */
  readonly needs: string;
}

/** Where an order can start: at a clause's start, after any words that only lead in. */
const START = String.raw`(?:^|[,;:(] ?| [-–—]+ |[–—]| (?:and|but|so) )(?:(?:please|pls|also|and|but|so|just|ok|okay|oh|no|yes|yeah|btw|then|again|remember to|lets),? )*`;
const order = (rest: string) => new RegExp(START + rest);

/** A word that is a verb's plain form, as far as its ending shows, and that tells nobody's state of mind. */
const VERB = String.raw`(?!(?:mind|know|think|see|seen|understand|worry|bother|care|need|have|had|has|get it|got|was|were|is|been|the|a|an|in|on|at|true|false|null|empty|heard|saw|ran|did|done|remember|like|really|quite|seem|exist|work|happen|want|good|\w*[^e]ed|\w*[^su\W]s)\b)[a-z]`;
/** An object that only this conversation explains. */
const THIS = String.raw`(?:it|that|this|them|those|these|him|her|anything|so|yet|now)\b`;
const EVERYWHERE = String.raw`\b(?:every(?:where)?|wherever|whenever|where possible|anywhere|always|never|consistent(?:ly)?|throughout|across the|only one|single source|in (?:this|the|our) code ?base|in this (?:repo|project)|all (?:new|future|our)|any (?:new|future)|each (?:commit|pr|test|file|function|change))\b`;

export const CUES = {
  never: {
    needs: 'never|circumstance',
    pattern: order(
      String.raw`(?:(?:you|we) (?:should|must|can|may) )?(?:never|under no circumstances?) (?:ever )?${VERB}`,
    ),
    firm: true,
    example: 'Never touch src/records/.',
    counter: 'Never mind, the job never ran.',
  },
  always: {
    needs: 'always',
    pattern: order(
      String.raw`(?:(?:(?:you|we) (?:should|must|need to|have to) |make sure (?:to|you|we) )?always ${VERB}|(?:we|i) always (?:want|use|prefer))`,
    ),
    firm: true,
    example: 'Always run the linter before you finish.',
    counter: 'It always fails on Mondays.',
  },
  'from-now-on': {
    needs: 'from now|from here|going forward|rule|our convention|our policy|future|next time',
    pattern:
      /\b(?:from now on|from here on|going forward|as a (?:general )?rule|rule of thumb|(?:our|house|ground|general) rule|our (?:convention|policy))\b|(?:^|, )(?:in (?:the )?future|next time),? (?:please|dont|do|use|run|ask|make|check|always|never|just)\b|^rule:/,
    firm: true,
    example: 'From now on, write commit messages in English.',
    counter: 'We may add a cache in the future.',
  },
  'each-time': {
    needs: 'when|every|each|any|before',
    pattern: order(
      String.raw`(?:(?:whenever|every ?time|each time|any ?time) you |(?:after|before) (?:each|every|any) \w+.*, |when(?:ever)? (?:you )?(?:writ|creat|add|commit|mak|open|nam)\w+ .{3,60}, (?:please )?(?:use|always|make sure|keep|include|follow|dont)|(?:run|update|add|commit|write|check) .{0,60}\b(?:(?:after|before|for|with) (?:each|every) |before (?:you )?(?:commit|push)(?:ting|ing)?\b))`,
    ),
    firm: true,
    example: 'Whenever you add a route, add it to the table too.',
    counter: 'It crashes whenever you resize the window.',
  },
  'ask-first': {
    needs: 'before|without|unless|only',
    pattern: order(
      String.raw`(?:(?:ask|check with|confirm with)(?: me| us)?(?: first)? before|(?:dont|do not) \w.{0,80}\b(?:without (?:asking|checking|telling|my|me|permission|approval|confirm)|unless (?:i|you are|youre|asked|told|explicit))|only \w+ .{0,60}\b(?:when|if|after) (?:i (?:ask|say|tell|approve)|asked|told))`,
    ),
    firm: true,
    example: "Don't commit without asking.",
    counter: 'It committed without asking.',
  },
  'told-before': {
    needs: 'told|asked|said|how many',
    pattern:
      /\b(?:i (?:already |just )?(?:told|asked) you (?:not to|to never|to stop|never|before)|ive (?:already )?told you|i (?:already )?said (?:no|not to|never|dont)\b|how many times)/,
    firm: true,
    example: 'I told you not to reformat the imports.',
    counter: 'I asked you about the imports.',
  },
  stop: {
    needs: 'stop|quit',
    pattern: order(
      String.raw`(?:stop|quit) (?!asking|explaining|everything|working|running the (?:server|app))\w+ing (?!${THIS})\w`,
    ),
    firm: true,
    example: 'Stop adding comments to every line.',
    counter: 'Stop the server.',
  },
  'hands-off': {
    needs: 'dont|do not|out of|away from|hands off|alone|limits',
    pattern: order(
      String.raw`(?:(?:dont|do not) (?:ever |\w+ (?:that|this|it) again|(?:hand.)?(?:touch|edit|modify|change) (?:\w+ ){0,3}(?:\S*[/.]\w|\S+/|quotation))|(?:stay|keep) (?:out of|away from) |hands off |leave \S*[/.]\S* alone)|\boff.limits\b|/.{0,60}\b(?:dont|do not) (?:touch|edit|modify) (?:it|them|that)\b`,
    ),
    firm: true,
    example: 'Leave vendor/ alone.',
    counter: 'Leave it alone.',
  },
  'this-not-that': {
    needs: 'not |never ',
    pattern: order(String.raw`(?:we (?:only )?|only )?use (?!${THIS})\S+(?: \S+){0,2}(?:,| -)? (?:not|never) \S`),
    firm: true,
    example: 'Use pnpm, not npm.',
    counter: 'They use pnpm, not npm.',
  },
  'here-we-use': {
    needs: 'use|not |never ',
    pattern: order(
      String.raw`(?:we (?:only )?use \S+(?: \S+)? (?:here|in this)|(?:this|the|our) (?:repo|project|codebase) (?:only )?uses \S+(?: \S+)?,? (?:not|never|instead))|^only (?:ever )?use |^[\w-]+,? not [\w-]+!+$|(?:\bis|\bare) always .{2,40}, never `,
    ),
    firm: true,
    example: 'We use pnpm here.',
    counter: 'We use the result below.',
  },
  forbidden: {
    needs: 'not|must|dont',
    pattern: order(
      String.raw`(?:(?:youre|you are) not (?:allowed|supposed) to|you (?:must ?nt|must not|may not)|(?:dont|do not) (?:add|install|introduce) (?:any )?(?:new|more|extra) (?:dep|pack|lib))`,
    ),
    firm: true,
    example: "You're not allowed to edit .env",
    counter: "I'm not allowed to log in.",
  },
  'for-the-guide': {
    needs: 'md',
    pattern:
      /\b(?:add|update|put|note|mention|write|ensure)\b.{0,40}\b(?:claude|agents|handshake|gemini)[. ]md\b.{0,30}\b(?:that|to (?:always|never))\b.{10}/,
    firm: true,
    example: 'Add to AGENTS.md that releases need a review.',
    counter: 'Update AGENTS.md.',
  },
  none: {
    needs: 'no ',
    pattern: order(
      String.raw`no (?:(?:new|more|extra|additional) (?!prompt|errors|comments on|changes|issues|failures|commits|logs|output)\w+(?: \w+)?(?:[.!,;]|$| please| in | without| unless)|(?:\w+ ){0,2}(?:emojis?|comments|mocks|dependencies|fallbacks?|\w+-\w+ing)(?:[.!,;)]|$| please| in (?:the )?(?:code|commit|test|doc)))`,
    ),
    firm: true,
    example: 'No new dependencies.',
    counter: 'No new errors in the log.',
  },
  'other-languages': {
    needs: 'ab |nun an|partir|adelante|sormais|nie|nunca|jamás|siempre|immer',
    pattern:
      /\b(?:ab (?:jetzt|sofort)|von nun an|a partir de (?:ahora|agora)|de ahora en adelante|désormais)\b|^(?:bitte |por favor,? )?(?:nie(?:mals)?|nunca|jamás|siempre (?:usa|ejecuta|escribe)|(?:verwende|benutze|nutze) (?:immer|nie))\b/,
    firm: true,
    example: 'Ab jetzt bitte nur pnpm verwenden.',
    counter: 'Das hat nie funktioniert.',
  },
  dont: {
    needs: 'dont|do not|avoid|should|must',
    pattern: order(
      String.raw`(?:dont|do not|avoid|(?:you|we) (?:should ?nt|should not|must ?nt|must not)) (?!forget|stop|wait|be |we |you |i |they |mean )${VERB}[\w-]*(?: (?!(?:\w+ )?${THIS})\S|(?<!commit|push|fix|change|implement|merge|code|edit), )`,
    ),
    example: "Don't mock the database in tests.",
    counter: "Don't push it yet.",
  },
  'should-everywhere': {
    needs: 'should|must|need|has to|have to|make sure|like|want|use|prefer|keep|ensure',
    pattern: new RegExp(
      String.raw`^(?=.*\b(?:should(?:nt)?|must|(?<!would )needs? to|has to|have to|make sure|id like|i want|we want|lets use|prefer)\b|(?:keep|ensure) ).*${EVERYWHERE}`,
    ),
    example: 'Every public function should have a test.',
    counter: 'Every public function has a test.',
  },
  'how-we-work': {
    needs: 'should|dont|do not|prefer|never|no longer|stick|follow',
    pattern: order(
      String.raw`(?:(?:we|you) should (?:be using|only|prefer|follow|stick)|(?:i think )?you should (?!have|see|be able|know|now|get|find)|we (?:dont|do not) (?:need|care about) .{0,20}(?:backwards?.compat|legacy)|(?:id?|we)(?: would)? (?:prefer(?! ${THIS})|(?:dont|do not|never) (?:want|like) (?!${THIS}|to (?:do|make|change|lose|open) ))|we (?:dont|do not|no longer|never) (?:use|support|allow|commit|push)|we (?:dont|do not) .{3,60} any ?more|prefer \w|stick (?:to|with) (?!${THIS})|follow (?:the |our )?.{0,30}(?:convention|style|pattern))`,
    ),
    example: 'We no longer support Node 18.',
    counter: 'We no longer see the error.',
  },
  instead: {
    needs: 'and not|instead|rather',
    pattern: order(String.raw`(?:we )?use (?!${THIS})[^,;]{1,50},? (?:and not|instead of|rather than) \S`),
    example: 'Use the logger instead of print.',
    counter: 'Use that instead of this.',
  },
  constraint: {
    needs: 'must|should',
    pattern: order(
      String.raw`(?:i think )?(?:(?!(?:it|this|that|they|there|which|i|these|those|is|was)\b)\S+ ){1,6}(?:must(?! (?:have been|be (?:a|an|something|why)\b))|should ?(?:not|nt|only)(?! (?:be (?:too |that )?(?:hard|an? (?:issue|problem|thing)|possible|needed)|happen|take|matter|have \w+ed))) \w|(?:all|everything|nothing) .{0,50}\bshould `,
    ),
    example: 'Handlers must not open their own connections.',
    counter: "The rebase shouldn't be too hard.",
  },
  'on-purpose': {
    needs: 'purpose|design|intentional|deliberate|explicitly',
    pattern:
      /^(?=(?:\S+ ){5}).*\b(?:we|i|thats|its)\b.{0,80}\b(?:on purpose|by design|intentional(?:ly)?|deliberate(?:ly)?|explicitly (?:cho|decid|pick|want))/,
    example: 'We left the retries out on purpose.',
    counter: 'It is intentional.',
  },
  'house-style': {
    needs: 'should|must|go in|belong in|have to|write',
    pattern: order(
      String.raw`(?:(?:commit messages|commits|branch names|branches|comments|tests|prs|pr titles|docs|imports) (?:should|must|go in|belong in|have to)|write (?:all )?(?:the )?(?:comments|commit messages|docs|tests) in) `,
    ),
    example: 'Commit messages should be in the imperative.',
    counter: 'The tests should pass now.',
  },
  remember: {
    needs: 'remember|in mind',
    pattern: order(String.raw`(?:remember|keep in mind|bear in mind)\b(?! (?:when|what|how|why|me))[ ,:]+\S`),
    example: 'Remember that staging is shared.',
    counter: "I can't remember the name.",
  },
  habit: {
    needs: 'use|keep|make sure',
    pattern: order(
      String.raw`(?:use (?!${THIS}|the |a |an |your |option)\S.{0,50} for (?!${THIS})|keep (?:our|your|commits|comments|tests|functions|files|docs|prs) |make sure (?:to|we) (?:only|never|re-?use|use|follow)|make sure (?:that )?(?:claude|codex|the agent|agents|you) (?:should|asks?|only|never|dont))`,
    ),
    example: 'Use British spelling for the docs.',
    counter: 'Use the second one for this.',
  },
} as const satisfies Record<string, HintedCue>;

/** Wording that keeps a sentence from being a rule, whatever else it holds. */
export const DOUBTS = {
  question: {
    pattern:
      /\?[\s\W]*$|^(?:(?:so|and|but|also|ok|hmm),? )?(?:why|what|how(?! many times)|should (?:we|i)|is|are|does|did|do (?:we|you|i))\b/,
    example: "Why don't we always use pnpm",
    counter: 'Do not use pnpm.',
  },
  'for-the-moment': {
    pattern:
      /\b(?:for now|(?:right|just) now|yet|this time|this once|for the moment|at the moment|today|for this (?:one|task|change|fix|pr|step|run|test)|in this (?:case|pr|step|task))\b/,
    example: 'Never touch the schema in this PR.',
    counter: 'Never touch the schema in this repo.',
  },
  'limits-this-task': {
    pattern:
      /\b(?:dont|do not) (?:\w+ or )?(?:edit|write|change|modify|fix|touch)(?: any| the)?(?: project)? (?:files|code)\b(?! (?:in|under|inside|that|with|comments|outside)\b)|\b(?:research|read).only[.,; ]*(?:$|[-—])|^(?:can|could) you (?:review|check|look|validate)/,
    example: 'Find the cause, but do not edit files.',
    counter: 'Do not edit files in vendor/.',
  },
  reported: {
    pattern:
      /\b(?:says?|(?<!\bi |\bi already )said|wrote|claims?|suggests?|suggested|states|told me|according to)\b.{0,30}\b(?:never|always|dont|do not|use|should|must)\b/,
    example: 'The guide says, never use floats.',
    counter: 'I said never use floats.',
  },
  musing: {
    pattern: /\b(?:maybe|perhaps|i guess|i wonder|wondering|not sure|what if|probably|might)\b/,
    example: 'Maybe we should always retry.',
    counter: 'We should always retry.',
  },
} as const satisfies Record<string, Cue>;

export interface Instruction {
  /** The user's own sentence. */
  readonly text: string;
  readonly firm: boolean;
}

/** One message gives no more than this: a longer list is a specification. */
const MOST_INSTRUCTIONS = 6;

/** The sentences of a message that sound like standing instructions. */
export function instructionsIn(message: string): Instruction[] {
  if (
    !mayHold(
      plainOf(message),
      Object.values(CUES)
        .map(({ needs }) => needs)
        .join('|'),
    )
  )
    return [];
  return ownSentences(message).flatMap(instruction).slice(0, MOST_INSTRUCTIONS);
}

/** "Could you stop …?" and "…, ok?" ask nothing. */
const POLITE =
  /^(?:please,? )?(?:can|could|would|will) you (?:please )?(?=never |always |stop |avoid |not )|, (?:ok|okay|understood|got it)\?$/;
/** It means nothing without the sentence before it. */
const POINTS_BACK =
  /^(?:\w+,? )?(?:never|dont|do not)(?: ever)? \w+ (?:it|that|this|them|those)(?: file| folder| directory| files)?(?: ever)?(?: again)?\W*$/;

function instruction({ text, plain: typed }: Sentence, index: number, all: readonly Sentence[]): Instruction[] {
  const plain = POLITE.test(typed) ? typed.replace(POLITE, '').replace(/^not /, 'dont ').replace(/\?+$/, '') : typed;
  if (!plain.includes(' ') || plain.endsWith(':')) return [];
  const rows: readonly HintedCue[] = Object.values(CUES);
  const cue = rows.find(({ needs, pattern }) => mayHold(plain, needs) && pattern.test(plain));
  if (!cue || Object.values(DOUBTS).some(({ pattern }) => pattern.test(plain))) return [];
  const before = POINTS_BACK.test(plain) ? all[index - 1]?.text : undefined;
  return [{ text: before ? `${before} ${text}` : text, firm: cue.firm === true }];
}
