import { normalise } from '../document/headings';
import type { ListRole, Section, SectionRole } from '../document/model';

/** `start` is where the next session is told to begin. `issues` are known faults, which block no work. */
export type Topic = SectionRole | ListRole | 'start' | 'issues';

export interface FileKind {
  /** Files with a lower rank get room first. */
  readonly rank: number;
  /** What stands in it under no heading of a known meaning. */
  readonly topic?: Topic;
  /** It describes the project, and not the work at hand. */
  readonly isBackground?: boolean;
  /** Each entry is a decision, and the newest count most. */
  readonly isLog?: boolean;
}

/** By the file's name without separators, as the memory banks of Cline, Roo Code, Kilo Code and Copilot have them. */
const FILES: readonly (readonly [RegExp, FileKind])[] = [
  [/handoff|handover|continuation|^(?:active)?context$|^currenttask|^next|^session/, { rank: 0 }],
  [/^(?:progress|todo|tasks|index|status|projectroadmap)$/, { rank: 1 }],
  [/^decision(?:s|log)$/, { rank: 1, isLog: true }],
  [/^(?:project)?brief$/, { rank: 2, topic: 'identity', isBackground: true }],
  [/^tech(?:context|stack)?$/, { rank: 2, topic: 'tools', isBackground: true }],
  [
    /^(?:systempatterns|architecture|product(?:context)?|codebasesummary)$|rules|conventions/,
    { rank: 3, isBackground: true },
  ],
];

/** Files at a project's top that are imported without being named, though `check` passes over them. */
export const NOTES = /^(?:progress|todo|next[-_ ]?(?:steps|session)|session[-_ ]?(?:notes|log))\.md$/i;

/** The rank of a file that `FILES` does not list. */
export const OTHER_FILE = 4;

export function fileKindOf(path: string): FileKind {
  const name = normalise(path.replace(/^.*\/|\.\w+$/g, '')).replaceAll(' ', '');
  return FILES.find(([pattern]) => pattern.test(name))?.[1] ?? { rank: OTHER_FILE };
}

export const STARTS_HERE =
  /^[^\p{L}]*(?:tl;?dr\W+)?(?:start here|resume (?:here|point|from)|pick up (?:here|from)|where to (?:start|resume|pick up|continue)|(?:for (?:the )?)?next session|first thing|immediate next)/iu;

/** A heading over what is finished or going well, wherever it stands. */
const PAST_HEADING =
  /✅|🟢|\b(?:resolved|fixed|solved|closed|completed|achievements?|accomplish\w+|strengths|wins|successes|working well|went well|no (?:known |current |open |critical )?(?:issues|blockers))\b/iu;

/**
 * Titles by a keyword, the first match winning. The parser wants the whole title, since a wrong guess there would hide
 * or invent a task in the user's own file. Here the user sees the result, and what is left out stays in the archive.
 */
const KEYWORDS: readonly (readonly [RegExp, Topic])[] = [
  [/\b(?:evolution|history|recent (?:changes|progress|focus))\b|\bmetrics\b|\bsuccess criteria\b/, 'history'],
  [/\b(?:open|pending|unresolved) (?:questions|decisions)\b|\bdecisions? (?:needed|to make)\b/, 'questions'],
  [/\bdecisions?\b|^adr? \d|\b(?:technical|technology|design) choices\b/, 'decisions'],
  [/\b(?:gotchas?|pitfalls|heads up|caveats|watch out|landmines)\b/, 'critical'],
  [/\b(?:blockers?|blocked)\b/, 'blocked'],
  [/\b(?:issues?|bugs|challenges|limitations|technical debt|needs attention)\b/, 'issues'],
  [/\b(?:long term|future|potential|nice to have|post mvp)\b(?!.*sessions)/, 'parked'],
  [/^next\b(?! js).*\b(?:steps|priorit\w+|actions|tasks)\b|^immediate\b|\bremaining\b/, 'next'],
  [/\bin progress\b|^current (?:goals|objectives|session objectives|sprint)\b/, 'inflight'],
  [/^(?:project goals?|why this (?:project )?exists|(?:the |core )?problems?(?: it solves| statement)?)$/, 'identity'],
  [/^(?:priorities|current priorities|sprint goals?\b.*)$/, 'context'],
  [/^(?:coding|testing|architectural) patterns$|\b(?:conventions|rules)$/, 'rules'],
  [/^current (?:status|state|development phase)\b|^state of (?:play|the)\b/, 'state'],
];

