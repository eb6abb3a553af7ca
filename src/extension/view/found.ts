import { titleOf } from '../../core/assistants/names';
import { count, dayOf, flatten, shorten } from '../../core/text/words';
import { isOpen } from '../../core/threads/state';
import type { FoundHistory } from '../../operations/assistants/history';
import type { ListedLesson } from '../../operations/memory/lessons';
import { evidenceLine } from '../../operations/memory/lessons-index';
import type { Proposal } from '../../operations/review/source';
import type { ThreadList } from '../../operations/threads/list';
import type { Host } from '../host';
import { type Drawn, Page } from '../page';
import { act, read } from './act';
import { type Html, html } from './html';
import { evidenceFor } from './review';
import { type Act, since, unmarked } from './row';
import { threadActs } from './thread-acts';

interface Item {
  readonly text: string;
  readonly evidence: string;
  /** By their labels; the first is the one that keeps it. */
  readonly acts: Readonly<Record<string, Act>>;
}

const TITLE = 'What Handshake Found';
const pages = new WeakMap<Host, Page<Act>>();

/** The end of Set Up: what the project's earlier sessions hold. A thing leaves the page once it is decided. */
export async function showFound(host: Host, folder: string, found: FoundHistory): Promise<void> {
  const page = pages.get(host) ?? new Page<Act>(host, 'found');
  if (!pages.has(host)) host.keep(host.onDidChange((operation) => operation === 'forget' && page.close()));
  pages.set(host, page);
  const drawn = async (): Promise<Drawn<Act>> => {
    const sections = await sectionsOf(host, folder, found);
    const follow = async (wanted: Act) => {
      await act(host, folder, wanted);
      page.update(await drawn());
    };
    return { title: TITLE, body: (to) => body(found, sections, to).text, follow };
  };
  page.show(await drawn());
}

async function sectionsOf(host: Host, folder: string, found: FoundHistory): Promise<Record<string, Item[]>> {
  const { threads } = (await read(host, folder, 'threads')) as ThreadList;
  const { proposals } = (await read(host, folder, 'review')) as { proposals: Proposal[] };
  const { lessons } = (await read(host, folder, 'lessons')) as { lessons: ListedLesson[] };
  const isAmong = (list: readonly { id: string }[], id: string) => list.some((each) => each.id === id);
  const on = (operation: string, id: string): Act => ({ operation, input: { id } });
  const proposed = (isRule: boolean) =>
    proposals
      .filter(({ kind }) => kind !== 'lesson' && (kind === 'rule') === isRule)
      .map((proposal) => ({
        text: proposal.text,
        evidence: evidenceFor(proposal).join(' '),
        acts: { Accept: on('review accept', proposal.id), Drop: on('review dismiss', proposal.id) },
      }));
  return {
    'Work that is still open': threads
      .filter((thread) => isOpen(thread) && isAmong(found.open, thread.id))
      .map((thread) => ({
        text: shorten(flatten(thread.goal), 160),
        evidence: [`${titleOf(thread.by)}, ${since(thread.lastActive, new Date())}`, ...thread.open].join('; '),
        acts: { Open: threadActs(thread).open, Close: threadActs(thread).close },
      })),
    'What you said, as rules for every assistant': proposed(true),
    'Commands that failed, and what worked': lessons
      .filter(({ id, pinned }) => !pinned && isAmong(found.lessons, id))
      .map((lesson) => ({
        text: lesson.text,
        evidence: evidenceLine(lesson),
        acts: { Pin: on('lesson pin', lesson.id), Drop: on('lesson drop', lesson.id) },
      })),
    'For the handshake': proposed(false),
  };
}

function body(found: FoundHistory, sections: Record<string, Item[]>, to: (act: Act) => string): Html {
  const filled = Object.entries(sections).filter(([, items]) => items.length > 0);
  const item = ({ text, evidence, acts }: Item) =>
    html`<div class="found">
      <div>
        ${unmarked(text)}
        <p class="quiet">${unmarked(evidence)}</p>
      </div>
      ${Object.entries(acts).map(
        ([label, wanted], index) =>
          html`<a class="button${index === 0 && ' primary'}" href="${to(wanted)}">${label}</a>`,
      )}
    </div>`;
  const rest =
    filled.length > 0
      ? 'What you leave undecided stays in the Handshake view.'
      : 'Nothing waits for you. The Handshake view shows the work from here on.';
  return html`<h1>${TITLE}</h1>
    <p>
      It read ${count(found.sessions, 'earlier session')} of this project, with ${count(found.threads, 'thread')} of
      work since ${dayOf(new Date(found.since))}. ${rest}
    </p>
    ${filled.map(
      ([title, items]) =>
        html`<h2>${title}</h2>
          ${items.map(item)}`,
    )}`;
}
