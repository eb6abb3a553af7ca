import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { applyEdits, type Span } from './edits';
import { mayHoldSecret } from './secret-hint';

export interface Secret {
  readonly span: Span;
  /** What it looks like. Never the secret itself. */
  readonly kind: string;
}

export const REDACTED = '[redacted]';

/** Secrets in order of appearance, without overlaps. No comment in the text turns the search off. */
export function findSecrets(text: string): Secret[] {
  if (!mayHoldSecret(text)) return [];
  const found = [...byPattern(text), ...byAssignment(text), ...bySecretlint(text)];
  const merged: Secret[] = [];
  for (const secret of found.sort((a, b) => a.span.start - b.span.start)) {
    const last = merged.at(-1);
    if (!last || secret.span.start >= last.span.end) merged.push(secret);
    else merged[merged.length - 1] = { ...last, span: { ...last.span, end: Math.max(last.span.end, secret.span.end) } };
  }
  return merged;
}

export function redact(text: string): string {
  return applyEdits(
    text,
    findSecrets(text).map(({ span }) => ({ span, text: REDACTED })),
  );
}

// Secretlint's preset wants exact lengths and misses several issuers; a key that was cut short is still a leak.
const PATTERNS: Record<string, RegExp> = {
  'private key':
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?:[^]{0,8000}?-----END [A-Z ]{0,30}-----|[\s\w+/=]{20,8000})/g,
  'AWS key': /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/g,
  'Stripe key': /\b(?:[sr]k_(?:live|test)|whsec)_[0-9A-Za-z]{16,}/g,
  'Google key': /\bAIza[\w-]{30,}|\bGOCSPX-[\w-]{20,}/g,
  'GitHub token': /\bgh[pousr]_[0-9A-Za-z]{20,}|\bgithub_pat_\w{20,}/g,
  'GitLab token': /\bglpat-[\w-]{20,}/g,
  'npm token': /\bnpm_[0-9A-Za-z]{30,}/g,
  'Slack token': /\bxox[abeoprs]-[0-9A-Za-z-]{10,}/g,
  'API key': /(?<![\w-])sk-(?:(?:ant|proj|svcacct|or)-[\w-]{20,}|[0-9A-Za-z]{24,})/g,
  'JSON web token': /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
  'bearer token': /(?<=\bBearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{20,}=*/g,
};

const ASSIGNED =
  /(?<name>password|passwd|passphrase|pwd|secret|token|(?:api|access|secret|private|auth)[_ -]?key)["'*`]{0,3}[ \t]{0,3}(?<sign>[:=]|is(?= ))\*{0,2}[ \t]{0,3}(?<quote>["'`]?)(?<value>[^\s"'`,;]{3,500})/dgi;
const URL_PASSWORD = /:\/\/[^\s/:@]{0,100}:(?<value>[^\s/@]{3,200})@/dg;
const PLACEHOLDER =
  /^(?:[$<{[(%*=]|\.{3}|…|x{3}|your|my[_-]|example|change[_-]?(?:me|this)|redacted|process\.|import\.|os\.|env[.(]|https?:|\.{0,2}\/)|^(?:string|number|boolean|str|true|false|null|none|undefined|required|optional|pass|password|secret|token|test)\W*$|\.{3}$|[_-]here$/i;

function byPattern(text: string): Secret[] {
  return Object.entries(PATTERNS).flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)]
      .filter((match) => !/x{8}/i.test(match[0]))
      .map((match) => ({ kind, span: { start: match.index, end: match.index + match[0].length } })),
  );
}

function byAssignment(text: string): Secret[] {
  return [...text.matchAll(ASSIGNED), ...text.matchAll(URL_PASSWORD)].flatMap((match) => {
    const { name = 'password', sign = '=', quote = '', value = '' } = match.groups ?? {};
    const [start = 0, end = 0] = match.indices?.groups?.value ?? [];
    const isName = /^[A-Z]+(?:_[A-Z\d]+)+\W*$|^[a-z_]\w*(?:\.\w+)*\(|^[a-z]+(?:\.[a-z_]+)+$/.test(value);
    if (PLACEHOLDER.test(value) || isName) return [];
    const isPassword = /^p/i.test(name) && !/key/i.test(name);
    const random = /\d/.test(value) && /[a-z]/i.test(value) && value.length >= (isPassword ? 6 : 12);
    // After a colon, a plain word that more words follow is prose: "Password: reset by email".
    const standsAlone = sign === '=' || quote !== '' || (sign === ':' && !/^ +\p{L}/u.test(text.slice(end, end + 3)));
    const isSecret = random || (isPassword ? standsAlone : standsAlone && value.length >= 20);
    return isSecret ? [{ kind: isPassword ? 'password' : 'credential', span: { start, end } }] : [];
  });
}

interface Scanner {
  meta: { id: string };
  create(context: object, options: object): { file(source: object): unknown };
}

// The scanners are called directly: secretlint's engine is asynchronous and obeys comments in the text.
function bySecretlint(text: string): Secret[] {
  const found: Secret[] = [];
  for (const rule of rules as unknown as Scanner[]) {
    if (rule.meta.id.endsWith('filter-comments')) continue;
    const kind = `${rule.meta.id.replace('@secretlint/secretlint-rule-', '').replaceAll('-', ' ')} credential`;
    const report = ({ range: [start, end] }: { range: [number, number] }) => {
      found.push({ kind, span: { start, end: Math.min(end, text.length) } });
    };
    rule.create({ createTranslator: () => () => '', report }, {}).file({ content: text, filePath: 'a.md', ext: '.md' });
  }
  return found;
}
