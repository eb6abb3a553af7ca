import { join } from 'node:path';
import { isRecord } from '../../core/data';
import type { Rot } from '../../core/session/boot-parts';
import { dayOf } from '../../core/text/words';
import { readCache, writeCache } from '../../io/cache';
import { gitAsker } from '../../io/evidence/answers';
import { stillHolds } from '../../io/evidence/basis';
import { stampOf } from '../../io/evidence/stamps';
import { shortHash } from '../../io/files';
import type { Loaded, Project } from '../../io/project';
import { currentHead } from '../../io/repository';

/** Milliseconds. A session is waiting. */
const BUDGET = 2500;
const VERSION = 1;

/** The claims in a file that the repository contradicts. Claims that there was no time for count as unknown. */
export async function findRot(project: Project, file: Loaded): Promise<Rot[]> {
  const name = `rot-${shortHash(file.path)}`;
  const key = keyOf(project, file);
  const stored = key === undefined ? undefined : readCache(project, name);
  if (isRecord(stored) && stored.version === VERSION && stored.key === key && isRot(stored.rot)) {
    if (await stillHolds(stored.basis, project.root, gitAsker(project, performance.now() + BUDGET))) return stored.rot;
  }
  const { rot, basis, isComplete } = await judgeAfresh(project, file);
  if (key !== undefined && isComplete) writeCache(project, name, { version: VERSION, key, basis, rot });
  return rot;
}

async function judgeAfresh(project: Project, { path, document }: Loaded) {
  const [{ ClaimJudge }, { silencer }] = await Promise.all([import('./judge'), import('../../core/check/silence')]);
  const facts = new ClaimJudge(project, BUDGET);
  const judged = await facts.judgeDocument(path, document);
  facts.save();
  const isSilenced = silencer(document);
  const rot = judged.flatMap(({ claim: { span }, verdict }) => {
    if (verdict.kind !== 'mismatch') return [];
    const isOff = project.config.check?.severity?.[verdict.code] === 'off' || isSilenced(verdict.code, span);
    return isOff ? [] : [{ span, message: verdict.evidence, info: verdict.info ?? false }];
  });
  const isComplete = !judged.some(({ verdict }) => verdict.kind === 'unknown' && verdict.late);
  return { rot, basis: facts.basis(), isComplete };
}

/** Undefined without a commit to go by. The day is part of it, so that the rules of a new release soon apply. */
function keyOf({ repository, environment, config, root, file }: Project, { text }: Loaded): string | undefined {
  const head = repository && environment.trusted && currentHead(repository);
  if (!repository || !head) return undefined;
  const settings = ['shallow', 'config', 'info/exclude'].map((name) => stampOf(join(repository.commonDir, name)));
  const inputs = [text, config, stampOf(join(root, file)), settings, dayOf(environment.now())];
  return `${head} ${shortHash(JSON.stringify(inputs))}`;
}

function isRot(value: unknown): value is Rot[] {
  const isSpan = (span: unknown) => isRecord(span) && Number.isInteger(span.start) && Number.isInteger(span.end);
  return (
    Array.isArray(value) && value.every((rot) => isRecord(rot) && isSpan(rot.span) && typeof rot.message === 'string')
  );
}
