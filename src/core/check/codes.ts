export type Severity = 'error' | 'warning' | 'info';

interface Rule {
  /** The usual severity. One finding may be milder, and the config overrides both. */
  readonly severity: Severity;
  readonly summary: string;
  /** `claim`: the repository contradicts a line. `file`: it is about the file as a whole, not about one line. */
  readonly about: 'claim' | 'line' | 'file';
}

/** Every diagnostic, for the editor and the command line alike. Scripts rely on the codes, so they never change. */
export const CODES = {
  'dead-path': { severity: 'warning', about: 'claim', summary: 'A path or link leads to something that is gone.' },
  'dead-script': {
    severity: 'warning',
    about: 'claim',
    summary: 'A script, target, recipe, subcommand or flag does not exist.',
  },
  'dead-ref': {
    severity: 'warning',
    about: 'claim',
    summary: 'A branch, tag, commit, dependency or name in the code is gone, or a branch called open is merged.',
  },
  'wrong-fact': {
    severity: 'warning',
    about: 'claim',
    summary: 'A version, setting, port, constant, callsign or sum is contradicted.',
  },
  stale: {
    severity: 'warning',
    about: 'file',
    summary: 'The file is past its age limit, or the project has moved on.',
  },
  'unclear-date': {
    severity: 'warning',
    about: 'line',
    summary: "The file's date is ambiguous, impossible or at odds with git.",
  },
  'missing-section': { severity: 'warning', about: 'file', summary: 'A handshake lacks a section of its type.' },
  'over-budget': { severity: 'warning', about: 'file', summary: 'A crew handshake is longer than its budget.' },
  secret: {
    severity: 'error',
    about: 'line',
    summary: 'A key, token or password is in the file.',
  },
  'hidden-text': {
    severity: 'warning',
    about: 'line',
    summary: 'Invisible characters or a comment within a line tell a model what a reader does not see.',
  },
  'internal-leak': {
    severity: 'error',
    about: 'line',
    summary: 'A customer handshake or an Instance names something internal.',
  },
  'merge-conflict': { severity: 'error', about: 'line', summary: "Git's conflict markers are in the file." },
  frontmatter: {
    severity: 'error',
    about: 'line',
    summary: 'The frontmatter cannot be read, or is in a newer format.',
  },
  structure: {
    severity: 'warning',
    about: 'line',
    summary: 'A fence, comment or generated block is left open, or one fence wraps the file.',
  },
  schema: { severity: 'error', about: 'line', summary: 'A field of the frontmatter is wrong, missing or expired.' },
  config: { severity: 'error', about: 'line', summary: 'A setting in the config is not valid.' },
  unreadable: { severity: 'error', about: 'file', summary: 'The file is binary, too large or outside the project.' },
} as const satisfies Record<string, Rule>;

export type Code = keyof typeof CODES;

export function isCode(word: string): word is Code {
  return Object.hasOwn(CODES, word);
}
