import { type Config, CONFIG_PATH } from '../config/model';
import type { Document, Section } from '../document/model';

/** The facts that a project declares: its roster and its glossary. */
export interface Known {
  readonly roster: readonly Member[];
  readonly constants: readonly Value[];
  readonly ports: readonly Value[];
  readonly terms: readonly Term[];
}

export interface Member {
  readonly callsign: string;
  readonly name?: string;
  readonly role?: string;
  /** The preferred one first. None means any. */
  readonly registers: readonly string[];
  readonly source: string;
}

export interface Value {
  readonly name: string;
  readonly value: string;
  readonly source: string;
}

export interface Term {
  readonly name: string;
  readonly meaning: string;
  readonly level?: number;
  readonly source: string;
}

/** From the config and the handshake. Where both give a name, the config counts. */
export function readKnown(config: Config, handshake?: { path: string; document: Document }): Known {
  const declared = fromConfig(config);
  const written = handshake && fromHandshake(handshake.document, handshake.path);
  const values = new Set([...declared.constants, ...declared.ports].map(({ name }) => nameKey(name)));
  const merge = (list: 'constants' | 'ports') =>
    firstOfEach([...declared[list], ...(written?.[list].filter(({ name }) => !values.has(nameKey(name))) ?? [])]);
  return {
    roster: firstOfEach([...declared.roster, ...(written?.roster ?? [])]),
    constants: merge('constants'),
    ports: merge('ports'),
    terms: firstOfEach([...declared.terms, ...(written?.terms ?? [])]),
  };
}

export function findMember({ roster }: Known, callsignOrName: string): Member | undefined {
  const key = nameKey(callsignOrName);
  return (
    roster.find(({ callsign }) => nameKey(callsign) === key) ?? roster.find(({ name }) => name && nameKey(name) === key)
  );
}

/** How names are compared. Letter case tells single letters apart: Φ is not φ. */
export function nameKey(name: string): string {
  const normal = (/[^ -~]/.test(name) ? name.normalize('NFKC') : name).trim();
  return normal.length === 1 ? normal : normal.toLowerCase();
}

function firstOfEach<T extends Member | Value | Term>(entries: readonly T[]): T[] {
  const seen = new Set<string>();
  return entries.filter((entry) => {
    const key = nameKey('callsign' in entry ? entry.callsign : entry.name);
    return key !== '' && !seen.has(key) && seen.add(key);
  });
}

function fromConfig({ roster = [], glossary }: Config): Known {
  const source = CONFIG_PATH;
  const values = (table: Record<string, string | number> = {}) =>
    Object.entries(table).map(([name, value]) => ({ name, value: String(value), source }));
  return {
    roster: roster.map((entry) =>
      typeof entry === 'string'
        ? { callsign: entry, registers: [], source }
        : { callsign: entry.callsign, name: entry.name, role: entry.role, registers: entry.registers ?? [], source },
    ),
    constants: values(glossary?.constants),
    ports: values(glossary?.ports),
    terms: Object.entries(glossary?.terms ?? {}).map(([name, term]) =>
      typeof term === 'string'
        ? { name, meaning: term, source }
        : { name, meaning: term.meaning, level: term.level, source },
    ),
  };
}

/** A `name: value` item, or a table's row. */
interface Entry {
  readonly name: string;
  readonly value: string;
  /** The heading, parent item or column that it stands under. */
  readonly label: string;
  /** A row's cells, by their lower-case headings. */
  readonly cells?: ReadonlyMap<string, string>;
}