/** The topic of the innermost heading that has one. A list's own subheadings only group its items. */
export function topicUnder(headings: readonly Section[]): Topic | undefined {
  let topic: Topic | undefined;
  for (const { title, named } of headings) {
    const plain = normalise(title);
    const guessed = KEYWORDS.find(([pattern]) => pattern.test(plain))?.[1];
    const inList = topic !== undefined && !['identity', 'state', 'tools', 'context', 'crew'].includes(topic);
    const own = named.list ?? (inList || (named.weak && guessed) ? undefined : named.role);
    if (STARTS_HERE.test(title)) topic = 'start';
    else if (topic === 'start' && (own ?? guessed ?? 'next') === 'next') continue;
    else if (!own && PAST_HEADING.test(title)) topic = topic === 'done' ? topic : 'history';
    else if (own === 'blocked' || (own === undefined && guessed === 'blocked'))
      topic = isOnlyBlockers(plain) ? 'blocked' : 'issues';
    else if (own) topic = own;
    else if (guessed && (!inList || topic === 'start' || (topic === 'next' && guessed === 'parked'))) topic = guessed;
  }
  return topic;
}

/** "Challenges & Blockers" is mostly the former. */
function isOnlyBlockers(title: string): boolean {
  return /block|bloq|waiting/.test(title) && !/challenge|risk|dependenc|issue|concern/.test(title);
}

/** An order in capitals, which an author puts at the top of a file and under no heading. */
export const SHOUTED =
  /^[^\p{L}]*(?:CRITICAL|IMPORTANT|NEVER|ALWAYS|DO NOT)\b.*\b(?:NEVER|ALWAYS|DO NOT|MUST|[Nn]ever|[Aa]lways|must)\b|^[^\p{L}]*(?:NEVER|ALWAYS|DO NOT) /u;

/** The parts of a decision's record that explain it. */
export const DETAIL =
  /^[^\p{L}]*(?:rationale|why|reason(?:ing|s)?|context|implementation(?: details)?|implications?|consequences|alternatives(?: considered)?|impact|status|date|benefits|trade-?offs)[*_]*(?: \([^)]*\))?(?::|$)/iu;

const NOT_HOLDING = String.raw`(?:superseded|rejected|deprecated|reverted|withdrawn|proposed)\b`;

/** A record whose status or heading says that the decision does not hold. */
export const GIVEN_UP = new RegExp(String.raw`(?:^\W*status\W+|^#.*[([] ?)${NOT_HOLDING}`, 'im');

/** A heading over decisions that do not hold, or over the form to copy for a new one. */
export const NOT_DECIDED = new RegExp(String.raw`^\W*(?:${NOT_HOLDING}(?:$|:| \w+s$)|(?:\w+ )?template\W*$)`, 'i');

/** What a memory bank's template says of itself. */
export const BOILERPLATE =
  /^\W*(?:This (?:file|document) (?:tracks|records|provides|documents|outlines)\b.*(?:\s+.* - Log of updates.*)?|.* - Log of updates.*|.* will be (?:documented|added|listed|described) here\W*_?)$/;

const LOGGED = /^\[?\d{4}-\d\d-\d\d[\d :]*\]?\W*/;
const FINISHED = [
  /^(?:[✅✔✓☑]|~~)|(?:[✅✔]\uFE0F?|\b(?:COMPLETED?|DONE|FIXED|RESOLVED)|\((?:[Dd]one|[Ff]ixed|[Rr]esolved)\))[^\p{L}\p{N}]*$/u,
  /^(?:(?:fixed|resolved|completed|done|solved)\b(?! [a-z]+ (?:is|are|should)\b)|none\b|nothing\b|n\/a\b)/i,
  /^(?:there (?:are|is) )?(?:currently )?no (?:\w+ ){0,2}(?:issues|blockers|bugs|problems|tasks|items|questions)\b/i,
];

/** It reports that something is finished, or that there is nothing to do. */
export function tellsOfThePast(text: string): boolean {
  const words = text.replace(LOGGED, '').replace(/^[*_ ]+/, '');
  if (FINISHED.some((pattern) => pattern.test(words))) return true;
  return (
    LOGGED.test(text) &&
    /^(?:[A-Z][a-z]+ )?(?:[A-Za-z][a-z]+[^e\W]ed|Ran|Made|Wrote) /.test(words) &&
    !words.includes('?')
  );
}

const PRAISE =
  /\b(?:excellent|outstanding|robust|solid|comprehensive|successful(?:ly)?|smooth(?:ly)?|seamless(?:ly)?|stable|clean|great|good|strong|perfect(?:ly)?|production.ready|works?(?: well)?|working|functional|operational|passing|complete|achieved|exceeds|well.\w+ed|high.quality|100%)(?!\w)|[✅🎉]/iu;
const TROUBLE =
  /\b(?:no|not|never|only|but|without|missing|lacks?|needs?|needed|must|should|requires?|fail\w*|errors? (?:when|on|in)|broken|bugs?|crash\w*|slow\w*|flaky|cannot|wait\w*|block\w*|until|pending|partial\w*|sometimes|issues?|ensur\w+|may|todo)\b|n['’]t\b/i;

/** Good news, such as an assistant likes to list under "Known issues". */
export function isPraise(text: string): boolean {
  return (
    PRAISE.test(text) &&
    !TROUBLE.test(text.replace(/\b(?:no|without|zero) (?:\w+ )?(?:issues|errors|bugs|failures)\b/gi, ''))
  );
}
