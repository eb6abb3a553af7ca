import { listPart, type Memory } from '../../core/session/boot-context';
import type { Part } from '../../core/session/budget';
import { toCodeSpan, toInline } from '../../core/text/inline';
import { count, shorten } from '../../core/text/words';
import { listFolder } from '../../io/files';
import { type Captured, readHandover } from '../../io/handovers';
import { type Project, tryLoadDocument } from '../../io/project';
import { currentBranch } from '../../io/repository';
import { findRot } from '../claims/rot';
import { deliver, HANDOVER_BYTES, otherBranches } from '../threads/deliver';
import { newerFile } from '../threads/handover';
import { mergedHandovers } from '../threads/travelling';

export interface Arrival {
  readonly captured: Captured;
  /** A session that was compacted, and goes on with its own work. */
  readonly lead?: string;
  readonly uncommitted: readonly string[];
  readonly memory: Memory;
}

/** The handover in at most `bytes`, then lines about work elsewhere. */
export async function handoverParts(
  project: Project,
  { captured, lead, uncommitted, memory }: Arrival,
  bytes: number,
): Promise<Part[]> {
  const branch = project.repository && currentBranch(project.repository);
  const own = readHandover(project, branch, captured, { lead, uncommitted });
  const sent = newerFile(project, branch, own);
  if (memory === 'fresh-start' && lead === undefined)
    return [
      listPart(
        'Handover',
        (own ?? sent) ? ['Earlier work is left out, as the user prefers. `handshake handover` prints it.'] : [],
      ),
    ];
  const room = Math.min(bytes, HANDOVER_BYTES);
  // `resume` has put this very handover into the first prompt.
  const withheld = own !== undefined && own.at === project.environment.variables.HANDSHAKE_RESUMED;
  const told =
    withheld || sent || !own ? undefined : await deliver(project, captured, own, { bytes: room, uncommitted });
  const text = withheld ? undefined : (sent ?? told?.text);
  const merged = mergedHandovers(project).map(
    ({ path }) => `${toCodeSpan(path)} is the handover of a merged branch. \`handshake review\` offers to remove it.`,
  );
  return [
    { title: 'Handover', tier: told ? 0 : 1, units: text ? [{ text }] : [], source: '`handshake handover`' },
    listPart('Other branches', [...(await otherBranches(project, captured, branch)), ...merged]),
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
