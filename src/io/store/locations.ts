/**
 * Whose folder holds a kind of state.
 * - `git`: `handshake/` in git's common folder. Without git, or where a sandbox makes `.git` read-only, the local folder.
 * - `local`: the local folder, `.handshake/local/`.
 * - `home`: the user's private folder.
 * - `editor`: the editor's private storage.
 */
export type Scope = 'git' | 'local' | 'home' | 'editor';

export interface Kind {
  readonly scope: Scope;
  /**
   * Inside the scope's folder. `{project}` is the same in all worktrees of a project, `{worktree}` is one worktree's,
   * `{key}` is a digest of any text, and `{name}` is a name as it is.
   */
  readonly path: string;
  /** For the manual. */
  readonly holds: string;
  /** Its path in the local folder when `.git` is read-only, if that is not `path`. */
  readonly fallback?: string;
  /** The newest format that this release knows. Default: 1. An added field does not raise it. */
  readonly version?: number;
  /** The field that holds the format. Default: `version`. */
  readonly versionField?: 'v';
  /** Writes are not synced to disk: a hook cannot wait for that, and a power cut may take the last one. */
  readonly unsynced?: true;
}

const HOOK_STATE = { scope: 'git', versionField: 'v', unsynced: true } as const;

/** Every kind of state that Handshake keeps. The table in docs/privacy.md is generated from it. */
export const LOCATIONS = {
  journal: {
    scope: 'git',
    path: 'journal/{worktree}.jsonl',
    fallback: 'spool.jsonl',
    versionField: 'v',
    holds: 'Notes and closes',
  },
  checkpoint: {
    scope: 'git',
    path: 'journal/{worktree}.jsonl.sum',
    versionField: 'v',
    holds: 'What the journal adds up to',
  },
  continuation: { scope: 'git', path: 'notes/{worktree}/{name}.md', holds: 'Continuation notes that wait' },
  deliveredContinuation: { scope: 'git', path: 'notes/archive/{name}.md', holds: 'Continuation notes once read' },
  record: {
    scope: 'git',
    path: 'record/{project}/{key}.jsonl',
    unsynced: true,
    holds: 'One session: its requests, replies, commands and edits, and what it was told',
  },
  live: {
    scope: 'git',
    path: 'record/{project}/live/{key}.json',
    unsynced: true,
    holds: 'What the log of a recent session adds up to',
  },
  owners: {
    scope: 'git',
    path: 'record/{project}/owners.log',
    unsynced: true,
    holds: 'A digest of each request, so that a fork repeats none and brings no forgotten one back',
  },
  barred: {
    scope: 'git',
    path: 'record/{project}/barred.json',
    holds:
      'When capture was paused or something forgotten, how long sessions are kept, and a digest of each text that you had forgotten',
  },
  migrated: { scope: 'git', path: 'record/{project}/migrated.json', holds: 'When older formats were taken over' },
  index: {
    scope: 'git',
    path: 'index/{project}/{name}',
    unsynced: true,
    holds: 'Views of the record: threads, lessons, lines and search. They are rebuilt when lost',
  },
  steps: { scope: 'git', path: 'steps/{project}/{key}.json', holds: 'The steps that a chat holds back' },
  personalRules: { scope: 'git', path: 'rules/{project}/personal.json', holds: 'Your own rules for this project' },
  compiledGuards: {
    scope: 'git',
    path: 'rules/{project}/{worktree}.cache.json',
    unsynced: true,
    holds: 'A cache of the guards, in the form that a hook applies',
  },
  guardCounts: {
    scope: 'git',
    path: 'rules/{project}/counts.json',
    unsynced: true,
    holds: 'How often each guard has fired',
  },
  lessonDecisions: {
    scope: 'git',
    path: 'lessons/{project}.json',
    holds: 'The ids of the lessons that you pinned or dropped',
  },
  reviewDecisions: {
    scope: 'git',
    path: 'review/{project}.json',
    holds: 'The ids of the proposals that you were offered, accepted or dismissed',
  },
  verdicts: {
    scope: 'git',
    path: 'evidence/{worktree}/{name}.json',
    unsynced: true,
    holds: 'A cache of what `check` found',
  },
  delivery: {
    ...HOOK_STATE,
    path: 'agents/{worktree}/boot-{key}.json',
    fallback: 'agents/boot-{key}.json',
    holds: 'When an assistant last got the boot context',
  },
  welcome: { scope: 'git', path: 'welcome.json', holds: 'Whether you were told of the private handshake' },
  hookFailures: {
    ...HOOK_STATE,
    path: 'agents/{worktree}/failures.json',
    fallback: 'agents/failures.json',
    holds: 'Why hooks failed, for `doctor`',
  },
  connections: {
    ...HOOK_STATE,
    path: 'agents/{worktree}/connections.json',
    fallback: 'agents/connections.json',
    holds: 'How settings files stood before `connect`',
  },

  lock: { scope: 'local', path: 'lock', holds: 'The lock, while a handshake is written' },
  staged: { scope: 'local', path: 'tmp/{name}', holds: 'The new text of a handshake, until it is in place' },
  cache: { scope: 'local', path: '{name}.cache.json', unsynced: true, holds: 'Answers from git, and verdicts' },
  metrics: { scope: 'local', path: 'metrics.json', holds: "The metrics' last values" },
  schedule: { scope: 'local', path: 'schedule.json', holds: 'When each job last ran' },
  staleness: { scope: 'local', path: 'STALENESS.md', holds: 'The staleness report' },
  brief: { scope: 'local', path: 'CAPTAIN_BRIEF.md', holds: 'The brief' },
  bookmark: { scope: 'local', path: 'brief.json', holds: 'How far you have read the brief' },

  userRules: { scope: 'home', path: 'rules.json', holds: 'Your own rules for every project' },
  profile: { scope: 'home', path: 'user_profile.json', holds: 'Your [profile](profile.md)' },
  profileLedger: { scope: 'home', path: 'profile_state.json', holds: 'What the profile has heard and changed' },
  conventionRun: { scope: 'home', path: 'convention/runs/{key}.json', holds: 'Convention runs that are under way' },
  conventionRecord: { scope: 'home', path: 'convention/records/{name}.json', holds: 'Records of Convention runs' },
  modemx: {
    scope: 'home',
    path: 'modemx/state/{key}.json',
    holds: 'MODEMX messages and sessions, with a `.log` beside it',
  },
  launcher: {
    scope: 'home',
    path: 'bin/launcher.json',
    versionField: 'v',
    holds: 'Which copy of Handshake the hooks start',
  },
  editorSteps: {
    scope: 'editor',
    path: '{key}.json',
    holds: 'The steps that a chat holds back in a window without a folder',
  },
  approvals: { scope: 'home', path: 'trust.json', holds: 'The metrics that you approved' },
  docks: { scope: 'home', path: 'docks.json', holds: "Each docked assistant's level and role" },
  userConnections: {
    scope: 'home',
    path: 'connections.json',
    holds: 'How your own settings stood before `connect --user`',
  },
} as const satisfies Record<string, Kind>;

export type KindName = keyof typeof LOCATIONS;
