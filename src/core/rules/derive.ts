import { isLauncher, unwrap } from '../shell/programs';
import { type Guard, listOf, oneOrMore } from './guard';
import { anyOf, GIT_VERBS, type Wording, wording } from './guard-words';
import { covers, programOf, stopsCommand } from './match';

/** Whether the project has this path at its root. */
export type Exists = (path: string) => boolean;

/** What one part of a sentence forbids. */
interface Found {
  readonly edit?: readonly string[];
  readonly run?: readonly string[];
  readonly branch?: readonly string[];
  /** The words limit it in a way that a guard cannot check, so the user decides each time. */
  readonly asks: boolean;
  /** The sentence says "bare" of its commands. */
  readonly isBare?: boolean;
  readonly existing?: true;
  /** How much of the sentence follows it. */
  readonly left: number;
}

/** No rule is longer, and some patterns slow down with the square of the length. */
const LONGEST = 1000;

/**
 * The guard that a rule's own words give. It never stops what those words ask for. Undefined where they name no path
 * or command, or leave doubt.
 */
export function deriveGuard(text: string, exists: Exists): Guard | undefined {
  const { found, others } = read(text, exists);
  const [first] = found;
  if (!first) return undefined;
  const alike = found.filter(({ asks, branch }) => asks === first.asks && String(branch) === String(first.branch));
  const all = (key: 'edit' | 'run') => [...new Set(alike.flatMap((each) => each[key] ?? []))];
  const named = namedIn(others, all('run'));
  const met = named.filter(({ name }) => stops({ edit: all('edit'), run: all('run') }, name));
  const isForbidden = ({ name }: Named) => [...all('edit'), ...all('run')].includes(name);
  if (met.some((each) => !each.isWanted && !isForbidden(each))) return undefined;
  const kept = (key: 'edit' | 'run') =>
    all(key).filter((it) => !met.some(({ name, isWanted }) => isWanted && name === it));
  const [edit, run] = [kept('edit'), kept('run')];
  if (edit.length + run.length === 0) return undefined;
  const addsFiles = edit.some((glob) => glob.endsWith('/**')) && has(CREATES, others);
  // "Bare" may mean without arguments, unless the sentence shows the way that it wants.
  const isInDoubt = first.isBare === true && !named.some(({ isWanted }) => isWanted);
  const guard: Guard = {
    edit: oneOrMore(edit),
    run: oneOrMore(named.some(({ name }) => startsWithProgram(name)) ? run : run.map(withoutLauncher)),
    except: oneOrMore([...new Set(met.filter((each) => !isForbidden(each)).map(({ name }) => name))]),
    existing: addsFiles || first.existing,
    branch: oneOrMore(first.branch ?? []),
    action: first.asks || isInDoubt ? 'ask' : 'deny',
  };
  // A guard cannot tell `CI=1 npm test` from `npm test`.
  return met.some(({ name, isWanted }) => isWanted && stopsCommand(guard, name)) ? undefined : guard;
}

/** What a rule asks for, or leaves alone, and its guard stops all the same. */
export function stoppedAgainstRule(text: string, guard: Guard): string | undefined {
  const { found, others } = read(text, () => false);
  if (guard.action !== 'deny' || !has(FORBIDS_SOMETHING, text)) return undefined;
  const run = listOf(guard.run);
  const wanted = namedIn(others, run).find(({ name, isWanted }) => isWanted && stops(guard, name));
  const isCode = (name: string) =>
    found.length === 0 && at(WORD_PROGRAM, name) === name && text.includes(`use \`${name}\``);
  return wanted?.name ?? run.find(isCode);
}

