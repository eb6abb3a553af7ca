import { anywhere, type Cue, DONT, HERE, order, PATH, THIS, TOOL, VERB } from './cue';

const { raw } = String;

/** What a project's style may forbid, so that "no …" with one of these reports no outcome. */
const PRACTICE = raw`(?:emojis?|comments|mocks|mocking|dependencies|deps|fallbacks?|floats|globals|semicolons|ternaries|em.?dashes|default exports|barrel files|magic numbers|print statements|console\.logs?|(?:any|quotation) types?|inline styles|raw sql|abbreviations|third.party \w+|external (?:libraries|packages)|co-?author\S*(?: \w+)?|\w+-\w+ing)`;

/** Wording that says outright that an instruction is meant to last. */
export const FIRM_CUES = {
  never: {
    needs: 'never|circumstance',
    pattern: order(
      raw`(?:(?:you|(?<!so )we) (?:should |must |can |may )?)?(?:never(?:,? ever,?)?|under no circumstances?(?: (?:should|may|can) (?:you|we))?) ${VERB}`,
    ),
    example: 'Never touch src/records/.',
    counter: 'Never mind, the job never ran.',
  },
  always: {
    needs: 'always',
    pattern: order(
      raw`(?:(?:you|we) (?:should|must|need to|have to) |make sure (?:to|you|we) )?always ${VERB}`,
      raw`(?:we|i) always (?:want|use|prefer)|(?<=, )always[.!]*$`,
      raw`(?:\S+ ){1,5}(?:is|are) always .{2,40}, never `,
    ),
    example: 'Always run the linter before you finish.',
    counter: 'It always fails on Mondays.',
  },
  'from-now-on': {
    needs: 'now on|here on|forward|rule|convention|policy|future|next time|requirement|negotiable',
    pattern: anywhere(
      raw`\b(?:from now on|from here on|(?:going|moving) forward|for future reference|(?:thing|note) for the future|(?:to|for) all future|as a (?:general )?rule|rule of thumb|(?:our|house|ground|general|hard) rule|our (?:convention|policy)|hard requirement|non.negotiable)\b`,
      raw`(?:^|, )(?:in (?:the )?future|next time),? (?:please|dont|do|use|run|ask|make|check|always|never|just)\b`,
      '^(?:new )?rule:',
    ),
    example: 'From now on, write commit messages in English.',
    counter: 'We may add a cache in the future.',
  },
  'each-time': {
    needs: 'when|time|each|every|before|after any',
    pattern: order(
      raw`(?:whenever|every ?time|each time|any ?time) you `,
      raw`(?:after|before) (?:each|every|any) \w+.*, `,
      raw`before (?:you )?(?:commit|push)(?:ting|ing)?, `,
      raw`when (?:you )?(?:writ|creat|add|commit|mak|open|nam)\w* .{3,60}, (?:please )?(?:use|always|make sure|keep|include|follow|dont)`,
      raw`(?:make sure (?:to|you) |dont forget to )?(?:run|update|add|commit|write|check|bump) .{0,60}\b(?:(?:after|before) (?:each|every) |(?:for|with) (?:each|every) (?:new|commit|change|pr|release)\b|whenever |before (?:you )?(?:commit|push|say|tell|claim|call it|finish|report)(?:ting|ing)?\b)`,
    ),
    example: 'Whenever you add a route, add it to the table too.',
    counter: 'It crashes whenever you resize the window.',
  },
  'ask-first': {
    needs: 'before|without|unless|until|only|first|sign|approval',
    pattern: order(
      raw`(?:(?:ask|check with|confirm with)(?: me| us)?(?: first)?|wait for my \S+) before|ask(?: me)? first\W*$`,
      raw`(?:let me|i want to) (?:review|see|check|approve) .{0,30}before .{0,20}(?:commit|push|merg|deploy)`,
      raw`\w+s? (?:needs?|requires?) my (?:sign.?off|approval|ok)|id rather you didnt .{0,80}without `,
      raw`(?:${DONT}|no) \w.{0,80}\b(?:without (?:asking|checking|telling|talking|my|me|permission|approval|confirm)|unless (?:i|you are|youre|asked|told|explicit))`,
      raw`${DONT} (?:commit|push|merge|deploy)\b.{0,30} until i`,
      raw`only ${VERB}\w* .{0,60}\b(?:(?:when|if|after|what) (?:i (?:ask|say|tell|approve)|asked|told))`,
    ),
    example: "Don't commit without asking.",
    counter: 'It committed without asking.',
  },
  'mine-to-do': {
    needs: 'myself|to me',
    pattern: order(
      raw`${DONT} (?:commit|push|merge|deploy)\b.{0,40}\bmyself`,
      raw`i (?:do|make|handle) (?:the |all )*(?:commit|push|merg|deploy|releas)\w+ myself`,
      raw`leave (?:the )?(?:commit|push|merg|deploy|releas)\w+ to me`,
    ),
    example: "Don't commit, I'll do that myself.",
    counter: 'I found the commit myself.',
  },
  'told-before': {
    needs: 'told|asked|said|many times|time,|time:',
    pattern: anywhere(
      raw`\bi (?:already |just )?(?:told|asked) you (?:not to|to never|to stop|never|before)`,
      raw`\bive (?:already )?told you|\bi (?:already )?(?:said|told you)[,:]? (?:no|not to|never|dont)\b`,
      raw`\bhow many times (?:do|have|must) i|\bfor the (?:last|\w+th|third) time[,:] `,
    ),
    example: 'I told you not to reformat the imports.',
    counter: 'I asked you about the imports.',
  },
  stop: {
    needs: 'stop|quit',
    pattern: order(
      raw`(?:stop|quit) (?!asking|explaining|everything|working|wasting|using up|running the (?:server|app))(?:\w+ing (?!${THIS})\w|committing|pushing|apologi)`,
      raw`you keep \w+ing .*\bstop\b`,
    ),
    example: 'Stop adding comments to every line.',
    counter: 'Stop the server.',
  },
  'hands-off': {
    needs: 'dont|do not|stay|keep|hands|leave|nobody|no one',
    pattern: order(
      raw`${DONT} (?:ever |\w+ (?:that|this|it) again|(?:hand.|manually )?(?:touch|edit|modify|change) (?:\w+ ){0,3}(?:${PATH}|folder|directory))`,
      raw`(?:stay|keep) (?:out of|away from) |hands off `,
      raw`leave (?:the )?(?:${PATH}|\w+ (?:folder|directory))(?: \w+)? (?:alone|untouched)`,
      raw`(?:nobody|no one) (?:edits|touches|changes|(?:may|should|is allowed to) \w)`,
    ),
    example: 'Leave vendor/ alone.',
    counter: 'Leave it alone.',
  },
  untouchable: {
    needs: 'limits|frozen|immutable|only|touch|edit|modify|change',
    pattern: anywhere(
      raw`(?<!no longer |not |nt )\boff.limits\b`,
      raw`${PATH}(?: folder| directory)? (?:is|are) (?:frozen|immutable|(?:read|append).only(?:[.!;]|$| for you))`,
      raw`(?:/|\w\.\w|quotation).{0,90}\b(?:${DONT}|you cant) (?:hand.)?(?:touch|edit|modify|change) (?:it|them|that|those|anything (?:in )?there)\b`,
    ),
    example: "gen/ is generated, so don't hand-edit it.",
    counter: 'The page is frozen.',
  },
  'this-not-that': {
    needs: ' not | never |only',
    pattern: order(
      raw`(?:we )?(?:only )?use (?!${THIS})\S+(?: \S+){0,2}(?: here)?(?:,| -)? (?:not|never) \S`,
      raw`(?:use|run|work|put|write|keep|store) (?!${THIS})[^,]{1,60}, never \S`,
      raw`(?:${TOOL}|stdlib|standard library) only\b`,
      raw`(?:this|the|our) (?:repo|project|codebase) (?:only )?uses \S+(?: \S+)?,? not `,
      raw`(?:its |were on |we are on )?${TOOL},? not ${TOOL}`,
      raw`[\w-]+,? not [\w-]+!+$`,
    ),
    example: 'Use pnpm, not npm.',
    counter: 'They use pnpm, not npm.',
  },
  'here-we-use': {
    needs: 'we |only |this is a|repo|project|codebase|code base|team',
    pattern: order(
      raw`we (?:only |${DONT} )?(?:use|indent|write|add|do|allow) (?!${THIS})(?:\S+ ){1,3}(?:here\b|${HERE})`,
      raw`${HERE},? (?:we ${VERB}|we dont|use |\w+s (?:are|go|live) )`,
      raw`this is an? ${TOOL} (?:repo|project|workspace|monorepo)`,
      raw`(?:we|this (?:repo|project)) uses? ${TOOL}`,
      raw`^only (?:ever )?use `,
    ),
    example: 'We use pnpm here.',
    counter: 'We use the result below.',
  },
  forbidden: {
    needs: 'not|nt |nt,',
    pattern: order(
      raw`${DONT},? (?:under any circumstances?|for any reason)|(?:youre|you are) not (?:allowed |supposed )?to |you (?:must ?nt|must not|may not) `,
      raw`(?:(?:we )?${DONT}|we(?:re| are) not) (?:add|install|introduce|pull in|bring in|adding|installing) (?:any )?(?:new |more |extra |third.party )?(?:deps|dependencies|packages|libraries|libs)\b`,
    ),
    example: "You're not allowed to edit .env",
    counter: "I'm not allowed to log in.",
  },
  'for-the-guide': {
    needs: '.md| md',
    pattern:
      /\b(?:add|update|put|note|mention|write|ensure)\b.{0,40}\b(?:claude|agents|handshake|gemini)[. ]md\b.{0,30}\b(?:that|to (?:always|never))\b.{10}/,
    example: 'Add to AGENTS.md that releases need a review.',
    counter: 'Update AGENTS.md.',
  },
  none: {
    needs: 'no ',
    pattern: order(
      raw`no (?:new|more|extra|additional) (?!prompt|errors|comments on|changes|issues|failures|commits|logs|output|warnings|messages|questions)[\w-]+(?: \w+)?(?:[.!,;)]|$| please| pls| in | without| unless)`,
      raw`no (?:\w+ ){0,2}${PRACTICE}(?:[.!,;)]|$| please| pls| in (?:the |committed |production )?(?:code|commit|test|doc))`,
      raw`no (?!errors|problems|issues)(?:\S+ ){1,3}(?:allowed|ever|please)\b|(?<=please )no more \w`,
    ),
    example: 'No new dependencies.',
    counter: 'No new errors in the log.',
  },
  'other-languages': {
    needs: 'ab |von nun|partir|adelante|désormais|nie|nunca|jamás|siempre|immer',
    pattern: anywhere(
      raw`\b(?:ab (?:jetzt|sofort)|von nun an|a partir de (?:ahora|agora)|de ahora en adelante|désormais)\b`,
      raw`^(?:bitte |por favor,? )?(?:nie(?:mals)?|nunca|jamás|siempre (?:usa|ejecuta|escribe)|(?:verwende|benutze|nutze) (?:immer|nie))\b`,
    ),
    example: 'Ab jetzt bitte nur pnpm verwenden.',
    counter: 'Das hat nie funktioniert.',
  },
} as const satisfies Record<string, Cue>;
