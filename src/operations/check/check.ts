import { join } from 'node:path';
import { type Diagnostic, toDiagnostics } from '../../core/check/diagnostic';
import { finding } from '../../core/check/finding';
import { withSeverities } from '../../core/check/shown';
import { importsOf } from '../../core/claims/imports';
import type { Verdict } from '../../core/claims/model';
import { isConfigPath } from '../../core/config/model';
import { assistantFileKind, kindByName } from '../../core/document/classify';
import type { DocumentKind } from '../../core/document/model';
import { explain, type HandshakeError } from '../../core/errors';
import { Lines } from '../../core/text/lines';
import { findSecrets } from '../../core/text/secrets';
import { count } from '../../core/text/words';
import { isInside, relativePath } from '../../io/files';
import { type Loaded, tryLoadDocument } from '../../io/project';
import type { Context } from '../operation';
import type { Examined, FileExaminer } from './examiner';
import { Projects, realFolder } from './projects';
import { Remembered, type Tally, tallyOf } from './remembered';
import { findTargets, realPath, type Target } from './targets';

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
  const targets = findTargets(checkers, cwd, input.paths?.length ? input.paths : [root]);
  const outcomes = await checkAll(targets, input, context).finally(() => context.progress?.(''));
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
  const total = (of: (tally: Tally) => number) => outcomes.reduce((sum, { tally }) => sum + of(tally), 0);
  const fails = ({ code, severity }: Diagnostic) =>
    severity === 'error' || (severity === 'warning' && (code !== 'stale' || input.strict === true));
  return {
    files,
    fixed: outcomes.flatMap(({ target, fixed }) => fixed.map((entry) => ({ path: pathOf(target), ...entry }))),
    claims: {
      match: total((it) => it.match),
      mismatch: total((it) => it.mismatches.length),
      unknown: total((it) => it.unknown),
    },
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
  readonly tally: Tally;
  readonly fixed: readonly { code: string; title: string }[];
}

type Opened = ReturnType<typeof tryLoadDocument> & { readonly target: Target };

/** All files are judged at the same time, so that each question goes to git once for all of them. */
async function checkAll(targets: AsyncIterable<Target>, input: CheckInput, context: Context): Promise<Outcome[]> {
  const memories = new Map<FileExaminer, Promise<Remembered>>();
  const files: Opened[] = [];
  for await (const target of targets) {
    context.signal?.throwIfAborted();
    context.progress?.(`Reading ${count(files.length + 1, 'file')}`);
    const { checker, path } = target;
    if (!memories.has(checker)) {
      checker.facts.freeze();
      memories.set(checker, Remembered.open(checker.project));
    }
    files.push({ target, ...tryLoadDocument(checker.project, path) });
  }
  await addImported(files);
  await Promise.all(memories.values());

  let done = 0;
  const show = () => context.progress?.(`Checking against git's history: ${done} of ${count(files.length, 'file')}`);
  show();
  const outcomes = await Promise.all(
    files.map(async (file) => {
      const outcome = await checkFile(file, input, await memories.get(file.target.checker));
      done++;
      show();
      return outcome;
    }),
  );
  context.progress?.('');
  for (const [{ facts }, memory] of memories) {
    facts.save();
    (await memory).save(facts.basis());
  }
  for (const [index, { target, loaded }] of input.fix ? files.entries() : []) {
    if (loaded && outcomes[index]?.diagnostics.some(({ fix }) => fix !== undefined))
      outcomes[index] = await fixAndCheck(target, loaded, input, context);
  }
  return outcomes;
}

/** Adds the files that those in the list load with `@path`, and what they load in turn. */
async function addImported(files: Opened[]): Promise<void> {
  const realOf = ({ project }: FileExaminer, path: string) => realPath(join(project.root, path));
  const seen = new Set(files.map(({ target }) => realOf(target.checker, target.path)));
  for (const { target, loaded } of files) {
    const { checker, named } = target;
    for (const places of loaded && !named ? importsOf(target.path, loaded.document) : []) {
      const path = places.find((each) => realOf(checker, each));
      if (path === undefined || seen.has(realOf(checker, path)) || (await checker.ignores(path))) continue;
      seen.add(realOf(checker, path));
      const opened = tryLoadDocument(checker.project, path);
      if (opened.loaded) files.push({ target: { checker, path, named: false, isImported: true }, ...opened });
    }
  }
}

async function checkFile({ target, loaded, error }: Opened, input: CheckInput, memory?: Remembered): Promise<Outcome> {
  const { path } = target;
  if (!loaded) return unreadable(target, error ?? explain({ code: 'ENOENT' }, path));
  const { document } = loaded;
  const earlier = memory?.get(path, document.text);
  const examined = await examine(target, document, input, earlier);
  const tally = earlier ?? tallyOf(examined.claims);
  if (!earlier && examined.kind !== 'other') memory?.set(path, document.text, tally);
  const secrets = isConfigPath(path) ? findSecrets(document.text) : examined.secrets;
  return {
    target,
    fixed: [],
    kind: isConfigPath(path) ? 'config' : examined.kind,
    diagnostics: toDiagnostics(examined.findings, { ...document, secrets }),
    tally,
  };
}

async function examine(
  target: Target,
  document: Loaded['document'],
  { since }: CheckInput,
  earlier?: Tally,
): Promise<Examined> {
  const isWanted = target.named || target.isImported;
  const examined = await target.checker.examine(target.path, document, { isWanted, claims: earlier?.mismatches });
  return since === undefined ? examined : (await import('./since')).causedSince(target, examined, since);
}

async function fixAndCheck(target: Target, file: Loaded, input: CheckInput, context: Context): Promise<Outcome> {
  const { fixFile } = await import('./fix');
  const findingsIn = async (draft: Loaded['document']) => (await examine(target, draft, input)).findings;
  const { fixed, document } = await fixFile(target.checker, file, context, findingsIn);
  return { ...(await checkFile({ target, loaded: { ...file, document } }, input)), fixed };
}

/** One file that cannot be read must not hide the findings in the others, unless the user asked for that very file. */
function unreadable(target: Target, error: HandshakeError): Outcome {
  if (target.named) throw error;
  const kind = assistantFileKind(target.path) ? 'context' : kindByName(target.path);
  const found = finding('unreadable', { start: 0, end: 0 }, `${error.problem} ${error.remedy}`, {
    // Sharing one instruction file among projects by a link is a choice, not a fault.
    severity: error.code === 'outside-project' && kind === 'context' ? 'info' : 'error',
  });
  const source = { text: '', lines: new Lines(''), secrets: [] };
  const diagnostics = toDiagnostics(withSeverities([found], target.checker.project.config), source);
  return {
    target,
    kind: isConfigPath(target.path) ? 'config' : kind,
    diagnostics,
    tally: tallyOf([]),
    fixed: [],
  };
}

function isWorthListing({ target, kind, diagnostics }: Outcome): boolean {
  if (target.named || diagnostics.length > 0) return true;
  return kind !== 'config' && (kind !== 'other' || kindByName(target.path) === 'crew');
}

function notesOn(outcomes: readonly Outcome[]): string[] {
  const withClaims = outcomes.filter(({ tally }) => tally.match + tally.unknown + tally.mismatches.length > 0);
  const late = outcomes.reduce((sum, { tally }) => sum + tally.late, 0);
  return [
    ...new Set(withClaims.flatMap(({ target }) => target.checker.facts.caveat() ?? [])),
    ...(late > 0 ? [`Git gave no answer for ${count(late, 'claim')}, left as unknown.`] : []),
  ];
}
