import { isOnPath, isUsualHome, launcherPath, lendLauncher } from '../../io/launcher';
import { runningPlugin } from '../../io/plugins';
import { privateFolder } from '../../io/private';
import { stateFile } from '../../io/store/state';
import type { Feature } from '../feature';

/** A plugin brings no command of its own. This comes before the boot, which says where the command is. */
export const pluginCommand: Feature = ({ boots, context }) => {
  if (boots && runningPlugin(context)) lendLauncher(context);
  return undefined;
};

/** Nothing in the repository shows a private handshake, so the user is told once. This comes after the boot, which makes it. */
export const welcome: Feature = async ({ event, client, boots, location, context }) => {
  if (!boots || !privateFolder(location.root)) return undefined;
  // Copilot CLI may drop a line for the user, though it documents one.
  const heardBy = client.showsLine && event.agent !== 'copilot' ? 'user' : 'model';
  const isNew = await stateFile(location, 'welcome').change((said) => {
    if (said.user ?? said[heardBy]) return false;
    // Nobody may be reading what a script's session prints.
    if (!event.headless) said[heardBy] = true;
    return true;
  });
  if (!isNew) return undefined;
  const isShort = isUsualHome(context) && process.platform !== 'win32';
  const command = isOnPath(context) ? 'handshake' : isShort ? '~/.obi/bin/handshake' : launcherPath(context.home);
  const line = `Handshake now remembers the work in this repository, in files that git does not show. \`${command} pause\` stops it here.`;
  const offer = { text: `The user may not have been shown this: ${line}`, reason: 'the first private session' };
  return { userLine: client.showsLine ? line : undefined, offers: heardBy === 'model' ? [offer] : [] };
};
