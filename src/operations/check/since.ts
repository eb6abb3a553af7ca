import { CODES } from '../../core/check/codes';
import { diagnose } from '../../core/check/diagnose';
import type { Finding } from '../../core/check/finding';
import { parseDocument } from '../../core/document/parse';
import { HandshakeError } from '../../core/errors';
import { git } from '../../io/git';
import type { Project } from '../../io/project';
import type { Examined } from './examiner';
import type { Target } from './targets';

/** Only the findings that the file did not have where the branch left `ref`. Age is no branch's doing. */
export async function causedSince(
  { checker, path, named, isImported }: Target,
  examined: Examined,
  ref: string,
): Promise<Examined> {
  const base = await branchPoint(checker.project, ref);
  if (examined.findings.length === 0) return examined;
  const [claims, text] = await Promise.all([
    checker.facts.causedSince(ref, path, examined.claims),
    git(checker.project, ['cat-file', 'blob', `${base}:./${path}`]),
  ]);
  const old = text === undefined ? undefined : parseDocument(text.replace(/^\uFEFF/, ''));
  const before = old
    ? (await checker.examineText(path, old, named || isImported)).map((found) => identity(found, old.text))
    : [];
  const isNew = (found: Finding) => {
    const index = before.indexOf(identity(found, examined.document.text));
    // Each old finding excuses one, so a second copy of a secret is still new.
    if (index >= 0) before.splice(index, 1);
    return index < 0;
  };
  const rot = diagnose({ ...examined, claims }).filter(({ code }) => CODES[code].about === 'claim');
  const others = examined.findings.filter(({ code }) => CODES[code].about !== 'claim' && !AGE.includes(code));
  return { ...examined, findings: [...rot, ...others.filter(isNew)].sort((a, b) => a.span.start - b.span.start) };
}

const AGE = ['stale', 'unclear-date'];

/** The commit at which the current branch left `ref`. */
export async function branchPoint(project: Project, ref: string): Promise<string> {
  const base = (await git(project, ['merge-base', '--end-of-options', ref, 'HEAD']))?.trim();
  if (base) return base;
  throw new HandshakeError('usage', {
    problem: project.repository
      ? `Git finds no commit that "${ref}" and HEAD have in common.`
      : `--since needs git, and ${project.root} is not in a repository.`,
    remedy: project.repository ? 'Check the name; in CI, fetch that branch and its history.' : 'Leave --since out.',
  });
}

/** What stays the same while lines move: messages give line numbers and sizes, so their digits are left out. */
function identity({ code, severity, message, span }: Finding, text: string): string {
  const flagged = CODES[code].about === 'file' ? '' : text.slice(span.start, span.end);
  return [code, severity, message.replace(/\d+/g, ''), flagged].join('\n');
}
