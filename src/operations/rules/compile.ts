import picomatch from 'picomatch';
import { guardedRules } from '../../core/rules/config';
import { stoppedAgainstRule } from '../../core/rules/derive';
import { type GuardAction, listOf, type Rule, ruleId } from '../../core/rules/guard';
import { neededWords } from '../../core/rules/match';
import { MOST_WILDCARDS } from '../../core/shell/wildcards';
import { dropHidden } from '../../core/text/hidden';
import { flatten, shorten } from '../../core/text/words';
import { peekProjectFile } from '../../io/files';
import { configPath, openProject, type Project } from '../../io/project';
import { missingBranches } from '../../io/rules/branches';
import { personalRules } from '../../io/rules/personal';
import type { Context } from '../operation';

export interface Compiled {
  readonly guards: readonly CompiledGuard[];
  /** A sentence for each guard that does not hold as its rule says. */
  readonly faults: readonly string[];
}

/** A guard in the form that the pre-tool hook keeps, which needs no parser or library to apply. */
export interface CompiledGuard {
  readonly id: string;
  /** As a model may be shown it. */
  readonly text: string;
  readonly action: GuardAction;
  readonly personal: boolean;
  /** `rule list` shows it. Only the guard of the config itself is not. */
  readonly listed: boolean;
  readonly edits: readonly CompiledGlob[];
  readonly spared: readonly CompiledGlob[];
  readonly existing?: boolean;
  readonly run: readonly string[];
  readonly except: readonly string[];
  /** A command line that meets one of `run` holds all the words of one of these. */
  readonly needs: readonly (readonly string[])[];
  readonly branches: readonly string[];
}

/** A regular expression over paths from the root, and the folder that holds all its matches. */
export interface CompiledGlob {
  readonly pattern: string;
  /** What every path that it matches begins and ends with. */
  readonly base: string;
  readonly ending: string;
}

/** Without it, a model could edit its way past any other guard. */
const OWN_CONFIG: Rule = {
  text: "The guards in .handshake/config.yaml are the user's to change.",
  guard: { edit: ['.handshake/config.y*ml', '.git/handshake/private/**'], action: 'ask' },
};

/** The project's guards and the user's own. One that is broken is reported and left out. */
export async function compileGuards(context: Context): Promise<Compiled> {
  const project = await openProject(context.cwd, context);
  const { guards, faults } = guardsIn(project);
  const isAboutGuards =
    project.configError && /guard/i.test(peekProjectFile(project.root, configPath(project.root)) ?? 'guard');
  const inConfig = isAboutGuards
    ? [`${project.configError.problem} A guard may not hold until that is corrected.`]
    : [];
  return { guards, faults: [...inConfig, ...faults] };
}

/** What is wrong with the guards that the config and the personal rules hold. */
export function guardFaults(project: Project): string[] {
  const { guards, faults } = guardsIn(project);
  return [...faults, ...missingBranches(project, guards)];
}

function guardsIn(project: Project): Compiled {
  const shared = guardedRules(project.config);
  const personal = personalRules(project);
  const faults: string[] = [];
  const guards = [...shared, ...(shared.length > 0 ? [OWN_CONFIG] : []), ...personal].flatMap((rule) => {
    const report = (fault: string) => faults.push(`The guard of "${shown(rule)}" ${flatten(fault)}`);
    try {
      const compiled = compileGuard(rule, personal.includes(rule));
      const wanted = rule.guard && stoppedAgainstRule(rule.text, rule.guard);
      if (wanted) report(`stops \`${wanted}\`, which that rule does not forbid. Add the rule again to mend it.`);
      const line = compiled?.run.find((run) => /[|;&<>]/.test(run));
      if (line) report(`never meets \`${line}\`: give each command on its own, with no pipe or redirection.`);
      return compiled ?? [];
    } catch (error) {
      report(`is left out: ${error instanceof Error ? error.message : String(error)}`);
      return [];
    }
  });
  return { guards, faults };
}

/** Throws for a glob that cannot be used. */
export function compileGuard({ text, guard }: Rule, personal = false): CompiledGuard | undefined {
  if (!guard) return undefined;
  const [run, except] = [listOf(guard.run), listOf(guard.except)];
  return {
    id: ruleId(text),
    text: shown({ text }),
    action: guard.action,
    personal,
    listed: guard !== OWN_CONFIG.guard,
    edits: listOf(guard.edit).map(compileGlob),
    spared: guard.edit ? except.map(compileGlob) : [],
    existing: guard.existing,
    run,
    except,
    needs: run.map(neededWords),
    branches: listOf(guard.branch),
  };
}

function shown({ text }: Rule): string {
  return shorten(flatten(dropHidden(text)), 400);
}

function compileGlob(given: string): CompiledGlob {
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
  const { base } = picomatch.scan(glob, { unescape: true });
  return { pattern: source, base, ending: /^[^!|]*\*([\w.-]+)$/.exec(glob)?.[1] ?? '' };
}
