import { join } from 'node:path';
import { ago } from '../../core/text/words';
import { type Format, paragraphs, titledList } from '../format';
import type { Connected } from './connect';
import type { AgentHealth, Diagnosis } from './doctor';

const SHOWN_ERRORS = 5;

export function renderConnection({ root, agents }: Connected, format: Format, adding: boolean): string {
  if (agents.length === 0) return 'No assistant is connected here.';
  const reports = agents.map(({ title, files, approval }) => {
    const changed = files.filter(({ change }) => change !== 'unchanged');
    if (changed.length === 0) return `${title}: ${adding ? 'already connected' : 'not connected'}; nothing changed.`;
    const lines = changed.map(({ path, change, entries }) => {
      const what = format.text(entries.join('; '));
      if (change === 'removed') return `Removed ${format.code(path)}, which held only ${what}`;
      const file = format.link(path, join(root, path));
      return change === 'created'
        ? `Created ${file} with ${what}`
        : `${adding ? 'Added to' : 'Took out of'} ${file}: ${what}`;
    });
    return paragraphs(titledList(format, `${title}: ${adding ? 'connected' : 'disconnected'}`, lines), approval);
  });
  const next = adding && agents.some(({ approval }) => approval);
  return paragraphs(
    ...reports,
    next && `After the next session, ${format.code('handshake doctor')} shows whether it got its context.`,
  );
}

export function renderDiagnosis({ now, agents, checks, errors }: Diagnosis, format: Format): string {
  const since = (time: string) => ago(Date.parse(now) - Date.parse(time));
  const describe = ({ title, connected, used, lastBoot, problem, remedy }: AgentHealth) => {
    const state = connected ? 'connected' : `not connected${used ? ', though the project uses it' : ''}`;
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
