import { pattern, type Rule, words } from './rule';

const UNMERGED = words(
  String.raw`unmerged|not (?:yet |been )*merged|(?:isn't|hasn't been) merged|(?:awaiting|awaits|pending|needs?|ready (?:for|to)|waiting (?:for|on)|before|to be|in|under) (?:a |code )?(?:review|merg\w+)|open pr|pr (?:is )?(?:still )?open|still open|ahead of`,
);
const NAMING = words(
  String.raw`naming|prefix\w*|convention\w*|format|pattern|creat\w+|new branch|e\.g|branch(?:es)? (?:off|from)|checkout -b|branch of`,
);
const GIT = words(String.raw`commit\w*|merged?|branch|main|master|head|pushed|landed|fix(?:ed)?|shipped|git|pr`);

/** What a text can say of a branch. */
export const BRANCH_WORDING: readonly Rule<'unmerged' | 'merged' | 'atWork' | 'current' | 'convention'>[] = [
  {
    id: 'said-to-be-unmerged',
    says: 'unmerged',
    sentence: UNMERGED,
    example: '`X` awaits review.',
    counter: '`X` was merged.',
  },
  {
    id: 'said-to-be-merged',
    says: 'merged',
    sentence: words('merged|landed|shipped|squashed|deleted'),
    unless: [{ sentence: UNMERGED }],
    example: '`X` landed on Monday.',
    counter: '`X` is not yet merged.',
  },
  {
    id: 'marked-as-finished',
    says: 'merged',
    after: pattern(String.raw`^\W*(?:is |was )?(?:completed?|done|finished)\W*(?:$|§)`),
    example: 'Branch: `X` (completed)',
    counter: '`X` is done when the tests pass.',
  },
  {
    id: 'said-to-be-worked-on',
    says: 'atWork',
    sentence: pattern(
      String.raw`\b(?:in progress|in flight|wip|work(?:ing)? (?:is |continues )?(?:on|in|branch)|current(?:ly)?|active|ongoing|continue|underway)\b|^\W*branch\W*§|§\W*branch\W*$`,
    ),
    example: 'Work continues on `X`.',
    counter: 'Releases are cut on `X`.',
  },
  {
    id: 'given-as-the-branch',
    says: 'current',
    before: /\bbranch\W*[:：|]\W*$|\bon (?:the )?branch\W*$/,
    example: 'We are on branch `X`.',
    counter: 'Rebase onto `X`.',
  },
  {
    id: 'any-such-branch',
    says: 'convention',
    before: /\ban? $/,
    example: 'Push it to an `X` branch.',
    counter: 'Push it to the `X` branch.',
  },
  {
    id: 'branch-of-a-condition',
    says: 'convention',
    before: /^\W*(?:if|when)\b[^,]*$/,
    example: 'If the current branch is `X`, do not commit.',
    counter: 'If it fails, go on in the branch `X`.',
  },
  {
    id: 'naming-convention',
    says: 'convention',
    anywhere: NAMING,
    example: 'Create a branch `X`.',
    counter: 'Check out `X`.',
  },
];

/** What a text can say of a tag or of a hash. */
export const ID_WORDING: readonly Rule<'order' | 'git' | 'otherHash' | 'otherHistory'>[] = [
  {
    id: 'told-to-tag',
    says: 'order',
    before: /(?:^|, |\b(?:then|and|to|git|push(?: the| a)?) )\W*tag(?: as)? $/,
    example: 'Then tag `X`.',
    counter: 'The latest tag is `X`.',
  },
  {
    id: 'speaks-of-git',
    says: 'git',
    anywhere: GIT,
    example: 'See `X` for the fix.',
    counter: 'The order is `X`.',
  },
  {
    id: 'another-kind-of-hash',
    says: 'otherHash',
    sentence:
      /\b(?:sha-?\d{3}|md5|checksum|digest|hash(?:es)?|uuid|ids?|token|key|colou?r|address|image|container|session|run|job|deploy\w*|migration|revision|checkpoint|model|build|bundle|fingerprint|version)\b/,
    example: 'The image `X` has the fix.',
    counter: '`X` has the fix.',
  },
  {
    id: 'another-history',
    says: 'otherHistory',
    anywhere: /\b(?:submodule|pinned|vendored|fork(?:ed)?|alembic|squash\w*|rebased|rewritten|amended)\b/,
    example: 'The submodule is at commit `X`.',
    counter: 'Main is at commit `X`.',
  },
];
