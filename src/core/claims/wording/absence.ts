import { type Around, type Condition, pattern, type Rule, words } from './rule';

/** Up to the name, with no preposition between that would make the name a place or a result. */
export const AS_OBJECT = String.raw`[\s|]*(?:(?!\b(?:loads|reads|calls|uses|to|into|in|with|by|from|for|at|on|of|under|inside|alongside|beside|then|run|via|through|using|use|see|now|but|add|added|created|updated|keep|kept|without|that)\b|, (?:also |first |just )?(?:edit|extend|modify|change|check|update|call|read|open|look|follow|register)\b|→|->|—|–|\|| - ).){0,120}$`;
/** At most two words, and other names of a list, stand before the name. */
export const RIGHT_BEFORE = String.raw`[\s:("'[]*(?:(?!(?:to|in|into|from|on|at|of|for|by|via|and|but|see) )[\w'-]+ ){0,2}[("'[]?(?:§(?:, | or | and |, or |, and | ?\/ ?))*$`;
/** From the name to its verb: the rest of a list, an aside, and a few words that start no new clause. */
const AS_SUBJECT = String.raw`^(?:(?:,|,? and|,? or| ?[+/])? ?(?:the )?§)*\)?(?: \([^)]{0,60}\))?(?:,? which|, [^,]{1,60},)?(?: (?:in|from|under|at) §| (?!(?:when|if|unless|once|after|before|because|while|until|that|where|whether|and|but|to|with|for|the|an?)\b)[\w-]+){0,4}? `;

/** The sentence goes on to say what the thing does. */
export const AT_WORK: Condition = { after: /^ (?:still|are|[a-z]+s(?<!was)) / };
/** In "Legacy code uses X", the word before the noun is about that noun. */
export const OTHER_SUBJECT: Condition = {
  before: /\b(?:old|legacy|stale|unused|deleted|any|missing|new) [\w-]+ (?:use|raise|throw|call|need)s? (?:the )?$/,
};
/** "Do not call X directly" holds that X is there. */
const BY_HAND: Condition = { after: /^ (?:directly|manually|by hand|yourself)\b/ };
/** "Never edit X" and "do not forget X" still hold that X is there. */
const PRESUPPOSED: Condition = {
  before: words(
    "(?:not|don't|never|without|avoid) (?:ever |manually |directly )?(?:(?:hand-)?edit|modify|touch|chang|delet|remov|renam|mov|forget|skip|bypass|break|updat|read|runn)\\w*",
    RIGHT_BEFORE,
  ),
};

