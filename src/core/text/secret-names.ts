import { matchesIn } from './matches';
import { SECRET_STEMS } from './secret-hint';
import {
  isCode,
  isOnlyPassword,
  isPasswordLike,
  isPlaceholder,
  isPlainlyPassword,
  isRandom,
  LONGEST_VALUE,
  type Secret,
  type Value,
  valueAt,
} from './secret-values';

/** Secrets that are known by the name before them. The surer the name and the syntax, the less the value must show. */
export function namedSecrets(text: string): Secret[] {
  const found: Secret[] = [];
  let done = 0;
  for (const { index, 0: stem } of matchesIn(text, SECRET_STEMS)) {
    if (index < done) continue;
    const name = nameAround(text, index, stem);
    // In `<your password>`, the word is part of a blank to fill in, and names nothing that follows.
    const isInBlank =
      /(?:<|&lt;)[a-z ]+ $/i.test(name.before) && /^(?:>|&gt;)/.test(text.slice(name.end, name.end + 4));
    const secret = isInBlank
      ? undefined
      : name.sort &&
        (spelledOut(text, name) ??
          assigned(text, name) ??
          mentioned(text, name) ??
          told(text, name) ??
          beside(text, name));
    done = Math.max(secret?.span.end ?? 0, name.end);
    if (secret) found.push(secret);
  }
  return found;
}

/** `password`: a person chose it. `credential`: a machine made it. `maybe`: only a random value tells. */
type Sort = 'password' | 'credential' | 'maybe';

interface Name {
  readonly text: string;
  readonly end: number;
  /** The rest of its line before it, as far as that matters. */
  readonly before: string;
  readonly sort: Sort | undefined;
}

function nameAround(text: string, index: number, stem: string): Name {
  // In other scripts, each stem is the whole word for a password.
  if (stem > '\u0400') return { text: stem, end: index + stem.length, before: '', sort: 'password' };
  const offset = index + stem.length - 1;
  const line = /[^\r\n]*$/.exec(text.slice(Math.max(0, offset - 70), offset))?.[0] ?? '';
  let start = line.length;
  while (start > 0 && /[\wñ.-]/.test(line.charAt(start - 1))) start--;
  const tail = /^[\wñ]*(?:[.-]\w+)*/.exec(text.slice(offset, offset + 60))?.[0] ?? '';
  const [name, before] = [line.slice(start) + tail, line.slice(0, start)];
  return { text: name, end: offset + Math.max(1, tail.length), before, sort: sortOf(name, before) };
}

const PASSWORD =
  /(?:password|passwd|passphrase|passcode|passwort|kennwort|contraseña|senha)$|^(?:(?!by|com|sur|tres|over|under|multi|sub|low|high|last)[a-z]{0,8}(?:pass|pwd?)|passe|psk|mnemonic|phrase)$/;
const CREDENTIAL = /(?:secret|token|(?:api|access|secret|private|auth|master)key)$|^(?:credentials?|creds|pat)$/;
const MAYBE =
  /^(?:key|keys|tokens|secrets|auth|authorization|salt|pepper|cookie|sig|signature|signing|hmac|appid|\w*sess(?:ion)?id)$/;
/** The words that make a key one that opens something. */
const OPENS =
  /^(?:api|access|secret|private|auth|account|master|encryption|signing|license|subscription|app|client|service|admin|shared|hmac|jwt|role)$/;
/** The keys and tokens that open nothing. */
const OPENS_NOTHING =
  /^(?:public|pub|publishable|primary|foreign|sort|partition|cache|idempotency|object|row|map|index|dedupe?|unique|lookup|routing|host|gpg|ssh|site|page|next|continuation|design|color|cancel(?:lation)?|sync|commit|function|method|type)$/;
/** After the word, these say which secret it is. A number is a word of its own, also in `v2` and `b64`. */
const WHICH =
  /^(?:\d+|v|prod(?:uction)?|stag(?:e|ing)|dev|test|local|live|old|new|base|value|b|hex|plain|data|root|admin|confirmation)$/;
