import { dirname } from 'node:path';
import { PLUGGABLE, type Pluggable } from '../core/assistants/names';
import type { Environment } from './environment';
import type { Location } from './location';
import { privateFolder } from './private';
import { isUserFolder, peekUserFile } from './user-settings';

type Variables = Pick<Environment, 'variables'>;

const ENABLED = /"handshake@[\w.-]+"\s*:\s*true/;
const NAMED = /"name"\s*:\s*"handshake"/;

/** Where each assistant shows that it has the plugin. A hook reads these, and cannot afford a parser. */
const SIGNS: Readonly<Record<Pluggable, readonly [file: string, sign: RegExp]>> = {
  claude: ['~/.claude/settings.json', ENABLED],
  codex: ['~/.codex/config.toml', /^\[plugins\."handshake@[\w.-]+"\]\s*^enabled\s*=\s*true/m],
  gemini: ['~/.gemini/extensions/handshake/gemini-extension.json', NAMED],
  copilot: ['~/.copilot/settings.json', ENABLED],
  cursor: ['~/.cursor/plugins/local/handshake/.cursor-plugin/plugin.json', NAMED],
};

/** The assistant whose plugin started this process. */
export function runningPlugin({ variables }: Variables): Pluggable | undefined {
  return PLUGGABLE.find((agent) => agent === variables.HANDSHAKE_PLUGIN);
}

/** Whether the user has installed an assistant's plugin for all projects, or it is running. */
export function hasPlugin(environment: Variables, name: string): boolean {
  const agent = PLUGGABLE.find((it) => it === name);
  if (!agent) return false;
  const [file, sign] = SIGNS[agent];
  return runningPlugin(environment) === agent || sign.test(peekUserFile(file, environment.variables));
}

/** Whether a project has a private handshake, or is a repository that the running plugin gives one. */
export function takesPartPrivately({ root, repository }: Location, environment: Variables): boolean {
  if (!repository || dirname(root) === root) return false;
  return runningPlugin(environment) ? !isUserFolder(root, environment.variables) : privateFolder(root) !== undefined;
}
