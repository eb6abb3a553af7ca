import { shortHash } from '../text/hash';
import { mayHoldSecret } from '../text/secret-hint';
import { findSecrets, redact, redactUnder } from '../text/secrets';
import { isOnlyPassword, isPasswordLike, isPlainlyPassword } from '../text/secret-values';
import { withoutColours } from '../text/words';

/** What one message of a conversation means for the secrets in the next. It holds no text. */
export interface Exchange {
  /** The assistant's last words asked for a password or the like: `perhaps` if they named one, `plainly` if they ended so. */
  asksSecret?: boolean | 'perhaps' | 'plainly';
  /** The user's last message answered such a question, or spoke of a secret. The value may still be to come. */
  isPending?: true;
  /** Marks of the secrets that were given in answer, and of private names, so short that countless words share each. */
  secrets?: string[];
}

const REDACTED = '[redacted]';
/** Each end of a longer text is redacted with this much around it, so that no cut hides what a secret is. */
const SCANNED = 50_000;
const [MOST_SECRETS, MOST_PRIVATE] = [40, 10];
/** The characters of a question and of its answer that are read, those of a brief message, and the words of a short answer. */
const [ANSWER, BRIEF, SHORT] = [5000, 300, 8];

const SECRET_NAME =
  /\b(?:pass(?:word|phrase|code|wort)s?|pwd|pin|otp|secrets?|tokens?\b(?<!s)|credentials?|(?:api|access|private|license|signing)[ _-]?keys?|(?:2fa|mfa|verification|recovery|one-time) code|kennwort|mot de passe|senha)\b|_(?:KEY|TOKEN|SECRET|PASS\w*)\b|contraseña|пароль|パスワード|密[码碼]|비밀번호/i;
const ASKS = /[?？]|\b(?:give|send|tell) me\b|\b(?:provide|paste|enter|share|supply|needs?)\b|ください|请/i;
const ENDS_ASKING =
  /\b(?:what is|what['’]s|enter|provide|tell me) (?:[\w'’-]+ ){1,3}pass(?:word|phrase)(?: (?:of|for) [^.?\n]{1,40})?[.?]?\s*$/i;
