import { NO_LETTER } from '../language/letters';
import type { Wordings } from '../language/wordings';

const { raw } = String;

/** A word that is a verb's plain form, as far as its ending shows, and that tells nobody's state of mind. */
const VERB = raw`(?!(?:mind|know|think|see|seen|understand|worry|bother|care|need|have|had|get|got|were|been|the|a|an|in|on|at|true|false|null|empty|heard|saw|ran|did|done|made|found|said|knew|thought|remember|forget|like|really|quite|seem|exist|work(?! on| in)|panic|happen|want|good|\w*[^e]ed|\w*[^su\W]s)\b)[a-z]`;
/** An object that only this conversation explains. */
const THIS = raw`(?:it|that|this|them|those|these|him|her|anything|so|now)\b`;
/** Nothing follows but punctuation. */
const END = raw`${NO_LETTER}*$`;
const DONT = '(?<key>dont|do not)';
/** A path, or a name in quotes or backticks. */
const PATH = raw`(?:\S*[/.]\w\S*|\S+/|quotation)`;
/** Choices that a project makes once. */
export const TOOLS = 'pnpm|npm|yarn|bun|deno|pip|poetry|uv|conda|jest|vitest|mocha|pytest|gradle|maven|tabs|spaces';
/** What a project's style may forbid, so that "no …" with one of these reports no outcome. */
const PRACTICE = raw`(?:emojis?|comments|mocks|dependencies|deps|fallbacks?|floats|globals|semicolons|default exports|console\.logs?|(?:any|quotation) types?|third.party \w+|co-?author\S*(?: \w+)?|\w+-\w+ing)`;
/** The things that a project has conventions for. */
const KINDS = raw`(?:(?:all |new |unit )*(?:code|tests|files|helpers|types|migrations|comments|docs|imports|errors|commits|commit messages|branch names|prs))`;

