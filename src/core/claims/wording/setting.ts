import { AS_OBJECT, AT_WORK, OTHER_SUBJECT, PURPOSE, RIGHT_BEFORE, TITLES } from './absence';
import { type Around, type Condition, pattern, type Rule, words } from './rule';

const PAST: readonly Rule<'past'>[] = [
  {
    id: 'in-a-record',
    says: 'past',
    test: ({ passage: { item, section } }) =>
      section?.historical === true || (item?.checkbox?.checked ?? section?.list === 'done'),
    // Under this heading, instructions say how a changelog is kept.
    unless: [
      {
        sentence: words('go(?:es)? in|update|add|must|should|run|use'),
        test: ({ heading: [nearest], passage }) => /^change ?log$/.test(nearest ?? '') && !passage.item?.checkbox,
      },
    ],
    example: '- [x] Add `X`',
    counter: '- [ ] Add `X`',
  },
  {
    id: 'told-as-done',
    says: 'past',
    before:
      /^[^a-z]*(?:x\] )?(?:[^:]{1,40}: )?(?:(?:we|i|also|successfully|just) )*(?:created|added|wrote|built|made|implemented|introduced|updated|fixed|changed|modified|refactored|moved|renamed|extracted|removed|replaced|finished|completed|shipped|landed|merged|upgraded|bumped|migrated|installed|enhanced|improved|rewrote|ran)\b(?!-| (?:automatically )?by\b)/,
    unless: [{ before: /^[^a-z]*(?:built|made|implemented) (?:with|on|using|in)\b/ }],
    example: 'Created `X`.',
    counter: 'Built with `X`.',
  },
  {
    id: 'past-passive',
    says: 'past',
    before: /\b(?:was|were) (?:\w+ly )?(?:\w+ed|built|done|made|written)\b|\bbeen (?:\w+ly )?(?:completed|finished)\b/,
    example: 'The bug was fixed in `X`.',
    counter: 'The price is fixed in `X`.',
  },
  {
    id: 'list-of-changes',
    says: 'past',
    label: /\bfiles (?:changed|modified|created|touched|added)\b/,
    example: 'Files changed:\n\n- `X`',
    counter: 'Key files:\n\n- `X`',
  },
];