const REFUSED = /\b(?:wrong|incorrect|invalid|failed|denied|rejected|again)\b/i;
/** What services are shipped with. Elsewhere in a session these are names, and no secret. */
const STOCK_PASSWORDS = 'postgres mysql mariadb redis mongo neo4j rabbitmq minioadmin admin root guest user'.split(' ');
const WORD = /[^\s"'`“”「」：。，]+/g;

/** What may be kept of a text: nothing private or secret, and of a long one its start and its end. */
export function cleanText(text: string, most: number, { secrets = [] }: Exchange = {}): string {
  const open = withoutPrivate(text.includes('\x1b') ? withoutColours(text) : text);
  const scan = (part: string) => {
    const known = withoutMarked(part, secrets);
    return mayHoldSecret(known) ? redact(known) : known;
  };
  const whole = open.length > 2 * SCANNED ? scan(open.slice(0, SCANNED)) + scan(open.slice(-SCANNED)) : scan(open);
  if (whole.length <= most) return whole;
  const [start, end] = [whole.slice(0, most * 0.75), whole.slice(-most * 0.25)];
  // A fence that the cut left open would make the user's last words a part of the paste.
  const fences = (part: string) => (part.match(/^```/gm)?.length ?? 0) % 2;
  return `${start}${fences(start) === fences(end) ? '' : '\n```'}\n…\n${end}`;
}

/** Text in `<private>` tags is never kept. A tag that is not closed hides the rest; one in a code span is only named. */
export function withoutPrivate(text: string): string {
  return text.includes('<') ? partsOf(text, 'open').join('') : text;
}

function partsOf(text: string, wanted: 'open' | 'private'): string[] {
  let [depth, ticks] = [0, 0];
  return text.split(/(< ?\/? ?private(?:\s+\w+=[^<>]{0,200})?\s*>)/i).filter((part, index, parts) => {
    const isNamed = ticks % 2 === 1 && parts[index - 1]?.endsWith('`') && parts[index + 1]?.startsWith('`');
    if (index % 2 === 0)
      ticks = (part.includes('\n') ? 0 : ticks) + part.slice(part.lastIndexOf('\n') + 1).split('`').length - 1;
    if (index % 2 === 0 || isNamed) return (depth === 0) === (wanted === 'open');
    depth = Math.max(0, depth + (/^< ?\//.test(part) ? -1 : 1));
    return false;
  });
}

/** The names and numbers that stand only in a message's private text, which the assistant may repeat without the tags. */
function privateWords(text: string): string[] {
  if (!text.includes('<')) return [];
  const open = new Set(wordsIn(withoutPrivate(text)));
  const isCapital = (word = '') => /^\p{Lu}/u.test(word);
  return partsOf(text, 'private')
    .flatMap((part) => part.slice(0, ANSWER).split(/[.!?]\s|\n/))
    .map(wordsIn)
    .flatMap((words) =>
      words.filter(
        (word, index) =>
          // Any word is in capitals at a sentence's start.
          words.length === 1 || /[\d@]/.test(word) || (isCapital(word) && (index > 0 || isCapital(words[1]))),
      ),
    )
    .filter((word) => word.length >= 4 && !open.has(word))
    .slice(0, MOST_PRIVATE);
}

export function asksForSecret(words: string): Exchange['asksSecret'] {
  if (ENDS_ASKING.test(words.slice(-150))) return 'plainly';
  const paragraphs = words.slice(-600).split(/\n\s*\n/);
  if (paragraphs.some((paragraph) => SECRET_NAME.test(paragraph) && ASKS.test(paragraph))) return true;
  const near = words.slice(-ANSWER);
  return SECRET_NAME.test(near) || /\b(?:key|log ?in)\b/i.test(near) ? 'perhaps' : undefined;
}

/** Notes what the assistant's words ask for. After a refusal, the next message may be a second try. */
export function noteReply(exchange: Exchange, words: string): void {
  const asks = asksForSecret(words);
  const isOpen = exchange.isPending && (asks === undefined || asks === 'perhaps');
  exchange.asksSecret = isOpen ? (words.length < BRIEF && REFUSED.test(words)) || 'perhaps' : asks;
}

/** Notes the secrets in the user's message, so that `cleanText` takes them out here and in all that follows. */
export function noteAnswer(exchange: Exchange, answer: string, asked: Exchange['asksSecret']): void {
  const isAsked = Boolean(asked) && asked !== 'perhaps';
  // A program may have asked, on the user's own screen.
  const words = asked || /^(?=.*\d)\S*[A-Z]\S*$/.test(answer.slice(0, BRIEF)) ? wordsIn(answer.slice(0, ANSWER)) : [];
  // In a longer answer to no plain question, such a word may as well be an id.
  const plain =
    isAsked || words.length <= SHORT
      ? words.filter(asked && words.length === 1 ? isPlainlyPassword : isOnlyPassword)
      : [];
  const values = isAsked ? valuesIn(answer, asked === 'plainly') : [];
  const halves = values.flatMap((value) => /^\w+:(.{4,})/.exec(value)?.[1] ?? []);
  mark(exchange, [...privateWords(answer), ...plain, ...values, ...halves]);
  notePasswords(exchange, answer, true);
  exchange.isPending = isAsked || /password/i.test(answer.slice(0, BRIEF)) || undefined;
}

/**
 * Notes the passwords that their name or place shows, since a later text may repeat one alone. A plain word is often the
 * project's or a service's name too, so it counts only where the user typed it, and for nothing else.
 */
export function notePasswords(exchange: Exchange, text: string, isTyped = false): void {
  const start = text.slice(0, ANSWER);
  const found = mayHoldSecret(start) ? findSecrets(start).filter(({ kind }) => kind === 'password') : [];
  const isOwnWord = (value: string) => isTyped && !STOCK_PASSWORDS.includes(value) && start.split(value).length === 2;
  mark(
    exchange,
    found
      .map(({ span }) => start.slice(span.start, span.end))
      .filter((value) => isPasswordLike(value) || isOwnWord(value)),
  );
}

function mark(exchange: Exchange, words: readonly string[]): void {
  if (words.length > 0)
    exchange.secrets = [...new Set([...(exchange.secrets ?? []), ...words.map(secretMark)])].slice(-MOST_SECRETS);
}

/** An answer without a passphrase. Its words are ordinary ones, so they are taken out of this message alone. */
export function withoutPassphrase(answer: string): string {
  const phrase = /^\s*(?:it is |it['’]s )?((?:[^\s,.]+ ){2,7}[^\s,.]+)\.?\s*$/i.exec(answer)?.[1];
  return phrase ? answer.replace(phrase, () => redactUnder('passphrase', phrase)) : answer;
}

/**
 * The words of an answer that may be a secret's value: a lone word, one that is pointed at, or one that is no word.
 * After a plain question, a lone word counts also when it has the form of a file's or a variable's name.
 */
export function valuesIn(answer: string, isPlainlyAsked = false): string[] {
  const text = answer.slice(0, 600).trim();
  const words = wordsIn(text);
  const [clause = ''] = text.split(/[,;.] /);
  const pointedAt = (part: string) =>
    /(?:\b(?:it['’]?s|is|use|try|user \S+ password)| \/|[:=：]) *["'`]?([^\s"'`]+)["'`]?\.?$/i.exec(part)?.[1] ?? '';
  const shown = [text, clause].flatMap((part) => (wordsIn(part).length <= 6 ? bare(pointedAt(part)) : []));
  // A user's name and a password, each on its line.
  const isAlone = words.length === 1 || (words.length === 2 && text.includes('\n'));
  const isPlain = /^(?:continue|proceed|cancel|skip|none|nope|yeah|sure|okay|done|later|unknown|empty|thanks|stop)$/i;
  return words.filter((word) => {
    const isName = /^(?:\/|\$?[A-Z]+_[A-Z_]+$)|^[\w/.-]*\.[a-z]{1,5}$/.test(word) && !(isPlainlyAsked && isAlone);
    if (word.length < 4 || isPlain.test(word) || isName || /^(?:[~.]{1,2}\/|https?:|\.env)/.test(word)) return false;
    const isOdd = word.length >= 6 && /\d|\w[!#$%&*+=@^]|[a-z][A-Z].*[A-Z]|-\w+-\w+-/.test(word);
    return isOdd || isAlone || shown.includes(word);
  });
}

function wordsIn(text: string): string[] {
  return (text.match(WORD) ?? []).map(bare);
}

/** A text without the words that have these marks, also where one is part of an option, an address or emphasis. */
export function withoutMarked(text: string, marks: readonly string[]): string {
  if (marks.length === 0) return text;
  return text.replace(WORD, (found) => {
    const parts = [found, ...found.split(/[=:@,;()|]|^-\w/), ...bare(found).split(/[=&/<>[\]{}‘’]|[!?_]+$|^_+/)];
    const known = [...new Set(parts.map(bare))].filter((part) => part.length >= 4 && marks.includes(secretMark(part)));
    return known.reduce((word, secret) => word.replaceAll(secret, REDACTED), found);
  });
}

function bare(word: string): string {
  return word.replace(/^[(*]+|[.,;:)*]+$/g, '');
}

function secretMark(word: string): string {
  return shortHash(word).slice(-6);
}
