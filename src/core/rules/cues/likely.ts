import { anywhere, type Cue, DONT, order, THIS, VERB } from './cue';

const { raw } = String;

const EVERYWHERE = raw`\b(?:every(?:where)?|wherever|whenever|where possible|anywhere|always|never|consistent(?:ly)?|throughout|across the|only one|single source|in (?:this|the|our) code ?base|in this (?:repo|project)|all (?:new|future|our)|any (?:new|future)|each (?:commit|pr|test|file|function|change))\b`;
/** The things that a project has conventions for. */
const KINDS = raw`(?:(?:all |new |unit )*(?:code|tests|test files|files|components|helpers|types|migrations|scripts|comments|docs|imports|errors|commits|commit messages|branch names|branches|prs|pr titles))`;

/** Wording that often gives a lasting instruction, and sometimes one for the task at hand. */
export const LIKELY_CUES = {
  dont: {
    needs: 'nt |not |avoid',
    pattern: order(
      raw`avoid (?!${THIS})\w|id rather you didnt (?!\w+ ${THIS})`,
      raw`(?:${DONT}|(?:you|we) (?:should|must) ?(?:nt|not)) (?!stop|wait|be |we |you |i |they |mean )${VERB}[\w-]*(?: (?!(?:\w+ )?${THIS})\S|(?<!commit|push|fix|change|implement|merge|code|edit), )`,
    ),
    example: "Don't mock the database in tests.",
    counter: "Don't push it yet.",
  },
  'should-everywhere': {
    needs: 'should|must|need|has to|have to|make sure|like|want|lets use|prefer|keep|ensure',
    pattern: anywhere(
      raw`^(?=.*\b(?:should(?:nt)?|must|(?<!would )needs? to|has to|have to|make sure|id like|i want|we want|lets use|prefer)\b|(?:keep|ensure) ).*${EVERYWHERE}`,
      raw`^(?:every|each|any) (?:new |public )\w+(?: \w+)? needs `,
    ),
    example: 'Every public function should have a test.',
    counter: 'Every public function has a test.',
  },
  'how-we-work': {
    needs: 'we |you should',
    pattern: order(
      raw`(?:we|you) should (?:be using|only|prefer|follow|stick)`,
      raw`(?:i think )?you should (?!have|see|be able|know|now|get|find)`,
      raw`we ${DONT} (?:need|care about) .{0,20}(?:backwards?.compat|legacy)`,
      raw`we (?:${DONT}|no longer) (?:use|support|allow|commit|push)`,
      raw`we ${DONT} .{3,60} any ?more`,
      raw`we (?:have to|need to|must|still) support `,
    ),
    example: 'We no longer support Node 18.',
    counter: 'We no longer see the error.',
  },
  taste: {
    needs: 'prefer|want|like|hate|stick|follow|convention',
    pattern: order(
      raw`(?:id?|we)(?: would| really)? (?:prefer(?! ${THIS}| the \w+ one| option)|(?:${DONT}|never) (?:want|like) (?!${THIS}|to (?:do|make|change|lose|open) )|(?:hate|dislike) (?!${THIS}|the |my |to ))`,
      raw`prefer \w|stick (?:to|with) (?!${THIS})`,
      raw`(?:follow|match|use) (?:the |our )?.{0,30}(?:convention|(?:existing|same|house|code) style)|follow .{0,34}(?:style|pattern)`,
    ),
    example: 'I prefer small commits.',
    counter: 'I prefer that one.',
  },
  instead: {
    needs: ' not |instead of|rather than|, no ',
    pattern: order(
      raw`(?:we )?use (?!${THIS})[^,;]{1,50}(?:,? (?:and not|instead of|rather than)|, no) \S`,
      raw`run (?:the )?\w+s with [^,;]{1,40}, not \S`,
    ),
    example: 'Use the logger instead of print.',
    counter: 'Use that instead of this.',
  },
  constraint: {
    needs: 'must|should|may |cant|cannot| stay| remain',
    pattern: order(
      raw`(?:i think )?(?:(?!(?:it|this|that|they|there|which|i|these|those|is|was)\b)\S+ ){1,6}(?:must(?! (?:have been|be (?:a|an|something|why)\b))|should ?(?:not|nt|only)(?! (?:be (?:too |that )?(?:hard|an? (?:issue|problem|thing)|possible|needed)|happen|take|matter|have \w+ed))|(?:may not|cant|cannot) (?=depend on|change,)) ?\w`,
      raw`(?:all|everything|nothing) .{0,50}\bshould |nothing (?:in|under|outside) .{0,40}\bmay `,
      raw`(?:\S+ ){1,6}(?:has to|have to|needs? to|must) (?:stay|remain) `,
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
    needs: 'should|must|go |goes |belong|live|have to|follow|write|put |spelling|english|only|use |less |fewer ',
    pattern: order(
      raw`${KINDS} (?:should|must|have to|follow|(?:go|goes|belongs?|lives?) (?:in|into|under|next to|beside)(?= ))\b`,
      raw`(?:write|put) ${KINDS} (?:in|under|next to|beside) |(?:less|fewer) ${KINDS}`,
      raw`(?:\S+ ){1,4}(?:dont belong in|belongs? in|(?:has|have) to go through|only through|lives? in .{3,40} only)\b|all (?:\S+ ){1,3}(?:go|goes) through `,
      raw`use (?:(?:single|double) quotes|tabs|(?:\w+ )?spaces|type hints|\w+.?case\b|\S.{0,40} (?:on|in|for) (?:every|all) |.{3,40} everywhere)`,
      raw`(?:use )?(?:british|american|us|uk) (?:spelling|english)|\w+ in english(?: only| please)`,
      raw`(?:named|relative|absolute) (?:exports|imports) only`,
    ),
    example: 'Commit messages should be in the imperative.',
    counter: 'The tests should pass now.',
  },
  'in-general': {
    needs: 'always|all |in general',
    pattern:
      /^in general,? (?!it|the|this|i |we )|^(?!(?:the|th[eo]se|this|that|my|its?|they|there|you|we)\b)(?:\w+ ){1,3}(?:is|are) always (?!empty|null|undefined|zero|wrong|slow|broken|red|green|off|the same|\w+ing\b)|^all (?:money|amounts|prices|dates|times|timestamps|ids) (?:is|are) (?:in|stored) /,
    example: 'Dates are always UTC.',
    counter: 'Results are always empty.',
  },
  'one-follows-another': {
    needs: 'if you|when you|after ',
    pattern: order(
      raw`(?:(?:if|when) you (?:change|add|touch|edit|modify|rename|remove)|after (?:changing|adding|editing|modifying)) (?!${THIS})[^,]{3,60}, (?:please |also |you (?:need|have) to )?(?:update|add|run|re\w+|document|bump|write)\b`,
      raw`(?:you (?:need|have) to )?(?:re-?)?run .{1,40} after (?:changing|editing|modifying|you (?:change|edit|touch)) (?!${THIS})`,
    ),
    example: 'If you change the API, update docs/api.md too.',
    counter: 'If you find the bug, fix it.',
  },
  remember: {
    needs: 'remember|in mind',
    pattern: order(raw`(?:remember|keep in mind|bear in mind)\b(?! (?:when|what|how|why|me))[ ,:]+\S`),
    example: 'Remember that staging is shared.',
    counter: "I can't remember the name.",
  },
  habit: {
    needs: 'use |keep |make sure|leave ',
    pattern: order(
      raw`use (?!${THIS}|the |a |an |your |option)\S.{0,50} for (?!${THIS})`,
      raw`keep (?:our|your|commits|comments|tests|functions|files|docs|prs|answers|replies|lines) |(?:we )?keep .{3,40}\b(?:compatible|stable|in sync|up to date|dependency.free)`,
      raw`leave (?:the |my )?\w+s (?:alone|untouched)`,
      raw`make sure (?:to|we) (?:only|never|re-?use|use|follow)|make sure (?:that )?(?:claude|codex|the agent|agents|you) (?:should|asks?|only|never|dont)`,
    ),
    example: 'Use metric units for the docs.',
    counter: 'Use the second one for this.',
  },
} as const satisfies Record<string, Cue>;
