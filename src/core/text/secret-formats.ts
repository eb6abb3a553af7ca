import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { matchesIn } from './matches';
import { isRandom, type Secret } from './secret-values';

/** Secrets that are known by their own shape. */
export function formattedSecrets(text: string): Secret[] {
  return [...privateKeys(text), ...byPrefix(text), ...bySecretlint(text)].filter(
    ({ span }) =>
      span.end - span.start > 300 ||
      !/x{8}|X{8}|\/xxx\b|0{16}|EXAMPLE|[-_]your[-_]/.test(text.slice(span.start, span.end)),
  );
}

// The lines may be indented, quoted, numbered or escaped, and either end of the block may have been cut off.
const KEY_BLOCK =
  /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----[^]{0,200}?(?<first>[A-Za-z\d+/]{20,}=*)(?:[^]{1,16}?[A-Za-z\d+/]{20,}=*)*(?:[^]{0,100}?-----END [A-Z\d ]{0,40}-----)?/g;
const KEY_ENDING =
  /-----END (?<=(?<body>(?:[A-Za-z\d+/]{40,}\s{1,20})+(?:[A-Za-z\d+/=]{1,40}\s{1,20}){0,2})-----END )[A-Z\d ]{0,30}PRIVATE KEY/g;

function privateKeys(text: string): Secret[] {
  const blocks = matchesIn(text, KEY_BLOCK)
    .filter(({ 0: block, groups }) => /\d|^MI/.test(groups?.first ?? '') || block.length > 300)
    .map(({ index, 0: block }) => ({ start: index, end: index + block.length }));
  const endings = matchesIn(text, KEY_ENDING).map(({ index, groups }) => ({
    start: index - (groups?.body?.length ?? 0),
    end: index,
  }));
  return [...blocks, ...endings].map((span) => ({ kind: 'private key', span }));
}

/** How keys start. Secretlint wants exact lengths and lacks some issuers, and a key that was cut short is still a leak. */
const PREFIXES: Record<string, RegExp> = {
  'AWS key': /(?:AKIA|ASIA)(?=[0-9A-Z]{16}\b)|ABSK/,
  'Stripe key': /[sr]k_(?:live|test|prod)_|whsec_/,
  'Google key': /AIza|GOCSPX-|ya29\.|1\/\/0/,
  'GitHub token': /gh[pousr]_|github_pat_/,
  'GitLab token': /gl(?:pat|ptt|rt|dt|ft|cbt|oas|agent)-/,
  'npm token': /npm_/,
  'Slack token': /xox[abeoprs]-|xapp-/,
  'JSON web token': /eyJ[\w-]{8,2000}\.(?=eyJ)/,
  'API key':
    /sk[-_]|xai-|pplx-|gsk_|hf_|r8_|tvly-|nvapi-|pcsk_|lsv2_|re_|SG\.|xkeysib-|key-|SK(?=[\da-f]{32}\b)|PMAK-|NRAK-|lin_api_|ntn_|secret_|ATATT|sq0(?:atp|csp)-|shp(?:at|ca|pa|ss)_/,
  'access token':
    /pypi-|rubygems_|dckr_pat_|do[opr]_v1_|dp\.(?:pt|st)\.|hv[sb]\.|sbp_|sb_secret_|nfp_|pul-|fo1_|fm2_|tskey-|HRKU-|sntry[su]_|sq[apu]_|pscale_(?:tkn|pw)_|glsa_|AGE-SECRET-KEY-|sha256~|sgp_|pat[A-Za-z\d]{14}\.|pat-[a-z]{2}1-|[\w~.]{3}\dQ~|\d{8,10}:(?=AA)/,
  // Most issuers now write a short word, an underscore and a long run of letters in both cases and digits.
  credential:
    /(?!(?:pk|req|msg|call|toolu|resp|id|pi|cs|sha\d*)_)[a-z][a-z\d]{1,9}_(?:[a-z]{2,6}_)?(?=[A-Za-z\d]{32})(?=\w{0,32}[A-Z])(?=\w{0,32}[a-z])(?=\w{0,32}\d)/,
};

const PREFIXED = new RegExp(
  `(?<![A-Za-z\\d_-])(?:${Object.values(PREFIXES)
    .map(({ source }) => `(${source})`)
    .join('|')})(?<rest>[\\w-]{16,}(?:\\.[\\w-]{16,}){0,3}={0,2})`,
  'g',
);

/** An address that lets anybody who knows it post. */
const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com\/webhookb2)\/(?=[\w@/-]*\d)(?<rest>[\w@/-]{20,})|api\.telegram\.org\/bot(?<bot>\d+:[\w-]{30,})/g;

function byPrefix(text: string): Secret[] {
  const kinds = Object.keys(PREFIXES);
  const keys = matchesIn(text, PREFIXED).flatMap((match) => {
    const kind = kinds.find((_, index) => match[index + 1] !== undefined) ?? 'API key';
    const rest = match.groups?.rest?.slice(0, 200) ?? '';
    // A short prefix such as "sk-" or "key-" also starts ordinary names.
    const isKey = /^(?:API|access|credential|npm)/.test(kind) ? isRandom(rest, 20) : /[A-Z\d]/.test(rest);
    return isKey ? [{ kind, span: { start: match.index, end: match.index + match[0].length } }] : [];
  });
  const hooks = matchesIn(text, WEBHOOK).map(({ index, 0: whole, groups }) => {
    const end = index + whole.length;
    return { kind: 'webhook', span: { start: end - (groups?.rest ?? groups?.bot ?? '').length, end } };
  });
  return [...keys, ...hooks];
}

interface Scanner {
  meta: { id: string };
  create(context: object, options: object): { file(source: object): unknown };
}

/** The first obeys comments in the text. The others report a whole address, or a range that misses the secret's end. */
const LEFT_OUT = /-(?:filter-comments|aws|npm|basicauth|database-connection-string|privatekey)$/;

// The scanners are called directly, because secretlint's engine is asynchronous.
function bySecretlint(text: string): Secret[] {
  const found: Secret[] = [];
  for (const rule of rules as unknown as Scanner[]) {
    if (LEFT_OUT.test(rule.meta.id)) continue;
    const kind = `${rule.meta.id.replace('@secretlint/secretlint-rule-', '').replaceAll('-', ' ')} credential`;
    const report = ({ range: [start, end] }: { range: [number, number] }) => {
      found.push({ kind, span: { start, end: Math.min(end, text.length) } });
    };
    rule.create({ createTranslator: () => () => '', report }, {}).file({ content: text, filePath: 'a.md', ext: '.md' });
  }
  return found;
}
