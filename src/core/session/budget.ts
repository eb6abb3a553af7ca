import { dropHidden } from '../text/hidden';
import { countTokens } from '../text/tokens';
import { count, shorten } from '../text/words';

/** One titled part of a boot context. */
export interface Part {
  readonly title: string;
  /** A part of tier 0 has been fitted already, and is taken whole. Parts of tier 1 share the budget evenly; each later tier gets what is left. */
  readonly tier: 0 | 1 | 2 | 3;
  readonly units: readonly Unit[];
  /** Where the whole of it can be read, if not in the handshake. */
  readonly source?: string;
}

/** An item, paragraph or table. */
export interface Unit {
  readonly text: string;
  /** The file's own heading above it, where that says more than the part's title. */
  readonly heading?: string;
  readonly line?: number;
}

export interface Budget {
  readonly tokens: number;
  readonly bytes?: number;
}

export interface Omission {
  readonly section: string;
  /** How many of its entries are missing or cut short. */
  readonly entries: number;
  readonly line?: number;
  readonly source?: string;
}

export interface Fitted {
  readonly context: string;
  readonly tokens: number;
  readonly omitted: Omission[];
}

/** Fits parts under `head` into a budget, and ends with what was left out and how to get it from `file`. */
export function fitToBudget(head: string, parts: readonly Part[], budget: Budget, file: string): Fitted {
  // Counting is the slow part of a boot, and the same texts are weighed again in each round.
  const counted = new Map<string, number>();
  const measure = (text: string) => counted.get(text) ?? counted.set(text, countTokens(text)).get(text) ?? 0;
  const share = (text: string) =>
    Math.max(measure(text) / budget.tokens, Buffer.byteLength(text) / (budget.bytes ?? Infinity));
  const finish = (context: string, omitted: Omission[]) => ({ context, tokens: measure(context), omitted });
  const filled = parts
    .map((part) => ({ ...part, units: part.units.flatMap(visible) }))
    .filter(({ units }) => units.length > 0);
  const whole = render(
    head,
    filled.map((part) => ({ part, taken: [...part.units] })),
  );
  // Text this long hardly ever fits, and if it does, picking finds that too.
  if (whole.length < budget.tokens * 7 && share(whole) <= 1) return finish(whole, []);

  let room = 1 - share(head) - 0.06;
  for (;;) {
    const picks = pick(filled, room, share);
    const omitted = picks.flatMap(omission);
    if (omitted.length === 0 && share(whole) <= 1) return finish(whole, []);
    const notice = [8, 3, 0]
      .map((most) => describeOmissions(omitted, most, file))
      .find((text, index) => index === 2 || share(text) < 0.25);
    const context = `${render(head, picks)}\n\n${notice}`;
    const excess = share(context) - 1;
    if (excess <= 0) return finish(context, omitted);
    if (room <= 0) return finish(`${cutTo(head, 0.95 - share(notice ?? ''), share)}\n\n${notice}`, omitted);
    room -= Math.max(excess, 0.01);
  }
}

function visible(unit: Unit): Unit[] {
  const text = dropHidden(unit.text);
  return text.trim() === '' ? [] : [{ ...unit, text, heading: unit.heading && dropHidden(unit.heading) }];
}

interface Pick {
  readonly part: Part;
  readonly taken: Unit[];
}

/** Gives the next unit to whichever part has had least, so that one long section cannot starve the others. */
function pick(parts: readonly Part[], room: number, share: (text: string) => number): Pick[] {
  const picks = parts.map((part) => ({ part, taken: [] as Unit[], spent: 0, open: true }));
  let left = room;
  for (const tier of [0, 1, 2, 3]) {
    for (;;) {
      const rivals = picks.filter(
        ({ part, open, taken }) => part.tier === tier && open && taken.length < part.units.length,
      );
      const next = rivals.sort((a, b) => a.spent - b.spent)[0];
      const unit = next?.part.units[next.taken.length];
      if (!next || !unit) break;
      const lead = share(prefix(next.part, unit, next.taken.at(-1)));
      const most = Math.max(left / rivals.length, Math.min(left, 0.15)) - lead;
      const cost = unit.text.length > 50_000 ? Infinity : share(unit.text);
      const text = cost <= most ? unit.text : cost > 0.1 && most > 0.04 ? cutTo(unit.text, most, share) : '';
      if (text === '') {
        next.open = false;
        continue;
      }
      const spent = lead + (text === unit.text ? cost : share(text));
      next.taken.push(text === unit.text ? unit : { ...unit, text });
      next.spent += spent;
      left -= spent;
    }
  }
  return picks;
}

function cutTo(text: string, most: number, share: (text: string) => number): string {
  for (let length = Math.min(text.length, 20_000); length > 12;) {
    const cut = shorten(text, length);
    const fence = cut.match(/^\s*(?:`{3,}|~{3,})/gm) ?? [];
    const closed = fence.length % 2 === 1 ? `${cut}\n${fence.at(-1)}` : cut;
    const cost = share(closed);
    if (cost <= most) return closed;
    length = Math.floor(length * Math.min(0.9, most / cost));
  }
  return '';
}

const LIST_ITEM = /^\s*(?:[-+*]|\d+[.)])\s/;

function prefix(part: Part, unit: Unit, previous: Unit | undefined): string {
  const title = previous ? '' : `\n\n## ${part.title}`;
  const heading =
    unit.heading === previous?.heading ? '' : `\n${previous ? '\n' : ''}### ${unit.heading ?? part.title}`;
  const tight = title !== '' || heading !== '' || (LIST_ITEM.test(unit.text) && LIST_ITEM.test(previous?.text ?? ''));
  return `${title}${heading}${tight ? '\n' : '\n\n'}`;
}

function render(head: string, picks: readonly Pick[]): string {
  return (
    head +
    picks
      .flatMap(({ part, taken }) => taken.map((unit, index) => prefix(part, unit, taken[index - 1]) + unit.text))
      .join('')
  );
}

function omission({ part, taken }: Pick): Omission[] {
  const missing = part.units.filter((unit, index) => unit !== taken[index]);
  return missing[0]
    ? [{ section: part.title, entries: missing.length, line: missing[0].line, source: part.source }]
    : [];
}

function describeOmissions(omitted: readonly Omission[], most: number, file: string): string {
  const named = omitted.slice(0, most).map(({ section, entries, line, source }) => {
    const where = source ? `, in ${source}` : line ? `, from line ${line}` : '';
    return `${section} (${count(entries, 'entry', 'entries')}${where})`;
  });
  const rest = omitted.length - named.length;
  const list = [...named, ...(rest > 0 ? [count(rest, most > 0 ? 'more section' : 'section')] : [])].join('; ');
  return `Left out to fit the budget: ${list}. Read ${file}${most > 0 ? ', or run `handshake boot --peek` with a larger `--budget`' : ''}.`;
}
