import { matchesIn } from './matches';
import { isCode, isPasswordLike, isPlaceholder, isRandom, type Secret, valueAt } from './secret-values';

/** Secrets that are known by where they stand: in an address, a header, a variable, a table, or the arguments of a program. */
export function placedSecrets(text: string): Secret[] {
  return [...inAddresses(text), ...inHeaders(text), ...inArguments(text), ...inVariables(text), ...inTables(text)];
}

// A password may hold an "@" of its own, so the host starts at the last one.
const ADDRESS =
  /:\/\/(?<user>[^\s/:"'`<>]{0,200}?)(?::(?!\d{1,5}[/?#,)\]])(?<password>[^\s/"'`]{1,200}|[^\s@"'`]{1,100}))?@(?=[\w[$<{-])|\w:(?<dsn>[^\s:"'`]{3,200})@tcp\(/dg;

function inAddresses(text: string): Secret[] {
  return matchesIn(text, ADDRESS).flatMap(({ groups = {}, indices }) =>
    ['user', 'password', 'dsn'].flatMap((part) => {
      const [value, [start = 0, end = 0] = []] = [groups[part] ?? '', indices?.groups?.[part]];
      const isSecret = part === 'user' ? isRandom(value, 16) : value.length >= 3 && value !== 'x-oauth-basic';
      const kind = part === 'user' ? 'credential' : 'password';
      return isSecret && !isPlaceholder(value) ? [{ kind, span: { start, end } }] : [];
    }),
  );
}

const HEADER =
  /(?:(?<named>authorization\\?["'\]]{0,2} ?[:=,] ?\\?["'`]?)[a-z-]{3,12}|\b(?:bearer|basic)) (?<value>[\w.~+/|:-]{8,}=*)/gi;

function inHeaders(text: string): Secret[] {
  return matchesIn(text, HEADER).flatMap(({ index, 0: whole, groups: { named, value: word = '' } = {} }) => {
    const value = word.replace(/[.:]$/, '');
    const start = index + whole.length - word.length;
    const isLogin = /basic $/i.test(whole.slice(0, -word.length)) && /^[ -~]+:[ -~]+$/.test(fromBase64(value));
    const isSecret = isLogin || (isRandom(value, named ? 10 : 16) && !isCode(value));
    return isSecret && !isPlaceholder(value)
      ? [{ kind: isLogin ? 'password' : 'bearer token', span: { start, end: start + value.length } }]
      : [];
  });
}

function fromBase64(text: string): string {
  return Buffer.from(text, 'base64').toString('latin1');
}

/** The programs of one command, and the flag of theirs that the password follows. */
const flagOf = (programs: string, flag: string) =>
  new RegExp(String.raw`\b(?:${programs})(?= )(?:[^\n|;&]|\\\n){0,300}? ${flag}`, 'g');

/** The words of a command that stores secrets, whatever those are called. */
const STORING = 'secrets? (?:set|put|create|add)|create[ -]secret|vault kv put|put-parameter|env add';

/** Each ends where a password starts. */
const ARGUMENTS = [
  flagOf(
    'curl|http|xh',
    String.raw`(?:-[A-Za-z]{0,4}[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])["']?[^\s:"']{0,100}:(?!//)`,
  ),
  flagOf(String.raw`mysql\w{0,6}|mariadb(?:-\w{1,8})?|7za?`, String.raw`-p(?=\S)`),
  flagOf(String.raw`(?:docker|podman|az|oc|cf|helm registry|skopeo|oras) login|mongo\w{0,7}`, '-p[ =]'),
  flagOf('redis-cli|valkey-cli', '-a '),
  flagOf('sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool', '-P '),
  flagOf(String.raw`ldap\w{3,6}`, '-w '),
  flagOf('openssl (?:enc|aes[\\w-]{0,12})|nuget push', '-k '),
  flagOf('ssh-keygen', '-N '),
  flagOf('security [a-z]+-keychain', '-p '),
  flagOf('lftp', String.raw`-u ?[^\s,]{1,60},`),
  flagOf('smbclient', String.raw`-U ?[^\s%]{1,60}%`),
  /\b(?:sqlplus|expdp|impdp)(?: -\w{1,8})? \w{1,30}\//g,
  flagOf('signtool', '/p '),
  flagOf('redis-cli|valkey-cli', '(?:AUTH|auth) '),
  flagOf(STORING, '(?:-b|--body|--value|--secret-string)[ =]'),
  // A command may set several.
  new RegExp(
    String.raw`(?:(?<= )["']?|--from-literal[ =]["']?)\w[\w.-]{0,60}=(?<=\b(?:${STORING}) (?:[^\n|;&\x60]|\\\n){0,600})`,
    'g',
  ),
  new RegExp(
    String.raw`\b(?:echo (?:-n )?|printf (?:["']?%s["']? )?)(?=\S{1,300} ?\|[^\n|]{0,200}(?:--password-stdin|--with-token|sudo -S|\b(?:${STORING})))`,
    'g',
  ),
  /\bsshpass -p ?|\bhtpasswd -\w{0,3}b\w{0,3} (?:\S{1,200} ){1,2}(?=\S{1,200}(?:$|[\n`]))/g,
  /\bidentified (?:with \w{1,40} )?by (?=["'])| -pass(?:in|out|word)? pass:/gi,
  /\becho ["']?\w{1,32}:(?=\S{1,200} ?\| ?(?:sudo )?chpasswd)/g,
  /(?:\bauth ?= ?|BasicAuth)\(["'][^"'\n]{1,100}["'], ?(?=["'])|ConvertTo-SecureString (?:-String )?(?=["'])/g,
];

/** In any other program or function, what follows a user's name is a password if it looks like one. */
const AFTER_USER = [
  /\s(?:-[uU]|--user(?:name)?)[ =]?[^\s-]\S{0,100} -[pP] ?| \/user:\S{1,60} /g,
  /(?:login|sign_?in|auth|authenticate|credentials?|connect(?:ion)?)\((?:(?:["'][^"'\n]{1,100}["']|[\w$]{1,30}), ?){1,2}(?=["'])/gi,
  /\b(?:login|log in|sign in)(?: with| as| is|:) [\w.@+-]{2,60}(?: ?[/:] ?| and )|\blogin: [\w.@+-]{2,60} /gi,
  /\b(?:admin|root) \/ |\b(?:add_user|change_password|net user) [\w.@-]{1,60} /g,
  new RegExp(
    String.raw`\b(?:${STORING}|set --secret) "?\w[\w.:-]{0,60}"? |\b(?:vault|cargo) login |\bencrypt_string `,
    'g',
  ),
  /\b(?:set|config) "?\S{0,60}(?:secret|token|password)\S{0,30} |--(?:auth|private-)key /gi,
  // A line of .pgpass: host, port, database and user.
  /^[\w.*-]{1,100}:\d{4,5}:(?:[a-z][\w-]{0,60}:|\*:){2}(?=[^\s:]{1,100}$)/gm,
];

/** What a program logs in with, as in `cargo login X`, is a token if it is random. */
const AFTER_LOGIN = /\b(?:login[ =]|auth )(?=[\w.-]{24})/g;

/** A long random value in a variable is a key, whatever it is called, unless the name says what else it is. */
const VARIABLE =
  /(?<![\w$])(?<name>[A-Z][A-Z\d]{1,30}(?:_[A-Z\d]{1,30}){1,6})=["']?(?<value>[\w+/-]{32,}={0,2})(?![\w.:])/g;
const NO_KEY =
  /(?:^|_)(?:\w*ID|SHA\d*|MD5|HASH|\w*SUM|DIGEST|COMMIT|REV\w*|REF|HEAD|BASE|VERSION|TAG|RELEASE|BUILD|PUB\w*|SITE|ADDR\w*|\w*PRINT|ETAG|NAME|PATH|DIR|FILE|BUCKET|SEED|NONCE|CURSOR)(?:_|$)/;

function inVariables(text: string): Secret[] {
  return matchesIn(text, VARIABLE).flatMap(({ index, 0: whole, groups: { name = '', value = '' } = {} }) => {
    const isHash = /^(?:0x)?(?:[\da-f]{40}|[\da-f]{64})$/i.test(value);
    const isKey = !NO_KEY.test(name) && !isHash && /[A-Za-z\d]{20}/.test(value) && isRandom(value, 32);
    const end = index + whole.length;
    return isKey && !isPlaceholder(value) ? [{ kind: 'credential', span: { start: end - value.length, end } }] : [];
  });
}

function inArguments(text: string): Secret[] {
  const after = (patterns: readonly RegExp[], counts: (value: string) => boolean) =>
    patterns
      .flatMap((pattern) => matchesIn(text, pattern))
      .flatMap(({ index, 0: lead }) => valueAt(text, index + lead.length) ?? [])
      .filter((value) => counts(value.text) && !isPlaceholder(value.text))
      .map(({ span }) => ({ kind: 'password', span }));
  return [
    ...after(ARGUMENTS, (value) => /^[^-].{2}/.test(value)),
    ...after(AFTER_USER, isPasswordLike),
    ...after([AFTER_LOGIN], (value) => isRandom(value, 24) && !isCode(value)),
  ];
}

const SECRET_COLUMN = /^[\s*`]*(?:\w+ )?(?:pass(?:word|phrase|code)?|pwd|secret|token|api[ _-]?key)[\s*`]*$/i;

/** The cells of a Markdown table under a heading such as "Password", or beside it. */
function inTables(text: string): Secret[] {
  return matchesIn(text, /(?:^ *\|.*\n?){2,}/gm).flatMap(({ index, 0: table }) => {
    const rows = matchesIn(table, /.+/g).map((row) =>
      matchesIn(row[0], /(?<=\|)([\s`*]{0,80})([^|]{0,200}?)[\s`*]{0,80}(?=\|)/g).map(
        ({ index: at, 1: lead = '', 2: value = '' }) => {
          const start = index + row.index + at + lead.length;
          return { value, span: { start, end: start + value.length } };
        },
      ),
    );
    const isNamed = (cell?: { value: string }) => SECRET_COLUMN.test(cell?.value ?? '');
    return rows
      .slice(1)
      .flatMap((cells) => cells.filter((_, column) => isNamed(rows[0]?.[column]) || isNamed(cells[column - 1])))
      .filter(({ value }) => /^\S+$/.test(value) && isPasswordLike(value) && !isPlaceholder(value))
      .map(({ span }) => ({ kind: 'password', span }));
  });
}
