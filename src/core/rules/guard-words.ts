/** Plain phrases with `|` between. A test puts each for the `{}` of the example, and a word from no list too. */
type Row = readonly [words: string, example: string, guard?: string];

const PROGRAMS =
  'npm|npx|pnpm|yarn|bun|bunx|deno|node|pip|pip3|pipenv|poetry|uv|conda|python|python3|pytest|cargo|gradle|mvn|dotnet|composer|rails|rake|git|gh|docker|docker-compose|podman|kubectl|helm|terraform|pulumi|aws|gcloud|vercel|wrangler|sudo|rm|chmod|pkill|killall|curl|wget|ssh|brew|apt|apt-get|psql|prisma|alembic|sed|grep|rg|jest|vitest|eslint|prettier|tsc';

/** The words by which a sentence gives a guard. */
export const GUARD_WORDS = {
  /** Programs that a sentence can name without marking them as a command. */
  program: [PROGRAMS, 'Never use {}', 'denies {}'],
  /** These are English words or names in code too. */
  wordProgram: ['go|make|just|find|cat|bundle', 'Never run {}', 'denies {}'],
  forbids: [
    "never|don't|do not|must not|mustn't|should not|shouldn't|may not|can't|not to|not allowed to|not supposed to|nobody|no one|you not",
    '{} edit a.ts',
    'denies edits to a.ts',
  ],
  avoids: ['avoid|no|no more', '{} npm', 'denies npm'],
  asks: ['ask|check with|confirm with|wait for|let me', '{} Ana before you push', 'asks before git push'],
  chooses: ["use|uses|using|run|prefer|it's|we're on|we are on", 'So {} pnpm, not npm', 'denies npm'],
  insteadOf: ['not|instead of|rather than', 'Use pnpm {} npm', 'denies npm'],
  keepOut: ['stay out of|keep out of|stay away from|hands off', '{} a.ts', 'denies edits to a.ts'],
  alone: ['alone|untouched', 'Leave a.ts {}', 'denies edits to a.ts'],
  fixed: ['off limits|off-limits|read-only|read only|frozen|immutable', 'a.ts is {}', 'denies edits to a.ts'],
  edited: ['edited|touched|changed|modified', 'a.ts must not be {}', 'denies edits to a.ts'],
  pronoun: ['it|them|that|those|anything there|anything in there', 'a.ts: never edit {}', 'denies edits to a.ts'],
  edit: [
    'edit|hand-edit|touch|modify|change|alter|update|overwrite|rewrite|write|mess|make changes|making changes',
    'Never {} a.ts',
    'denies edits to a.ts',
  ],
  /** A guard sees that a path is written, and not whether that is a deletion. */
  remove: ['delete|remove', 'Never {} a.ts', 'asks before edits to a.ts'],
  run: ['run|execute', 'Never {} `deploy`', 'denies deploy'],
  use: ['use|call|do|pass', 'Never {} --no-verify', 'denies git --no-verify'],
  /** Before a path, these do not narrow it. */
  whole: [
    'the|any|anything|everything|all|of|our|my|file|files|code|generated|in|inside|under|to|into|with',
    'Never edit {} a.ts',
    'denies edits to a.ts',
  ],
  folder: ['folder|directory|dir', 'Never edit the gen {}', 'denies edits to **/gen/**'],
  /** After what is forbidden, these do not narrow it. */
  emphasis: [
    'file|files|commands|option|flag|anything|code|changes|my changes|your changes|here|again|ever|directly|straight|manually|by hand|automatically|yourself|on your own|for me|anymore|any more|at all|please|in this repo|in this repository|in this project|in this codebase',
    'Never push {}',
    'denies git push',
  ],
  reason: ['because|since|as it|and|it|they|use', 'Never use npm {} x', 'denies npm'],
  /** These narrow it in a way that a guard cannot check. */
  limit: ['in|inside|on|for|to|with|against|during|until|when|while|if', 'Never use npm {} x', 'asks before npm'],
  /** What follows is left out of the rule. */
  except: [
    'except|except for|other than|apart from|besides|but|outside|outside of|unless',
    'Never use npm {} `npm ci`',
    'asks before npm except npm ci',
  ],
  leave: ['asking|checking|permission|approval|my|me|being', 'Never push without {}', 'asks before git push'],
  /** Who gives leave. */
  asker: ["I|I've|we|you're|asked|told|explicitly", 'Never push unless {}', 'asks before git push'],
  /** A command that is not in backticks ends before these too. */
  english: ['or|nor|is|are|the|as|only|always|without|instead', 'Never run git reset {} x'],
  branch: ['main|master|trunk|develop|production|staging', 'Never push to {}', 'denies git push on {}'],
  recommends: ['prefer|always|only|just|try|via|through', 'Never use npm; {} `npm ci`', 'denies npm except npm ci'],
  approves: ['instead|only|is fine|is ok|is allowed', 'Never use npm; `npm ci` {}', 'denies npm except npm ci'],
  creates: ['add|create|write|make', 'Never edit db/x/; {} a new one', 'denies edits to existing files of db/x/**'],
} as const satisfies Record<string, Row>;

/** What people call git's commands. */
export const GIT_VERBS: readonly (readonly [words: string, ...commands: string[]])[] = [
  ['force push|force-push|push with force|push with --force', 'git push --force', 'git push --force-with-lease'],
  ['amend|amend commit|amend a commit', 'git commit --amend'],
  ['commit|auto-commit|make commit|make a commit|create commit|create a commit', 'git commit'],
  ['push', 'git push'],
  ['rebase', 'git rebase'],
  ['stash', 'git stash'],
  ['merge', 'git merge', 'gh pr merge'],
];

/** Built when it is first used, since most prompts need none. */
export type Wording = () => RegExp;

/** A pattern in which `<a|b>` stands for any word of those rows, and `<a+>` for them with -s or -ing too. It ignores case. */
export function wording({ raw: [source = ''] }: { raw: readonly string[] }): Wording {
  const filled = (_: string, rows: string, inflected: string) => {
    const words = rows.split('|').map((row) => GUARD_WORDS[row as keyof typeof GUARD_WORDS][0]);
    return anyOf(words.join('|'), inflected !== '');
  };
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source.replace(/<([a-zA-Z|]+)(\+?)>/g, filled), 'gi'));
}

export function anyOf(words: string, isInflected: boolean): string {
  const longestFirst = words.split('|').sort((a, b) => b.length - a.length);
  const forms = longestFirst.map((word) => (isInflected ? word.replace(/e?$/, '(?:e|e?s|[nt]?ing)?') : word));
  return String.raw`(?:${forms.join('|').replaceAll("'", "['’]?")})(?![\w/-]|\.\w)`;
}