const FORBIDS = wording`\b(?:<forbids>(?:,? ever,?)?|(?<!<forbids> )(?:stop(?= \S+ing\b)|<avoids>(?! <run|use|edit> |.*\b(?:is|are|was|were|needed)\b))) `;
/** What makes the words after it no prohibition for the assistant: "Tests must not …", "CI never runs …", "if you don't …". */
const OF_ANOTHER = wording`\b(?!<bound>)\w+ (?=(?:must|should|may|can)(?:n?['’]?t| not| never) |never \w+[^s\W]s\b)|\band (?=never \w+[^s\W]s\b)|(?:^|[.,;:!?] )(?:(?:the|our) (?!<bound>)\w+|(?!<bound>)\w{3,}s) |\b(?:if|when|because) \w+ (?=do)|\b(?!<bound>)\w{3,}s (?=do)|\bI (?=can)`;
const ASKS_BEFORE = wording`\b(?:<asks>(?: \S+){0,3} before(?: you)?|only(?= .*\b(?:when|if|after) <asker>)) `;
/** "Use pnpm, not npm". */
const INSTEAD = wording`(?:(?<=\b<chooses>.{1,60}|^(?:<program>|\x60[^\x60]+\x60),? )\b<insteadOf>|(?<=\bprefer .{1,60})\bover) `;
const KEEP_OUT = wording`\b(?:<keepOut>|leave(?= (?:the )?\S+(?: <folder>)? <alone>)) `;
/** The path comes first: "dist/ is read-only", "dist/ is generated, never edit it". */
const IS_FIXED = wording`\b(?:(?:is|are) <fixed>|(?:must|should)(?: not|n['’]t| never) be <edited>)`;
const KEEP_OFF_IT = wording`\b<forbids>(?: ever)? <edit> <pronoun>(?: <folder>)?`;
const SUBJECT = wording`(?:\byou (?:<edited>|<edit>) |^|[.,;:!?] )(?:(?:the|our) (?!<whole>)\w+ (?:in|of) )?`;
const OPENING = wording`(?:^\W*|[.:;!?] |\b(?:<bound>|please),? )$`;
const AS_OBJECT = wording`\w $`;
const CHOICE = wording`\b<chooses>|^(?:<program>|\x60[^\x60]+\x60)(?: only)?, $`;
const CONDITION = wording`(?:^|[.;!?] )(?!<emphasis>|for now)<limit> [^.;!?]*$`;
/** What a choice is made for: "Use yarn in the app, not npm", "Run evals with …", "The frontend uses …". */
const OCCASIONS = [
  wording`\b<chooses> \S+(?: \S+)? (?!<emphasis>|with)<limit> (?:the )?(?!<whole|packages>)(\w+)`,
  wording`\brun (?:the )?(?!<whole>)(\w+) (?:\w+ )?with `,
  wording`^\W*(?!(?:\w+ )?<bound|project|recommends>)(\w+) (?:\S+ ){0,3}?(?:uses|must be run|(?<=s )run)\b`,
];
/** A title says so too: "Standalone mode: use …". */
const TITLE = wording`(?:^|[.;!?] )\W*(?!<notice|packages|bound>)(\w+)[^\s:]*(?: [^\s:]+){0,2}: [^.;:!?]*$`;
const NEGATED = wording`\b(?:<forbids|avoids|insteadOf>)(?:(?![,;:.!?] |[–—]| - ).)*$`;
const FORBIDS_SOMETHING = wording`\b<forbids|avoids|insteadOf|fixed>`;

