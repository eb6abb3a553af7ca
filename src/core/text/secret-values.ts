import type { Span } from './edits';

export interface Secret {
  readonly span: Span;
  /** What it looks like. Never the secret itself. */
  readonly kind: string;
}

export interface Value {
  readonly text: string;
  readonly span: Span;
  /** Empty for a bare word. */
  readonly quote: string;
}

/** The quoted string or the bare word that starts at an offset, without the punctuation of the sentence around it. */
export function valueAt(text: string, offset: number): Value | undefined {
  QUOTED.lastIndex = offset;
  const { open = '', quoted } = QUOTED.exec(text)?.groups ?? {};
  BARE.lastIndex = offset;
  const { lead = '', bare = '' } = quoted === undefined ? (BARE.exec(text)?.groups ?? {}) : {};
  const value = quoted ?? withoutEnding(bare);
  const start = offset + (open || lead).length;
  return value ? { text: value, span: { start, end: start + value.length }, quote: open } : undefined;
}

/** A value is judged by this much of it, which keeps the search linear. */
export const LONGEST_VALUE = 300;

const QUOTED = new RegExp(
  String.raw`(?<open>\\?["'\x60]|[“‘„«])(?<quoted>(?:(?!\k<open>)[^\\\r\n”’“»]|(?!\k<open>)\\.){0,${LONGEST_VALUE}})(?:\k<open>|[”’“»])`,
  'y',
);
// It ends before the next field of a query, a connection string or a list, an escaped line end, or a link's address.
const BARE = new RegExp(
  String.raw`(?<lead>\\?["'\x60]?)(?<bare>[a-z]{4}(?: [a-z]{4}){3}(?=[\r\n]|$)(?<==.{19})|(?:(?![;&,][A-Za-z][\w .-]{0,30}=|\\[nr"]|<\/|&&|\]\()[^\s"'\x60，。]){0,${LONGEST_VALUE}})`,
  'y',
);