/** After the word, these make it a fact about the secret. */
const ABOUT =
  /^(?:ids?|name|file|path|dir|ur[li]|arn|ref|type|hash|sha|digest|fingerprint|checksum|version|prefix|count|usage|address|test\w+|go|[jt]sx?|py|rs|md|json)$/;

function sortOf(name: string, before: string): Sort | undefined {
  const words = (name.match(/[A-Z]+(?![a-zñ])|[A-Z]?[a-zñ]+|\d+/g) ?? []).map((word) => word.toLowerCase());
  const at = words.findLastIndex((word) => PASSWORD.test(word) || CREDENTIAL.test(word) || MAYBE.test(word));
  const [word = '', ...rest] = at < 0 ? [] : words.slice(at);
  const previous = words[at - 1] ?? /(\w+) $/.exec(before)?.[1]?.toLowerCase() ?? '';
  if (at < 0) return /(?:^|_)session$/i.test(name) && /cookie/i.test(before) ? 'maybe' : undefined;
  if (rest.some((later) => ABOUT.test(later)) || /^Test[A-Z_]|^test_[a-z]/.test(name)) return undefined;
  // "--- PASS: TestCart" is a test's result, and a second pass is no password.
  if (name === 'PASS' && !/^\s*(?:export )?$/.test(before)) return undefined;
  if (before.endsWith('$') && name === 'PWD') return undefined;
  if (word === 'pass' && /^(?:one|two|single|multi|first|second)$/.test(previous)) return undefined;
  if (previous === '1' && word === 'password') return undefined;
  if (word === 'phrase' && previous !== 'seed' && previous !== 'pass') return undefined;
  if (!rest.every((later) => WHICH.test(later))) return 'maybe';
  if (PASSWORD.test(word)) return 'password';
  if (OPENS_NOTHING.test(previous) && !word.endsWith('secret')) return undefined;
  return CREDENTIAL.test(word) || (word === 'key' && OPENS.test(previous)) ? 'credential' : 'maybe';
}

