import picomatch from 'picomatch';
import { guardedRules } from '../../core/rules/config';
import { type GuardAction, listOf, type Rule, ruleId } from '../../core/rules/guard';
import { programOf } from '../../core/rules/match';
import { openProject } from '../../io/project';
import { personalRules } from '../../io/rules/personal';
import type { Context } from '../operation';

/** A guard in the form that the pre-tool hook keeps, which needs no parser or library to apply. */
export interface CompiledGuard {
  readonly id: string;
  readonly text: string;
  readonly action: GuardAction;
  /** `rule list` shows it. Only the guard of the config itself is not. */
  readonly listed: boolean;
  /** For each glob: a regular expression over paths from the root, and the folder that holds all its matches. */
  readonly edits: readonly { readonly pattern: string; readonly base: string }[];
  readonly runs: readonly string[];
  /** A command line that holds none of these meets none of `runs`. */
  readonly programs: readonly string[];
  readonly branch?: string;
}

/** Matching slows down steeply with each further wildcard. */
const MOST_WILDCARDS = 6;

/** Without it, a model could edit its way past any other guard. */
const OWN_CONFIG: Rule = {
  text: "The guards in .handshake/config.yaml are the user's to change.",
  guard: { edit: '.handshake/config.y*ml', action: 'ask' },
};

/** The project's guards and the user's own. One that is broken is reported and left out. */
export async function compileGuards(context: Context): Promise<CompiledGuard[]> {
  const project = await openProject(context.cwd, context);
  if (project.configError) context.warn(project.configError.message);
  const shared = guardedRules(project.config);
  return [...shared, ...(shared.length > 0 ? [OWN_CONFIG] : []), ...personalRules(project)].flatMap((rule) => {
    try {
      return compileGuard(rule) ?? [];
    } catch (error) {
      context.warn(
        `The guard of "${rule.text}" is left out: ${error instanceof Error ? error.message : String(error)}`,
      );
      return [];
    }
  });
}

/** Throws for a glob that cannot be used. */
export function compileGuard({ text, guard }: Rule): CompiledGuard | undefined {
  if (!guard) return undefined;
  const runs = listOf(guard.run);
  const edits = listOf(guard.edit).map(compileGlob);
  return {
    id: ruleId(text),
    text,
    action: guard.action,
    listed: guard !== OWN_CONFIG.guard,
    edits,
    runs,
    programs: runs.map(programOf),
    branch: guard.branch,
  };
}

function compileGlob(given: string) {
  const path = given
    .normalize()
    .trim()
    .replace(/\\(?![()[\]{}*?])/g, '/')
    .replace(/(?<=.)\/(?:\*\*)?$/, '');
  if ((path.match(/\*+/g)?.length ?? 0) > MOST_WILDCARDS)
    throw new Error(`${given} has more than ${MOST_WILDCARDS} wildcards.`);
  const isAnchored = /[/\\]/.test(given.trim().replace(/[/\\]$/, ''));
  // Parentheses name folders in some web frameworks, and must not be read as a group.
  const glob = (isAnchored ? path.replace(/^\.?\//, '') : `**/${path}`).replace(
    /(?<![\\!?*+@])\(([^()|]*)\)/g,
    '\\($1\\)',
  );
  const { source } = picomatch.makeRe(glob, { dot: true, windows: false });
  return { pattern: source, base: picomatch.scan(glob, { unescape: true }).base };
}