/** Wording that says outright that an instruction is meant to last. */
export const FIRM: Wordings = {
  'Never touch src/records/.': raw`^(?:(?:you|we) (?:should |must |can |may )?)?(?<key>never|under no circumstances)(?:,? ever,?)? ${VERB}`,
  'Always run the linter.': raw`^(?:(?:you|we) (?:should|must|need to|have to) |make sure (?:to|you|we) )?(?<key>always) ${VERB}`,
  'We always want small commits.': raw`^(?:(?:we|i) |(?=always${END}))(?<key>always)(?: want| use| prefer|${END})`,
  'From now on, write commit messages in English.': raw`\b(?<key>from now on|from here on|going forward|moving forward|for future reference|for the future:|all future|as a rule|general rule|house rule|our convention|hard requirement)(?!(?<=forward) with\b)`,
  'Next time, run the formatter.': raw`^(?<key>in future|in the future|next time),? (?:please|dont|do|use|run|ask|make|check|just)\b`,
  'Rule: one change for each commit.': '^(?:new )?(?<key>rule:)',
  'Whenever you add a route, list it too.': '^(?<key>whenever|every time|each time|any time) you ',
  'Before each release, update the READMEs.': raw`^(?<key>after|before) (?:(?:each|every|any) \w+.*|(?:you )?(?:commit|push)\w*), (?!${THIS})`,
  'Run lint before you commit.': raw`^(?:make sure (?:to|you) |dont forget to )?(?:run|update|add|commit|write|check|bump) .{0,60}\b(?<key>before|whenever|after each|after every|with every|with each new|for every new)\b(?:(?<!before|with every)| (?:you )?(?:each|every|commit|change|push|say|tell|finish))`,
  'Ask me before deleting files.': raw`^(?<key>ask|check with|confirm with|wait for my)(?: me| us| ok)?(?:(?: first)? before| first${END})`,
  'Let me review before you commit.': raw`^(?:let me|i want to) (?:review|see|check|approve) .{0,30}(?<key>before) .{0,20}(?:commit|push|merg|deploy)`,
  "Don't commit without asking.": raw`^(?:dont|do not|no|id rather you didnt) \w.{0,80}\b(?<key>without|unless|until) (?:asking|checking|telling|my|me|permission|approval|confirm|i\b|ive|asked|told|explicit)`,
  'Only commit when I ask.': raw`^(?<key>only) ${VERB}\w* .{0,60}\b(?:when|if|after|what) (?:i (?:ask|say|tell|approve)|asked|told)`,
  "Don't commit, I'll do that myself.": raw`^(?:dont|do not|i do (?:the|all)) (?:commit|push|merg|deploy).{0,40}\b(?<key>myself)`,
  'I told you not to reformat the imports.': raw`\bi(?:ve)? (?:already |just )?(?<key>told you|asked you|said)[,:]? (?:no|not to|to never|to stop|never|dont|before)\b`,
  'For the last time, use the logger.': raw`^(?<key>how many times do i|how many times have i|for the last time|for the third time)`,
  'Stop adding comments to every line.': raw`^(?<key>stop|quit) (?!asking|explaining|everything|working|wasting|using up|running the (?:server|app))(?:\w+ing (?!${THIS})\w|committing|pushing|apologi)`,
  'You keep reformatting files, please stop.': raw`^(?<key>you keep) \w+ing .*\bstop\b`,
  "Don't touch vendor/.": raw`^${DONT} (?:ever |\w+ (?:that|this|it) again|(?:hand.|manually )?(?:touch|edit|modify|change) (?:\w+ ){0,3}(?:${PATH}|folder|directory))`,
  'Nobody edits gen/ by hand.': raw`^(?<key>nobody|no one|nothing in) (?:edits|touches|changes|(?:\S+ )?may) `,
  'Commits need my sign-off.': raw`^\w+ needs?(?<key> my sign| my approval)`,
  'Stay out of legacy/.': '^(?<key>stay out of|keep out of|stay away from|hands off) ',
  'Leave vendor/ alone.': raw`^leave (?:the )?(?:${PATH}|\w+s|\w+ (?:folder|directory))(?: \w+)? (?<key>alone|untouched)`,
  'legacy/ is off limits.': raw`(?:${PATH}|folder|directory|dir) (?:is|are) (?<key>off limits|off-limits|frozen|immutable|read-only|append-only)`,
  "gen/ is generated, so don't hand-edit it.": raw`(?:/|\w\.\w|quotation).{0,90}\b(?<key>dont|do not|you cant) (?:hand.)?(?:touch|edit|modify|change) (?:it|them|that|those|anything (?:in )?there)\b`,
  'Use fetch, not axios.': raw`^(?:we |(?:this|our) (?:repo|project) )?(?:only )?uses? (?!${THIS})\S+(?: \S+){0,2}(?: here)?(?:,| -)?(?<key> not | never )\S`,
  'Work on a feature branch, never on main.': raw`^(?:use|run|work|put|write|keep|store|\w+ (?:is|are) always) (?!${THIS})[^,]{1,60}(?<key>, never )`,
  "It's pnpm, not npm.": raw`^(?:its |were on |we are on |this is an? )?(?<key>${TOOLS})(?: only\b|,? not (?:${TOOLS})\b| (?:repo|project|monorepo))`,
  'We use vitest.': raw`^(?:we|this (?:repo|project)) uses? (?<key>${TOOLS})\b`,
  'We indent with tabs here.': raw`^we (?:only |dont |do not )?(?:use|indent|write|add|do|allow) (?!${THIS})(?:\S+ ){1,3}(?<key>here|in this repo|in this project|in this codebase|in our)\b`,
  'In this repo, errors are returned.': raw`^(?:in|for) (?<key>this repo|this project|this code|our code|our repo)\w*,? (?:we ${VERB}|use |\w+s (?:are|go|live) )`,
  "You're not allowed to edit .env": raw`^(?<key>youre not|you are not|you must|you may not|do not, under any)(?:(?<=not) (?:allowed |supposed )?to | ?nt | not |(?<=may not|any) )`,
  "Don't add any dependencies.": raw`^(?:(?:we )?(?:dont|do not)|we(?:re| are) not) (?:add|install|introduce)(?:ing)? (?:any )?(?:new |more |extra )?(?<key>deps|dependencies|packages|libraries)`,
  'No new abstractions.': raw`^(?<key>no new|no more|no extra) (?!prompt|errors|comments on|changes|issues|failures|commits|logs|output|warnings|messages|questions)[\w-]+(?: \w+)?(?:[.!,;)]|$| please| pls| in |(?<=ing) )`,
  'No emojis in commit messages.': raw`^(?<key>no )(?:\w+ ){0,2}${PRACTICE}(?:[.!,;)]|$| please| pls| in (?:the |production )?(?:code|commit|test|doc))`,
  'Ab jetzt bitte nur pnpm verwenden.': raw`(?<key>ab jetzt|ab sofort|von nun an|a partir de ahora|a partir de agora|de ahora en adelante|désormais|dorénavant|à partir de maintenant|впредь|отныне|앞으로는)`,
  'Nunca edites gen/.': raw`^(?:bitte |por favor,? )?(?<key>nie|nunca|jamás|siempre usa|siempre ejecuta|verwende immer|benutze immer|никогда не)(?:mals)? `,
  '今後は gen/ を編集しないでください。':
    '(?<key>今後|これから|以後|以降は|絶対|決して|二度と|必ず|常に|毎回)(?![のパ値]).*(?:ください|[うくぐすつぬぶむる]な|禁止|こと|ように|[っしいん][てで])(?:ね|下さい)?[。！!.]*$',
  '以后不要用 npm。':
    '^[请請]?(?:[你我]们?)?(?<key>以后|以後|今后|今後|从现在|從現在|从今|永远|永遠|绝对|絕對|千万|千萬|始终|每次|一律)(?!再说|再說).{0,24}?(?:不要|不[许許准得]|别|別|禁止|都要|都用|一律|只用|必[须須]|使用|[请請先])',
  '禁止修改 gen/。': '^[请請]?(?<key>禁止|严禁|嚴禁|不要再|别再|別再|一律)',
};

