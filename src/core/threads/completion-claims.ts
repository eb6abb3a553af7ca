import { OTHER_LETTERS } from '../language/letters';
import { withoutQuestions } from '../language/questions';
import type { CheckKind } from '../record/model';

/** A statement that work is finished, of a kind that the recorded runs or git can bear out. */
export interface CompletionClaim {
  readonly kind: CheckKind | 'commit' | 'push';
  /** Its own words. */
  readonly text: string;
  /** It says "all" or "everything". */
  readonly isTotal: boolean;
  /** The words that narrow it, as in "the cart tests pass"; or the command, branch or commit that it names. */
  readonly about: readonly string[];
  /** How many tests it says there are. */
  readonly count?: string;
}

const NOUNS: Readonly<Record<CheckKind, string>> = {
  test: String.raw`tests?(?: (?:suites?|cases|run))?|specs|(?<=(?:full|whole|entire|the) )suite|pytest|jest|vitest|rspec`,
  build: String.raw`builds?|compilation|type[- ]?check(?:s|ing)?|tsc`,
  lint: String.raw`lint(?:er|ing)?|eslint|clippy|ruff`,
};
const NOUN = String.raw`(?:\b(?:${Object.values(NOUNS).join('|')})\b|\x60[^\x60\n]{3,80}\x60)`;
const GOOD = String.raw`(?:pass(?:es|ed|ing)?|green|clean|succeed(?:s|ed)?|successful(?:ly)?|OK)\b`;
const FILLER = String.raw`(?:now|still|all|both|also|are|is|were|was|have|has|been|runs?|ran|completes?|completed|continues? to|fully|\d+(?:/\d+)?|\([^)\n]{1,30}\))`;
/** "Build, lint and tests all pass", "Tests: 40 passed". */
const CHECKS_PASS = new RegExp(
  String.raw`(${NOUN}(?:(?:,? and|,| [&+]|/) ?(?:the |all |\d+ )*${NOUN}){0,3})(?::| [-–—]|(?: again)?,? and (?:they|it|everything|all))? (?:[✅✓✔] ?)?(?:${FILLER} ){0,3}${GOOD}`,
  'giu',
);
/** Whatever else these cover, they say that no test fails. */
const NOTHING_FAILS =
  /\b(?:everything|all(?: checks)?) (?:(?:is|are|now|still) ){0,2}(?:pass(?:es|ed|ing)?|green)\b|\b(?:no|zero) (?:failing tests|test failures|tests (?:fail|failed|are failing))\b/gi;
const COMPILES =
  /\b(?:it|everything|project|code|app) (?:now |still )?(?:builds|compiles)(?: (?:cleanly|successfully|fine))?\b/gi;
/** "Committed and pushed.", "I've pushed the fix", "The changes are committed". */
const PUBLISHED =
  /(?:(?<=^|[.!:;,—–-] |\n|\band )|\b(?:I|we)(?:['’]ve| have)? |\b(?:everything|all|changes?|work|fix(?:es)?|branch|commits?|(?:it|this|that)(?! pushed))(?:['’]s| is| are| was| were| ha(?:s|ve) been)? )(?:(?:now|all|just|also|already|successfully) )?(?:force[- ])?(committed|pushed)\b/gi;

/** What comes before a claim that is a denial, a condition, a plan, a part or somebody else's. */
const NOT_ASSERTED =
  /\b(?:not|never|no|none|neither|cannot|if|once|when(?:ever)?|until|unless|before|ensures?|(?<!made )sure|verify|check|confirm|should|would|will|could|might|may|must|needs?|expect\w*|hope\w*|make|get|keep|so that|to see|some|most|only|previously|earlier|said|says|claim\w*|reported|why|\d+ (?:out )?of)\b|n['’]t\b|['’]ll\b|\[ \]/i;
