import { changesOf } from '../../core/why/changes';
import { decisionsAmong } from '../../core/why/undoing';
import type { Project } from '../../io/project';
import { refresh, type View } from '../../io/record/views';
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
  const project = await withThreads(given, budget);
  const started = performance.now();
  if ((await refresh(project, LINES, { budget })) || performance.now() - started > budget) return project;
  const preview = { ...project, preview: true };
  await refresh(preview, LINES, { budget });
  return preview;
}
