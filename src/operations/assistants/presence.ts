import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../../core/assistants/commands';
import { AGENTS, type Connectable, connectableFor, HOOK_FILES, LAUNCHER_MARK } from '../../core/assistants/names';
import { gapIn } from '../../core/assistants/settings';
import { type Wire, WIRING } from '../../core/assistants/wiring';
import { HandshakeError } from '../../core/errors';
import { shorten } from '../../core/text/words';
import { peekProjectFile } from '../../io/files';
import type { Location } from '../../io/location';

export function connectableNamed(name: string): Connectable {
  const known = connectableFor(name);
  if (known) return known;
  throw new HandshakeError('usage', {
    problem: `There is no assistant "${shorten(name, 40)}".`,
    remedy: `Use ${AGENTS.join(', ')}; or "other", which puts a pointer in AGENTS.md.`,
  });
}

/** For this system, and by default for a project's settings. */
export function wiresOf(
  agent: Connectable,
  { user = false, hasUsualLauncher = true }: Partial<Target> = {},
): readonly Wire[] {
  return WIRING[agent].wires({ windows: process.platform === 'win32', user, hasUsualLauncher });
}

/** The assistants whose files the project has. AGENTS.md alone names none of them. */
export function usedAssistants({ root }: Pick<Location, 'root'>): Connectable[] {
  const has = (path: string) => existsSync(join(root, path));
  const used = AGENTS.filter((agent) => WIRING[agent].signs.some(has));
  return used.length === 0 && has('AGENTS.md') ? ['other'] : used;
}

/** The assistants for which `connect` has written something that is still there. */
export function wiredAssistants({ root }: Pick<Location, 'root'>): Connectable[] {
  const read = (path: string) => peekProjectFile(root, path) ?? '';
  const hasPointer = wiresOf('other').every((wire) => !gapIn(read(wire.path), wire));
  return [
    ...AGENTS.filter((agent) => LAUNCHER_MARK.test(read(HOOK_FILES[agent]))),
    ...(hasPointer ? (['other'] as const) : []),
  ];
}
