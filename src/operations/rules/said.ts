import { ruleId } from '../../core/rules/guard';
import { compare, meaningOf } from '../../core/rules/meaning';
import { type Remark, remarksChangeFrom, remarksIn } from '../../core/rules/remarks';
import { mayMatter, saidIn } from '../../core/rules/said';
import { distinct, LASTING, type Said, standing } from '../../core/rules/standing';
import type { Location } from '../../io/location';
import type { Project } from '../../io/project';
import type { Store } from '../../io/record/log';
import { refresh, upToDate, type View } from '../../io/record/views';
import { currentBranch } from '../../io/repository';
import { decide, type Decisions, readDecisions } from '../../io/rules/decisions';
import { readSaid, standingSaid, writeSaid } from '../../io/rules/said';

/** A new remark is held against this many of the latest, and against the first and latest of each thing that stands. */
const KEPT = { latest: 600, standing: 60, each: 10, most: 1300 };

/** What the user said that may last. */
export const SAID: View = {
  name: 'said',
  version: 7,
  open(store) {
    const fresh: Remark[] = [];
    const from = new Map<string, string>();
    const isReplaced = ({ session, at }: Remark) => from.has(session) && at >= (from.get(session) ?? '');
    return {
      add(session, { key }, since) {
        from.set(key, remarksChangeFrom(session, since));
        fresh.push(...remarksIn(session, key, from.get(key)));
      },
      save() {
        const stored = readSaid(store, 'remarks');
        const old = new Set(stored.filter(isReplaced).map((each) => JSON.stringify(each)));
        const news = fresh.filter((each) => !old.delete(JSON.stringify(each)));
        if (news.length + old.size === 0) return;
        const all = [...stored.filter((each) => !isReplaced(each)), ...fresh];
        all.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at));
        const isSame = old.size === 0 && all.length < KEPT.most && !news.some((each) => mayMatter(each, all));
        // After a kill between the two, the remarks still differ, so both are written again.
        writeSaid(store, 'remarks', isSame ? all : settle(store, all));
      },
    };
  },
};

/** Writes what stands, and gives the remarks that are still needed. */
function settle(store: Store, all: readonly Remark[]): Remark[] {
  const groups = saidIn(all);
  const held = standing([...groups.keys()], new Date(all.at(-1)?.at ?? 0)).slice(0, KEPT.standing);
  writeSaid(store, 'standing', held);
  const behind = held.map((said) => groups.get(said) ?? []).flatMap((its) => [its[0], ...its.slice(-KEPT.each)]);
  const kept = new Set([...behind, ...all.slice(-KEPT.latest)]);
  return all.filter((remark) => kept.has(remark));
}

/** What stands, once the view has had `budget` milliseconds to catch up. */
export async function currentSaid(store: Store, now: Date, budget = Infinity): Promise<Said[]> {
  return standingSaid(await upToDate(store, SAID, { budget }), now);
}

/** What the user has said in several sessions, the most weighty first. */
export async function repeatedCorrections(
  project: Project,
): Promise<{ id: string; text: string; sessions: number; last: string }[]> {
  return distinct(await currentSaid(project, project.environment.now()))
    .filter(({ times, weight }) => times > 1 && weight >= LASTING)
    .map(({ id, text, times, last }) => ({ id, text, sessions: times, last }));
}

/** Those that none of `rules` covers. One that is a rule on another branch or in another worktree is among them. */
export function beside(rules: readonly { text: string }[], all: readonly Said[], location: Location): Said[] {
  if (all.length === 0) return [];
  const { written } = readDecisions(location);
  const tests = rules.map(({ text }) => sameAs(text));
  const isWrittenHere = (id: string) => id in written && written[id] === placeName(location);
  return all.filter((said) => !said.ids.some(isWrittenHere) && !tests.some((isSame) => isSame(said)));
}

/** A decision on a rule holds for the said sentences that mean the same. */
export async function decideSaid(
  project: Project,
  text: string,
  decisions: Parameters<typeof decide>[2],
): Promise<void> {
  await refresh(project, SAID);
  const same = readSaid(project, 'standing').filter(sameAs(text));
  await decide(project, [ruleId(text), ...same.flatMap(({ ids }) => ids)], decisions);
}

export function decisionOn({ ids }: Said, decisions: Decisions[keyof Decisions]): string | undefined {
  return ids.map((id) => decisions[id]).find(Boolean);
}

/** This worktree and its branch. */
export function placeName({ id, repository }: Location): string {
  return `${id} ${(repository && currentBranch(repository)) ?? ''}`;
}

function sameAs(rule: string): (said: Said) => boolean {
  const [id, rough] = [ruleId(rule), meaningOf(rule, false)];
  // Working out a rule's guard takes a while, and only matters beside a sentence that has one.
  let exact: typeof rough | undefined;
  return (said) => said.ids.includes(id) || compare(said.guard ? (exact ??= meaningOf(rule)) : rough, said) === 'same';
}
