import type { Code } from './codes';

/** What to do about each diagnostic, for places that show a rule without one of its findings. */
export const HELP: Readonly<Record<Code, string>> = {
  'dead-path': 'Correct the path or remove the line. `handshake check --fix` follows a rename that git proves.',
  'dead-script': 'Name a command that the project has today, or remove the line.',
  'dead-ref': 'Correct the name, or remove the line if the work that it describes is over.',
  'wrong-fact': 'Replace the value with the one that the finding quotes from the repository.',
  stale:
    'Read the file against the project, and correct what has changed. Then update its date, or commit it if it has none.',
  'unclear-date': 'Write the date as YYYY-MM-DD.',
  'missing-section': 'Add the section. `handshake check --fix` adds an empty one.',
  'over-budget': 'Run `handshake compress`, which moves old entries to the archive, or raise `budget.lines`.',
  secret: 'Remove it from the file, and revoke it if it was ever committed.',
  'hidden-text': 'Remove the invisible characters, which a model reads and a reviewer does not see.',
  'internal-leak': 'Remove the internal name before the file goes to anyone outside the team.',
  'merge-conflict': 'Resolve the conflict. `handshake check --fix` merges lists by item.',
  frontmatter: 'Correct the YAML between the `---` lines, or update Handshake if the format is newer.',
  structure: 'Close the fence, comment or block, so that the rest of the file is read as Markdown.',
  schema: 'Correct the field as the finding says.',
  config: 'Correct the setting in .handshake/config.yaml as the finding says.',
  unreadable: 'Replace it with a text file inside the project, or list it under `check.ignore`.',
};
