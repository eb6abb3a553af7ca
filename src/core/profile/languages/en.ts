import type { Language } from './language';

const YOU = 'you|youre|youve|u|ur|your|we|were';
const THAT =
  'that|thats|this|these|those|is|are|was|all|been|being|have|feels?|seems?|getting|got|gotten|has|to be|starting|becoming';
const OUTPUT =
  'answers?|repl(?:y|ies)|responses?|explanations?|explaining|instructions?|steps?|pace|pacing|walkthrough|last|one|(?:per|each) (?:message|reply|turn)|step.by.step(?: thing)?|tutorial|lesson|conversation|chat';
const SAYING =
  '(?:go|goes|going|went|flew)(?: by)?|happening|coming|rush(?:ed|ing)?|jump(?:ed|ing)(?: ahead)?|through|(?:through|over) (?:it|things)|mov(?:e|es|ed|ing)|explain(?:s|ed)?|talk(?:s|ed|ing)?|tak(?:e|ing) (?:this|it|things)';
const GIVING =
  'writ(?:e|ing)|wrote|say(?:ing)?|(?:giv(?:e|ing)|gave|tell(?:ing)?|told|show(?:ing)?)(?: me)?|throw(?:ing)?|dump(?:ed|ing)|keep';
const DETAIL =
  'details?|info|information|text|explanations?|explaining|context|background|theory|talk|talking|words|prose|reading|reasoning|depth|fluff|preamble|jargon|rambling|waffle|chatter|commentary|hand-?holding|stuff';
const FOR_ME =
  'for (?:me|us|my (?:taste|liking|brain)|a (?:beginner|newbie))|at (?:me|once|a time)|in one (?:go|message|reply)|with (?:these|the|your|all the) (?:steps|explanations?|instructions|details?)|in (?:your|that|the|this) (?:last )?(?:answers?|repl(?:y|ies)|explanations?)|to (?:follow|read|take in|digest|absorb|process(?= at once|$| for me)|handle(?= at once| for me)|remember|keep up(?: with)?|go on|understand|work with)|(?:through|over|about|with) (?:this|that|it|the steps)|(?:on|in|with|through) (?:this|that|the) (?:last |first |second )?(?:part|bit|step|one)|for (?:someone|somebody) (?:who|like|new) .*';
const PACE = {
  before: `${YOU}|${THAT}|${OUTPUT}|${SAYING}|the pace|(?:its|it is) all|(?:its|it)(?= .*for me)`,
  after: FOR_ME,
};
const AMOUNT = {
  before: `${YOU}|${THAT}|${OUTPUT}|${SAYING}|${GIVING}|its|it|theres`,
  after: `${DETAIL}|${FOR_ME}|(?:details?|expla\\w+|theory|background|text|info\\w*) for (?:a|an|such|one|what) .*`,
};
const ASKING =
  '(?:can|could|would|will) (?:you|we|u)|(?:can|could|may) i (?:have|get)|lets|id (?:like|prefer|rather)|i (?:want|need|prefer|said)|you to';
const INSULT =
  'idiot|moron|imbecile|asshole|arsehole|bastard|bitch|dumbass|dipshit|cunt|retard(?:ed)?|loser|clown|stupid|dumb(?! (?:it|this|that|down))|useless|worthless|pathetic|incompetent|brain-?dead|idiotic|moronic|garbage(?! collect)|trash(?! the)|(?:piece|pile|sack) of (?:shit|crap|garbage|junk|trash)|waste of \\w+|(?:a )?(?:joke|failure|disgrace)$|shit$';
const STRONG =
  '(?:(?:a|an|the|so|such|really|just|absolutely|completely|complete|totally|total|utterly|utter|most|damn|goddamn|fucking|fuckin|bloody|little|still) )*';