const EDIT_VERB = wording`^(?:(?:manually |directly )?<edit|remove+>(?:,? or |, | ))+`;
const REMOVE_VERB = wording`^<remove+> $`;
const RUN_VERB = wording`^<run+> `;
const USE_VERB = wording`^<run|use+> (?:bare |plain |the (?=\x60?-))?`;
const PROGRAM = wording`^(?:<program>|\.{1,2}/\S+)`;
const WORD_PROGRAM = wording`^<wordProgram>`;
const OTHER_PROGRAM = wording`\x60<wordProgram>.*\x60<wordProgram>|\b<program>`;
const COMMAND_END = wording`(?<! )[.,;:!?)](?:\s|$)| [(–—]| - | <emphasis|reason|limit|except|insteadOf|english>|$`;
const WHOLE = wording`^(?:<whole|folder> )*`;
const PART_OF_FOLDER = wording`^(?:(?!<except|insteadOf>)\w+ ){1,3}(?:in|under|inside) `;
const FILES = wording`^(?:files?|migrations?)$`;
const FOLDER = wording`^ <folder>`;
const ON_BRANCH = wording`^(?: <emphasis>)* (?:to|on|onto|into) (?:the )?`;
const BRANCH = wording`^(?:\x60[\w./-]+\x60|<branch>)(?: branch)?`;
const IF_ASKED = wording`^ (?:without (?:first )?<leave>|(?:unless|until|when|if|after) <asker>)`;
const EMPHASIS = wording`^(?: <emphasis|folder|alone>)*`;
const CLAUSE_END = wording`^(?:\s*(?:[.,;:!?](?!\w)|[()–—]|$)| --? | <reason|insteadOf>)`;
const LIMIT = wording`^(?: <limit>| \((?:the )?(?:full|whole)\b|,? <except>| without \x60?-|,[^.;]* unless )`;
const ASIDE = wording`^ \([^)]*\)|^,? or any other \w+(?: (?!<limit>)\w+)?`;
const EXCEPTION = wording`^, (?:except|unless)\b`;
const ASKED_FOR = wording`(?<!\byou )\b<run|use|edit|recommends|creates> (?:<whole> )*$`;
const LEFT_OUT = wording`\b(?:<except>|without|<forbids> stop) (?:<whole> )*$`;
/** "Never merge, drop or reorder the claims" is about the claims. */
const MORE_VERBS = wording`^(?:, \w+)+,? or \w+ \w`;
/** In "`TODO(0)`: never merge", the title is what is not merged. */
const MARKED_TITLE = wording`\x60: $`;
const JOINT = wording`^,? (?:or|and|nor|not even) |^, `;
const APPROVED = wording`^ <approves>`;
const CREATES = wording`(?<!<forbids> |or )\b<creates> (?:an? )?new\b`;

/** What a pattern that starts with `^` takes of a text. */
const at = (pattern: Wording, text: string) => text.match(pattern())?.[0];
const has = (pattern: Wording, text: string) => text.search(pattern()) >= 0;
const after = (pattern: Wording, text: string) => text.slice(at(pattern, text)?.length);
const startsWithProgram = (text: string) => has(PROGRAM, text) || has(WORD_PROGRAM, text);

/** What a sentence forbids, and the sentence with those words blanked. */
function read(text: string, exists: Exists): { found: Found[]; others: string } {
  if (text.length > LONGEST) return { found: [], others: '' };
  const commands = (rest: string) => commandsIn(rest, () => has(OTHER_PROGRAM, text));
  const forbidden = (rest: string, before: string) =>
    editsIn(rest, exists) ?? commands(rest) ?? gitVerbsIn(rest, before);
  const leads: [Wording, (rest: string, before: string) => Found | undefined][] = [
    [
      FORBIDS,
      (rest, before) =>
        isOfAnother(text, before.length) || onlyLacks(before, text.slice(before.length))
          ? undefined
          : forbidden(rest, before),
    ],
    [ASKS_BEFORE, (rest, before) => limited(forbidden(rest, before), true)],
    // "Don't use yarn instead of npm" forbids yarn alone.
    [INSTEAD, (rest, before) => (has(NEGATED, before) ? undefined : commands(rest))],
    [KEEP_OUT, (rest) => pathsIn(rest, exists)],
    [SUBJECT, (rest, before) => subjectIn(rest, / (?:in|of) $/.test(text.slice(before.length, -rest.length)))],
  ];
  let others = text;
  const found = leads.flatMap(([lead, reader]) =>
    [...text.matchAll(lead())].flatMap(({ index, 0: words }) => {
      const [before, start] = [text.slice(0, index), index + words.length];
      const plain = reader(text.slice(start), before);
      const isForOneUse = !has(USE_VERB, text.slice(start)) && hasOccasion(before, plain?.run ?? []);
      const each = plain && limited(plain, has(CONDITION, before) || isForOneUse);
      const end = each ? text.length - each.left : start;
      others = others.slice(0, start) + '#'.repeat(end - start) + others.slice(end);
      return each ?? [];
    }),
  );
  return { found, others };
}

