import * as vscode from 'vscode';
import { MINUTE } from '../../core/text/words';
import type { Host } from '../host';

/** Keeps the first look out of the editor's start. */
const FIRST_LOOK = 3000;

/** Looks each minute for jobs that are due. A timer set for the job's own time would be late after a sleep. */
export function activate(host: Host): void {
  let isLooking = false;
  const look = async () => {
    if (isLooking || !vscode.workspace.isTrusted || !vscode.workspace.getConfiguration('handshake').get('schedule'))
      return;
    isLooking = true;
    for (const folder of host.folders()) await runJobs(host, folder).catch((error: unknown) => host.logged(error));
    isLooking = false;
  };
  const first = setTimeout(() => void look(), FIRST_LOOK);
  const later = setInterval(() => void look(), MINUTE);
  host.keep({ dispose: () => [first, later].forEach(clearTimeout) }, vscode.workspace.onDidGrantWorkspaceTrust(look));
}

async function runJobs(host: Host, folder: string): Promise<void> {
  const [{ hasHandshake, openProject }, { runDueJobs }] = await Promise.all([
    import('../../io/project'),
    import('../../operations/schedule/schedule'),
  ]);
  const context = host.context(folder);
  const project = await openProject(folder, context);
  if (!hasHandshake(project) || isBeingEdited()) return;
  const ran = await runDueJobs(project, context, await firstSeen(host, project.root));
  for (const { name, ok, report } of ran) host.log[ok ? 'info' : 'warn'](`Scheduled ${name}: ${report}`);
  if (ran.length > 0) host.notifyChange();
}

/** A change on disk would clash with the unsaved text. */
function isBeingEdited(): boolean {
  return vscode.workspace.textDocuments.some(({ isDirty, uri }) => isDirty && /handshake\.md$/i.test(uri.path));
}

/** No job was missed before the editor knew the project, so opening a fresh clone changes nothing in it. */
async function firstSeen({ extension: { globalState } }: Host, root: string): Promise<Date> {
  const key = `schedule.firstSeen ${root}`;
  if (globalState.get(key) === undefined) await globalState.update(key, Date.now());
  return new Date(globalState.get(key, Date.now()));
}
