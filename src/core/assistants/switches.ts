import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { valueAt } from '../data';
import { quietly } from '../errors';
import { type Agent, HOOK_FILES, USER_HOOK_FILES } from './names';

/** A setting that turns an assistant's hooks off. */
interface Switch {
  /** The first of these that has the setting decides. */
  readonly files: readonly string[];
  readonly key: readonly string[];
  readonly isOff: (value: unknown) => boolean;
}

const GEMINI_FILES = [HOOK_FILES.gemini, USER_HOOK_FILES.gemini];
const listsUs = (names: unknown) => Array.isArray(names) && names.includes('handshake');
const allHooks = (...files: string[]): Switch => ({
  files,
  key: ['disableAllHooks'],
  isOff: (value) => value === true,
});
const enabled = (files: string[], ...key: string[]): Switch => ({ files, key, isOff: (value) => value === false });

const SWITCHES: Readonly<Partial<Record<Agent, readonly Switch[]>>> = {
  claude: [allHooks(HOOK_FILES.claude, '.claude/settings.json', USER_HOOK_FILES.claude)],
  codex: [enabled(['.codex/config.toml', '~/.codex/config.toml'], 'features', 'hooks')],
  gemini: [
    enabled(GEMINI_FILES, 'hooksConfig', 'enabled'),
    ...GEMINI_FILES.map((file) => ({ files: [file], key: ['hooksConfig', 'disabled'], isOff: listsUs })),
  ],
  copilot: [
    allHooks(HOOK_FILES.copilot),
    allHooks('.github/copilot/settings.local.json', '.github/copilot/settings.json', '~/.copilot/settings.json'),
    enabled(['.vscode/settings.json'], 'chat.useHooks'),
  ],
};

/** The setting that has switched an assistant's hooks off, if one has. */
export function switchedOff(agent: Agent, read: (file: string) => string): { file: string; key: string } | undefined {
  for (const { files, key, isOff } of SWITCHES[agent] ?? []) {
    const valueIn = (file: string) =>
      quietly(() => valueAt((file.endsWith('.toml') ? parseToml : parseJsonc)(read(file)), ...key));
    const file = files.find((name) => valueIn(name) !== undefined);
    if (file && isOff(valueIn(file))) return { file, key: key.join('.') };
  }
  return undefined;
}
