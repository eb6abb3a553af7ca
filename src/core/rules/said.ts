import { ruleId } from './guard';
import { standsAlone, withoutLeadIn } from './instructions';
import { compare, liftedBy, likeness, type Meaning, turnedTerms, unsigned } from './meaning';
import type { Remark } from './remarks';
import { isWorded, type Said } from './standing';

interface Group extends Meaning {
  readonly text: string;
  firm: boolean;
  readonly remarks: Remark[];
  gone?: boolean;
}

/** What the first mention counts for. */
const WEIGHT = { firm: 4, likely: 2, stopping: 1, 'follow-up': 0, task: 0, lift: 0 };
/** The share of their terms that a sentence and its repeat have in common. Two terms are soon shared by chance, unless one is a name. */
const ECHO = { long: 0.5, short: 0.8 };
const KEPT_SESSIONS = 8;
/** A term that more groups have tells them apart no longer, and only the latest are found by it. */
const GROUPS_OF_A_TERM = 60;

/** What remarks add up to, each with the remarks behind it. Their order does not matter. */
export function saidIn(remarks: readonly Remark[]): Map<Said, readonly Remark[]> {
  const groups: Group[] = [];
  const byTerm = new Map<string, Group[]>();
  const instructions: Group[] = [];
  for (const remark of remarks.toSorted(byTime)) {
    const keys = [...new Set([...remark.terms.map(unsigned), ...(remark.guard ? [remark.guard] : [])])];
    const shared = new Map<Group, number>();
    for (const key of keys) for (const group of byTerm.get(key) ?? []) shared.set(group, (shared.get(group) ?? 0) + 1);
    const isEarlier = (group: Group) => !group.gone && group.remarks.some(({ at }) => at < remark.at);
    if (remark.lift) {
      const open = remark.lift.kind === 'wish' ? [...shared.keys()] : instructions.toReversed();
      for (const group of liftedBy(remark.lift, open.filter(isEarlier))) group.gone = true;
    }
    if (remark.why === 'lift') continue;
    let [best, most]: [Group | undefined, number] = [undefined, 0];
    for (const [group, count] of shared) {
      if (group.gone || (count < 2 && !isWorded(remark))) continue;
      const fit = fitOf(group, remark, count);
      if (fit < 0 && isEarlier(group)) group.gone = true;
      if (fit > most) [best, most] = [group, fit];
    }
    // A task that was cut short is sent again in a new session, and a copy of a session repeats all its messages.
    const mark = remark.why === 'task' ? 'request' : 'run';
    if (remark[mark] && best?.remarks.some((each) => each[mark] === remark[mark])) continue;
    const group = best ?? { ...remark, firm: false, remarks: [] };
    if (WEIGHT[remark.why] > 0 && !instructions.includes(group)) instructions.push(group);
    group.remarks.push(remark);
    group.firm ||= remark.why === 'firm';
    if (best) continue;
    groups.push(group);
    for (const key of keys) byTerm.set(key, [...(byTerm.get(key) ?? []).slice(-GROUPS_OF_A_TERM), group]);
  }
  return new Map(
    groups
      .filter(({ gone, remarks: its }) => !gone && (its.length > 1 || its.some(({ why }) => WEIGHT[why] > 0)))
      .map(({ remarks: its }) => [summary(its), its] as const)
      .filter(([said]) => said.weight >= 1),
  );
}

/** False where `saidIn` is sure to give the same without this remark. That is so for most, and much quicker to tell. */
export function mayMatter(remark: Remark, all: readonly Remark[]): boolean {
  if (WEIGHT[remark.why] > 0 || (remark.lift && liftedBy(remark.lift, all).length > 0)) return true;
  const terms = new Set(remark.terms.flatMap((term) => [unsigned(term), `!${unsigned(term)}`]));
  return all.some((other) => {
    const shared = other.terms.filter((term) => terms.has(term)).length;
    const isNear = isClose(other, remark, shared) || isClose(remark, other, shared);
    return isNear && other !== remark && likeness(other, remark) > 0;
  });
}

/** They have most of their terms in common, or the later one holds all of the earlier. */
function isClose(earlier: Meaning, later: Remark, shared: number): boolean {
  const holdsIt = shared >= earlier.terms.length && !isWorded(later);
  return shared >= 2 && (holdsIt || shared >= 0.3 * (earlier.terms.length + later.terms.length));
}

