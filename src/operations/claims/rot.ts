import type { Judged } from '../../core/claims/model';
import { isRecord } from '../../core/data';
import type { Rot } from '../../core/session/boot-parts';
import { shortHash } from '../../core/text/hash';
import { gitAsker } from '../../io/evidence/answers';
import { stillHolds } from '../../io/evidence/basis';
import { readKept, verdictsKey, writeKept } from '../../io/evidence/kept';
import type { Loaded, Project } from '../../io/project';

/** Milliseconds. A session is waiting. */
const BUDGET = 2500;

/** The claims in a file that the repository contradicts. Claims that there was no time for count as unknown. */
export async function findRot(project: Project, file: Pick<Loaded, 'path' | 'document'>): Promise<Rot[]> {
  const name = `rot-${shortHash(file.path)}`;
  const key = verdictsKey(project)?.concat(shortHash(file.document.text));
  const stored = key === undefined ? undefined : readKept(project, name);
  if (isRecord(stored) && stored.key === key && isRot(stored.rot)) {
    if (await stillHolds(stored.basis, project.root, gitAsker(project, performance.now() + BUDGET))) return stored.rot;
  }
  const facts = new (await import('./judge')).ClaimJudge(project, BUDGET);
  const claims = await facts.judgeDocument(file.path, file.document);
  const rot = claims.some(({ verdict }) => verdict.kind === 'mismatch')
    ? await rotOf(claims, project, file.document)
    : [];
  if (project.preview) return rot;
  facts.save();
  const isComplete = !claims.some(({ verdict }) => verdict.kind === 'unknown' && verdict.late);
  if (key !== undefined && isComplete) writeKept(project, name, { key, basis: facts.basis(), rot });
  return rot;
}

/** The very findings that `check` reports for these claims. */
async function rotOf(claims: readonly Judged[], { config }: Project, document: Loaded['document']): Promise<Rot[]> {
  const [{ claimFindings }, { asShown }, { findSecrets }] = await Promise.all([
    import('../../core/check/claims'),
    import('../../core/check/shown'),
    import('../../core/text/secrets'),
  ]);
  const secrets = findSecrets(document.text);
  const findings = asShown(claimFindings(claims, secrets), { document, secrets, config });
  return findings.map(({ span, message, severity, rule }) => ({ span, message, rule, info: severity === 'info' }));
}

function isRot(value: unknown): value is Rot[] {
  const isSpan = (span: unknown) => isRecord(span) && Number.isInteger(span.start) && Number.isInteger(span.end);
  return (
    Array.isArray(value) && value.every((rot) => isRecord(rot) && isSpan(rot.span) && typeof rot.message === 'string')
  );
}