const ELSEWHERE: readonly Rule<'foreign' | 'perhapsForeign'>[] = [
  {
    id: 'in-an-outside-folder',
    says: 'foreign',
    test: isUnderOutsideFolder,
    example: 'Notes are in `~/.config/shop/` (`X`).',
    counter: 'Notes are in `config/shop/` (`X`).',
  },
  {
    id: 'in-another-repository',
    says: 'foreign',
    anywhere: words(
      String.raw`(?:other|another|separate|sibling|upstream|external|parent|different) (?:[\w-]+ )?(?:repo(?:sitory|sitories|s)?|codebase|checkout)|(?:in|from|of) (?:the )?(?!(?:this|the|our|your|same|current|git|main|whole|a|each|entire|project|top-level|root|local|cloned) )(?:private )?[\w§-]+ repo(?:sitory)?(?! root)|an?other project`,
    ),
    example: 'In the billing repo, see `X`.',
    counter: 'In this repo, see `X`.',
  },
  {
    id: 'on-another-branch',
    says: 'foreign',
    sentence: words(
      '(?:old|older|other|earlier|legacy) (?:branch(?:es)?|releases?|versions)|(?:commit|tag|branch) that (?:still )?(?:has|had|contains)',
    ),
    example: 'Older releases still have `X`.',
    counter: 'Releases are built by `X`.',
  },
  {
    id: 'in-a-users-project',
    says: 'foreign',
    sentence: words(
      "(?:users?'s?|customer's|consumer|consuming|downstream|target|generated|host) (?:own )?(?:repos?|repositor(?:y|ies)|projects?|apps?|workspaces?|working directory)",
    ),
    example: "It reads `X` from the user's project.",
    counter: "It reads the user's name from `X`.",
  },
  {
    id: 'export-of-a-package',
    says: 'foreign',
    before: /\b(?:exports?|subpath) $/,
    rawFrom: /^`\.\/[\w/-]+`/,
    example: 'The package exports `./X`.',
    counter: 'The package exports `X`.',
  },
  {
    id: 'under-a-site',
    says: 'perhapsForeign',
    rawBefore: /^\W*(?:[a-z\d-]+\.)+(?:com|org|io|dev)[`*]* ?[:—–-]/,
    example: '- `docs.shop.com`: add a page to `X`',
    counter: '- `docs.md`: add a page to `X`',
  },
  {
    id: 'perhaps-elsewhere',
    says: 'perhapsForeign',
    anywhere: words(
      '(?:private|your|other) (?:repos?|repositor(?:y|ies)|projects?)|upstream|on the (?:remote )?(?:server|host|device)|in(?:side)? the (?:container|image)',
    ),
    example: '`X` is on the server.',
    counter: '`X` starts the server.',
  },
];

/** "Creates the session (X)" and "Write tests: X" only say where that is done. */
const CITED: Condition = { before: /\b(?:creates|writes?|generates|produces|emits|output) \w.*(?:\(|: )$/ };
/** "Handlers implement X" tells of an interface. */
const CONFORMS: Condition = { before: /\b(?:[a-z]+s|must|that|all) implement (?:the )?$/ };
const MARKED_NEW = /^[^a-z]{0,6}new\b/;

const TO_BE_MADE: readonly Rule<'created'>[] = [
  {
    id: 'object-of-making',
    says: 'created',
    before: words(
      'creat(?:e|es|ing)|add|writ(?:e|es|ing)|generat(?:e|es|ing)|produces?|emits?|scaffolds?|introduce|restore|recreate|bring back|implement|draft|mkdir(?: -p)?|outputs?',
      AS_OBJECT,
    ),
    unless: [...PAST, CITED, PURPOSE, CONFORMS, ...TITLES],
    example: 'Create `X`.',
    counter: 'Add tests alongside `X`.',
  },
  {
    id: 'written-to',
    says: 'created',
    before: words(
      'writ(?:e|es|ten)|sav(?:e|es|ed)|outputs?|export(?:s|ed)?|cop(?:y|ies)|mov(?:e|es)|rename|extract|split|logs?|generated|emitted|downloaded|dumps?|publish(?:es)?',
      String.raw`.{0,60}\b(?:to|into|as) (?:\w+ ){0,3}$`,
    ),
    unless: PAST,
    example: 'The job writes its report to `X`.',
    counter: 'The job reads its input from `X`.',
  },
  {
    id: 'output-of-a-command',
    says: 'created',
    rawBefore: /(?:\b(?:cp|mv)(?: -\w+)* \S+|\btouch|\btee|\bmkdir(?: -p)?|\S +>>?| -o| --out\S*)[ =]["']?$/,
    example: '`cp a.env X`',
    counter: '`cp X a.env`',
  },
  {
    id: 'called-new',
    says: 'created',
    before: words('new', RIGHT_BEFORE),
    unless: [...PAST, AT_WORK, OTHER_SUBJECT, ...TITLES],
    example: 'Put it in a new `X`.',
    counter: 'The new `X` handles totals.',
  },
  {
    id: 'said-to-be-generated',
    says: 'created',
    after:
      /^[^a-z]{0,6}(?:to (?:be )?(?:create|add|writ|build)|planned|todo|not yet|(?:auto-?)?generated|created (?:at|on|by|when))|^(?:(?!\bthat\b).){0,30}\b(?<!that )(?:will be|to be|is|are|gets) (?:auto-?|automatically )?(?:created|generated|written|added)\b/,
    unless: PAST,
    example: '`X` is generated by the build.',
    counter: '`X` generates the build.',
  },
  {
    id: 'new-in-a-task',
    says: 'created',
    after: MARKED_NEW,
    test: isOpenTask,
    example: '- [ ] `X` (new)',
    counter: '- [ ] `X` (fix)',
  },
  {
    id: 'listed-to-create',
    says: 'created',
    label:
      /\bto (?:be )?(?:created?|add(?:ed)?|write|generate)(?:\W+(?:or|and|modify|update))*\W*$|^[^a-z]*(?:create(?: these| the following)?(?: files)?|outputs?|(?:\w+ )?generated files)\W*$/,
    example: '## Files to create\n\n- `X`',
    counter: '## How to create an order\n\n- `X`',
  },
  {
    id: 'brought-by-a-step',
    says: 'created',
    label: /\b(?:merges in|brings in|adds|creates|generates|installs)(?: these| the following)?(?: files)?:$/,
    example: 'This merges in:\n\n- `X`',
    counter: 'This merges two lists:\n\n- `X`',
  },
];

const PLAN = words(
  '(?<!daily )plan|planned|proposed|proposal|roadmap|future|todo|upcoming|target|ideas?|next steps|suggested|recommended',
);

const PLANNED: readonly Rule<'planned'>[] = [
  { id: 'in-an-open-task', says: 'planned', test: isOpenTask, example: '- [ ] Test `X`', counter: '- Test `X`' },
  {
    id: 'future-or-conditional',
    says: 'planned',
    sentence: words(
      'will|would|could|might|plan(?:ning)? to|planned|propos(?:e|ed|al)|going to|needs? to|we (?:still |also )?need an?|todo|consider|eventually|later|future|(?<!at )once',
    ),
    unless: [{ after: /^ or later\b/ }],
    example: 'Rates will be in `X`.',
    counter: 'Rates are in `X`.',
  },
  { id: 'marked-new', says: 'planned', after: MARKED_NEW, example: '- `X` (new)', counter: '- `X` (news)' },
  {
    id: 'under-a-plan',
    says: 'planned',
    heading: PLAN,
    example: '## Roadmap\n\n- `X`',
    counter: '## Layout\n\n- `X`',
  },
  { id: 'listed-as-planned', says: 'planned', label: PLAN, example: 'Planned:\n\n- `X`', counter: 'Done:\n\n- `X`' },
];

const EXAMPLES: readonly Rule<'example'>[] = [
  {
    id: 'sample-of-a-name',
    says: 'example',
    before: /\b(?:prefix|suffix|naming|(?:camel|pascal|snake|kebab)[ -]?case)\b.*\b(?:e\.g|for example|such as|like)\b/,
    example: 'End each name with the suffix "Store" (e.g. `X`).',
    counter: 'The suffix is added by `X`.',
  },
  {
    id: 'given-as-an-example',
    says: 'example',
    before: /\b(?:e\.g|for instance|examples?\b|such as|like\b|say\b|i\.e)(?![^(]*\))|例/,
    example: 'Tests sit beside the code, e.g. `X`.',
    counter: 'Tests sit in `X`.',
  },
  {
    id: 'example-within-code',
    says: 'example',
    rawBefore: /\be\.g\.[^`)]{0,76}$/,
    example: 'The help says `Files to read (e.g. X)`.',
    counter: 'The help says `Files to read (see X)`.',
  },
  {
    id: 'in-a-quotation',
    says: 'example',
    before: pattern(String.raw`(?:^|\s)["“]\w[^"“”]* $`),
    after: /^[^"“]*["”]/,
    example: 'Ask "Follow the pattern of `X`" first.',
    counter: 'The "cart" is in `X`.',
  },
  {
    id: 'sample-of-a-form',
    says: 'example',
    before: words('(?:relative|absolute) (?:paths?|links?|imports?)', String.raw` ?[(:] ?$`),
    example: 'Link with relative paths (`X`).',
    counter: 'Relative paths are resolved in `X`.',
  },
  {
    id: 'in-quoted-output',
    says: 'example',
    code: /\b(?:error|warning|panic|fatal): /i,
    example: '```\nerror: cannot open X\n```',
    counter: '```\ncat X\n```',
  },
  {
    id: 'under-naming',
    says: 'example',
    label: words('naming'),
    example: '## Naming\n\n- `X`',
    counter: '## Layout\n\n- `X`',
  },
  {
    id: 'under-examples',
    says: 'example',
    label: words('examples?|templates?|formats?|patterns?|e\\.g|adding|creating|to add|create'),
    example: '## Examples\n\n- `X`',
    counter: '## Layout\n\n- `X`',
  },
];

/** The ways of placing a thing in the past, the future, another project or an example. */
export const SETTING = [...PAST, ...ELSEWHERE, ...TO_BE_MADE, ...PLANNED, ...EXAMPLES];

/** A bare name after `~/.config/tool/` is a file in there. */
function isUnderOutsideFolder({ passage: { text, start, lead }, span }: Around): boolean {
  const own = text.slice(Math.max(0, span.start - start - 100), span.start - start);
  return (
    !text.slice(span.start - start, span.end - start).includes('/') &&
    /(?:~|\$HOME|\.\.)\/[\w./-]{1,80}\/`(?:[^.]|\.\S)*$/.test(`${lead?.item ? lead.text.slice(-240) : ''} ${own}`)
  );
}

function isOpenTask({ passage: { item, section } }: Around): boolean {
  for (let at = item; at; at = at.parent) if (at.checkbox) return !at.checkbox.checked;
  return ['inflight', 'next', 'parked', 'blocked', 'questions'].includes(section?.list ?? '');
}