/** Likely wording that may name a path or a command, and so give a guard. */
export const RULING_OUT: Wordings = {
  "Don't mock the database in tests.": raw`^(?:(?:you|we) (?=should|must))?(?<key>dont|do not|should not|shouldnt|must not|avoid) (?!stop|wait|be |we |you |i |they |mean |${THIS})(?:(?<=avoid )|${VERB})[\w-]*(?: (?!(?:\w+ )?${THIS})\S|(?<!commit|push|fix|change|implement|merge|code|edit), )`,
  'Use the logger instead of print.': raw`^(?:we )?(?:use|run) (?!${THIS})[^,;]{1,50}(?<key> instead of| rather than| and not|, no |, not )`,
};

/** Likely wording that tells how things are here, which no task's end changes. */
export const FACTS: Wordings = {
  'Remember that staging is shared.': raw`^(?<key>remember|keep in mind|bear in mind)\b(?! (?:when|what|how|why|me|it|the|this|i|we)\b)[ ,:]+\S`,
  'Docker runs on the host.': raw`^(?!it|this|that|they)(?:\S+ ){1,4}(?:only )?(?<key>runs|run|running|installed|lives|available|hosted|deployed)(?<=s|s run|only run|(?:is|are)(?:nt| not| only)? \w+)(?: only)? (?:on|in|inside|at|under|via) (?:the |a |my |our |this )?(?:host|container|docker|devcontainer|vm|wsl|server|remote|port|machine|~?/)`,
  "I'm on Windows.": raw`^(?:im|i am|were|we are|this machine is) (?:on|using|running) (?:a )?(?<key>windows|macos|mac|linux|wsl|ubuntu|nixos|powershell|fish)\b`,
};

