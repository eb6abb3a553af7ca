import { join } from 'node:path';
import { toDiagnostics } from '../../core/check/diagnostic';
import { finding } from '../../core/check/finding';
import { withSeverities } from '../../core/check/shown';
import { importsOf } from '../../core/claims/imports';
import { isConfigPath } from '../../core/config/model';
import { assistantFileKind, kindByName } from '../../core/document/classify';
import type { Document, DocumentKind } from '../../core/document/model';
import { explain, type HandshakeError } from '../../core/errors';
import { Lines } from '../../core/text/lines';
import { findSecrets } from '../../core/text/secrets';
import { count } from '../../core/text/words';
import { peekProjectFile } from '../../io/files';
import { tryLoadDocument } from '../../io/project';
import type { Context } from '../operation';
import type { Examined, FileExaminer } from './examiner';
import { Remembered, type Result, tallyOf } from './remembered';
import { realPath, type Target } from './targets';

interface Options {
  readonly fix?: boolean;
  readonly since?: string;
}

export interface Outcome extends Result {
  readonly target: Target;
  readonly kind: DocumentKind | 'config';
  readonly fixed: readonly { code: string; title: string }[];
}

/** All files are judged at the same time, so that each question goes to git once for all of them. */
export async function checkFiles(found: AsyncIterable<Target>, options: Options, context: Context): Promise<Outcome[]> {
  const opening = new Map<FileExaminer, Promise<Remembered>>();
  const targets: Target[] = [];
  for await (const target of found) {
    context.signal?.throwIfAborted();
    const { checker } = target;
    if (!opening.has(checker)) opening.set(checker, Remembered.open(checker.project));
    targets.push(target);
  }
  const files = await withImported(targets);
  const memories = new Map<FileExaminer, Remembered>();
  for (const [checker, memory] of opening) {
    checker.facts.freeze();
    if (options.since === undefined) memories.set(checker, await memory);
  }

  let done = 0;
  const show = () => context.progress?.(`Checking against git's history: ${done} of ${count(files.length, 'file')}`);
  show();
  const checking = files.map(async ({ target, text }): Promise<Outcome> => {
    const memory = memories.get(target.checker);
    const earlier = text === undefined ? undefined : memory?.get(target.path, text);
    const outcome = earlier
      ? { ...earlier, target, kind: 'context' as const, fixed: [] }
      : await checkFile(target, options, memory);
    done++;
    show();
    return outcome;
  });
  const outcomes = await Promise.all(checking).finally(() => context.progress?.(''));
  context.signal?.throwIfAborted();
  for (const { facts } of opening.keys()) facts.save();
  for (const [{ facts }, memory] of memories) memory.save(facts.basis());

  for (const [index, { target, diagnostics }] of options.fix ? outcomes.entries() : [])
    if (diagnostics.some(({ fix }) => fix !== undefined)) outcomes[index] = await fixAndCheck(target, options, context);
  return outcomes;
}

/** The targets with their texts, then the files that they load with `@path`, and what those load in turn. */
async function withImported(targets: readonly Target[]) {
  const open = (target: Target) => ({ target, text: peekProjectFile(target.checker.project.root, target.path) });
  const realOf = ({ project }: FileExaminer, path: string) => realPath(join(project.root, path));
  const files = targets.map(open);
  let seen: Set<string | undefined> | undefined;
  for (const { target, text = '' } of files) {
    const { checker, named } = target;
    for (const places of named ? [] : importsOf(target.path, text)) {
      seen ??= new Set(targets.map((each) => realOf(each.checker, each.path)));
      const path = places.find((each) => realOf(checker, each));
      if (path === undefined || seen.has(realOf(checker, path)) || (await checker.ignores(path))) continue;
      seen.add(realOf(checker, path));
      const file = open({ checker, path, named: false, isImported: true });
      if (file.text !== undefined) files.push(file);
    }
  }
  return files;
}

async function checkFile(target: Target, options: Options, memory?: Remembered): Promise<Outcome> {
  const { checker, path } = target;
  // Its claims will need the list of files, which git can make while the text is being parsed.
  if (kindByName(path) !== 'other') checker.facts.prepare();
  const { loaded, error } = tryLoadDocument(checker.project, path);
  if (!loaded) return unreadable(target, error ?? explain({ code: 'ENOENT' }, path));
  const { document } = loaded;
  const { kind, findings, claims, age, ...examined } = await examine(target, document, options);
  const secrets = isConfigPath(path) ? findSecrets(document.text) : examined.secrets;
  const result = { diagnostics: toDiagnostics(findings, { ...document, secrets }), tally: tallyOf(claims) };
  // A handshake's findings also rest on the journal, and a file that is only checked when named must not be listed later.
  if (kind === 'context' && kindByName(path) !== 'crew')
    memory?.set(path, document.text, result, age?.freshness.updated.getTime());
  return { ...result, target, kind: isConfigPath(path) ? 'config' : kind, fixed: [] };
}

async function examine(target: Target, document: Document, { since }: Options): Promise<Examined> {
  const examined = await target.checker.examine(target.path, document, { isWanted: target.named || target.isImported });
  return since === undefined ? examined : (await import('./since')).causedSince(target, examined, since);
}

async function fixAndCheck(target: Target, options: Options, context: Context): Promise<Outcome> {
  const { fixFile } = await import('./fix');
  const findingsIn = async (draft: Document) => (await examine(target, draft, options)).findings;
  const { loaded } = tryLoadDocument(target.checker.project, target.path);
  const fixed = loaded ? (await fixFile(target.checker, loaded, context, findingsIn)).fixed : [];
  return { ...(await checkFile(target, options)), fixed };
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
