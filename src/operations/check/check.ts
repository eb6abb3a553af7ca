import { join } from 'node:path';
import type { Diagnostic } from '../../core/check/diagnostic';
import type { Verdict } from '../../core/claims/model';
import { kindByName } from '../../core/document/classify';
import type { DocumentKind } from '../../core/document/model';
import { count } from '../../core/text/words';
import { isInside, relativePath } from '../../io/files';
import { gitFault } from '../../io/git';
import type { Context } from '../operation';
import { checkFiles, type Outcome } from './files';
import { Projects, realFolder } from './projects';
import { findTargets, type Target } from './targets';

export interface CheckInput {
  readonly paths?: readonly string[];
  readonly fix?: boolean;
  readonly since?: string;
  readonly strict?: boolean;
}

export interface CheckedFile {
  /** From the report's root; absolute for a file outside it. */
  readonly path: string;
  readonly kind: DocumentKind | 'config';
  readonly diagnostics: readonly Diagnostic[];
}

export interface Report {
  readonly files: readonly CheckedFile[];
  readonly fixed: readonly { readonly path: string; readonly code: string; readonly title: string }[];
  /** How many claims got each verdict. */
  readonly claims: Readonly<Record<Verdict['kind'], number>>;
  /** What limits the result, such as a shallow clone. */
  readonly notes: readonly string[];
  readonly failed: boolean;
  readonly since?: string;
  readonly root: string;
  readonly repository?: string;
  readonly cwd: string;
}

/** The diagnostics of a project, or of the named files and folders. Without `fix` it writes only its caches. */
export async function check(input: CheckInput, context: Context): Promise<Report> {
  const cwd = realFolder(context.cwd);
  const checkers = new Projects(context, [cwd]);
  const { project } = await checkers.at(cwd);
  const { root, repository } = project;
  const unusable = await gitFault(project);
  if (unusable && input.since !== undefined) throw unusable;
  const targets = findTargets(checkers, cwd, input.paths?.length ? input.paths : [root]);
  const outcomes = await checkFiles(targets, input, context);
  // A mistyped ref must not pass as a clean branch only because there was no file to compare.
  if (input.since !== undefined && outcomes.length === 0)
    await (await import('./since')).branchPoint(project, input.since);
  if (project.configError && !outcomes.some(({ kind }) => kind === 'config')) context.warn(project.configError.message);

  const pathOf = ({ checker, path }: Target) => {
    const absolute = join(checker.project.root, path);
    return isInside(root, absolute) ? relativePath(root, absolute) : absolute;
  };
  const files = outcomes
    .filter(isWorthListing)
    .map(({ target, kind, diagnostics }) => ({ path: pathOf(target), kind, diagnostics }));
  const total = (kind: Verdict['kind']) => outcomes.reduce((sum, { tally }) => sum + tally[kind], 0);
  const fails = ({ code, severity }: Diagnostic) =>
    severity === 'error' || (severity === 'warning' && (code !== 'stale' || input.strict === true));
  return {
    files,
    fixed: outcomes.flatMap(({ target, fixed }) => fixed.map((entry) => ({ path: pathOf(target), ...entry }))),
    claims: { match: total('match'), mismatch: total('mismatch'), unknown: total('unknown') },
    notes: unusable ? [`${unusable.problem} ${unusable.remedy}`] : notesOn(outcomes),
    failed: unusable !== undefined || files.some(({ diagnostics }) => diagnostics.some(fails)),
    since: input.since,
    root,
    repository: repository?.root,
    cwd,
  };
}

function isWorthListing({ target, kind, diagnostics }: Outcome): boolean {
  if (target.named || diagnostics.length > 0) return true;
  return kind !== 'config' && (kind !== 'other' || kindByName(target.path) === 'crew');
}

function notesOn(outcomes: readonly Outcome[]): string[] {
  const withClaims = outcomes.filter(({ tally }) => tally.match + tally.unknown + tally.mismatch > 0);
  const late = outcomes.reduce((sum, { tally }) => sum + tally.late, 0);
  return [
    ...new Set(withClaims.flatMap(({ target }) => target.checker.facts.caveat() ?? [])),
    ...(late > 0 ? [`Git gave no answer for ${count(late, 'claim')}, left as unknown.`] : []),
  ];
}
