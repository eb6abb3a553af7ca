import { resolve } from 'node:path';
import { shortHash } from '../../core/text/hash';
import { differenceOf, undoingsOf } from '../../core/why/undoing';
import { peekProjectFile } from '../../io/files';
import { surroundingsOf } from '../../io/record/surroundings';
import { decisionsOn } from '../../io/why/changes';
import type { Feature } from '../feature';
import { type Suspect, warningFor } from './warning';

const MOST_FILES = 20;

/** Looks at one small file for each path that is about to be edited. Anything more is loaded only when marks match. */
export const undoneDecisions: Feature = async (call) => {
  const { event, log, location, context } = call;
  if (event.kind !== 'before-tool' || !event.call.edits) return undefined;
  const { edits, folder = '' } = event.call;
  const around = surroundingsOf(location);
  const suspects = [...new Set(edits.map(({ path }) => path))].slice(0, MOST_FILES).flatMap((given): Suspect[] => {
    const place = around.place(resolve(event.folder ?? context.cwd, folder, given));
    const decisions = (place ? decisionsOn(location, place.path) : []).filter(
      ({ thread }) => thread !== undefined && thread !== log.head.thread,
    );
    if (!place || decisions.length === 0) return [];
    const own = edits.filter(({ path }) => path === given);
    const edit = differenceOf(peekProjectFile(place.worktree, place.path) ?? '', own);
    const elsewhere = edits.flatMap(({ path, after }) => (path === given ? [] : [after]));
    return undoingsOf(edit, decisions)
      .map((undoing) => ({ undoing, edit, elsewhere, key: shortHash(`undoes ${undoing.change.turn}`) }))
      .filter(({ key }) => !log.head.told.includes(key));
  });
  return suspects.length > 0 ? { offers: await warningFor(suspects, call) } : undefined;
};
