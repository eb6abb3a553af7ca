import { type Guard, oneOrMore } from './guard';

/** Programs that a sentence can name without marking them as a command. */
const PROGRAM =
  /^(?:npm|npx|pnpm|yarn|bunx?|deno|node|pip3?|pipx|pipenv|poetry|uv|conda|python3?|pytest|cargo|rustup|gradlew?|mvn|dotnet|composer|bundle|gem|rails|rake|git|gh|glab|docker(?:-compose)?|podman|kubectl|helm|terraform|tofu|pulumi|ansible|aws|gcloud|az|vercel|wrangler|heroku|flyctl|sudo|rm|chmod|chown|p?kill|killall|curl|wget|ssh|scp|rsync|brew|apt(?:-get)?|psql|mysql|prisma|alembic|sed|awk|grep|rg|jest|vitest|mocha|eslint|prettier|tsc|ts-node|cmake|xcodebuild|\.{1,2}\/\S+)$/;
/** These are English words too, so they count only in backticks or after "run". */
const WORD_PROGRAM = /^(?:go|make|just|find|cat|mix|swift|flutter)$/;

/** What people call git's commands. */
const GIT_VERBS: readonly (readonly [RegExp, ...string[]])[] = [
  [
    /^force[- ]?push(?:ing|es)?\b|^push(?:ing)? with (?:--)?force\b/i,
    'git push --force',
    'git push --force-with-lease',
  ],
  [/^amend(?:ing)?\b(?: (?:a |my |any )?commits?)?/i, 'git commit --amend'],
  [/^(?:auto-?|(?:make|making|create|creating) (?:a |any )?)?commit(?:ting|s)?\b/i, 'git commit'],
  [/^push(?:ing|es)?\b/i, 'git push'],
  [/^rebas(?:e|ing)\b/i, 'git rebase'],
  [/^stash(?:ing)?\b/i, 'git stash'],
  [/^merg(?:e|ing)\b/i, 'git merge', 'gh pr merge'],
];

const FORBIDS =
  /\b(?:never(?:,? ever,?)?|nobody|no one|do(?:n['’]?t| not)(?: ever)?|(?:must|should)(?:n['’]?t| not)|not (?:allowed |supposed )?to|may not|you not|stop|avoid|no(?: more)?(?! .*\b(?:is|are|was|were)\b)) /gi;
const ASKS_BEFORE =
  /\b(?:(?:ask|check with|confirm with)(?: me| us)?(?: first)? before(?: you)?|wait for my \S+ before(?: you)?|let me (?:\w+ ){1,3}before(?: you)?|only(?= .*\b(?:when|if|after) (?:I|asked|told)\b)) /gi;
/** "Use pnpm, not npm". */
const INSTEAD =
  /(?<=\b(?:use|uses|using|run|prefer|it['’]?s|we(?:['’]?re| are) on)\b.{1,60}|^\S+,? )(?:\bnot|instead of|rather than|\bover) /gi;
const KEEP_OUT =
  /\b(?:(?:stay|keep) (?:out of|away from)|hands off|leave(?= (?:the )?\S+(?: \w+)? (?:alone|untouched))) /gi;