/** In "Create a release: `make release`", the words say what the command is for, and nothing about the command. */
export const PURPOSE: Condition = {
  before:
    /^[^a-z]*(?:create|add|generate|write|remove|delete|drop|rename|move|replace) (?!.*\b(?:script|target|recipe|command|task)\b)\w.*(?:[:(] ?| (?:with|using) )$/,
  rawFrom: /^`(?:\.\/\S+\.sh|[\w./-]+ [^`]+)`/,
};

const GONE = 'removed|deleted|dropped|renamed|moved|replaced|retired|deprecated|obsolete|gone|archived';

/** In "**Drag and Drop** (X)" and "Printed output: X", the words are the title of the thing. */
export const TITLES: readonly Condition[] = [
  {
    before: pattern(String.raw`^(?!.*\b(?:${GONE})\b)[^a-z]*[\w &/-]+ \($`),
    rawBefore: /^[^a-z]*(?:\*\*|[#|])/i,
  },
  { before: /^[^a-z]*(?:\w+ ){1,3}output\w* ?[(:|—–-] ?$/ },
];

/** The ways of saying that a thing is absent, removed, former, forbidden or optional. */
export const ABSENCE: readonly Rule<'denied'>[] = (
  [
    {
      id: 'said-to-be-gone',
      after: pattern(
        String.raw`${AS_SUBJECT}(?:was|were|is|are|been|got|now|be) (?:\w+ )?(?:${GONE}|superseded|merged into|absent|missing|unused|split)\b`,
      ),
      example: '`X` has been removed.',
      counter: '`X` retries when the token is missing.',
    },
    {
      id: 'said-not-to-exist',
      after: pattern(
        String.raw`${AS_SUBJECT}(?:no longer|never existed|(?:does|do|did|may)(?: not|n't) (?:yet )?exist|(?:is|are)(?: not|n't) (?:there|available|used|needed)|not (?:needed|required|supported|present|used|found))\b`,
      ),
      example: "`X` isn't there any more.",
      counter: '`X` throws if the user does not exist.',
    },
    {
      id: 'kept-out-of-git',
      after: pattern(
        String.raw`${AS_SUBJECT}(?:(?:is|are) (?:\w+ )?(?:optional|untracked|uncommitted|local[ -]only)|not (?:committed|checked in|tracked|in (?:the repo|git)))\b|^.{0,60}git-?ignored`,
      ),
      example: '`X` is not checked in.',
      counter: '`X` lists the files that are untracked.',
    },
    {
      id: 'holds-what-git-ignores',
      before: /\bgit-?ignored (?:\w+ ){0,3}$/,
      example: 'It puts gitignored files in `X`.',
      counter: 'What is gitignored, and why, is set out in `X`.',
    },
    {
      id: 'marked-as-gone',
      after: pattern(
        String.raw`^(?:[^a-z]{0,12}| \w+ )[(\[]?(?:${GONE}|optional|missing|no longer \w+)(?: ?[^a-z §]|$| (?:in|on|to|by|with|as|because|since|after|from the)\b)`,
      ),
      example: '- `X` (deleted)',
      counter: '- `X`: deleted rows are kept here',
    },
    {
      id: 'merged-away',
      after: /^[^:—–|]{0,40}\b(?:collapsed|folded|inlined|merged|consolidated|split) into\b/,
      example: '`X` collapsed into one file.',
      counter: '`X`: rows are merged into one.',
    },
    {
      id: 'has-a-successor',
      after: pattern(
        String.raw`^ (?:(?:is|are) now (?:called |named |at |in )?§|became\b|used to (?:be|hold|have|live|contain|exist)\b)|^ ?(?:→|->|=>) ?§$`,
      ),
      example: '`X` is now `b.ts`.',
      counter: '`X` is now faster.',
    },
    {
      id: 'if-present',
      after:
        /^.{0,60}\b(?:if|when|where) (?:it |one |they )?(?:is |are )?(?:exists?|present|available|any)\b|^ \([^)]*\bif missing\b/,
      example: 'Read `X` if it exists.',
      counter: 'Read `X` if the build fails.',
    },
    {
      id: 'if-it-exists',
      before: words('if|whether|unless|when|check|verify'),
      after: /^[^,]{0,30}\b(?:exists?|present|is missing|is absent)\b/,
      example: 'If `X` exists, read it.',
      counter: 'If `X` fails, see whether a lock exists.',
    },
    {
      id: 'gone-in-another-language',
      near: /削除|廃止|不要|旧|删除|移除|废弃|刪除|不存在|没有|삭제|제거|entfernt|gelöscht|umbenannt|verwijderd|\bkeine?\b|eliminad|eliminó|borrad|no tiene|no existe|não existe|supprim|removid|rimoss|удал[еёи]|usunię|đã xóa/,
      example: '`X` wurde entfernt.',
      counter: '`X` enthält den Warenkorb.',
    },
    {
      id: 'called-old',
      before: words('old|legacy|previous|stale|unused|dead|any|removed|deleted|deprecated|retired', RIGHT_BEFORE),
      unless: [AT_WORK, PRESUPPOSED, PURPOSE, OTHER_SUBJECT],
      example: 'The old `X` had a bug.',
      counter: 'The legacy `X` handles totals.',
    },
    {
      id: 'negated',
      before: words(
        "no|not|never|without|nor|neither|avoid|isn't|lacks?|missing|non-?existent|optional(?:ly)?|(?:don't|do not) (?:use|have|need|run|create|add|reintroduce|recreate|look for|expect)|no (?:longer|need (?:for|to)|references? to|\\w+ \\w+ like)",
        RIGHT_BEFORE,
      ),
      unless: [PRESUPPOSED, BY_HAND, OTHER_SUBJECT],
      example: 'There is no `X`.',
      counter: 'Never edit `X` by hand.',
    },
    {
      id: 'passed-over',
      before: words(
        'instead of|rather than|(?:in|took the) place of|stopped using|ignore references? to|new version of|successor (?:of|to)|replacement (?:of|for)',
        RIGHT_BEFORE,
      ),
      example: 'Use `b.ts` instead of `X`.',
      counter: 'Instead of guessing, look in `X`.',
    },
    {
      id: 'forbidden-source',
      before: words("(?:not|never|don't) (?:import from|depend on)", RIGHT_BEFORE),
      example: 'The core must not import from `X`.',
      counter: 'The core may import from `X`.',
    },
    {
      id: 'less-preferred',
      before: words(String.raw`prefer\b.*\bover`, RIGHT_BEFORE),
      example: 'Prefer `b.ts` over `X`.',
      counter: 'Prefer `X` over `b.ts`.',
    },
    {
      id: 'former-place',
      before: words(
        String.raw`lived (?:in|at|under)|former|obsolete|(?:formerly|previously|originally|was|were|used to(?: \w+)?)(?: (?:in|at|on|from))?`,
        RIGHT_BEFORE,
      ),
      example: 'It used to live in `X`.',
      counter: 'It lives in `X`.',
    },
    {
      id: 'object-of-removal',
      before: words(
        'remov(?:e[ds]?|ing|al of)|delet(?:e[ds]?|ing|ion of)|drop(?:s|ped|ping)?|renam(?:e[ds]?|ing)|mov(?:e[ds]?|ing)|replac(?:e[ds]?|ing)|retire[ds]?|deprecate[ds]?|eliminate[ds]?|supersede[ds]?|merged|consolidated?|split|folded|inlined|migrated|converted|archived|cleaned up|reverted|got rid of|rm|mv',
        AS_OBJECT,
      ),
      unless: [PRESUPPOSED, PURPOSE, ...TITLES],
      example: 'We removed `X`.',
      counter: 'We removed the cache from `X`.',
    },
    {
      id: 'came-from',
      before: words(
        '(?:mov|renam|migrat|port|extract|switch|chang|convert|upgrad|bump|copi|split|relocat|refactor|transition)(?:e|ed|ing)?',
        String.raw`.{0,80}\b(?:from|off|out of)\b${AS_OBJECT}`,
      ),
      example: 'The totals moved from `X`.',
      counter: 'The totals are read from `X`.',
    },
    {
      id: 'crossed',
      before: /^[\s>*+-]*[❌✗🚫]/u,
      example: '- ❌ `X`',
      counter: '- ✅ `X`',
    },
    { id: 'struck-out', test: isStruck, example: '~~`X`~~', counter: '~~`b.ts`~~ `X`' },
    {
      id: 'in-the-old-column',
      column:
        /^\W*(?:(?:old|previous|former|original|legacy|removed|deleted|deprecated|avoid|instead of|don't)\b|(?:before|was)\W*$)/,
      example: '| Old | New |\n|--|--|\n| `X` | `b.ts` |',
      counter: '| Old | New |\n|--|--|\n| `b.ts` | `X` |',
    },
    {
      id: 'listed-as-removed',
      label: pattern(
        String.raw`^[^a-z]*(?:[a-z]+ ){0,2}(?:removed|deleted|deprecated|retired|obsolete|dropped|renamed|removals?|deletions?|to (?:delete|remove))\b(?! .{0,60}\b(?:from|in) §)|\b(?:removed|deleted|no longer exists?|do(?:es)? not exist)\W*$|削除|删除`,
      ),
      example: 'Removed:\n\n- `X`',
      counter: 'Kept:\n\n- `X`',
    },
    {
      id: 'listed-as-wrong',
      label: /^\W*(?:before|old|bad|wrong|avoid|don't|do not|never|anti-?patterns?)\W*$/,
      example: '## Wrong\n\n- `X`',
      counter: '## Before you push\n\n- `X`',
    },
  ] satisfies Omit<Rule, 'says'>[]
).map((rule) => ({ ...rule, says: 'denied' }));

function isStruck({ passage: { prose, start }, span }: Around): boolean {
  return prose.slice(0, span.start - start).split('~~').length % 2 === 0;
}
