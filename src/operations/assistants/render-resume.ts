import { AGENT_TITLES, agentNamed } from '../../core/assistants/names';
import { count } from '../../core/text/words';
import { type Format, paragraphs } from '../format';
import { renderThreads } from '../threads';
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
  return paragraphs(
    renderRead(read, format),
    renderThreads({ now, threads: recent }, format),
    recent.length > 0 &&
      `To go on, run ${format.code(`handshake resume ${installed[0] ?? 'claude'} --thread ID`)}${installed.length > 1 ? `; also installed: ${installed.slice(1).join(', ')}` : ''}.`,
  );
}

function titleOf(by: string): string {
  const agent = agentNamed(by);
  return agent ? AGENT_TITLES[agent] : by;
}
