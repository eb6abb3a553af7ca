import { itemKey } from '../../core/document/items';
import { HandshakeError } from '../../core/errors';
import { answersIn } from '../../core/memory/answers';
import type { Page } from '../../core/memory/pages';
import { type Found, search } from '../../core/memory/search';
import { dayOf } from '../../core/text/words';
import type { ThreadState } from '../../core/threads/state';
import type { Project } from '../../io/project';
import { findCard } from '../../io/threads/cards';
import { indexSessions, sessionIndex } from '../memory/search';
import type { Context } from '../operation';
import { projectOf } from '../project/open';
import { Threads } from '../threads/current';
import { textIndex } from './texts';

export interface Memory extends Omit<Page, 'at' | 'parts'> {
  /** YYYY-MM-DD: when it was said or noted, the date that it or its heading names, or else when it was archived. */
  readonly date: string;
  readonly text: string;
  /** In the journal, the kind of note, or "summary". In a session: request, reply, plan, commit, command or summary. */
  readonly kind?: string;
  /** How its thread stands. */
  readonly state?: ThreadState;
  readonly score: number;
}

export interface Recalled {
  readonly root: string;
  readonly query: string;
  readonly total: number;
  readonly results: readonly Memory[];
}

const LIMITS = { results: 10, query: 500 };
/** This many more pages are read than results are wanted, since the best page need not hold the best sentence. */
const SPARE_PAGES = 4;
/** What an answer keeps of its score when its work was thrown away. */
const DISCARDED = 0.8;

/** Searches the handshake, its archive, and the journals and sessions of every worktree. */
export async function recall(
  { query, limit = LIMITS.results }: { query: string; limit?: number },
  context: Context,
): Promise<Recalled> {
  if (!(limit >= 1))
    throw new HandshakeError('usage', { problem: `A limit of ${limit} shows nothing.`, remedy: 'Give at least 1.' });
  const project = await projectOf(context);
  const threads = await Threads.of(project);
  const found = await find(
    project,
    query.slice(0, LIMITS.query),
    Math.max(limit, LIMITS.results) + SPARE_PAGES,
    context,
  );
  const best = distinct(found.best);
  const answers = answersIn({ ...found, best }, limit);
  const ids = [...new Set(answers.flatMap(({ page }) => page.thread ?? []))];
  const standing = await threads.stand(ids.flatMap((id) => findCard(threads.project, id) ?? []));
  const results = answers
    .map(({ page: { at, parts, heading, ...origin }, kind, text, score }): Memory => {
      const state = standing.find(({ id }) => id === origin.thread)?.state;
      return {
        date: at.includes('T') ? dayOf(new Date(at)) : at,
        text,
        ...origin,
        kind: kind === 'remark' ? 'reply' : kind,
        heading: origin.path === undefined ? undefined : heading,
        state,
        score: Math.round(100 * score * (state === 'discarded' ? DISCARDED : 1)) / 100,
      };
    })
    .sort((a, b) => b.score - a.score);
  // What was read and not shown only repeats what was.
  const total =
    results.length < limit && found.total === found.best.length ? 0 : found.total - found.best.length + best.length;
  return { root: project.root, query, total: Math.max(total, results.length), results };
}

async function find(project: Project, query: string, most: number, context: Context): Promise<Found> {
  for (let attempt = 0; ; attempt++) {
    const onProgress = (left: number) => context.progress?.(left > 0 ? `Indexing sessions: ${left} to go` : '');
    if (!(await indexSessions(project, { onProgress })))
      context.warn('The latest sessions were not searched, since their index is in use or cannot be written.');
    const texts = await textIndex(project, context);
    try {
      return sessionIndex(project).read((sessions) => texts.read((own) => search([...sessions, ...own], query, most)));
    } catch (error) {
      // A writer may have merged a segment away just now. If it fails again, the index is damaged.
      if (attempt === 2) throw error;
      if (attempt === 1) for (const index of [sessionIndex(project), texts]) index.discard();
    }
  }
}

/** A task is noted when it starts and when it ends, and the handshake and its archive repeat the journal. */
function distinct(best: Found['best']): Found['best'] {
  const keyOf = ({ parts, session }: Page) => (session === undefined ? itemKey(parts[0]?.text ?? '') : undefined);
  const keyed = best.map((each) => ({ ...each, key: keyOf(each.page) }));
  return keyed.flatMap((each) => {
    const twins = each.key === undefined ? [each] : keyed.filter(({ key }) => key === each.key);
    const noted = twins
      .filter(({ page }) => page.source === 'journal')
      .sort((a, b) => (a.page.at < b.page.at ? 1 : -1));
    return each === twins[0] ? [{ page: (noted[0] ?? each).page, score: each.score }] : [];
  });
}
