import { AGENT_TITLES, agentNamed } from '../../core/assistants/names';
import { count, dayOf, shorten } from '../../core/text/words';
import { type Format, paragraphs, titledList } from '../format';
import { renderThreads } from '../threads';
import type { History } from './history';
import type { Resumed } from './resume';

const SHOWN = 5;

/** What a connect has found. It is said even if nothing was new, since an earlier call may have been cut short. */
export function renderHistory({ read, found }: History, format: Format): string | undefined {
  if (!found) return renderRead(read, format);
  const { now, sessions, threads, since, open, lessons, corrections } = found;
  return paragraphs(
    renderRead(read, format),
    `Handshake remembers ${count(threads, 'thread')} of work from ${count(sessions, 'session')} since ${dayOf(new Date(since))}. ` +
      `${format.code('handshake recall WORDS')} searches them.`,
    open.length > 0 && renderThreads({ now, threads: open.slice(0, SHOWN) }, format),
    open.length > SHOWN && `${format.code('handshake threads')} lists ${open.length - SHOWN} more.`,
    titledList(
      format,
      'What your assistants had to find out',
      lessons.map(
        ({ id, text, sessions }) => `${format.code(id)} ${format.text(`${text} (${count(sessions, 'session')})`)}`,
      ),
    ),
    lessons.length > 0 &&
      `They are told from now on. ${format.code('handshake lessons')} lists all, and how to drop one.`,
    titledList(
      format,
      'What you have had to say more than once',
      corrections
        .slice(0, SHOWN)
        .map(({ text, sessions }) => format.text(`"${shorten(text, 160)}" (${count(sessions, 'session')})`)),
    ),
    corrections.length > 0 &&
      `Each new session is told these. ${format.code('handshake review')} makes a rule of one, or drops it.`,
  );
}

/** Says that transcripts were read, given the assistant of each. */
function renderRead(read: readonly string[], format: Format): string | undefined {
  if (read.length === 0) return undefined;
  const names = [...new Set(read)].map(titleOf).join(', ');
  return (
    `Read ${count(read.length, 'transcript')} of this project from disk (${format.text(names)}). ` +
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