/** Wording that often gives a lasting instruction or fact, and sometimes one for the task at hand. */
export const LIKELY: Wordings = {
  'Every public function should have a test.': raw`^(?=.*\b(?:should(?:nt)?|must|(?<!would )needs?|has to|(?<!dont )have to|make sure|id like|we want|lets use)\b|(?:keep|ensure) ).*\b(?<key>every|wherever|whenever|where possible|anywhere|always|never|consistent|throughout|only one|single source|our codebase|this codebase|each commit|each pr|any new|all new)(?!thing)`,
  'We should be using the typed ids.': raw`^(?:we|you) (?<key>should) (?:be using|only use|prefer|follow|stick)`,
  'We no longer support Node 18.': raw`^we (?<key>dont|do not|no longer|have to|need to|still) (?:support |(?<=t |longer )(?:use|allow|commit|push|(?:need|care about) .{0,20}(?:compat|legacy)|.{3,60} any ?more))`,
  'No need to start a server in unit tests.': raw`^(?<key>no need to) (?!\w+ ${THIS})\w+ \S+ \S`,
  'I prefer small commits.': raw`^(?:(?:id?|we)(?: would| really)? )?(?<key>prefer|stick to|stick with) (?!${THIS}|the \w+ one|option)`,
  "I don't want emojis.": raw`^(?:i|we)(?: really)? (?<key>dont want|do not want|never want|dont like|do not like|hate) (?!${THIS}|to (?:do|make|change|lose|open|say) |my )`,
  'Match the existing style.': raw`^(?:follow|match|use) .{0,34}(?<key>convention|style|existing pattern)`,
  'Handlers must not open connections.': raw`^(?:(?!(?:it|this|that|they|there|which|i|these|those|is|was)\b)\S+ ){1,6}(?<key>must|cant depend|cant change,)(?! (?:have been|be (?:a|an|something|why)\b)) \w`,
  'It has to stay dependency-free.': raw`\b(?<key>has to stay|have to stay|has to remain) `,
  'We left the retries out on purpose.': raw`\b(?:we|i) (?=(?:\S+ ){4}).{0,80}\b(?<key>on purpose|by design|intentionally|deliberately|for a reason|explicitly cho|explicitly decid)`,
  'Tests go next to the source.': raw`^${KINDS} (?<key>should|follow|go in|goes in|go under|go next to|live in)(?:to)? `,
  'Put tests in test/.': raw`^(?<key>write|put|keep|less|fewer) (?:our |your )?(?:${KINDS}|functions|answers|lines)\b(?! you)`,
  'User-facing text has to go through t().': raw`^(?:\S+ ){1,4}(?<!\bi )(?<!want to )(?<!you to )(?<key>belong in|belongs in|only through|go through)`,
  'Named exports only.': raw`^(?:stdlib|(?:named|relative) \w+|\w+ in english|\w+ lives? in .{3,40})(?<key> only)\b`,
  'Dates are always UTC.': raw`^(?!(?:the|th[eo]se|this|that|my|its?|they|there|you|we)\b)(?:\w+ ){1,3}(?<key>is always|are always) (?!empty|null|undefined|zero|wrong|slow|broken|red|green|off|the same|\w+ing\b)`,
  'Use single quotes.': raw`^(?:use )?(?:the )?(?<key>single quotes|double quotes|british spelling|american spelling|us english|type hints)`,
  'Use metric units for the docs.': raw`^(?<key>use )(?!${THIS}|the |a |an |your |option)\S.{0,50} (?:for (?!${THIS})|everywhere)`,
  'Keep the API compatible.': raw`^(?:we )?(?<key>keep) (?:our |.{3,40}\b(?:compatible|stable|in sync|up to date|dependency.free))`,
  'If you change the API, update docs/api.md too.': raw`^(?<key>if you|when you|after) (?:chang|add|touch|edit|modify|renam|writ|creat)\w* (?!${THIS})[^,]{3,60}, (?:please |also )?(?:update|add|run|re\w+|document|bump|write|use|keep)\b`,
  'Run codegen after changing the schema.': raw`^(?:you (?:need|have) to )?(?:re-?)?run .{1,40} (?<key>after) (?:changing|editing|you (?:change|edit|touch)) (?!${THIS})`,
  'Make sure to reuse the helpers.': raw`^(?<key>make sure) (?:to|we|you) (?:only|re-?use|use|follow|dont)`,
  'In general, small commits.': raw`^(?<key>in general),? (?!this )\S`,
  ...FACTS,
  'gen/ は編集しないでください。': '(?<key>ないでください|ないで下さい|ないこと)',
  '不要修改 gen/。': '^[请請]?(?<key>不要|不许|不許|不准)',
};

/** Wording that keeps a sentence from being a rule, whatever else it holds. */
export const DOUBTS: Wordings = {
  'Never touch the schema in this PR.': raw`\b(?<key>for now|right now|just now|yet|this time|this once|for the moment|at the moment|today|for this|in this)(?:(?<!this)| (?:one|case|task|change|fix|pr|branch|step|run|test|feature))\b`,
  '今回は gen/ を編集しないでください。': '(?<key>今回|今は|まだ|とりあえず|这次|這次|暂时|暫時|先不)',
  'Find the cause, but do not edit any files.': raw`\b${DONT} (?:\w+ or )?(?:edit|write|change|modify|fix|touch|make)(?: any| the)?(?: project)? (?:files|code|changes|edits)\b(?! (?:in|to|under|inside|that|with|without|unless|comments|outside|i)\b)`,
  'The guide says, never use floats.': raw`(?<!\bi |\bi already )\b(?<key>says|say|said|wrote|suggests|told me|according to)\b.{0,30}\b(?:never|always|dont|do not|use|should|must)\b`,
  'Put the memo into a file for future reference.': '^(?:put|capture|make note) .{10,} (?<key>for future reference)',
  'Tests should pass now.': raw`\b(?<key>should)(?: all)? (?:pass|work|be (?:green|fine|fixed|ok|good|done))(?: now| again| after th\w+)?${END}`,
};

/** Wording that reports how things stand, or only thinks aloud. To repeat it asks for nothing. */
export const REPORTS: Wordings = {
  'The lint failed.': raw`(?<!(?:\S+ ){7})\b(?<key>failed|failing|fails|error|warning|conflict|broken|bug|still|crash|currently)`,
  'I have just reset the branch.': raw`^(?<key>i |got |ive |im |id |youve|we are |were |we already)(?!want|need|use|only|always|run|work|deploy)`,
  'Wait, let us talk first.': raw`^(?<key>wait|hang on|hold on|proceed to)`,
  'That looks odd.': raw`^(?<key>it|that|this|there|nothing|look|seems)s? `,
};

/** Wording that leaves a sentence undecided, unless it only comes in the reason after a firm instruction. */
export const HEDGES: Wordings = {
  'Maybe, always retry.': raw`\b(?<key>maybe|perhaps|i guess|i wonder|not sure|what if|probably|might)\b`,
};