/** The path comes first: "dist/ is read-only", "dist/ is generated, never edit it". */
const UNTOUCHABLE =
  /\b(?:(?:is|are) (?:off.limits|read.only|frozen|immutable)|(?:must|should)(?: not|n['’]t| never) be (?:edited|touched|changed|modified)|(?:never|do(?:n['’]?t| not)|can['’]?t)(?: ever)? (?:hand-)?(?:edit|touch|modify|change) (?:it|them|that|those|anything (?:in )?there)(?: files?| folder| directory)?)(?=(?: ever| again| by hand| manually| directly| for you| please)*\s*(?:[.,;!]|$| until\b))/i;

/** "The port in config.ts" is a part of a file; "the files in gen/" is all of the folder. */
const PART_OF = /(?<!\b(?:files?|everything|anything|code) )\b(?:in|of|from) \S*[/.]\S/i;

const EDIT_VERB =
  /^(?:(?:manually |directly |hand-)?(?:edit|touch|modify|chang|alter|updat|overwrit|rewrit|writ|delet|remov|mess|mak(?:e|ing) (?:any )?(?:changes|edits))(?:e|ing|e?s)?(?:,? or |, |\/| ))+/i;
const RUN_VERB = /^(?:run|running|use|using|call|calling|execute|executing|do|invoke|pass) /i;
/** Words before a path that do not narrow it. */
const WHOLE =
  /^(?:(?:the|any|anything|all|of|our|my|files?|code|folder|directory|generated|contents?|in|inside|under|within|to|into|with) )*/i;
const AND = /^(?:,? (?:or|and|nor) |, )/i;
const ON_BRANCH =
  /^ (?:(?:anything|code|changes|directly|straight) )*(?:to|on|onto|into) (?:the )?`?(main|master|trunk|develop|production|staging)\b`?(?: branch)?/i;
const IF_ASKED =
  /\b(?:without (?:first )?(?:asking|checking|telling|confirm|permission|approval|my|me|being)|(?:unless|until|when|if|after) (?:I|Ive|you|asked|told|explicitly|we)\b)/i;
/** What may follow without narrowing the rule: emphasis, a reason, or the end of the clause. */
const NO_LIMIT =
  /^(?: (?:folder|directory|files?|commands?|anything|(?:my |the |any |your )?(?:code|changes|work)|here|again|ever|directly|manually|by hand|automatically|yourself|on your own|for me|any ?more|at all|please|alone|untouched|(?:in|for) this (?:repo(?:sitory)?|project|codebase)))*(?:\s*(?:[.,;:!?](?!\w)|[()–—]|$)| (?:-|because|since|as|and|it|they|use)\b| - )/i;
const EXCEPT = /\b(?:except|unless|other than|apart from)\b/i;

/** Whether the project has this path at its root. */
export type Exists = (path: string) => boolean;

interface Found {
  readonly edit?: readonly string[];
  readonly run?: readonly string[];
  readonly branch?: string;
  /** The words limit it in a way that a guard cannot check, so the user decides each time. */
  readonly asks: boolean;
}

/** The guard that a rule's own words give. Undefined where they name no path or command, or only a part of one's use. */
export function deriveGuard(text: string, exists: Exists): Guard | undefined {
  const after = (lead: RegExp) => [...text.matchAll(lead)].map((match) => text.slice(match.index + match[0].length));
  const forbidden = (rest: string) => editsIn(rest, exists) ?? commandsIn(rest) ?? gitVerbsIn(rest);
  const earlier = text
    .slice(0, UNTOUCHABLE.exec(text)?.index ?? 0)
    .split(' ')
    .flatMap((word) => pathsIn(word, () => false)?.edit ?? []);
  const found = [
    ...after(FORBIDS).map(forbidden),
    ...after(ASKS_BEFORE)
      .map((rest) => forbidden(rest))
      .map((each) => each && { ...each, asks: true }),
    // A guard does not tell python from python3.
    ...(/\b(python|pip)3\b.*\b\1\b/.test(text) ? [] : after(INSTEAD).map(commandsIn)),
    ...after(KEEP_OUT).map((rest) => pathsIn(rest, exists)),
    earlier.length === 1 ? { edit: earlier, asks: PART_OF.test(text) } : undefined,
  ].filter((each) => each !== undefined);
  const [first] = found;
  if (!first) return undefined;
  const alike = found.filter(({ asks, branch }) => asks === first.asks && branch === first.branch);
  const all = (key: 'edit' | 'run') => oneOrMore([...new Set(alike.flatMap((each) => each[key] ?? []))]);
  return { edit: all('edit'), run: all('run'), branch: first.branch, action: first.asks ? 'ask' : 'deny' };
}

function editsIn(words: string, exists: Exists): Found | undefined {
  const verb = EDIT_VERB.exec(words)?.[0];
  if (verb === undefined) return undefined;
  const rest = words.slice(verb.length);
  const whole = pathsIn(rest, exists);
  // A guard sees that a path is written, and not whether that is a deletion.
  if (whole) return /^(?:delet|remov)\w+ $/i.test(verb) ? { ...whole, asks: true } : whole;
  // "the old migrations in db/" is a part of a folder; "the port in config.ts" is no file at all.
  const part = pathsIn(/^(?:\w+ ){1,3}(?:in|under|inside) (.*)/i.exec(rest)?.[1] ?? '', exists);
  return part?.edit?.every((glob) => glob.endsWith('/**')) && !/^writ/i.test(verb)
    ? { ...part, asks: true }
    : undefined;
}

function pathsIn(words: string, exists: Exists): Found | undefined {
  const { items, rest } = series(words, (text) => {
    const lead = WHOLE.exec(text)?.[0] ?? '';
    const [taken = '', quoted, bare] =
      /^(?:[`"'“‘]([^`"'”’]+)[`"'”’]|(\S*[^\s.,;:!?)]))/.exec(text.slice(lead.length)) ?? [];
    const next = text.slice(lead.length + taken.length);
    const glob = globOf(quoted ?? bare ?? '', /^ (?:folder|directory|dir)\b/i.test(next), exists);
    return glob === undefined ? undefined : { values: [glob], length: lead.length + taken.length };
  });
  return items.length > 0 ? { edit: items, asks: isLimited(rest) } : undefined;
}

function globOf(word: string, isFolder: boolean, exists: Exists): string | undefined {
  const path = word.replaceAll('\\', '/').replace(/^@|^\.\//, '');
  if (path === '' || /:\/\/|\(\)|^and\/or$/.test(path)) return undefined;
  if (path.endsWith('/') || isFolder) {
    const folder = path.replace(/\/$/, '');
    return folder.includes('/') || exists(folder) ? `${folder}/**` : `**/${folder}/**`;
  }
  return /[/*]|\.[a-z]\w*$|^[A-Z]\w+file$/.test(path) || exists(path) ? path : undefined;
}

function commandsIn(words: string): Found | undefined {
  const verb = RUN_VERB.exec(words)?.[0] ?? '';
  const isRun = /^(?:run|exec)/i.test(verb);
  const { items, rest } = series(words.slice(verb.length), (text) => {
    if (/^`?--no-verify\b/.test(text))
      return { values: ['git --no-verify'], length: text.search(/(?<=verify`?)(?!`)/) };
    const [span, marked] = /^[`"“]([^`"”]+)[`"”]/.exec(text) ?? [];
    const command = marked ?? bareCommand(text);
    const [program = ''] = command.split(' ');
    const isProgram =
      PROGRAM.test(program.toLowerCase()) ||
      (marked === undefined ? isRun && WORD_PROGRAM.test(program) : isRun || WORD_PROGRAM.test(program));
    if (!isProgram) return undefined;
    const named = PROGRAM.test(program) ? command : command.replace(program, program.toLowerCase());
    return { values: [named], length: (span ?? command).length };
  });
  const branch = items.every((item) => item.startsWith('git ')) ? ON_BRANCH.exec(rest) : null;
  return items.length > 0
    ? { run: items, branch: branch?.[1]?.toLowerCase(), asks: isLimited(rest.slice(branch?.[0].length)) }
    : undefined;
}

const ENGLISH =
  /^(?:or|and|nor|but|in|on|to|for|with|without|unless|until|when|if|because|since|as|at|here|again|ever|directly|manually|by|yourself|any|anymore|please|commands?|it|is|the|use|before|after|instead|except|from|-)$/i;

/** A command that is not in backticks ends at the first word that is plainly English. */
function bareCommand(text: string): string {
  const words = (/^.*?(?=(?<! )[.,;:!?)](?:\s|$)| [(–—]|$)/.exec(text)?.[0] ?? '').split(' ');
  const end = words.findIndex((word) => ENGLISH.test(word));
  return words.slice(0, end < 0 ? undefined : end).join(' ');
}

function gitVerbsIn(words: string): Found | undefined {
  const { items, rest } = series(words, (text) => {
    const [pattern, ...values] = GIT_VERBS.find(([verb]) => verb.test(text)) ?? [];
    return pattern && { values, length: pattern.exec(text)?.[0].length ?? 0 };
  });
  const branch = ON_BRANCH.exec(rest);
  const tail = rest.slice(branch?.[0].length);
  const condition = IF_ASKED.exec(tail);
  // "Never commit secrets" is about what is committed.
  if (items.length === 0 || !NO_LIMIT.test(tail.slice(0, condition?.index).trimEnd())) return undefined;
  return { run: items, branch: branch?.[1]?.toLowerCase(), asks: isLimited(tail) };
}

function isLimited(rest: string): boolean {
  return IF_ASKED.test(rest) || EXCEPT.test(rest) || !NO_LIMIT.test(rest);
}

/** Reads "a, b or c" for as long as `item` knows the next one. */
function series(words: string, item: (text: string) => { values: readonly string[]; length: number } | undefined) {
  const items: string[] = [];
  let rest = words;
  for (let joint: string | undefined = ''; joint !== undefined; joint = AND.exec(rest)?.[0]) {
    const next = item(rest.slice(joint.length));
    if (!next) break;
    items.push(...next.values);
    rest = rest.slice(joint.length + next.length);
  }
  return { items, rest };
}