function withoutEnding(word: string): string {
  if (word.endsWith('...')) return word;
  let end = word.length;
  while (end > 0 && '.,;:)]}*|\\'.includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

/** It stands where a secret would: a variable, a blank to fill in, a mask, or the place where the secret is kept. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDERS.some((pattern) => pattern.test(value));
}

const PLACEHOLDERS = [
  /^(?:\$[{(]|\$\$?[A-Z_][A-Z\d_]*(?![\w!@#%^*$])|\$[a-z_]+\d?(?:$|->|[.:[])|\$\d$|%\w+%|%[(\w]\w*\)?s?$|#?\{|[*_]{0,2}\\?(?:<|&lt;|u003c)|\[|\(|=|\?$)/,
  /\$\{|\{\{|^\$[a-z]+(?:[A-Z][a-z]+)+$|^[@:][a-z_]+$|^__\w+__$|^![A-Z][a-z]+$|^!vault/,
  /^[^\p{L}\p{N}]{0,5}$|^(.)\1+$|x{4}|X{4}|\*{3}|•|\.{3}|…/u,
  /^(?:ваш|[你您]的|あなたの)|^(?:пароль|パスワード|비밀번호)$/i,
  /(?:^|[^a-z])(?:your|example|placeholder|redacted|dummy|fake|sample|replace|insert|todo|tbd)(?![a-z])|change.?(?:me|this|it)|[_-]here$|^your|^my[_-]?(?:api|db)?[_-]?(?:password|secret|token|key)$/i,
  /EXAMPLE|^(?:[a-z][\w+]{1,12}:\/\/|arn:|vault:|env:|file:|ENC[[(]|~\/|\.{1,2}\/|[A-Z]:\\)|^\/[a-z._-]{2,}(?:\/|$)/,
  /^(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|api.?key|test|value|foo|bar|true|false|yes|off|null|nil|none|undefined|empty|n\/a)$/i,
];

/** Unquoted, it is an expression, a type, a path or the name of something. */
export function isCode(value: string): boolean {
  // No member of an object is called 88.
  if (/^[A-Z][A-Za-z.]+\.\d{2,}$/.test(value)) return false;
  return CODE.some((pattern) => pattern.test(value)) && !isRandom(/^(?:\w\.)?([\w+/-]*)/.exec(value)?.[1] ?? '', 20);
}

const CODE = [
  /^[&*!@]{0,2}[A-Za-z_$][\w$]*(?:[?!]?\.|::|->)[A-Za-z_$](?:[\w$]*[.([?!<:]|[A-Za-z_$]\w*$|[A-Z\d]*_[A-Z\d_]+$)|^[a-z]\.[A-Za-z]/,
  /^(?:\/\^|!!|\+)[\\A-Za-z([]/,
  /^[&*!$]?[A-Za-z_]+\d{0,3}[A-Za-z_]*!?(?:[(<[{](?:$|[A-Za-z_$&[({\])]|\d+$)|\?$)/,
  /^[&*]?(?:[A-Z]+\d{0,2}(?:_[A-Z]+\d{0,2})+|[sS]tring|bytes?|bool(?:ean)?|number)$/,
  /^[&*!]?_?[A-Za-z_]*(?:[pP]ass(?:word|wd|phrase)?|[pP]wd?|[sS]ecret|[tT]oken|[kK]ey|[hH]ash(?:ed)?|[iI]nput|[vV]alue)(?:[A-Z_][A-Za-z_]*)?$/,
  /^[\w@.-]+(?:\/[\w@.[\]-]+)*\.[a-z]{1,5}(?::\d+)*$|^@?[a-z][a-z\d._-]*(?:\/[a-z][a-z\d._-]*)+\/?$/,
];

/** Made by a machine: long enough, and not mostly words. */
export function isRandom(value: string, shortest: number): boolean {
  if (value.length < shortest || /[^!-~]/.test(value) || !/[a-z]/i.test(value)) return false;
  const parts = value.match(/[A-Z]{3,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+/g) ?? [];
  const longest = Math.max(...value.split(/[^A-Za-z\d]/).map(({ length }) => length));
  const lengthOf = (all: readonly string[]) => all.join('').length;
  // Capitals are a word in SNAKE_CASE, and hardly ever between small letters.
  const isMixed = /[a-z][A-Z]{2}/.test(value);
  const words = parts.filter((part) => isWord(part) && !(isMixed && part === part.toUpperCase()));
  const share = lengthOf(words) / lengthOf(parts);
  // Short pieces between separators are a date, a version or a name, unless there are many and hardly a word.
  if (longest < 8) return share < 0.3 && parts.length >= 10;
  const changes = value.match(/\d[A-Za-z]|[A-Za-z]\d/g)?.length ?? 0;
  if ((changes >= 6 || (parts.length >= 6 && lengthOf(parts) / parts.length < 3.2)) && share < 0.8) return true;
  return share < 0.55 && (parts.length >= 4 || (share === 0 && value.length >= 12));
}

function isWord(part: string): boolean {
  return part.length >= 3 && /[aeiouy]/i.test(part) && !/[^aeiouy]{5}|q[^ul]|^[a-f]{1,3}$|[jv][^aeiouy]/i.test(part);
}

/** Made by a person as a password: one word that mixes letters with digits or signs, and is no term of the trade. */
export function isPasswordLike(value: string): boolean {
  if (value.length < 6 || /\s/.test(value) || !/\p{L}/u.test(value) || TERMS.test(value) || isCode(value)) return false;
  return /\d|[!@#$%^&*+=?~]./.test(value) || isRandom(value, 10);
}

/** No word of prose or code looks like this, so it needs no sign between it and the word "password". */
export function isPlainlyPassword(value: string): boolean {
  return (
    value.length >= 8 &&
    isPasswordLike(value) &&
    /[a-z]\d+[a-z]|\d[!@#$%&*?]|[!@#$%&*?]\w*\d|^[A-Z][a-z]{3,}\d{2,}$/i.test(value) &&
    /[A-Z]/.test(value) &&
    !/[/=_(]/.test(value)
  );
}

/** Nor does a name, such as `Auth0Client` or `@Ana42`, so it is a password wherever one is spoken of. */
export function isOnlyPassword(value: string): boolean {
  if (!/^(?=.*[a-z])[A-Za-z\d][\w!@#$%^&*+?-]*$/.test(value) || isPlaceholder(value)) return false;
  const isMade = /[!@#$%^&*+?]|\d{4}$/.test(value) || (/\d\D+\d/.test(value) && isRandom(value, 8));
  return isMade && isPlainlyPassword(value.replaceAll('-', ''));
}

const TERMS = new RegExp(
  [
    /^\W*(?:argon2\w{0,2}|pbkdf2|(?:hmac-?)?sha-?\d+|md5|base-?\d\d(?:url)?|utf-?\d+|aes-?\d+|[hre]s\d{3}|oauth2?|[12]fa|1password|auth0|i18n|e2e|k8s|pkcs#?\d+|rfc-?\d+|ed25519|x\.?509|fido2)(?:[-/+_][a-z\d]+)*$/,
    /^[~<>≥#v]?\d[\d.,:+/–-]*(?:-?(?:char|digit|bit|byte|day|hour|min|sec|month|year|word|step|factor|round)[a-z-]*|ms|px|[kmg]b)$/,
    /^v?\d+(?:\.\d+)+\S*$|^\d{4}-\d\d-\d\d|^[\w.+-]+@[a-z-]+\.[a-z.]+$|^\*\*|^(?:pr|issue)?#\d+$/,
  ]
    .map(({ source }) => source)
    .join('|')
    .concat('|^(?:cve|gh|jira)-[\\d-]+$'),
  'i',
);
