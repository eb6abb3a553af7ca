import { isLive } from '../../core/crew/presence';
import { listPart, type Memory } from '../../core/session/boot-context';
import type { Part } from '../../core/session/budget';
import { toCodeSpan, toInline } from '../../core/text/inline';
import { count, shorten } from '../../core/text/words';
import { isOpen } from '../../core/threads/state';
import { oneLine } from '../../core/threads/text';
import { readPresences } from '../../io/crew/presence';
import { listFolder } from '../../io/files';
import { type Project, tryLoadDocument } from '../../io/project';
import { logOf } from '../../io/record/log';
import { findRot } from '../claims/rot';
import type { Threads } from '../threads/current';
import { deliver, EXTENT } from '../threads/deliver';
import { newerFile } from '../threads/handover';
import { FETCHING } from '../threads/offer';
import { mergedHandovers } from '../threads/travelling';

export interface Arrival {
  readonly session: string;
  readonly work: 'brief' | 'own' | undefined;
  readonly memory: Memory;
}

/** How many of the latest threads are held against git, and how many of the open ones are named. */
const THREADS = { looked: 8, named: 3 };

/** A thread whole in at most `bytes`, where that is wanted, and a line for each of the latest that are open. */
export async function handoverParts(
  threads: Threads,
  { session, work, memory }: Arrival,
  bytes: number,
): Promise<Part[]> {
  const { project } = threads;
  const now = project.environment.now();
  const recent = threads.recent();
  const here = await threads.here(recent);
  const latest = here.find(({ done }) => !done);
  const sent = work === 'own' ? undefined : newerFile(project, threads.branch, here[0]);
  if (memory === 'fresh-start' && work !== 'own') {
    const pointer = 'Earlier work is left out, as the user prefers. `handshake handover` prints it.';
    return [listPart('Handover', (latest ?? sent) ? [pointer] : [])];
  }
  const ownId = logOf(project, session).head.thread;
  const card =
    work === 'own'
      ? recent.find(({ id }) => id === ownId)
      : work || sent
        ? undefined
        : (latest ?? (await threads.latest()));
  const extent = { ...EXTENT.whole, bytes: Math.min(bytes, EXTENT.whole.bytes), lead: work && session };
  const read = card && !card.done ? await deliver(threads, card, extent) : undefined;
  const text = sent ?? read?.text;

  const looked = [...new Set([...here.slice(0, THREADS.named), ...recent.slice(0, THREADS.looked)])];
  const others = await threads.stand(looked.filter(({ id }) => id !== card?.id && id !== ownId));
  const isHere = ({ id }: { id: string }) => here.some((each) => each.id === id);
  // The crew's lines name the work of live sessions.
  const taken = readPresences(project)
    .filter((other) => isLive(other, now) && other.worktree !== project.root)
    .map((other) => logOf(project, other.session).head.thread);
  const open = others
    .filter((thread) => isOpen(thread) && threads.isFresh(thread) && !taken.includes(thread.id))
    .slice(0, THREADS.named);
  const last = text || open.some(isHere) ? undefined : others.find(({ id }) => id === latest?.id);
  const lines = [...(last ? [last] : []), ...open].map((thread, index) => {
    const where = isHere(thread) ? 'Here' : thread.branchNow ? `On ${toCodeSpan(thread.branchNow)}` : 'Elsewhere';
    const isFirst = index === 0 && isHere(thread) && !text;
    return `${where}: ${oneLine(thread, now, { detail: isFirst, length: isFirst && isOpen(thread) ? 100 : 70 })}`;
  });
  const merged = mergedHandovers(project).map(
    ({ path }) => `${toCodeSpan(path)} is the handover of a merged branch. \`handshake review\` offers to remove it.`,
  );
  return [
    { title: 'Handover', tier: read ? 0 : 1, units: text ? [{ text }] : [], source: '`handshake handover`' },
    listPart(text ? 'Other open work' : 'Earlier work', [...lines, ...(lines.length > 0 ? [FETCHING] : []), ...merged]),
  ];
}

/** The files that each assistant loads by itself. */
const LOADED: Readonly<Record<string, readonly string[]>> = {
  claude: ['CLAUDE.md', '.claude/CLAUDE.md'],
  codex: ['AGENTS.md'],
  gemini: ['GEMINI.md'],
  copilot: ['AGENTS.md', 'CLAUDE.md', '.github/copilot-instructions.md'],
};
const HANDOFF = /^(?:session[_-]?)?(?:hand[_-]?o(?:ff|ver)|next[_-]session)\.md$/i;
const HANDOFF_FOLDERS = ['', 'docs/', '.claude/'];
const ROT_SHOWN = 4;

/** What is wrong in the instructions that the assistant will load, and where the project keeps a handoff of its own. */
export async function contextFilesPart(project: Project, actor: string): Promise<Part> {
  const load = (path: string) => tryLoadDocument(project, path).loaded ?? [];
  const own = ((Object.hasOwn(LOADED, actor) && LOADED[actor]) || ['AGENTS.md', 'CLAUDE.md']).flatMap(load);
  const imported = own.some(({ path, text }) => path !== 'AGENTS.md' && /^@(?:\.\/)?AGENTS\.md\s*$/m.test(text));
  const files = [...own, ...(imported ? [load('AGENTS.md')].flat() : [])].filter(
    ({ text }, index, all) => all.findIndex((other) => other.text === text) === index,
  );
  const found = await Promise.all(
    files.map(async (file) =>
      (await findRot(project, file))
        .filter(({ info }) => !info)
        .map(
          ({ span, message }) =>
            `${file.path} line ${file.document.lines.position(span.start).line} is STALE: ${toInline(shorten(message, 160))}`,
        ),
    ),
  );
  const rot = found.flat();
  const handoffs = [
    ...HANDOFF_FOLDERS.flatMap((folder) =>
      listFolder(`${project.root}/${folder}`)
        .filter((name) => HANDOFF.test(name))
        .map((name) => folder + name),
    ),
    ...['memory-bank/', '.github/memory-bank/'].flatMap((folder) =>
      listFolder(`${project.root}/${folder}`).includes('activeContext.md') ? [`${folder}activeContext.md`] : [],
    ),
  ];
  return listPart('Other context files', [
    ...rot.slice(0, ROT_SHOWN),
    ...(rot.length > ROT_SHOWN
      ? [`\`handshake check\` lists ${count(rot.length - ROT_SHOWN, 'more stale line')}.`]
      : []),
    ...(handoffs.length > 0 ? [`The project keeps handoff notes in ${handoffs.map(toCodeSpan).join(', ')}.`] : []),
  ]);
}