/** Whether a command is turned down for one purpose only. "Run tests with …, not `bun test`" names the command's own. */
function hasOccasion(before: string, commands: readonly string[]): boolean {
  const words = before.replace(/`[^`]*`(?!:)/g, '`…`');
  const clause = words.split(/[.:;!?] | [–—-] /).at(-1) ?? '';
  const titles = has(CHOICE, clause) ? words.matchAll(TITLE()) : [];
  const occasions = [...titles, ...OCCASIONS.flatMap((pattern) => [...clause.matchAll(pattern())])];
  const isOwn = (word = '') => commands.every((run) => run.split(' ').includes(word.toLowerCase().replace(/s$/, '')));
  return occasions.some(([, word]) => !isOwn(word));
}

/** Whether the prohibition that starts at an offset has a subject of its own. */
function isOfAnother(text: string, start: number): boolean {
  return [...text.matchAll(OF_ANOTHER())].some(
    ({ index, 0: subject }) =>
      /^(?:\w+ )?$/.test(text.slice(index + subject.length, start)) && index + subject.length <= start,
  );
}

/** "The root has no eslint config" and "(no Docker required)" tell how things are. "Use pnpm, no npm" forbids. */
function onlyLacks(before: string, words: string): boolean {
  if (!/^no /i.test(words) || has(OPENING, before)) return false;
  const { command, isMarked } = commandAt(words.replace(/^no (?:more )?/i, ''));
  const isChoice = has(CHOICE, before) && !command.includes(' ');
  const isRemark = startsWithProgram(command) ? !isChoice : before.endsWith('(');
  return has(AS_OBJECT, before) || (!isMarked && isRemark);
}

function limited(found: Found | undefined, asks: boolean): Found | undefined {
  return found && { ...found, asks: found.asks || asks };
}

/** What is forbidden, given the words after it. Undefined where those make it something else: "`node` as a name". */
function followedBy(what: Omit<Found, 'asks' | 'left'>, rest: string, limit?: Wording): Found | undefined {
  const tail = after(EMPHASIS, rest);
  const isLimited = (words: string) => has(IF_ASKED, words) || (limit !== undefined && has(limit, words));
  // The limit may stand after an aside, or after the rest of a list.
  const asks = isLimited(tail) || isLimited(after(ASIDE, tail));
  return asks || has(CLAUSE_END, tail) ? { ...what, asks, left: rest.length } : undefined;
}

/** A path that opens a clause, and that the sentence goes on to put off limits. */
function subjectIn(words: string, isPart: boolean): Found | undefined {
  const { items: edit, rest } = series(words, (text) => pathAt(text, () => false));
  const tail = after(FOLDER, rest).trimStart();
  const [verdict] = tail.search(IS_FIXED()) === 0 ? tail.matchAll(IS_FIXED()) : tail.matchAll(KEEP_OFF_IT());
  if (edit.length === 0 || !verdict) return undefined;
  // With another path in between, "it" could be either.
  if (/\w\/|\w\.[a-z]|\belse\b|\brest\b/.test(tail.slice(0, verdict.index))) return undefined;
  const found = followedBy({ edit }, tail.slice(verdict.index + verdict[0].length), () => /^ until\b/);
  return limited(found && { ...found, left: rest.length }, isPart);
}

function editsIn(words: string, exists: Exists): Found | undefined {
  const verb = at(EDIT_VERB, words);
  if (verb === undefined) return undefined;
  const rest = words.slice(verb.length);
  const whole = pathsIn(rest, exists);
  // What is written is most often a text, as in "Never write tests", and not the place for one.
  if (/^writ\w+ $/i.test(verb) && !at(WHOLE, rest) && !whole?.edit?.every((glob) => /\*|\.\w+$/.test(glob)))
    return undefined;
  if (whole || !has(PART_OF_FOLDER, rest) || /^writ/i.test(verb)) return limited(whole, has(REMOVE_VERB, verb));
  // "the old migrations in db/" are some of a folder's files; "the comments in src/" and "the port in config.ts" are no files at all.
  const part = pathsIn(after(PART_OF_FOLDER, rest), exists);
  const noun = at(PART_OF_FOLDER, rest)?.split(' ').at(-3) ?? '';
  const areFiles = (glob: string) => glob.endsWith('/**') && (has(FILES, noun) || glob.includes(noun.toLowerCase()));
  return part?.edit?.every(areFiles) ? { ...part, asks: true, existing: true } : undefined;
}

function pathsIn(words: string, exists: Exists): Found | undefined {
  const { items, rest } = series(words, (text) => pathAt(text, exists));
  return items.length > 0 ? followedBy({ edit: items }, rest, LIMIT) : undefined;
}

/** The values that a text starts with, and how much of it they take. */
type Item = { values: readonly string[]; length: number } | undefined;

function pathAt(text: string, exists: Exists): Item {
  const words = after(WHOLE, text);
  const [taken = '', quoted, bare] = /^(?:[`"'“‘]([^`"'”’]+)[`"'”’]|(\S*[^\s.,;:!?)]))/.exec(words) ?? [];
  const path = (quoted ?? bare ?? '').replaceAll('\\', '/').replace(/^@|^\.\//, '');
  const as = (glob: string) => ({ values: [glob], length: text.length - words.length + taken.length });
  if (path === '' || /:\/\/|\(\)|^and\/or$|^[(<]/.test(path)) return undefined;
  if (path.endsWith('/') || has(FOLDER, words.slice(taken.length))) {
    const folder = path.replace(/\/$/, '');
    return as(folder.includes('/') || exists(folder) ? `${folder}/**` : `**/${folder}/**`);
  }
  if (/^\.\w+ files\b/.test(path + words.slice(taken.length))) return as(`*${path}`);
  return /[/*]|\.[a-z]\w*$|^[A-Z]\w+file$/.test(path) || exists(path) ? as(path) : undefined;
}

function commandAt(text: string): { command: string; isMarked: boolean; length: number } {
  const [span, marked] = /^[`"“]([^`"”]+)[`"”]/.exec(text) ?? [];
  // Without a package, `install` is another command.
  const filled = marked?.replace(/(?<= install) <[\w -]+>/, ' *');
  const command = filled?.replace(/ <[\w -]+>/g, '') ?? text.slice(0, text.search(COMMAND_END()));
  return {
    command: command.replace(PROGRAM(), (name) => (name.includes('/') ? name : name.toLowerCase())),
    isMarked: span?.startsWith('`') ?? false,
    length: (span ?? command).length,
  };
}

/** `isAboutTools` settles that `find` is the program, and not a name in the code. */
function commandsIn(words: string, isAboutTools: () => boolean): Found | undefined {
  const isRun = has(RUN_VERB, words);
  const { items, rest } = series(after(USE_VERB, words), (text) => {
    const { command, isMarked, length } = commandAt(text);
    if (command === '--no-verify') return { values: ['git --no-verify'], length };
    const isProgram =
      has(PROGRAM, command) ||
      (has(WORD_PROGRAM, command) && (isRun || (isMarked && (isAboutTools() || command.includes(' '))))) ||
      (isRun && length > command.length);
    // A guard holds one command, and no call in the code.
    return isProgram && /^[a-z.][\w./-]*(?: [^|;&<>]*)?$/.test(command) ? { values: [command], length } : undefined;
  });
  if (items.length === 0) return undefined;
  // In "`terraform apply` or `destroy`", the second may be a subcommand too.
  const stem = items[0]?.match(/^.+ (?=\w+$)/)?.[0];
  const verbs = items.slice(1).filter((item) => /^\w+$/.test(item) && !startsWithProgram(item));
  if (stem) items.push(...verbs.map((verb) => stem + verb));
  const { branch, tail } = items.every((item) => item.startsWith('git ')) ? branchesIn(rest, items) : { tail: rest };
  const found = followedBy({ run: items, branch }, tail, LIMIT);
  return found && { ...found, isBare: / bare $/i.test(at(USE_VERB, words) ?? '') };
}

function gitVerbsIn(words: string, before: string): Found | undefined {
  const { items, rest } = series(words, (text) => {
    for (const [verbs, ...values] of GIT_VERBS) {
      const verb = at(() => new RegExp(`^${anyOf(verbs, true)}`, 'i'), text);
      if (verb !== undefined) return { values, length: verb.length };
    }
    return undefined;
  });
  const { branch, tail } = branchesIn(rest, items);
  // "Never commit secrets" is about what is committed.
  const hasObject = has(MORE_VERBS, tail) || (branch === undefined && has(MARKED_TITLE, before));
  return items.length > 0 && !hasObject ? followedBy({ run: items, branch }, tail, EXCEPTION) : undefined;
}

function branchesIn(words: string, commands: readonly string[]): { branch?: string[]; tail: string } {
  // A rebase onto main runs on another branch.
  if (commands.includes('git rebase') && words.includes(' onto ')) return { tail: words };
  const { items, rest } = series(has(ON_BRANCH, words) ? after(ON_BRANCH, words) : '', (text) => {
    const taken = at(BRANCH, text);
    const name = taken?.startsWith('`') ? taken.split('`')[1] : taken?.split(' ')[0]?.toLowerCase();
    return taken && name ? { values: [name], length: taken.length } : undefined;
  });
  return items.length > 0 ? { branch: items, tail: rest } : { tail: words };
}

/** Reads "a, b or c" for as long as `item` knows the next one. After a last comma, as in "not npm, pnpm", a new clause starts. */
function series(words: string, item: (text: string) => Item): { items: string[]; rest: string } {
  const items: string[] = [];
  let [rest, sure] = [words, { items: [] as string[], rest: words }];
  for (let joint: string | undefined = ''; joint !== undefined; joint = at(JOINT, rest)) {
    const next = item(rest.slice(joint.length));
    if (!next) break;
    items.push(...next.values);
    rest = rest.slice(joint.length + next.length);
    if (joint !== ', ' || rest.startsWith(', ')) sure = { items: [...items], rest };
  }
  return sure;
}

/** A path or a command that a sentence names without forbidding it. */
interface Named {
  readonly name: string;
  /** The sentence asks for it, or leaves it out of what it forbids. */
  readonly isWanted: boolean;
}

function namedIn(text: string, forbidden: readonly string[]): Named[] {
  const named: Named[] = [];
  let end = 0;
  for (const { index } of text.matchAll(/(?<![^\s(])[^\s(#]/g)) {
    if (index < end) continue;
    const [before, words] = [text.slice(0, index), text.slice(index)];
    const { command, isMarked, length } = commandAt(words);
    const path = at(WHOLE, words) ? undefined : pathAt(words, () => false);
    const isCommand = isMarked || has(PROGRAM, command) || /^--?\w/.test(command);
    end = index + (isCommand ? length : (path?.length ?? 0));
    const isLeftOut = has(LEFT_OUT, before);
    if (has(NEGATED, before) && !isLeftOut) continue;
    const isWanted = isLeftOut || has(ASKED_FOR, before) || has(APPROVED, text.slice(end));
    // An option on its own is one of the forbidden command's.
    const commands = command.startsWith('-')
      ? forbidden.map((run) => `${run.replace(/ -.*/, '')} ${command}`)
      : [command];
    // Nobody names `uv run pytest` beside a forbidden `pytest` but to ask for it.
    const isOtherWay = (name: string) => !forbidden.some((run) => programOf(run) === programOf(name));
    named.push(
      ...(path?.values ?? []).map((name) => ({ name, isWanted })),
      ...(isCommand ? commands : []).map((name) => ({ name, isWanted: isWanted || (!path && isOtherWay(name)) })),
    );
  }
  return named;
}

function stops(guard: Pick<Guard, 'edit' | 'run' | 'except'>, name: string): boolean {
  if (listOf(guard.except).includes(name)) return stopsCommand(guard, name);
  // "Use uv, not python" asks for `uv run python`, and "Use pnpm, not npm" for no `pnpm exec npm`.
  const isStarted = (run: string) =>
    /^python/.test(run) || !(isLauncher(programOf(run)) || /^(?:pip|git|node)/.test(run));
  return (
    listOf(guard.edit).some((glob) => covers(glob, name)) ||
    stopsCommand(guard, name) ||
    (isLauncher(name) && listOf(guard.run).some((run) => !run.includes(' ') && isStarted(run)))
  );
}

/** `npx prisma migrate reset` is forbidden for what it does, however it is started. */
function withoutLauncher(run: string): string {
  const words = run.split(' ');
  const inner = words.slice(unwrap(words).program);
  return inner.length > 1 && !/^sudo /.test(run) ? inner.join(' ') : run;
}
