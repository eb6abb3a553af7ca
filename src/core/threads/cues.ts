import { NO_LETTER } from '../language/letters';
import { compiled } from '../text/patterns';
import type { Remark } from './model';

/**
 * Wording that says what a piece of text is. A test runs each example and counter-example. No pattern has a Unicode
 * property, which each prompt's hook would pay for.
 */
export interface Cue {
  readonly pattern: RegExp;
  readonly example: string;
  readonly counter: string;
}

/** What stands before a verb that tells of the speaker's own act: "I have", or the start of a sentence. */
const OWN = String.raw`(?:^|[.:—] |\b(?:we|I)(?:['’]\w+| have| are)? (?:already )?)`;

/** What the assistant's sentence is; the first row that fits decides. */
export const REMARK_CUES = {
  question: {
    pattern: /[?？]\)?$|^(?:let me know|tell me) (?:if|whether|which)\b|\bneeds? your (?:decision|input|approval)\b/i,
    example: 'Should refunds be rounded too?',
    counter: 'Users can now ask "Where is my order?"',
  },
  /** These two outlast their turn, so a bare word is not enough: "reverted" needs its doer, and "I'll use" its reason. */
  failed: {
    pattern: new RegExp(
      String.raw`\b(?:did(?:n['’]t| not) (?:work|help|fix)|won['’]t work(?= because| either| ?[—–-] )|made (?:it|things) worse|a dead end|had no effect)|` +
        String.raw`${OWN}(?:reverted|rolled back|abandoning|ruled out|tried .{1,80}\bbut)\b`,
      'i',
    ),
    example: 'I tried a longer timeout, but it still hangs.',
    counter: 'The stash reverted the test too.',
  },
  decision: {
    pattern: new RegExp(
      String.raw`${OWN}(?:decided|chose|opted|settled on|agreed (?:on|to|that)|(?:going|went) with|deliberately|intentionally|skipping)\b|` +
        String.raw`\b(?:(?:we|I(?=(?:(?!\. ).){0,200}\b(?:go with|instead|rather than|because|since)\b))(?:['’]ll| will) (?:go with|use|keep|stay|stick)|` +
        String.raw`(?:is|are|was|['’]s) (?:deliberate|intentional|by design|the right (?:call|choice))|on purpose|out of scope)\b|^decision: |\bdecision (?:is|was) to `,
      'i',
    ),
    example: 'We decided to store fares as integers.',
    counter: 'Let me reply to the intentionally skipped items.',
  },
  remaining: {
    pattern:
      /\b(?:still (?:needs?|to do|open|missing)|not yet|remaining|left to do|next steps?|follow-up|have(?:n['’]t| not) (?:yet )?\w+ed|needs? to be|not (?:been )?(?:pushed|committed|deployed|tested))\b/i,
    example: 'The migration still needs a rollback.',
    counter: 'The migration has a rollback.',
  },
  finding: {
    pattern:
      /\b(?:root cause|verdict|recommend|source of truth|the (?:real |actual )?(?:issue|problem|bug|cause|culprit|reason|fix)(?: here)?(?: is|:| was)|because|caused by|due to|turns out|found (?:it|the|that)|I see\b|is (?:never|missing|unused|only|already)|does(?:n['’]t| not)|instead of|rather than|that['’]s why|which means|note:|caveat|workaround)/i,
    example: 'It hangs because the pool is never drained.',
    counter: 'Added a pool of four workers.',
  },
} as const satisfies Record<Exclude<Remark['kind'], 'other'>, Cue>;

export const REPLY_CUES = {
  /** Says what the assistant is about to do, which matters only until it does the next thing. */
  narration: {
    pattern:
      /^(?:(?:next|first|then|also|finally|ok(?:ay)?|so|and)\b,? )*(?:let me|let['’]s|I(?:['’]ll| will| need to|['’]m \w+ing| should)|now\b)/i,
    example: 'Now let me read the tests.',
    counter: 'The tests read a fixture.',
  },
  /** Says that it is about to look at something, which tells a successor nothing. */
  looking: {
    pattern:
      /^(?:(?:now|next|first|then|also|ok(?:ay)?|so)\b,? )*(?:let me|let['’]s|I['’]ll|I will|I need to) (?:(?:also|now|first|just|start by|quickly) )*(?:read|look|check|see|think|verify|search|find|explore|examine|investigate|understand|review|trace|get|take a look|double.check|confirm)/i,
    example: 'Let me first check the config.',
    counter: 'Let me add the missing import.',
  },
  /** Finds things as it expected them, or says that it has understood and not what, in the middle of the work. */
  nods: {
    pattern:
      /^(?:good|ok(?:ay)?), |^(?:now )?I (?:now )?(?:see|understand|have)(?! \w+ed )(?: [a-z]+){1,3} (?:picture|context|understanding|issue|problem|pattern|I need)(?: now)?[.!]$/i,
    example: 'Good, `paths` is already imported.',
    counter: 'Good news: the build is fixed.',
  },
  /** A few words that neither name nor count anything. */
  empty: {
    pattern: /^[^\w`À-\u1FFF\u2C00-\uD7FF]*(?:[A-Za-z'’]+[ ,]*){1,4}[.!:]*$/,
    example: 'Good timing to check.',
    counter: 'Renamed `total`.',
  },
  filler: {
    pattern:
      /^(?:(?:perfect|great|excellent|good|done|sure|ok(?:ay)?|got it|exactly|(?:good|great) (?:catch|point|question|idea|thinking)|I see|found it|(?:ah, )?of course|you['’]re (?:absolutely )?right|all done|here(?:['’]s| is| are) [\w ,'’-]{0,60}:|here['’]s (?:a |the |my )?(?:summary|what|analysis)[\w ]{0,30}|summary(?: of changes)?|changes(?: made)?)[.!:,]* *)+$/i,
    example: 'Perfect! Here’s a summary:',
    counter: 'Done with the parser.',
  },
  green: {
    pattern:
      /\b(?:(?:tests?|suite|checks?|build|lint|CI)\b[^.]{0,30}\b(?:pass(?:es|ed|ing)?|green|clean|succeed(?:s|ed))|\d+ passed|all green)\b/i,
    example: 'All 59 tests pass.',
    counter: 'Pass the fare to the printer.',
  },
  red: {
    pattern:
      /\b(?:(?:tests?|suite|build|lint(?:er)?|compil\w+)\b[^.]{0,30}\b(?:(?<!0 )fail(?:s|ed|ing|ures?)?|errors?|issues)|(?<!0 |no )(?:failing|failed) tests?|[1-9]\d* (?:real )?failures)\b/i,
    example: 'Two tests fail on the new fixture.',
    counter: 'The suite ran with 0 failed.',
  },
  /** A question that any other request turns down or answers. */
  offer: {
    pattern:
      /\b(?:want|like) me to\b|^(?:shall|should) I\b|^let me know|^(?:ready|want|do you want|would you like) to\b|^(?:is there )?anything else\b|^what(?:['’]s| would you like to (?:do|work on)) next\?/i,
    example: 'Want me to commit this?',
    counter: 'Should refunds be rounded too?',
  },
  /** Tells of something that is no more, so the repository cannot contradict it by lacking that. */
  removal: {
    pattern: /\b(?:remov|delet|dropp|renam|replac|mov|supersed|inlin)(?:ed|es|ing)\b|\b(?:gone|no longer|unused)\b|→/i,
    example: 'Both helpers removed.',
    counter: 'The helper is in `src/old.go`.',
  },
  /** Heads a list that describes, and that nobody is to work through. */
  listsNoSteps: {
    pattern:
      /\b(?:causes?|problems?|issues?|symptoms?|why|context|background|findings|analysis|diagnosis|happens|behaviou?r|flow|risks?|options|alternatives|trade-?offs|decisions|assumptions|constraints|questions|notes|edge cases|benefits)\b/i,
    example: 'Root cause',
    counter: 'Changes',
  },
  /** Introduces a list of what is left. */
  listsRemaining: {
    pattern:
      /\b(?:remaining(?: (?:work|tasks|steps|items|issues)\b|:?$)|next steps|still (?:to do|open|needed)|left to do|what(?:['’]s| is) left:?$|^to-?do(?: list)?$|not done yet|(?<!from |to )(?:the|my) plan(?: is)?$|^plan$)/i,
    example: 'Remaining work',
    counter: 'What changed',
  },
} as const satisfies Record<string, Cue>;

/** What follows the label of an option. In "implement a cache" and "use 2 spaces" there is no label. */
export const AFTER_LABEL = String.raw`(?= ?(?:$|[,.;:!?)&+–—-](?![a-z])|\b(?:and|or|but|then|please|too|first|only|for|with|one|two|option|issue)\b))`;

export const REQUEST_CUES = {
  /** Means nothing without the reply before it. */
  assent: {
    pattern: new RegExp(
      String.raw`^(?:(?:y(?:es|ep|eah|up)?|ok(?:ay)?|sure|no(?:pe)?|both|all (?:\w+|of them)$|agreed?|correct(?! \w)|lgtm|sounds good|go ahead|go for it|do (?:that|both|them|all(?! \w+s\b))|please do|let['’]s do that|proceed|ja|oui|sí|да)(?![\wÀ-ӿ])|好|はい|(?:(?:please|just|let['’]s) )?(?:fix|do|implement|apply|go with|use|option|take) (?:(?:option|all|only|the) )*(?:(?:#?\d\d?|[A-D]|first|second|last)${AFTER_LABEL}|(?<=option )[\dA-D]\b|#\d\b|it\b|th(?:at|is|em|ose|ese)${NO_LETTER}*$|all${NO_LETTER}*$)|#?\d${NO_LETTER}*$)`,
      'i',
    ),
    example: 'fix 1-3',
    counter: 'Fix the rounding of fares',
  },
  /** Asks to go on with the work that was handed over. */
  goOn: {
    pattern: new RegExp(
      String.raw`^(?:(?:please|ok(?:ay)?|hi|hello|hey|let['’]?s|now)\b[,.!]? *)*(?:$|(?:continue|carry on|go on|keep going|(?:resume|pick up)(?=[,.!]| from | where |(?: \S+){0,3}$)|next(?=(?: (?:step|task|one|please|\d+))*\W*$)|finish (?:it|up|the (?:work|rest))|implement the plan(?=\W*$)|where (?:were|are) we(?! \w+ing)|where did we (?:stop|leave)|what(?:['’]s| is) (?:next|left|the status(?! code))|weiter(?:machen)?|mach weiter|contin[uú]ar?|sigue)\b|继续|繼續|続け|続き|계속|продолж)`,
      'i',
    ),
    example: 'Please continue where we left off',
    counter: 'Add a continue button',
  },
  /** Asks the same in one clause of a short request, whose others say why the work stopped, or what to mind. */
  resumes: {
    pattern: new RegExp(
      String.raw`^(?=.{0,160}$)(?:.*(?:[.,!?;] | and ))?(?:(?:please|just|so|then|let['’]?s|(?:can|could) (?:you|we)) )*` +
        String.raw`(?:(?:continue|carry on|go on|keep going|keep working|pick (?:it )?up|take over|(?<!and |, )resume|finish(?= w))` +
        String.raw`(?: (?:on it|from \w+|the work(?: from \w+)?|(?:from )?where \w+ (?:left|stopped)(?: \w+)?|what \w+ \w+ doing))?` +
        String.raw`|where (?:are we|were we|did we \w+ off)|what (?:were we|was I) (?:doing|working on)(?: last time)?|catch me up)(?:[.,!?]+(?: |$)|$)`,
      'i',
    ),
    example: 'The limit is reset, so continue where you left off',
    counter: 'Before we continue, add a button to resume a download',
  },
  /** Says that nothing of the plan is left to do. A condition, a question or an exception does not. */
  endsPlan: {
    pattern:
      /(?:^|[.!] )(?:(?:no|ok(?:ay)?|actually|btw|fyi|please)\b[,.:!]? )*(?:(?:th(?:at|is|e|ose|ese)|our|your|all(?: of)?(?: th(?:e|ose|ese))?) (?:old |whole )?(?:plan|to-?do list|to-?dos|steps) (?:is|are|was|were|ha(?:s|ve) been) (?:all |already |now |long )*(?:finished|done|completed?|over|obsolete|cancell?ed|dropped)|(?:(?:we|I)(?:['’]ve| have)? (?:already )?(?:finished|completed|dropped)|forget|drop|scrap|cancel) (?:about )?th(?:at|is|e) (?:old |whole )?(?:plan|to-?do list))(?: already| now)?(?:$|[.!;:]|,(?! (?:but|except|apart|right)\b))/i,
    example: 'That plan is finished.',
    counter: 'Tell me when the plan is finished',
  },
  /** Does away with what it goes on to name. */
  dismisses: {
    pattern:
      /(?:^|[.,;:!] )(?:(?:please|now|actually|just|let['’]s|(?:can|could) you) )*(?:remove|delete|drop|get rid of|replace|stop using|(?:don['’]t|do not) use|use [^.,;?]{1,40} instead of) /i,
    example: 'Actually, remove the old column',
    counter: 'Do not remove the old column',
  },
  /** Opens a conversation, and asks for nothing yet. */
  greeting: {
    pattern:
      /^(?:hi|hello|hey|good (?:morning|afternoon|evening)|hallo|hola|你好|こんにちは)(?: \w+)?[\s!-/:-?…。，！？]*$/i,
    example: 'Hello there!',
    counter: 'Hello, add a page for refunds',
  },
  /** Leans on what was said before it. */
  pointsBack: {
    pattern: new RegExp(
      String.raw`^(?:and|also|but|so|then|why(?=${NO_LETTER}*$| not| did(?:n.t)? you)|what about|how about|same)(?![\w\xc0-\u024f])|^.{0,32}?\b(?:it|them|that(?! (?:are|have|we|you|the|an?|\w+s)\b)|those|these|again|too|as well|instead)\b(?:${NO_LETTER}*$| (?:\w+ ?){0,4}${NO_LETTER}*$)`,
      'i',
    ),
    example: 'Make it a little darker',
    counter: 'Add a page that lists the refunds of a customer',
  },
  /** Asks for what any piece of work needs before it is over. */
  wrapsUp: {
    pattern:
      /^.{0,70}\b(?:PR|pull request|reviews?|feedback|merge conflicts?|CI|(?:add|update|write|run)\b.{0,25}\b(?:tests?|docs|readme|changelog|\w+\.md)|(?:build|lint|tests?|validate|typecheck)\W+(?:\w+ )?fail\w*|still)(?![\w\xc0-\u024f])/i,
    example: 'Have a look at the review comments',
    counter: 'Add a preview of the receipt',
  },
  /** Puts the assistant right, so it says how the work is to be done and not what it is for. */
  correction: {
    pattern:
      /^(?:no|nope|wait|stop|actually|hmm+|wrong|I (?:said|meant|told)|(?:please )?(?:don['’]?t|do not|never|always))(?![\w\xc0-\u024f])/i,
    example: 'No, keep the old column',
    counter: 'Notify the rider of each refund',
  },
  /** A chore, which says nothing of what the work is for. */
  routine: {
    pattern: new RegExp(
      String.raw`^(?:(?:please|ok(?:ay)?|yes|now|good|great|then|and|let['’]s|can you|could you|did you|go ahead and)\b[,.!]? *)*(?:\/?(?:git )?(?:commit|push(?! notif))|git \w+|(?:re-?)?run (?:the |all )?(?:tests?|lint)|(?:create|open|draft|make) (?:a |the )?(?:draft )?(?:PR|pull request)|thanks?|try again|rebase|merge(?= it| that| the (?:PR|branch)|${NO_LETTER}*$)|(?:update|sync|merge) (?:from|with) (?:\w+ ){0,2}(?:main|master|upstream|branch \S+))\b.{0,30}$`,
      'i',
    ),
    example: 'ok, commit and push',
    counter: 'Commit hooks should skip merges, since they rewrite the message',
  },
  /** Says something of a thing whose name begins with the word for a chore or an answer. */
  namesThing: {
    pattern:
      /^(?:commit|push|rebase|git \w+|thanks|continue|ok|try again)(?: (?!(?:and|but|so|if|when|what|it|th\w+|now|\w+ing)\b)[a-z]+){1,2} (?:is|are|does|should|needs|\w+[^s]s (?:a|its))\b/i,
    example: 'Commit dialog loses its text',
    counter: 'commit what is staged',
  },
  /** Reacts to the reply before it, so it does not say by itself what the work is for. */
  reaction: {
    pattern:
      /^(?:(?:for )?#?[\dA-D][,:]|[2-9B-D]\))|^(?:(?:do )?you (?:mean|are right)|you['’]re right|(?:that|this|it) (?:looks|works|worked|should have|seems)|did you|what (?:does|do you) .{0,30}mean|what (?:other|else))\b|^.{0,40}\b(?:that|this|it)\b(?! is \w).{0,10}$/i,
    example: 'You are right, file an issue for the next release',
    counter: 'Write an issue template for bug reports',
  },
  /** Reports a fault, which the work after it has probably mended. */
  complaint: {
    pattern:
      /\b(?:fail(?:s|ed|ing)|errors?|warnings?|broken?|breaks|crash(?:es|ed|ing)?|hang(?:s|ing)|stuck|wrong|not (?:correct|right|work)|(?:does|did|is)(?:n['’]?t| not) \w+|still (?:not|no|the same|\w+s))\b/i,
    example: 'The build failed again',
    counter: 'Add a page for refunds',
  },
  /** Says how the work is to be done, or what is to stay as it is. */
  direction: {
    pattern:
      /\b(?:never|always|(?<!I )(?:don['’]?t|do not)(?! think| know| see)|must|should(?:n['’]t| not| stay)|keep|leave|prefer|instead|avoid|later|no need|by default|make sure|remember|before (?:you|\w+ing)|revert)\b/i,
    example: 'Keep the old endpoint for now',
    counter: 'Add a page for refunds',
  },
} as const satisfies Record<string, Cue>;

export function fits({ pattern }: Cue, text: string): boolean {
  return compiled(pattern).test(text);
}
