import { DEFAULTS } from '../../core/config/model';
import { isRecord } from '../../core/data';
import { searchKey } from '../../core/document/items';
import { moveOut } from '../../core/history/move';
import { blocksToTrim } from '../../core/history/trim';
import { shortHash } from '../../core/text/hash';
import { readCache, writeCache } from '../../io/cache';
import { listJournals, readRecords } from '../../io/journal';
import { type Project, tryLoadDocument } from '../../io/project';
import { currentBranch, operationInProgress } from '../../io/repository';
import type { Context } from '../operation';
import { keepsHistoryInFile } from '../project/place';
import { moveToArchive } from './archive';

const DECISIONS_KNOWN = 2000;

/** Keeps a handshake near its budget, by moving the oldest of what the product wrote to the archive. */
export async function trimFile(project: Project, file: string, context: Context): Promise<void> {
  const budget = lineBudget(project);
  const document = tryLoadDocument(project, file).loaded?.document;
  if (!document || document.lines.count < budget || document.problems.length > 0 || !movesSafely(project)) return;

  let recorded: Set<string> | undefined;
  const isRecorded = (text: string) => (recorded ??= recordedDecisions(project)).has(shortHash(searchKey(text)));
  // This also reads the journal, if need be, before the lock is taken.
  if (blocksToTrim(document, budget, isRecorded).size === 0) return;
  await moveToArchive(project, file, context, (now) => moveOut(now, blocksToTrim(now, budget, isRecorded)));
}

export function lineBudget({ config }: Project): number {
  return config.budget?.lines ?? DEFAULTS.budget.lines;
}

/** Lines that leave the file on a side branch would conflict with the default branch's own changes. */
export function movesSafely(project: Project): boolean {
  const { repository, config } = project;
  if (!repository) return true;
  const history = config.history === 'file' ? 'file' : 'auto';
  return (
    keepsHistoryInFile({ ...project, config: { history } }, currentBranch(repository)) &&
    !operationInProgress(repository)
  );
}

/** Digests of the latest decisions in the journals. Each record is read once, however many closes ask. */
function recordedDecisions(project: Project): Set<string> {
  const cached = readCache(project, 'decisions');
  const offsets = isRecord(cached) && isRecord(cached.offsets) ? cached.offsets : {};
  const digests = isRecord(cached) && Array.isArray(cached.digests) ? cached.digests.map(String) : [];
  for (const { worktree, path } of listJournals(project)) {
    const { records, offset } = readRecords(path, Number(offsets[worktree]) || 0);
    offsets[worktree] = offset;
    for (const record of records) {
      if (record.type === 'note' && record.kind === 'decision') digests.push(shortHash(searchKey(record.text)));
    }
  }
  writeCache(project, 'decisions', { offsets, digests: digests.slice(-DECISIONS_KNOWN) });
  return new Set(digests);
}