/** What can stand between a name and its value, from the surest to the least sure. */
const JOINS = {
  // <password>x</password>, key="Password" value="x", and a Kubernetes variable with its value on the next line.
  markup: />(?=[^<\s]{1,300}<\/)|["']? +value=(?=["'])|["']?,?\r?\n[ \t]{0,40}["']?value["']?: /y,
  // A default after a variable: ${DB_PASSWORD:-x}, env.DB_PASSWORD ?? 'x'.
  fallback: /:-|["']?[\])]? ?(?:\|\||\?\?|or) ?(?=["'])/y,
  setting: /=(?![=>~\s])/y,
  assignment:
    /\\?["'`]?\]?(?:\??: ?&?[A-Za-z]{3,12})?[ \t]{0,20}(?::=|\?=|=>|=(?![=>~]))[ \t]{0,20}[bruf@]?(?=["'])|\\?["'`]?\]?[ \t]{0,20}(?::=|\?=|=>|=(?![=>~]))[ \t]{0,20}/y,
  label: /\\?["'`*]{0,3}(?: \([\w -]{1,20}\))? ?[:：](?!:)\*{0,2}[ \t]{0,20}/y,
  wrapped: / ?[:=] ?(?:new )?[\w.:]{1,40}\(b?(?=["'])/y,
  // define('DB_PASSWORD', 'x'), setPassword("x"), WITH PASSWORD 'x'.
  argument: /(?:["'], ?|\(| )(?=["'])/y,
  cell: /[`*]{0,2} {0,30}\| {1,30}/y,
  sentence:
    /[`*]{0,2}(?: (?:for|of|on|to) (?:[\w@.'-]{1,30} ){0,3}?[\w@.'-]{1,30})?(?::|['’]s| (?:is now|is still|(?:is|was) (?:set|changed|reset) to|is|was|ist|es|est|to|should be|will be):?) /y,
  space: / {1,8}(?:<<< ?)?/y,
} as const;

type Join = keyof typeof JOINS;

function assigned(text: string, name: Name): Secret | undefined {
  for (const [join, pattern] of Object.entries(JOINS) as [Join, RegExp][]) {
    pattern.lastIndex = name.end;
    const read = pattern.test(text) ? valueAt(text, pattern.lastIndex) : undefined;
    if (!read || isPlaceholder(read.text)) continue;
    const after = text.slice(read.span.end, read.span.end + 20);
    if (!isSecret(name, join, read, after)) continue;
    return { kind: name.sort === 'password' ? 'password' : 'credential', span: wholeOf(text, read) };
  }
  return undefined;
}

/** In a settings file, a phrase needs no quotes and runs to the end of its line. */
function spelledOut(text: string, name: Name): Secret | undefined {
  if (!/(?:phrase|mnemonic|psk)$/i.test(name.text) || name.before.trim() !== '') return undefined;
  const phrase = /^=([\p{L}\d]+(?: [\p{L}\d]+){2,30})(?=[\r\n]|$)/u.exec(text.slice(name.end, name.end + 400))?.[1];
  return phrase ? { kind: 'password', span: { start: name.end + 1, end: name.end + 1 + phrase.length } } : undefined;
}

function wholeOf(text: string, { span }: Value) {
  if (span.end - span.start < LONGEST_VALUE - 2) return span;
  const rest = /[^\s"'`]*/y;
  rest.lastIndex = span.end;
  return { start: span.start, end: span.end + (rest.exec(text)?.[0].length ?? 0) };
}

function isSecret(name: Name, join: Join, { text: value, quote }: Value, after: string): boolean {
  const isString = quote !== '' && quote !== '`';
  const isVariable = /^[A-Z][A-Z\d_]+$/.test(name.text) && name.text !== 'PASS';
  const isFlag = name.text.startsWith('--') && (join === 'setting' || join === 'space' || join === 'argument');
  const isSetting = (isVariable && (join === 'setting' || join === 'fallback')) || isFlag || join === 'markup';
  const login = isVariable && /(?:AUTH|CREDS?)$/.test(name.text) ? /^\w+[:/](.+)/.exec(value)?.[1] : undefined;
  if (login && isPasswordLike(login)) return true;
  // In a shell or a .env file, a dot or a bracket is part of the value.
  if (!isString && isCode(value) && !(isSetting && /\d/.test(value) && !/^[A-Z\d_]+$|\//.test(value))) return false;
  // A list of names: ['DB_PASSWORD', 'API_TOKEN'].
  if (join === 'argument' && /^[A-Z*]+(?:_[A-Z\d*]*)+$/.test(value)) return false;
  if (name.sort === 'maybe' && isVariable && isPlainlyPassword(value.replace(/^\w+[:/]/, ''))) return true;
  const isWord = !/^-|_/.test(name.text);
  if (name.sort === 'maybe' || join === 'wrapped')
    return isRandom(value, 16) && (isVariable || ((join !== 'space' || !isWord) && !isIdentifier(value)));

  if (join === 'space' && !isFlag) {
    const isTold = /(?:with|and|using|login \S+|user(?:name)? \S+) $/.test(name.before) || /^-|.pass$/.test(name.text);
    if (/^pass$/i.test(name.text)) return false;
    if (name.sort === 'password' && (isTold || isVariable)) return isPasswordLike(value);
    if (name.sort === 'password' && isPlainlyPassword(value)) return true;
    return isRandom(value, 16) && (!isIdentifier(value) || !/^[A-Z]?[a-z]+$/.test(name.text));
  }
  if (isRandom(value, name.sort === 'password' ? 8 : 12)) return true;
  if (name.sort === 'credential') {
    const isChosen = /secret/i.test(name.text) || isVariable;
    if (isSetting && !isFlag) return value.length >= 8 && !/^\d{1,11}$/.test(value) && isPhrase(value);
    if (isString && /secret$/i.test(name.text) && join !== 'argument' && isChosenWords(value)) return true;
    return (
      isChosen &&
      join !== 'sentence' &&
      value.length >= 8 &&
      isPasswordLike(value) &&
      ((isVariable && isString) || !/^[a-z]+(?:[-_][a-z]+)*[-_]v?\d+$/.test(value))
    );
  }
  if (/\s/.test(value)) return isSetting || ((join !== 'argument' || isVariable) && join !== 'cell' && isPhrase(value));
  if (/^PASS$|^[Pp]ass$/.test(name.text) && !isString && join !== 'setting' && !/user|login/i.test(name.before))
    return name.before.trim() === '' && name.text === 'pass' && isPasswordLike(value) && !/^test/i.test(value);
  if (isPasswordLike(value)) return true;

  // What is left is a plain word or a number, which only its place makes a password.
  if (value.length < 4 || STATES.test(value) || /^-|passw|парол|密[码碼]|パスワード|비밀번호/i.test(value))
    return false;
  const endsHere = /^["'`]?(?:[.,;)}]?[ \t]*(?:$|[\r\n#])|[,;] ?\w+[:=])/.test(after);
  if (isFlag && join === 'space') return !COMMON.test(value) && (endsHere || /^ +-|^`(?!\w)/.test(after));
  if (isSetting) return true;
  if (join === 'argument') return isVariable || /(?:^|\.)set/.test(name.text);
  if (join === 'setting') return isString || !/^[,)]/.test(after);
  if (join === 'cell' || join === 'fallback') return join === 'fallback';
  if (join === 'sentence') return isString || /^\d{6,}$/.test(value);
  if (isString) return !/^\p{Lu}\p{Ll}+$/u.test(value) || join === 'assignment';
  const isField = /^[\s*>"'`-]*$/.test(name.before) || /[_.]/.test(name.text) || WHOSE.test(name.before);
  return (
    isField && endsHere && !/^[,;)]/.test(after) && /^[\p{Ll}\p{Lo}\d-]+$/u.test(value) && !/^\w+-\w+$/.test(value)
  );
}

/** Four words or more in one piece. The name of a stored secret is shorter, or ends in what it is. */
function isChosenWords(value: string): boolean {
  return /^[a-z\d]+(?:[-_][a-z\d]+){3,}$/.test(value) && !/[-_](?:secrets?|tls|credentials|v?\d+)$/.test(value);
}

/** A commit or a record's id, where the name alone leaves it open. */
function isIdentifier(value: string): boolean {
  return /^(?:[\da-f]{40}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{12,16})$|^sha\d+[-:]|^[a-z]+[-_:/][a-z]+[-_:/]/i.test(
    value,
  );
}

/** Several words are a passphrase unless they are a message about one. */
function isPhrase(value: string): boolean {
  const words = value.trim().split(/\s+/);
  if (words.length === 1 || words.some((word) => isRandom(word, 12) || isPlainlyPassword(word))) return true;
  return /^\p{Ll}/u.test(value) && !words.some((word) => COMMON.test(word) || STATES.test(word));
}

const WHOSE =
  /\b(?:admin|root|db|database|wi-?fi|default|temp(?:orary)?|staging|prod(?:uction)?|(?:user(?:name)?|login):? \S+(?: [/|]| and)?) \**$/i;

/** What people write about a password, in the place where its value would be. */
const STATES =
  /^(?:[a-z]{2,}(?:ed|ing|able|less|ly)|broken|hidden|unknown|forgotten|optional|mandatory|unset|blank|same|done|reset|wrong|incorrect|(?:in)?valid|weak|strong|short|long|works?|fails?|error|okay|random|plain(?:text)?|[bs]crypt|argon2?\w*|keychain|vault|bitwarden|lastpass|keepass\w*|stdin|prompt|default|below|above|varchar|text|auto|manual|later|never|always|flag|option|field|argument)$/i;
const COMMON =
  /^(?:the|an?|is|are|be|to|of|in|on|or|and|for|not|must|at|with|when|if|as|from|instead|was|will|does|can|you|this|that|pass\w*|парол\S*|secret|token|enter|please|use|too)\W*$/i;

/** "Here is the new key for staging: X", with X on that line or the next. Only a plainly random word counts. */
function mentioned(text: string, name: Name): Secret | undefined {
  if (!/^[A-Za-z]+$|^[A-Z][A-Z\d_]+$/.test(name.text) || /^(?:pass|auth|sig|signature|keys|tokens)$/i.test(name.text))
    return undefined;
  const near = /((?:[ :`"'(),>|=-]{1,6}[A-Za-z']{1,12}){0,6}?[\s:`"'(),>|=*→–—-]{1,24})([A-Za-z\d+/_.~-]{20,}=*)/y;
  near.lastIndex = name.end;
  const [, between = '', word = ''] = near.exec(text.slice(0, name.end + 2000)) ?? [];
  const value = word.replace(/\.+$/, '');
  const isOther =
    /commit|sha|hash|digest|sum|\bid\b|fingerprint|etag|public|request|session|trace|\b(?:in|at|see)\W*$/i;
  if (isOther.test(between) || isIdentifier(value) || isCode(value) || isPlaceholder(value)) return undefined;
  if (!/\d/.test(value) || !/[A-Za-z\d]{16}/.test(value) || !isRandom(value, 20)) return undefined;
  const start = name.end + between.length;
  return { kind: 'credential', span: { start, end: start + value.length } };
}

/** "The password, if you need it, is X", "creds: ana / X", or X alone on the line below. */
function told(text: string, name: Name): Secret | undefined {
  if (!/^(?:password|passphrase|pwd?|creds|credentials)$/i.test(name.text)) return undefined;
  const near = /[^\r\n]{0,60}?(?:\b(?:is|are|was|to|use|try|it's|its)|[:/=>-])[ \t]+|[*:]{1,4}[ \t]*\r?\n\s{0,8}/y;
  for (let from = name.end, tries = 0; tries < 3; from = near.lastIndex, tries++) {
    near.lastIndex = from;
    const value = near.test(text) ? valueAt(text, near.lastIndex) : undefined;
    if (!value) return undefined;
    if (isPlainlyPassword(value.text) && !isPlaceholder(value.text)) return { kind: 'password', span: value.span };
  }
  return undefined;
}

/** Characters before a name; twice as many after it. */
const REACH = 50;
const APART = /[^\s"'`\u3000-\u9fff]+/g;

/** In any language and any program's arguments, a word that can only be a password is one near the name of a secret. */
function beside(text: string, name: Name): Secret | undefined {
  if (name.sort === 'maybe' && !/^key$/i.test(name.text)) return undefined;
  const [from, to] = [Math.max(0, name.end - name.text.length - REACH), name.end + 2 * REACH];
  const spans = matchesIn(text.slice(from, to), APART).map(({ index, 0: word }) => ({
    start: from + index,
    end: from + index + word.replace(/[.,;]$/, '').length,
  }));
  // The words at the edges may be cut.
  const span = spans.slice(Number(from > 0), to < text.length ? -1 : undefined).find(({ start, end }) => {
    const between = text.slice(Math.min(start, name.end), Math.max(start, name.end));
    const isApart = end <= name.end - name.text.length || start >= name.end;
    // A longer word is for `mentioned` to judge, since it may be a hash.
    return (
      isApart &&
      end - start < 20 &&
      isOnlyPassword(text.slice(start, end)) &&
      !between.replaceAll('\\n', '\n').includes('\n')
    );
  });
  return span && { kind: 'password', span };
}
