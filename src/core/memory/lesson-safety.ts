// What gets past a failure at a price is nothing to teach every later session.
import { isInterpreter } from '../shell/programs';
import { operandsOf } from '../shell/steps';
import { type Call, isText, startOf } from './lesson-calls';

/** Options and variables are named alike in most programs, so these are looked for among the parts of a word. */
const OVERRIDES =
  / (?:force|insecure|unsafe|dangerously|bypass|privileged|admin|hard|777|trusted|loss|approve|zero|break|audit|severity) /;
/** No list names every safeguard, so whatever is switched off or let through counts as one, unless it is known to be none. */
const SWITCHES = / (?:no|no\w+check|skip|disabled?|ignore|allow|never|false|off|null) /;
const HARMLESS =
  / (?:cache|pager|colou?r|tty|interactive|input|edit|watch|daemon|parallel\w*|isolation|frozen|emit|config|sync|restore|features|engines|cgo|gowork|net|read) /;
/** Short options that do so in one program. */
const OWN_OVERRIDE =
  /^(?:git (?!add)\S* -q?[fnD]|curl \S* -[a-zA-Z]*k[a-zA-Z]*|gradlew? \S* (?:-x|--exclude-task\S*))$/;

const DESTROYS =
  / (?:drop|dropdb|reset|fresh|wipe|purge|prune|destroy|delete|truncate|flush\w*|downgrade|rollback|undo|(?:volume|state) rm) |^ git clean | down .*\b(?:v|volumes) /;
/** What a build or an install makes again. */
const MADE_AGAIN =
  /(?:^|\/)(?:node_modules|dist|build|target|gen|\.next|\.turbo|\.?venv|[\w.]*cache\w*|\S+\.tsbuildinfo)(?:\/|$)/i;

/** Whether a call switches off a safeguard or destroys data, in a way that `before`, the call that failed, did not. */
export function isUnsafe(call: Call, before?: Call): boolean {
  const had = before ? wordsOf(before) : [];
  const added = wordsOf(call).filter((word) => !had.includes(word));
  return (
    added.some((word) => isOverride(word, call)) ||
    DESTROYS.test(partsOf(added.join(' '))) ||
    // That ends every other program of the same language too.
    (['pkill', 'killall'].includes(call.program) && operandsOf(call).some(isInterpreter)) ||
    (call.program === 'rm' && !operandsOf(call).every((path) => MADE_AGAIN.test(path)))
  );
}

/** The options and variables of a call that switch a safeguard off. */
export function overridesOf(call: Call): string[] {
  return wordsOf(call).filter((word) => /^-|=/.test(word) && isOverride(word, call));
}

function isOverride(word: string, { program, verbs }: Call): boolean {
  const parts = partsOf(word);
  return (
    OVERRIDES.test(parts) ||
    (SWITCHES.test(parts) && !isHarmless(parts)) ||
    OWN_OVERRIDE.test(`${program} ${verbs[0] ?? ''} ${word}`)
  );
}

/** A longer name may hold a harmless word by chance. */
function isHarmless(parts: string): boolean {
  return HARMLESS.test(parts) && parts.trim().split(' ').length <= 3;
}

/** A call's words with those of its set-up, but without messages, and without paths, which may have any name. */
function wordsOf(call: Call): string[] {
  const given = call.args.flatMap(({ value }) => (call.program === 'ssh' ? value.split(' ') : value));
  const words = [...startOf(call).split(' '), ...given];
  return words.filter(
    (word) => !isText(word) && (/^-|=/.test(word) || !/\/|\.\w{1,4}$/.test(word) || word === call.name),
  );
}

function partsOf(word: string): string {
  return ` ${word
    .replace(/=0$/, '=off')
    .replace(/^-D|(?<=[a-z])(?=[A-Z])|[\W_]+/g, ' ')
    .trim()
    .toLowerCase()} `;
}
