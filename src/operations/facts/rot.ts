import { silencer } from '../../core/check/silence';
import type { Rot } from '../../core/handshake/boot-parts';
import type { Loaded, Project } from '../../io/project';
import { FactChecker } from './judge';

/** Milliseconds. A session is waiting. */
const BUDGET = 2000;

/** The claims in a file that the repository contradicts. Claims that there was no time for count as unknown. */
export async function findRot(project: Project, { path, document }: Loaded): Promise<(Rot & { info: boolean })[]> {
  const facts = new FactChecker(project, BUDGET);
  const judged = await facts.judgeDocument(path, document);
  facts.save();
  const isSilenced = silencer(document);
  return judged.flatMap(({ claim: { span }, verdict }) => {
    if (verdict.kind !== 'mismatch') return [];
    const isOff = project.config.check?.severity?.[verdict.code] === 'off' || isSilenced(verdict.code, span);
    return isOff ? [] : [{ span, message: verdict.evidence, info: verdict.info ?? false }];
  });
}
