import { AGENT_TITLES, agentNamed } from '../../core/assistants/names';
import { ago, count, shorten } from '../../core/text/words';
import { type Format, paragraphs, titledList } from '../format';
import type { Resumed } from './resume';

/** Says that transcripts were read, given the assistant of each. */
export function renderRead(read: readonly string[], format: Format): string | undefined {
  if (read.length === 0) return undefined;
  const names = [...new Set(read)].map(titleOf).join(', ');
  return (
    `Read ${count(read.length, 'recent transcript')} of this project from disk (${format.text(names)}), for the handover. ` +
    `${format.code('handshake forget --all')} deletes what was kept, and ${format.code('--no-history')} skips this.`
  );
}

export function renderResumed({ now, read, recent, installed, started }: Resumed, format: Format): string {
  if (started) return paragraphs(renderRead(read, format), `Gave the handover to ${AGENT_TITLES[started.assistant]}.`);
  const lines = recent.map(({ branch, current, by, at, goal, open }) => {
    const where = branch === null ? '' : `${format.code(branch)}${current ? ' (checked out)' : ''}: `;
    const who = `${titleOf(by)}, ${ago(Date.parse(now) - Date.parse(at))}`;
    return (
      where +
      format.text(`${goal ? `"${shorten(goal, 100)}" ` : ''}(${who})${open.length > 0 ? `; ${open.join('; ')}` : ''}`)
    );
  });
  return paragraphs(
    renderRead(read, format),
    titledList(format, 'Recent work', lines) ?? 'No work has been captured in this project yet.',
    lines.length > 0 &&
      `To go on, run ${format.code(`handshake resume ${installed[0] ?? 'claude'}`)}${installed.length > 1 ? `; also installed: ${installed.slice(1).join(', ')}` : ''}.`,
  );
}

function titleOf(by: string): string {
  const agent = agentNamed(by);
  return agent ? AGENT_TITLES[agent] : by;
}
