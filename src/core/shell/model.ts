/** Where a command line starts. Both paths are absolute. */
export interface ShellPlace {
  readonly folder: string;
  /** What `~` stands for. */
  readonly home: string;
}

/** One program with its arguments. */
export interface Call {
  /** Without its folder or `.exe`. Empty for a redirection that stands alone. */
  readonly program: string;
  readonly args: readonly string[];
  /** The programs that it is run through, such as `sudo`, `rtk`, `npx` and the `uv` of `uv run`. */
  readonly wrappers: readonly string[];
  /** The words before it that choose which copy of it runs, such as `uv run` or `pnpm --filter web exec`. */
  readonly launcher: readonly string[];
  /** Absolute, after any `cd` before it, a wrapper's folder and `git -C`. Git's `args` start at its subcommand. */
  readonly folder: string;
  /** The variables that are set for it alone, as `NAME=value`. */
  readonly variables?: readonly string[];
  /** The words of a command of PowerShell's. The other fields are of the Unix command that does the same. */
  readonly cmdlet?: readonly string[];
}

/** A call in a command line. */
export interface SimpleCommand extends Call {
  readonly flow: Flow;
  /** The absolute paths that it plainly writes, moves or deletes. They may hold the shell's wildcards. */
  readonly writes: readonly string[];
  /** Those of `writes` that it takes away with all that is in them. */
  readonly removes: readonly string[];
  /** The absolute paths in which it may change some files: what a formatter is given, or a search hands to `xargs`. */
  readonly rewrites: readonly string[];
}

/** How a command is joined to the others of its line, which says whose status and output the line has. */
export interface Flow {
  /** Commands with the same number give one status together. That of 0 is the line's. */
  readonly statement: number;
  /** Its statement succeeds only if it has run and succeeded. */
  readonly decides: boolean;
  /** What joins it to the next command, unless that runs whatever happens. */
  readonly then?: '&&' | '||' | '|';
  readonly isRedirected?: boolean;
  readonly isBackground?: boolean;
  readonly isLooped?: boolean;
}
