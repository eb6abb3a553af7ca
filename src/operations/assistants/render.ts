import { resolve } from 'node:path';
import { ago } from '../../core/text/words';
import { relativePath } from '../../io/files';
import { type Format, paragraphs, titledList } from '../format';
import type { Connected } from './connect';
import type { Diagnosis } from './doctor';
import type { AgentHealth, Source } from './health';
import type { Shared } from './private';
import type { Uninstalled } from './uninstall';

const SHOWN_ERRORS = 5;

const THROUGH: Readonly<Record<Source, string>> = {
  project: '',
  'main-worktree': ' through the main worktree',
  user: ' for all your projects',
  plugin: ' through its plugin',
};

export function renderConnection(
  { root, user, agents, privateFile }: Connected,
  format: Format,
  adding: boolean,
): string {
  const where = user ? THROUGH.user : '';
  if (agents.length === 0) return `No assistant is connected${where || ' here'}.`;
  const reports = agents.map(({ agent, title, files, approval, staysForUser, staysForWorktrees, remedy, skipped }) => {
    const stays = paragraphs(
      staysForUser &&
        `It stays connected${THROUGH.user}, until ${format.code(`handshake disconnect ${agent} --user`)}.`,
      staysForWorktrees && `It stays connected${THROUGH['main-worktree']}, until you disconnect it there.`,
      remedy && format.text(remedy),
      !remedy && skipped?.length
        ? `Git tracks ${skipped.map((path) => format.code(path)).join(' and ')}, so nothing was added there.`
        : undefined,
    );
    const changed = files.filter(({ change }) => change !== 'unchanged');
    if (changed.length === 0)
      return paragraphs(
        `${title}: ${adding && !remedy ? 'already connected' : 'not connected'}${where}; nothing changed.`,
        stays,
      );
    const lines = changed.map(({ path, change, entries, upgraded }) => {
      const what = format.text(entries.join('; '));
      if (change === 'removed') return `Removed ${format.code(path)}, which held only ${what}`;
      const file = format.link(path, resolve(root, path.replace(/^~\//, '')));
      if (change === 'created') return `Created ${file} with ${what}`;
      return `${upgraded ? 'Updated in' : adding ? 'Added to' : 'Took out of'} ${file}: ${what}`;
    });
    const heading = `${title}: ${remedy ? 'not connected yet' : adding ? 'connected' : 'disconnected'}${where}`;
    return paragraphs(titledList(format, heading, lines), approval, stays);
  });
  const next = adding && agents.some(({ approval }) => approval);
  return paragraphs(
    ...reports,
    user && adding && `It acts only in projects that have a handshake; ${format.code('handshake boot')} creates one.`,
    privateFile &&
      `The handshake is private: git does not show ${format.link(relativePath(root, privateFile), privateFile)}. ${format.code('handshake share')} moves it into the project.`,
    next && `After the next session, ${format.code('handshake doctor')} shows whether it got its context.`,
  );
}

export function renderShared({ root, files }: Shared, format: Format): string {
  const links = files.map((path) => format.link(path, resolve(root, path)));
  return paragraphs(titledList(format, 'Now in the project', links), 'Read them, then commit them for your team.');
}

export function renderUninstalled({ user, outcome, removes, leaves }: Uninstalled, format: Format): string {
  if (outcome === 'declined') return 'Nothing was removed.';
  // What stands between backticks is a command.
  const line = (text: string) =>
    text
      .split('`')
      .map((part, index) =>
        index % 2 === 0 ? part.replace(/\S(?:.*\S)?/, (words) => format.text(words)) : format.code(part),
      )
      .join('');
  const yes = `handshake uninstall ${user ? '--user ' : ''}--yes`;
  return paragraphs(
    titledList(format, outcome === 'removed' ? 'Removed' : 'To remove', removes.map(line)) ??
      'There is nothing to remove.',
    titledList(format, 'This stays', leaves.map(line)),
    outcome === 'listed' && `Nothing was removed. It cannot be undone; ${format.code(yes)} goes ahead.`,
  );
}

export function renderDiagnosis({ now, agents, checks, errors }: Diagnosis, format: Format): string {
  const since = (time: string) => ago(Date.parse(now) - Date.parse(time));
  const describe = ({ title, connected, through, used, lastBoot, problem, remedy }: AgentHealth) => {
    const state = connected
      ? `connected${THROUGH[through.at(-1) ?? 'project']}`
      : `not connected${used ? ', though the project uses it' : ''}`;
    const boot = lastBoot
      ? `; last boot context ${since(lastBoot)}`
      : connected
        ? '; has never had a boot context'
        : '';
    return format.text([`${title}: ${state}${boot}.`, problem, remedy].filter(Boolean).join(' '));
  };
  return paragraphs(
    titledList(format, 'Assistants', agents.map(describe)),
    titledList(
      format,
      'Project',
      checks.map(({ name, state, detail, remedy }) =>
        format.text([`${name}${state === 'broken' ? ' (broken)' : ''}:`, detail, remedy].filter(Boolean).join(' ')),
      ),
    ),
    titledList(
      format,
      'Hook errors',
      errors.slice(0, SHOWN_ERRORS).map(({ at, agent, cause }) => format.text(`${agent}, ${since(at)}: ${cause}`)),
    ),
  );
}