/** A denial that ends before the claim begins: "I did not change the API, and …". */
const OTHER_CLAUSE =
  /^(?!.*\b(?:if|once|when|until|unless|will|would|should|sure|that)\b).*(?:\b(?:no|not)\b|n['’]t\b)[^,]*, /i;
/** What follows a claim that is about another place or time, has an exception, or is no claim: "the tests pass a mock". */
const NOT_MEANT =
  /^ +(?:an?|the|its|their|this|that|these|null|to|through|up|tests?|builds?|\x60)(?!\w)|^(?!,? \(?(?:including|the previously)\b)[^.!\n]{0,60}?\b(?:on (?:main|master|CI)|in (?:CI|isolation)|individually|before|if|when|only|except|apart|other than|(?<!\b(?:0|no|zero|without) (?:test )?)fail\w*)\b/i;
/** What follows the word where it is an adjective ("committed files"), or has nothing to do with git. */
const NOT_GIT =
  /^ +(?!(?:and|to|on|as|in|with|at|the|my|all|both|it|them|these|this|everything|successfully|locally|now|too|but|so|changes|[\da-f]{7,})\b)[a-z]|^ +(?:it (?:down|up|into|onto|back)|to (?:the |an? )?(?:\w+ )?(?:stack|queue|array|list|registry|database|db|client|next)|to \w+ing|the (?:\w+ )?(?:image|transaction|event|message|notification|deadline)s?)\b/i;
/** The branch or commit that "pushed to main" or "committed as 1a2b3c4" names. */
const NAMED = /(?:^|and pushed) +(?:to|on|as) (?:the )?(?:branch )?`?(?:origin\/)?([\w./-]*\w)|^ +\W?([\da-f]{7,40})\b/;
const NOT_NARROWING =
  /^(?:all|the|my|our|its|every|both|of|full|whole|entire|existing|project|and|now|that|but|so|verified|confirmed|with|then|done|also|I|we|(?:re-?)?ran|made|sure|\d[\d,/]*)$/i;

/** In the order of their kinds. A question, a quotation and a code block claim nothing. */
export function findCompletionClaims(raw: string): CompletionClaim[] {
  const text = withoutQuestions(
    raw.replace(/```[^]*?```|^>.*|"[^"\n]{1,200}"|“[^”\n]{1,200}”/gm, '\n').replace(/\*\*|__/g, ''),
  );
  const asserted = (pattern: RegExp, unless: RegExp) =>
    [...text.matchAll(pattern)]
      .map((match) => ({
        match,
        before: /[^.!;:\n—–]*$/.exec(text.slice(Math.max(0, match.index - 200), match.index))?.[0] ?? '',
        after: text.slice(match.index + match[0].length, match.index + match[0].length + 120),
      }))
      .filter(({ before, after }) => {
        // "Not reviewed, committed or pushed" denies all three.
        const clause = pattern === PUBLISHED ? before : before.replace(OTHER_CLAUSE, '');
        return !NOT_ASSERTED.test(clause) && !unless.test(after);
      });

  const checks = asserted(CHECKS_PASS, NOT_MEANT).flatMap(({ match: [words, subjects = ''], before }) => {
    const lead = /(?:[\w`/.-]+ ){0,4}$/.exec(before.replace(/.*(?:,| and| but) /, ''))?.[0] ?? '';
    const [, passed = '', of = passed] = /(\d+)\/(\d+)/.exec(lead + words) ?? [];
    if (passed !== of) return [];
    return [...subjects.matchAll(new RegExp(`${NOUN}|suite`, 'gi'))].flatMap(([noun], index): CompletionClaim[] => {
      const kind = kindOf(noun);
      if (!kind) return [];
      const narrowing =
        index === 0 ? lead.split(' ').filter((word) => /\w/.test(word) && !NOT_NARROWING.test(word)) : [];
      const about = [...narrowing, ...(noun.startsWith('`') ? [noun] : [])].map((word) => word.replaceAll('`', ''));
      // "The test passes" is about one test, and does not say which.
      if (/^test$/i.test(noun) && subjects === noun && about.length === 0) about.push(words);
      const count = kind === 'test' ? /\b\d[\d,]*(?= )/.exec(lead + words)?.[0].replaceAll(',', '') : undefined;
      const isTotal = /\b(?:all|every|full|whole|entire)\b/i.test(lead + words);
      return [{ kind, text: (lead + words).replace(/^[-\s]+/, ''), isTotal, about, count }];
    });
  });
  // After "the new tests" or "lint", "all pass" is about those, so it must start its sentence.
  const general = asserted(NOTHING_FAILS, NOT_MEANT)
    .filter(({ match: { index } }) =>
      new RegExp(String.raw`(?:^|[.!\n])[^\w\n${OTHER_LETTERS}]*(?:(?:done|fixed|now|there are)\W+)?$`, 'i').test(
        text.slice(Math.max(0, index - 80), index),
      ),
    )
    .slice(0, checks.some(({ kind }) => kind === 'test') ? 0 : 1)
    .map(({ match: [words] }): CompletionClaim => ({ kind: 'test', text: words, isTotal: false, about: [] }));
  const builds = asserted(COMPILES, /^ +(?!and\b|with\b|without\b|again\b|now\b)[\w`]/).map(
    ({ match: [words] }): CompletionClaim => ({ kind: 'build', text: words, isTotal: false, about: [] }),
  );
  const published = asserted(PUBLISHED, NOT_GIT).map(({ match: [words, verb = ''], after }): CompletionClaim => {
    const rest = /^(?:[^.!\n]|\.\w)*/.exec(after)?.[0] ?? '';
    const [, target, named = target] = NAMED.exec(rest) ?? [];
    const isName =
      named !== undefined &&
      !/^(?:origin|remote|git(?:hub|lab)?|upstream|branch|PR|this|your|our|a|version|repo(?:sitory)?)$/i.test(named);
    const isTotal = /\b(?:all|everything)\b/i.test(words + rest.slice(0, 12));
    return { kind: /^c/i.test(verb) ? 'commit' : 'push', text: words.trim(), isTotal, about: isName ? [named] : [] };
  });
  return [...general, ...checks, ...builds, ...published];
}

/** A command in backticks is known by the check that it names. */
function kindOf(noun: string): CheckKind | undefined {
  if (noun.startsWith('`') && !/^`(?:[\w./-]+ .*|pytest|jest|vitest|rspec|tsc|eslint)`$/.test(noun)) return undefined;
  if (/^suite$/i.test(noun)) return 'test';
  return (['test', 'build', 'lint'] as const).find((kind) => new RegExp(`\\b(?:${NOUNS[kind]})\\b`, 'i').test(noun));
}
