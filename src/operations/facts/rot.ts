import type { Rot } from '../../core/handshake/boot-parts';
import type { Loaded, Project } from '../../io/project';
import { FactChecker } from './judge';

/** Milliseconds. A session is waiting. */
const BUDGET = 2000;

/** The claims in a file that the repository contradicts. Claims that there was no time for count as unknown. */
export async function findRot(project: Project, { path, document }: Loaded): Promise<Rot[]> {
  const facts = new FactChecker(project, BUDGET);
  const judged = await facts.judgeDocument(path, document);
  facts.save();
  return judged.flatMap(({ claim, verdict }) =>
    verdict.kind === 'mismatch' ? [{ span: claim.span, message: verdict.evidence }] : [],
  );
}
