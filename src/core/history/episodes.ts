import type { Block, Document, Section } from '../document/model';
import { LOG_BLOCK } from '../project/changes';
import { contains } from '../text/edits';
import { ancestry, byRecency, dayIn, episodeOf, isPast, isSnapshot, sourceOf } from './past';

/** Each block that records the past, with its episode and how many episodes are newer. */
export type Past = ReadonlyMap<Block, { readonly episode: Section | Block; readonly age: number }>;

const LOG_LINE =
  /^(?:[-+*] +)?\W{0,3}(?:(?:update\W{1,4})?\d{4}-\d\d-\d\d|(?:session|thread) #?\d+\W{0,2}(?:[:(]| [-–—(]))/i;

/** `today` is YYYY-MM-DD: a line that starts with a later date is a plan. */
export function readPast(document: Document, blocks: readonly Block[], today: string): Past {
  const snapshots = document.sections.filter(isSnapshot);
  const superseded = new Set(byRecency(snapshots, ({ title }) => title).slice(0, -1));
  const isLogLine = (block: Block) => {
    const start = sourceOf(document, block).slice(0, 40);
    const isLoose = block.section?.list === undefined && block.section?.role !== 'identity';
    return isLoose && LOG_LINE.test(start) && (dayIn(start) ?? today) <= today;
  };
  const episodes = new Map<Block, Section | Block>();
  for (const block of blocks) {
    const snapshot = ancestry(block.section).find((outer) => superseded.has(outer));
    if (isPast(block.section)) episodes.set(block, episodeOf(block));
    else if (snapshot ?? isLogLine(block)) episodes.set(block, snapshot ?? block);
  }
  const ages = new Map(newestFirst(document, [...new Set(episodes.values())]).map((episode, age) => [episode, age]));
  return new Map([...episodes].map(([block, episode]) => [block, { episode, age: ages.get(episode) ?? 0 }]));
}

/** The generated log runs from new to old, and is newer than anything written by hand. */
function newestFirst(document: Document, episodes: readonly (Section | Block)[]): (Section | Block)[] {
  const log = document.generated.find(({ name }) => name === LOG_BLOCK)?.body;
  const isLogged = ({ span }: Section | Block) => log !== undefined && contains(log, span);
  const byHand = episodes.filter((episode) => !isLogged(episode));
  const label = (episode: Section | Block) => ('title' in episode ? episode.title : sourceOf(document, episode));
  return [...episodes.filter(isLogged), ...byRecency(byHand, label).reverse()];
}
