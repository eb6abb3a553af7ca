/** The words by which a sentence gives a guard: plain phrases with `|` between. */
const GUARD_WORDS = {
  /** Programs that a sentence can name without marking them as a command. */
  program:
    'npm|npx|pnpm|yarn|bun|bunx|deno|node|pip|pip3|pipenv|poetry|uv|conda|python|python3|pytest|cargo|gradle|mvn|dotnet|composer|rails|rake|git|gh|docker|docker-compose|podman|kubectl|helm|terraform|pulumi|aws|gcloud|vercel|wrangler|sudo|rm|chmod|pkill|killall|curl|wget|ssh|brew|apt|apt-get|psql|prisma|alembic|sed|grep|rg|jest|vitest|eslint|prettier|tsc',
  /** These are English words or names in code too. */
  wordProgram: 'go|make|just|find|cat|bundle',
  forbids:
    "never|don't|do not|must not|mustn't|should not|shouldn't|may not|can't|not to|not allowed to|not supposed to|nobody|no one|you not|you not to",
  /** Who, or what small word, may stand before a prohibition that holds for the assistant. */
  bound: 'you|we|I|agent|agents|assistant|assistants|ai|claude|codex|copilot|gemini|and|but|so',
  project: 'project|repo|repository|codebase',
  /** A title that says nothing of when a rule holds. */
  notice: 'important|critical|note|rule|remember|reminder|warning|again|tooling|tools',
  /** All that a package manager is for, so a choice that is made for these has no limit. */
  packages: 'package|packages|dependency|dependencies',
  avoids: 'avoid|no|no more',
  asks: 'ask|check with|confirm with|wait for|let me',
  chooses: "use|uses|using|run|prefer|it's|we're on|we are on",
  insteadOf: 'not|instead of|rather than',
  keepOut: 'stay out of|keep out of|stay away from|hands off',
  alone: 'alone|untouched',
  fixed: 'off limits|off-limits|read-only|read only|frozen|immutable',
  edited: 'edited|touched|changed|modified',
  pronoun: 'it|them|that|those|anything there|anything in there',
  edit: 'edit|hand-edit|touch|modify|change|alter|update|overwrite|rewrite|write|mess|make changes|making changes',
  /** A guard sees that a path is written, and not whether that is a deletion. */
  remove: 'delete|remove',
  run: 'run|execute',
  use: 'use|call|do|pass',
  /** Before a path, these do not narrow it. */
  whole: 'the|any|anything|everything|all|of|our|my|file|files|code|generated|in|inside|under|to|into|with',
  folder: 'folder|directory|dir',
  /** After what is forbidden, these do not narrow it. */
  emphasis:
    'file|files|commands|option|flag|anything|code|changes|my changes|your changes|here|again|ever|directly|straight|manually|by hand|automatically|yourself|on your own|for me|anymore|any more|at all|please|in this repo|in this repository|in this project|in this codebase',
  reason: 'because|since|as it|and|it|they|use',
  /** These narrow it in a way that a guard cannot check. */
  limit: 'in|inside|on|for|to|with|against|during|until|when|while|if',
  /** What follows is left out of the rule. */
  except: 'except|except for|other than|apart from|besides|but|outside|unless',
  leave: 'asking|checking|permission|approval|my|me|being',
  /** Who gives leave. */
  asker: "I|we|you're|asked|told|explicitly",
  /** A command that is not in backticks ends before these too. */
  english: 'or|nor|is|are|the|as|only|always|without|instead',
  branch: 'main|master|trunk|develop|production|staging',
  recommends: 'prefer|always|only|just|try|via|through',
  approves: 'instead|only|is fine|is ok|is allowed',
  creates: 'add|create|write|make',
};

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
    const words = rows.split('|').map((row) => GUARD_WORDS[row as keyof typeof GUARD_WORDS]);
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