export const ENGLISH: Language = {
  filler:
    'ok|okay|k|come on|cmon|tldr|tl dr|also|oof|eh|meh|jesus|christ|gosh|bro|anyway|hi|hello|not gonna lie|ngl|no offence|no offense|perhaps|even|once again|yet again|entirely|somewhat|rather|alright|oh|ah|ugh|uh|um|hm|hmm|whoa|woah|wow|hey|yo|no|nope|nah|yes|yeah|yep|well|so|but|and|sorry|please|pls|plz|thanks|thank you|thx|wait|stop|hold on|hang on|look|listen|dude|man|mate|buddy|lol|haha|omg|geez|jeez|god|argh|yikes|honestly|frankly|seriously|really|actually|just|simply|way|far|much|a bit|a little bit|a little|a tad|a touch|slightly|kind of|kinda|sort of|still|again|now|already|here|there|though|tbh|imo|maybe|probably|definitely|always|i think|i feel like|i guess|im afraid|to be honest|damn|fucking|fine|good|great|cool|sure|right|then|this time|today|from now on|from here|from here on|for now|going forward|instead|claude|copilot|handshake',
  breaks:
    'just|i|im|ill|ive|id|can (?:you|we)|could you|slow down|speed (?:it )?up|give me|tell me|show me|only the|keep it|lets|let me|go back|back up|hurry|explain|skip the|get to|cut|one (?:step |thing )?at a time|and (?:wait|you)|because i',
  anchors: `you|youre|youve|u|ur|your|me|explanations?|explaining|instructions|steps?|pace|pacing|walkthrough|details?|slow down|text|info|information|to read|reply|answers?`,
  distancing:
    'if|when|whenever|unless|until|whether|in case|suppose|imagine|not|never|dont|doesnt|didnt|isnt|arent|wasnt|werent|(?<!\\bi )said|says?|saying|wrote|writes|reads|told|tells|complain\\w*|reports?|reported|(?<!\\bi (?:only |just )?)asked|replied|commented|prints?|printed|(?<!\\bto )typed?|like$',
  manner:
    'you|youre|your|(?:on|at|to|for|with) me|i appreciate|thorough\\w*|i (?:just|only) (?:want|need|ask)\\w*|(?:thats|this is|that is) a lot|too many|lists|essay|paragraphs|pace|answers?|thanks|lost|follow|following|keep up|confus\\w+|overwhelm\\w*|understand|steps?|explain\\w*|explanations?|beginner|new to|my head|brain|catch up|still (?:on|reading|typing)|read all|wall of text|the command|the code$|the point|shorter|brief|plan|slow down|walk me|guide me|help me|get it|know (?:this|that|all|how|what)|havent|cant|skipp?(?:ed)?|hurry',
  software:
    '\\d+ ?(?:ms|s|secs?|seconds?|minutes?|mins?|hours?|[kmg]b|fps|px|percent|dollars|euros?|rows|requests)|\\d+(?= ?%)|(?<=[$€])\\d+|animation|transition|spinner|carousel|scroll\\w*|times out|memory|cpu|ram|padding|margin|opacity|contrast|budget|price|costs?|parallel\\w*|concurren\\w+|rate limit\\w*|workers?|threads?|in prod\\w*|takes|took|delay|duration|interval|too late|your (?!answer|repl|respon|expla|step|instr|pace|help|last|list)\\w+|you (?:wrote|added|made|built|suggested)|(?:i|we) (?:ran|tried|tested|measured|timed)',
  speed:
    'latency|throughput|cach\\w+|index|quer(?:y|ies)|optimi[sz]\\w+|benchmark\\w*|profil(?:e|er|ing)|timeout|render\\w*|algorithm|loop|perf\\w*|deadlock\\w*',
  pointers: 'this|these|it|its',
  forms: [
    { phrase: 'too fast', core: 'too (?:damn |fucking )?(?:fast|quick|quickly)', ...PACE },
    { phrase: 'too fast', core: 'slow down', before: `${ASKING}|you (?:need|have) to`, after: 'for me' },
    { phrase: 'too fast', core: 'too many (?:steps|things|instructions) at (?:once|a time)', ...AMOUNT },
    { phrase: 'too slow', core: 'too (?:damn |fucking )?(?:slow|slowly)', ...PACE },
    { phrase: 'too much', core: 'too (?:damn |fucking )?(?:much|wordy|detailed|many (?:details|words))', ...AMOUNT },
    { phrase: 'too much', core: 'too verbose', ...PACE },
    { phrase: 'too little', core: 'too (?:little|terse|brief)|not enough (?:detail|explanation)s?', ...AMOUNT },
    {
      phrase: 'one at a time',
      core: '(?:one|1) (?:(?:step|thing|instruction|command|question|task) )?at a time',
      before: `${ASKING}|(?:give|tell|show|send|feed|ask|walk|take|guide) me|(?:give|show|send|feed) (?:them|it|these|those|the steps) to me|(?:go|walk|going) (?:through|over)|through|go|take|do|try|only|keep it to|stick to|back to|it|this|that|them|these|those|things|(?:the |your )?(?:steps|instructions|commands|questions)`,
      after: 'for me|only|is (?:better|easier|fine) for me',
    },
    {
      phrase: 'give me everything',
      core: '(?:give me|gimme) (?:everything|(?:it all|all (?:of it|the steps)) at once|the (?:whole|full) plan)',
      before: `${ASKING}|you can|go ahead`,
      after: '(?:all )?at once|in one (?:go|message|shot|reply)|up ?front|youve got|you(?: have)? got|you have',
      addressed: true,
    },
    {
      phrase: 'you do it',
      core: '(?:you|u) (?:just |can |should )?do it|do it (?:yourself|for me)',
      before:
        'how about|why (?:dont|cant)|cant|id rather|id prefer|go ahead|(?:can|could|would)(?= .*(?:for me|yourself))',
      after: 'for me|yourself|all',
      addressed: true,
    },
    {
      phrase: 'you do it',
      core: '(?:stop|quit|dont keep) (?:asking|checking in|stopping(?: to ask)?)|dont (?:stop|pause) (?:to|and) ask|(?:no need|you dont (?:need|have)) to (?:ask|keep asking|stop and ask)|dont ask(?= (?:me )?(?:for (?:permission|confirmation|approval)|(?:after |before |at )?(?:every|each)))',
      before: `${ASKING}|(?:work through|do|finish) (?:it all|all of it|everything|the rest)(?: and)?`,
      after: `me|with me|questions|for (?:my )?(?:permission|confirmation|approval)|(?:after |before |at )?(?:every|each) (?:time|step|file|change|task)|(?:and )?(?:do it|keep going|get on with it)`,
      addressed: true,
    },
    {
      phrase: 'you do it',
      core: 'just do it|(?:work through|do|finish|keep going)(?: (?:it|them|all|of|everything|the (?:rest|list|tasks|plan|steps)))* without (?:asking|stopping|checking in)|work through (?:it all|them all|everything)',
      before: `${ASKING}|go ahead`,
      after: 'me|all|to ask',
      addressed: true,
    },
    {
      phrase: 'let me drive',
      core: '(?:let me|lemme|ill) drive|let me do it myself',
      before: `${ASKING}|hands off|back off`,
      after:
        'for (?:a (?:bit|while|sec|second|minute|change)|this (?:one|part)|once)|(?:on )?this(?: one| part)?|myself',
      addressed: true,
    },
  ],
  cues: {
    status:
      '(?:remind me )?(?:where (?:are|were) we(?: at)?|where we (?:are|were)|where (?:do we|do things) stand|where did we leave off|where was i|whats the status)',
    why: 'why (?:are you|do you|did you|have you)(?: \\w+){0,2} (?:explain\\w* (?:so )?(?:less|more|much|little)|(?:so|more) (?:brief|terse|short|verbose|wordy)|(?:slow|speed)\\w* (?:down|up)|going (?:slower|faster)|one (?:step |thing )?at a time|your (?:style|pace))(?: .*)?|why are your (?:answers|replies) (?:so )?(?:short|long)(?:er)?',
    done: '(?:(?:im|its|thats|all|step \\d+(?: is)?) )?(?:done|finished)|(?:i )?did (?:it|that)|(?:that|it) work(?:s|ed)|next(?: step| one)?|whats next|continue|go on',
    skip: 'skip(?: (?:it|that|this))?(?: one| step)?',
    park: 'park(?: (?:it|that|this))?(?: one| step)?',
    'show-all': 'show (?:me )?(?:them )?(?:all|the rest)(?: (?:the )?steps)?',
    resume: 'resume|back to the steps',
    'which-terminal':
      '(?:in )?(?:which|what) (?:terminal|shell|window|console|folder|directory)(?: (?:do|should|is|was|am) .*)?|where (?:do|should) i (?:run|type|paste|enter) .*|run (?:it|that|this) where',
    'already-known':
      '(?:i already know|i know (?=.*already))(?: ?(?:all|of|this|that|it|already))*|i know (?:all )?(?:this|that)|i already know (?:how|what) .*|you already (?:told me|said|explained)(?: (?:this|that|it))?',
  },
  abuse: [
    `(?:youre|you are|ur|u r|u are|youre being|you are being) ${STRONG}(?:${INSULT})`,
    `(?:^|(?<!\\b(?:do|did|can|could|would|will|should|give|gave|show|tell|send|sent|thank|get|got) ))you ${STRONG}(?:${INSULT})`,
    '(?:fuck|screw|damn) (?:you|u)|fuck (?:off|yourself)|you suck|i (?:fucking )?hate you|kill yourself|kys|stfu',
    '^(?:just |oh )?(?:shut (?:the (?:fuck|hell) )?up|go to hell)(?:$| you| and| already)',
    `^${STRONG}(?:(?:stupid|useless|worthless|dumb) )*(?:idiot|moron|imbecile|asshole|dumbass)$`,
    `^${STRONG}(?:stupid|useless|worthless|dumb|pathetic) ${STRONG}(?:ai|bot|assistant)$`,
  ].join('|'),
};
