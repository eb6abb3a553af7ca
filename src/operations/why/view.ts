import { changesOf } from '../../core/why/changes';
import { decisionsAmong } from '../../core/why/undoing';
import type { Project } from '../../io/project';
import { upToDate, type View } from '../../io/record/views';
import { ChangeWriter } from '../../io/why/changes';
import { withThreads } from '../threads/view';

/** The lines that each turn added to each file and removed from it. It holds marks and ids, and no words. */
export const LINES: View = {
  name: 'lines',
  version: 1,
  open(store) {
    const writer = new ChangeWriter(store, decisionsAmong);
    return { add: (session) => writer.replace(session.head.session, changesOf(session)), save: () => writer.save() };
  },
};

/** Like `withThreads`, with this view up to date too. */
export async function withLines(given: Project, budget = Infinity): Promise<Project> {
  return upToDate(await withThreads(given, budget), LINES, { budget });
}