/** Above zero, how well a remark says again what a group says. Below zero, it says the opposite. */
function fitOf(group: Group, remark: Remark, shared: number): number {
  const [first] = group.remarks;
  if (first && isWorded(remark) && (isWorded(first) || first.why === 'stopping')) {
    const verdict = compare(group, remark);
    if (verdict) return verdict === 'same' ? 1 : -1;
    if (group.firm || group.guard !== undefined) return 0;
  }
  if (!isClose(group, remark, shared)) return 0;
  const fit = likeness(group, remark);
  if (turnedTerms(group, remark).length > 0) return fit >= 0.8 && !group.firm && !remark.question ? -1 : 0;
  const isTask = first?.why === 'task' || remark.why === 'task';
  return !isTask || fit >= 0.8 ? fit : 0;
}

/** Whether a remark says what `lead` says. Two of one group may have nothing in common but that each is like its first. */
function echoes(lead: Remark, remark: Remark): boolean {
  if (remark === lead || (lead.guard !== undefined && lead.guard === remark.guard)) return true;
  const shared = lead.terms.filter((term) => remark.terms.includes(term)).length;
  const names = lead.text.match(/(?<=[^.!?] |:)[A-Z][a-z]{2,}\b/g) ?? [];
  if (shared > 1 && names.some((name) => remark.text.includes(name))) return true;
  return likeness(lead, remark) >= (shared > 2 ? ECHO.long : ECHO.short);
}

/** The remark that is quoted for a group: the most plainly worded, or else the most typical. */
function leadOf(group: readonly Remark[]): Remark {
  const some = group.slice(0, 12);
  const typical = (remark: Remark) =>
    some.reduce((sum, other) => sum + (echoes(remark, other) ? likeness(remark, other) : 0), 0) / some.length;
  const rank = (remark: Remark) =>
    isWorded(remark)
      ? WEIGHT[remark.why]
      : typical(remark) - Number(remark.question ?? 0) - Number(!standsAlone(remark.text)) / 2;
  return (group.some(isWorded) ? group : some).reduce((best, remark) =>
    rank(remark) > rank(best) + 0.05 ? remark : best,
  );
}

/** A sentence is said to come from a session only if that session has it, in these or like words. */
function summary(group: readonly Remark[]): Said {
  const lead = leadOf(group);
  const remarks = group.filter((remark) => echoes(lead, remark));
  const text = withoutLeadIn(lead.text);
  const sessions = Object.entries(Object.fromEntries(remarks.map(({ session, at }) => [session, at])));
  const wordings = group.flatMap((remark) => [remark.text, withoutLeadIn(remark.text)]);
  const { terms, guard, chooses, why, stopped } = lead;
  // Saying it again in another session counts most, and the more so the less it can be chance. Many sessions open alike.
  const shared = Math.min(
    5,
    terms.filter((term) => remarks.some((it) => it.session !== lead.session && it.terms.includes(term))).length,
  );
  const isAlike = sessions.length > 2 || (shared > 2 && remarks.every((it) => likeness(it, lead) >= 0.8));
  const isTask = remarks.every((it) => it.why === 'task');
  const each = isWorded(lead) ? 2 : isTask ? shared / 2 : 0.75 * (shared + Number(isAlike));
  const first = sessions.length > 1 && !isWorded(lead) ? 0 : WEIGHT[why] + Number(isWorded(lead) && stopped === true);
  return {
    id: ruleId(text),
    text,
    ids: [...new Set([text, ...wordings])].slice(0, 24).map(ruleId),
    terms,
    guard,
    chooses,
    why,
    weight: first + Math.min(3, each) * Math.log2(sessions.length),
    sessions: Object.fromEntries(sessions.sort(([, a], [, b]) => (a < b ? -1 : 1)).slice(-KEPT_SESSIONS)),
    times: sessions.length,
    last: remarks.at(-1)?.at ?? lead.at,
  };
}

function byTime(a: Remark, b: Remark): number {
  return Number(a.at > b.at) - Number(a.at < b.at) || Number(a.session > b.session) - Number(a.session < b.session);
}
