import { matchesIn } from '../text/matches';
import { claimAt } from './candidate';
import { type Evidence, isSample, lastPart } from './evidence';
import { endsWith } from './locate';
import { type Mention, mentionsIn } from './mentions';
import type { Passage } from './passages';

const NAME = String.raw`/?[\w.@-]{2,60}(?:/[\w.-]{1,60}){0,6}/?`;
/** The name that an item or a row starts with, when it is marked or a description follows. */
const HEAD = new RegExp(
  String.raw`^[\s|>]*(?:[-*+] +|\d+[.)] +)?[*\x60]{0,3}(${NAME})(?=:?[*\x60]| ?[:|]| [-–—(]|$)`,
  'd',
);
/** Names with commas between them, in brackets or after a colon. */
const RUN = /(?<=\(|: )(?:`?[\w./-]{2,60}`?,(?: and)? ){1,30}(?:and )?`?[\w./-]{1,60}[\w/]`?(?=\)|, etc|\.?$)/gm;

/** A text's mentions, each with the others of its list. In a list of paths, a plain word may be one too. */
export function withPeers(passages: readonly Passage[]): Mention[] {
  const lists = new Map<unknown, Mention[]>();
  const all = passages.flatMap((passage) => {
    const { text, code, item, lead, section } = passage;
    const mentions = [...mentionsIn(passage)];
    if (code) return mentions;
    const enlist = (list: unknown, offset: number, path: string) => {
      const index = mentions.findIndex(({ claim }) => claim.span.start === passage.start + offset);
      const peers = lists.get(list) ?? [];
      const word = { claim: claimAt('module', passage, offset, path), passage, path, shape: 'vague', place: 'list' };
      const entry = { ...(mentions[index] ?? (word as Mention)), peers };
      mentions[index < 0 ? mentions.length : index] = entry;
      lists.set(list, peers);
      if (peers.length < MOST_PEERS) peers.push(entry);
    };
    if (item ?? text.trimStart().startsWith('|')) {
      const head = HEAD.exec(text);
      const first = mentions.find(({ place, path }) => place === 'code' && path.includes('/'));
      if (first) enlist(lead ?? section, first.claim.span.start - passage.start, first.path);
      else if (head) enlist(lead ?? section, head.indices?.[1]?.[0] ?? 0, head[1] ?? '');
    }
    for (const run of text.includes(', ') ? matchesIn(text, RUN) : [])
      for (const { index, 0: name } of matchesIn(run[0], /(?!and )(?<![\w./-])[\w./-]+/g))
        enlist(run, run.index + index, name);
    return mentions;
  });
  return all.filter(({ place, peers = [] }) => place !== 'list' || peers.length > 1);
}

const MOST_PEERS = 100;
const votesOf = new WeakMap<readonly Mention[], Promise<Map<string, number>>>();

/** The folders that hold half or more of the other entries of a mention's list, and two at least. A folder that the line names counts as one. */
export async function foldersOfPeers({ peers = [], passage }: Mention, evidence: Evidence): Promise<string[]> {
  if (peers.length < 2) return [];
  const counting = votesOf.get(peers) ?? countVotes(peers, evidence);
  votesOf.set(peers, counting);
  const named = mentionsIn(passage).map(({ path }) => path);
  const votes = [...(await counting)].map(([at, count]) => ({ at, count: count + Number(named.includes(at)) }));
  const least = Math.max(2, (peers.length - 1) / 2, ...votes.map(({ count }) => count));
  return votes.filter(({ count }) => count >= least).map(({ at }) => at);
}

async function countVotes(peers: readonly Mention[], evidence: Evidence): Promise<Map<string, number>> {
  const folders = [...new Set(peers.map(({ path }) => bareOf(path)))].map(async (name) => {
    const paths = (await evidence.named(lastPart(name).toLowerCase())).map(bareOf);
    return paths.filter((path) => `/${path}`.endsWith(`/${name}`)).map((path) => path.slice(0, -name.length));
  });
  const votes = new Map<string, number>();
  for (const folder of (await Promise.all(folders)).flat()) votes.set(folder, (votes.get(folder) ?? 0) + 1);
  return votes;
}

/**
 * A tree that shows a convention has made-up names, a few of which the project may once have had. One that draws the
 * project of a user has entries that only a template holds. An entry that was at its very path needs less support.
 */
export async function drawsAnotherProject(
  { peers = [] }: Mention,
  isExact: boolean,
  evidence: Evidence,
): Promise<boolean> {
  const entries = await Promise.all(
    peers.map(async ({ path }) => {
      const name = lastPart(path).toLowerCase();
      const [now, gone] = await Promise.all([evidence.named(name), evidence.gone(name)]);
      const bases = now.flatMap((each) => (endsWith(each, path) ? bareOf(each).slice(0, -bareOf(path).length) : []));
      return { isKnown: now.length + gone.length > 0, isCopied: bases.length > 0 && bases.every(isSample) };
    }),
  );
  const [madeUp, copied] = [entries.filter(({ isKnown }) => !isKnown), entries.filter(({ isCopied }) => isCopied)];
  return madeUp.length * (isExact ? 2 : 3) + copied.length * 3 > peers.length;
}

const LEAST_LISTED = 3;

/** A list of bare names, none of which the project ever had, is of some other place's files. */
export async function listsAnotherProject({ peers = [] }: Mention, evidence: Evidence): Promise<boolean> {
  if (peers.length < LEAST_LISTED || peers.some(({ path }) => path.includes('/'))) return false;
  const names = peers.map(({ path }) => path.toLowerCase());
  const known = await Promise.all(names.flatMap((name) => [evidence.named(name), evidence.gone(name)]));
  return known.every(({ length }) => length === 0);
}

export function bareOf(path: string): string {
  return path.replace(/^\.?\/|\/$/g, '');
}