function fromHandshake(document: Document, source: string): Known {
  const known = { constants: [] as Value[], ports: [] as Value[], terms: [] as Term[] };
  for (const { name, value, label, cells } of entriesIn(document, 'tools')) {
    const isPort = /\bports?\b/i.test(`${label} ${name}`);
    const port =
      /^(?:.{0,40}\bport:? |(?:https?:\/\/)?(?:localhost|127\.0\.0\.1)?:)(\d{2,5})\b/i.exec(value)?.[1] ??
      (isPort ? /^\d{2,5}\b/.exec(cells?.get('port') ?? value)?.[0] : undefined);
    const number = /^[-+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?(?=\.?$|[,;]? [-–—(]|[,;] )/i.exec(value)?.[0];
    if (port) known.ports.push({ name: name.replace(/[ _]port$/i, ''), value: port, source });
    else if (number) known.constants.push({ name, value: number, source });
    else if (value !== '')
      known.terms.push({ name, ...meaningOf(value, cells?.get('level') ?? levelIn(label)), source });
  }
  return { ...known, roster: entriesIn(document, 'crew').flatMap((entry) => memberOf(entry, source)) };
}

function meaningOf(value: string, level: string | undefined): Pick<Term, 'meaning' | 'level'> {
  const own = /[([](?:level |L)(\d{1,2})[)\]]/i.exec(value);
  const number = /\d+/.exec(own?.[1] ?? level ?? '')?.[0];
  return { meaning: value.replace(own?.[0] ?? '', '').trim(), level: number ? Number(number) : undefined };
}

function levelIn(label: string): string | undefined {
  return /\blevel \d+/i.exec(label)?.[0];
}

const NOT_A_MEMBER =
  /^(?:issues?|bugs?|support|e-?mail|contacts?|repo(?:sitory)?|docs|slack|chat|website|owners?|maintainers?|team|crew|notes?|registers?|role|escalation|none|tbd)$/i;

function memberOf({ name, value, cells }: Entry, source: string): Member[] {
  const registersIn = (text = '') => text.split(/[,;]/).flatMap((register) => register.trim().replace(/\.$/, '') || []);
  if (cells) {
    const cell = (pattern: RegExp) => [...cells].find(([heading, text]) => text && pattern.test(heading))?.[1];
    const callsign = cell(/^(?:call ?sign|designator|handle)/) ?? name;
    const registers = registersIn(cell(/^(?:register|speaks)/));
    return [{ callsign, name: cell(/^(?:name|brain|member|agent|who)/), role: cell(/^role/), registers, source }];
  }
  const [, first = name, second] = /^(\S+) \((.+)\)$/.exec(name) ?? [];
  const [callsign, fullName] = second?.length === 1 ? [second, first] : [first, second];
  if (/\s/.test(callsign) || NOT_A_MEMBER.test(callsign) || /^<?https?:/.test(value)) return [];
  const registers = /\(?\b(?:registers?:?|speaks) ([^()]+)\)?/i.exec(value);
  const role = value.slice(0, registers?.index).replace(/[,;. ]{1,3}$/, '');
  return [{ callsign, name: fullName, role: role || undefined, registers: registersIn(registers?.[1]), source }];
}

const LONGEST_ENTRY = 500;

function entriesIn({ items, blocks, text }: Document, role: 'tools' | 'crew'): Entry[] {
  const isHere = (section: Section | undefined) => section?.role === role && !section.historical;
  const listed = items
    .filter(({ section }) => isHere(section))
    .flatMap((item): Entry[] => {
      const line = plain(item.text);
      const [, name, value = ''] = /^(.{1,60}?)(?:: | ?= ?| [-–—] |:?$)(.*)/.exec(line) ?? [];
      const label = `${item.section?.title ?? ''} ${item.parent?.text ?? ''}`.slice(0, LONGEST_ENTRY);
      const levelled = name && /^(.+) (\((?:level |L)\d+\))$/i.exec(name);
      if (levelled) return [{ name: levelled[1] ?? '', value: `${value} ${levelled[2] ?? ''}`, label }];
      return name ? [{ name: name.trim(), value: value.trim(), label }] : [];
    });
  const rows = blocks
    .filter(({ kind, section }) => kind === 'table' && isHere(section))
    .flatMap(({ span, section }) => rowsOf(text.slice(span.start, span.end), section?.title ?? ''));
  return [...listed, ...rows];
}

function rowsOf(table: string, title: string): Entry[] {
  const [header = [], , ...rows] = table
    .trim()
    .split(/\r\n|\r|\n/)
    .map((line) =>
      line
        .trim()
        .replace(/^\||\|$/g, '')
        .split(/(?<!\\)\|/, 20)
        .map(plain),
    );
  const headings = header.map((heading) => heading.toLowerCase());
  const valueColumn = Math.max(
    1,
    headings.findIndex((heading) => /^(?:meaning|definition|value|port)$/.test(heading)),
  );
  return rows.map((row) => ({
    name: row[0] ?? '',
    value: row[valueColumn] ?? '',
    label: `${title} ${headings[valueColumn] ?? ''}`,
    cells: new Map(headings.map((heading, index) => [heading, row[index] ?? ''])),
  }));
}

function plain(markdown: string): string {
  return markdown
    .slice(0, LONGEST_ENTRY)
    .replace(/\*\*|`/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}
