import { versionDrift } from '../../core/customer/version-drift';
import { classify, kindByName } from '../../core/document/classify';
import { readStamp } from '../../core/document/stamp';
import { isStale } from '../../core/freshness/freshness';
import { emptyState } from '../../core/journal/state';
import { HOUR } from '../../core/text/words';
import { listFolder } from '../../io/files';
import { readJournal } from '../../io/journal';
import { crewFiles, type Project, tryLoadDocument } from '../../io/project';
import { productVersion } from '../customer/internal';
import { BRIEF_NAME, briefBuilt, localBrief, rootBrief } from '../project/generated-files';
import { ageLimit, ageOf, crewStatus, type FileStatus, watchedStatuses } from './age';

const NO_DRIFT = { commits: 0, rotted: 0 } as const;

/** Every file whose age counts, except the brief that Handshake itself builds. */
export async function fileStatuses(project: Project): Promise<FileStatus[]> {
  const state = readJournal(project);
  const crew = await Promise.all(crewFiles(project).map((path) => crewStatus(project, path, state)));
  return [...crew, ...(await writtenStatuses(project)), ...watchedStatuses(project)];
}

/** Customer handshakes, and a brief that somebody else writes. */
export async function writtenStatuses(project: Project): Promise<FileStatus[]> {
  const customers = listFolder(project.root).filter((name) => kindByName(name) === 'customer');
  return [...(await foreignBriefStatus(project)), ...customers.flatMap((name) => customerStatus(project, name))];
}

export function briefStatus(project: Project, problems: readonly string[]): FileStatus[] {
  const built = briefBuilt(project);
  if (!built) return [];
  const path = rootBrief(project) === 'ours' ? BRIEF_NAME : localBrief(project);
  return [{ ...dated(project, built), path, source: 'frontmatter', problems }];
}

async function foreignBriefStatus(project: Project): Promise<FileStatus[]> {
  const { loaded } = rootBrief(project) === 'foreign' ? tryLoadDocument(project, BRIEF_NAME) : {};
  if (!loaded) return [];
  const { freshness } = await ageOf(project, loaded, emptyState());
  const stale = isStale(freshness, ageLimit(project.config, 'brief'), project.environment.now());
  const problems = stale ? [`Handshake did not write ${BRIEF_NAME}, so it does not rebuild it.`] : [];
  return [{ ...dated(project, freshness.updated), path: BRIEF_NAME, stale, source: freshness.source, problems }];
}

function dated({ config, environment }: Project, updated: Date) {
  const { hours, level } = ageLimit(config, 'brief');
  const staleAt = new Date(Math.min(updated.getTime() + hours * HOUR, 8e15));
  const stale = environment.now() > staleAt;
  return {
    type: 'captain' as const,
    updated: updated.toISOString(),
    stale,
    level,
    staleAt: staleAt.toISOString(),
    ...NO_DRIFT,
  };
}

function customerStatus(project: Project, path: string): FileStatus[] {
  const { loaded } = tryLoadDocument(project, path);
  if (!loaded || classify(path, loaded.document) !== 'customer') return [];
  const drift = versionDrift(loaded.document, productVersion(project));
  const stamp = readStamp(loaded.document);
  const stated = stamp?.reading?.kind === 'date' ? { updated: stamp.reading.time, source: stamp.source } : undefined;
  const { updated, source } = stated ?? { updated: loaded.modified, source: 'mtime' as const };
  return [
    {
      path,
      type: 'customer',
      updated: updated.toISOString(),
      source,
      ...NO_DRIFT,
      stale: drift !== undefined,
      level: 'medium',
      staleAt: null,
      problems: drift ? [`${path} ${drift.message}.`] : [],
    },
  ];
}
