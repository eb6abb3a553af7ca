import { join } from 'node:path';
import { withSeverities } from '../../core/check/diagnose';
import { type Diagnostic, toDiagnostics } from '../../core/check/diagnostic';
import { finding } from '../../core/check/finding';
import type { Verdict } from '../../core/claims/model';
import { isConfigPath } from '../../core/config/model';
import { kindByName } from '../../core/document/classify';
import type { DocumentKind } from '../../core/document/model';
import { explain, type HandshakeError } from '../../core/errors';
import { Lines } from '../../core/text/lines';
import { findSecrets } from '../../core/text/secrets';
import { count } from '../../core/text/words';
import { isInside, relativePath } from '../../io/files';
import { type Loaded, tryLoadDocument } from '../../io/project';
import type { Context } from '../operation';
import type { Examined } from './examiner';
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

/** Each file starts a few git processes. */
const AT_ONCE = 8;

/** The diagnostics of a project, or of the named files and folders. Without `fix` it writes nothing. */
export async function check(input: CheckInput, context: Context): Promise<Report> {
  const cwd = realFolder(context.cwd);
  const checkers = new Projects(context, [cwd]);
  const { project } = await checkers.at(cwd);
  const { root, repository } = project;
  const outcomes = await checkAll(
    findTargets(checkers, cwd, input.paths?.length ? input.paths : [root]),
    input,
    context,
  );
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
  const verdicts = outcomes.flatMap((outcome) => outcome.verdicts);
  const total = (kind: Verdict['kind']) => verdicts.filter((verdict) => verdict.kind === kind).length;
  const fails = ({ code, severity }: Diagnostic) =>
    severity === 'error' || (severity === 'warning' && (code !== 'stale' || input.strict === true));
  return {
    files,
    fixed: outcomes.flatMap(({ target, fixed }) => fixed.map((entry) => ({ path: pathOf(target), ...entry }))),
    claims: { match: total('match'), mismatch: total('mismatch'), unknown: total('unknown') },
    notes: notesOn(outcomes),
    failed: files.some(({ diagnostics }) => diagnostics.some(fails)),
    since: input.since,
    root,
    repository: repository?.root,
    cwd,
  };
}

interface Outcome extends Omit<CheckedFile, 'path'> {
  readonly target: Target;
  readonly verdicts: readonly Verdict[];
  readonly fixed: readonly { code: string; title: string }[];
}

async function checkAll(targets: AsyncIterable<Target>, input: CheckInput, context: Context): Promise<Outcome[]> {
  const outcomes: Promise<Outcome>[] = [];
  for await (const target of targets) {
    await outcomes.at(-AT_ONCE);
    context.signal?.throwIfAborted();
    const outcome = checkFile(target, input, context);
    // A failure is thrown below, in the order of the files.
    outcome.catch(() => undefined);
    outcomes.push(outcome);
  }
  return Promise.all(outcomes);
}

async function checkFile(target: Target, input: CheckInput, context: Context): Promise<Outcome> {
  const { checker, path } = target;
  // Its claims will need the list of files, which git can make while the text is being parsed.
  if (kindByName(path) !== 'other') checker.facts.prepare();
  const { loaded, error } = tryLoadDocument(checker.project, path);
  if (!loaded) return unreadable(target, error ?? explain({ code: 'ENOENT' }, path));
  const { fixed, document } = input.fix ? await fix(target, loaded, input, context) : { ...loaded, fixed: [] };
  const examined = await examine(target, document, input);
  const secrets = isConfigPath(path) ? findSecrets(document.text) : examined.secrets;
  return {
    target,
    fixed,
    kind: isConfigPath(path) ? 'config' : examined.kind,
    diagnostics: toDiagnostics(examined.findings, { ...document, secrets }),
    verdicts: examined.claims.map(({ verdict }) => verdict),
  };
}

async function examine(target: Target, document: Loaded['document'], { since }: CheckInput): Promise<Examined> {
  const examined = await target.checker.examine(target.path, document);
  return since === undefined ? examined : (await import('./since')).causedSince(target, examined, since);
}

async function fix(target: Target, file: Loaded, input: CheckInput, context: Context) {
  const { fixFile } = await import('./fix');
  return fixFile(target.checker, file, context, async (document) => (await examine(target, document, input)).findings);
}

/** One file that cannot be read must not hide the findings in the others, unless the user asked for that very file. */
function unreadable(target: Target, error: HandshakeError): Outcome {
  if (target.named) throw error;
  const found = finding('unreadable', { start: 0, end: 0 }, `${error.problem} ${error.remedy}`, {
    // Sharing one instruction file among projects by a link is a choice, not a fault.
    severity: error.code === 'outside-project' && kindByName(target.path) === 'context' ? 'info' : 'error',
  });
  const source = { text: '', lines: new Lines(''), secrets: [] };
  const diagnostics = toDiagnostics(withSeverities([found], target.checker.project.config), source);
  return {
    target,
    kind: isConfigPath(target.path) ? 'config' : kindByName(target.path),
    diagnostics,
    verdicts: [],
    fixed: [],
  };
}

function isWorthListing({ target, kind, diagnostics }: Outcome): boolean {
  if (target.named || diagnostics.length > 0) return true;
  return kind !== 'config' && (kind !== 'other' || kindByName(target.path) === 'crew');
}

function notesOn(outcomes: readonly Outcome[]): string[] {
  const withClaims = outcomes.filter(({ verdicts }) => verdicts.length > 0);
  const late = withClaims.flatMap(({ verdicts }) => verdicts).filter((it) => it.kind === 'unknown' && it.late).length;
  return [
    ...new Set(withClaims.flatMap(({ target }) => target.checker.facts.caveat() ?? [])),
    ...(late > 0 ? [`Git took too long for ${count(late, 'claim')}, left as unknown.`] : []),
  ];
}
