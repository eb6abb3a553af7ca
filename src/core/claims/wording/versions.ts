import { pattern, type Rule } from './rule';

/** The ways of naming a version, or a tool, without saying that it is the one in use. */
export const NOT_IN_USE: readonly Rule<'other' | 'oldest'>[] = [
  {
    id: 'oldest-supported',
    says: 'oldest',
    before: /\b(?:minimum|oldest|lowest|matrix|tested (?:on|against|with))\b/,
    example: 'Minimum: Ruby 3.2, `X`',
    counter: 'Latest: Ruby 3.4, `X`',
  },
  {
    id: 'said-to-be-supported',
    says: 'oldest',
    before: /\b(?:supports?|compatible with)\W*(?:\w+ )?$/,
    example: 'It still supports `X`.',
    counter: 'Support runs on `X`.',
  },
  {
    id: 'named-as-support',
    says: 'oldest',
    after: /^\W*(?:\w+ )?(?:support|compatibility)\b/,
    example: 'Keep `X` compatibility.',
    counter: 'It runs on `X`.',
  },
  {
    id: 'point-of-reference',
    says: 'other',
    before:
      /\b(?:(?<!built )from|since|until|before|after|than|if|when|unlike|vs|against|(?<!(?:written|built|implemented) )in|for)\b\W*(?:\w+ )?$/,
    example: 'This has worked since `X`.',
    counter: 'The UI is written in `X`.',
  },
  {
    id: 'goal-of-an-upgrade',
    says: 'other',
    before: /\b(?:upgrad|migrat|mov|bump|updat|switch)(?:e|es|ing)?(?: \w+)?(?: to)?\b\W*(?:\w+ )?$/,
    example: 'Upgrade to `X` in May.',
    counter: 'We upgraded to `X`.',
  },
  {
    id: 'news-of-a-release',
    says: 'other',
    after:
      /^\W{0,3}(?:→|->)|^\W*(?:to v?\d|(?:\w+ )?(?:is out|removed|dropped|introduced|added|changed|breaks|broke|requires|needs|upgrade|migration)\b)/,
    example: '`X` dropped that option.',
    counter: '`X` is required.',
  },
  {
    id: 'upper-bound',
    says: 'other',
    after: /^ (?:or|and) (?:earlier|older|below|lower)\b/,
    example: 'Skip this on `X` or earlier.',
    counter: 'It runs on `X` or later.',
  },
  {
    id: 'part-of-another-product',
    says: 'other',
    before: /\b(?:bundles|ships(?: with)?|comes with|available (?:in|on|from))\b[^.]{0,80}$/,
    example: 'The desktop app bundles `X`.',
    counter: 'The desktop app needs `X`.',
  },
  {
    id: 'origin-of-a-fork',
    says: 'other',
    near: pattern(String.raw`\b(?:fork of|upstream(?: is)?) §|§(?: fork|,? (?:the |our |its )?upstream)\b`),
    example: 'The parser is a fork of `X`.',
    counter: 'Fork the repository, and install `X`.',
  },
  {
    id: 'one-of-many',
    says: 'other',
    sentence: /\b(?:appropriate|any|common)\b.*(?:, [^,]+){3}/,
    example: 'Use any test runner (Vitest, `X`, Pytest, JUnit).',
    counter: 'We use Vite, `X`, React, and Tailwind.',
  },
  {
    id: 'name-of-a-style',
    says: 'other',
    after: /^[ -](?:\w+ )?(?:structure|style|layout|conventions?|syntax|format|compatible|like)\b/,
    example: 'The app keeps the `X` file structure.',
    counter: 'The app runs on `X` and has a flat structure.',
  },
];
