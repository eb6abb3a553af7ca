import { openDecisions } from '../../../src/core/brief/agenda';
import { draftCustomer } from '../../../src/core/customer/draft';
import {
  assistantFileKind,
  classify,
  hasOwnHeadings,
  isFiledAsRecord,
  kindByName,
} from '../../../src/core/document/classify';
import { DAY_AND_MONTH, readDate } from '../../../src/core/document/dates';
import { appendItem } from '../../../src/core/document/lists';
import { parseDocument } from '../../../src/core/document/parse';
import { isPlan } from '../../../src/core/document/sections';
import { readStamp } from '../../../src/core/document/stamp';
import { isFiller } from '../../../src/core/document/tasks';
import { prescribingLine } from '../../../src/core/memory/lessons';
import { toJudgement } from '../../../src/core/modemx/content';
import { survey } from '../../../src/core/project/survey';
import { withRule } from '../../../src/core/rules/section';
import { readTypedForget, readTypedNote } from '../../../src/core/session/typed-note';
import { applyEdits } from '../../../src/core/text/edits';
import { dayOf } from '../../../src/core/text/words';

const sectionOf = (title) => parseDocument(`# Shop\n\n## ${title}\n\nFares are cents.\n`).sections.at(-1);

export function heading(title) {
  const section = sectionOf(title);
  return section.historical ? 'past' : (section.named.list ?? section.named.role ?? (isPlan(section) ? 'plan' : ''));
}

export const kind = (text) => classify('handshake.md', parseDocument(`# Handshake\n\n${text}\n`));
export const stamp = (text) => readStamp(parseDocument(`# Shop\n\n${text}\n`))?.reading?.kind;
export const filler = isFiller;
export const note = (text) => readTypedNote(text).kind;

export const waiting = (title) =>
  openDecisions([], { path: 'queue.md', document: parseDocument(`# Queue\n\n## ${title}\n\n- Raise the fares\n`) })
    .length;

export const waitingRows = (cell) =>
  openDecisions([], {
    path: 'queue.md',
    document: parseDocument(`| Task | State |\n|-|-|\n| Raise fares | ${cell} |\n`),
  }).length;

/** The heading under which a rule is filed, in a file with a plain section of rules and then this one. */
export function filedUnder(title, first) {
  const [one, other] = first ? [title, 'Conventions'] : ['Conventions', title];
  const text = withRule(parseDocument(`## ${one}\n\n- Be brief\n\n## ${other}\n\n- Be kind\n`), 'Never push');
  return parseDocument(text).items.find((item) => item.text === 'Never push').section.title === title;
}

export function customerPart(title) {
  const readme = parseDocument(`# Shop\n\n## ${title}\n\nFares are cents.\n`);
  const { gaps } = draftCustomer('Acme', { name: 'Shop', readme, contacts: [] }, new Date(), () => false);
  return ['Install', 'Verify', 'Use', 'Support'].find((part) => !gaps.includes(part));
}

export function repeatsTitle(title) {
  const readme = parseDocument(`# Shop\n\n## ${title}\n\nFares are cents.\n`);
  return JSON.stringify(
    draftCustomer('Acme', { name: 'Shop', readme, contacts: [] }, new Date(), () => false),
  ).includes('####');
}

const surveyed = (readme) =>
  survey({
    folder: 'shop',
    names: ['README.md'],
    folders: [],
    read: (path) => (path === 'README.md' ? readme : undefined),
  });
export const projectName = (title) => surveyed(`# ${title}\n\nIt sells tickets for trams.\n`).name;
export const description = (text) => surveyed(`# Shop\n\n${text}\n\nIt sells tickets.\n`).description;

/** What becomes of a path that exists. */
export function pathVerdict(text) {
  const start = text.indexOf('a.ts');
  const claim = { kind: 'path', text: 'a.ts', span: { start, end: start + 4 } };
  const claims = [{ claim, verdict: { kind: 'match', evidence: '' }, verifiers: ['path'] }];
  return toJudgement({ claims }, text).findings[0].verdict;
}

export const prescribes = (text) => prescribingLine({ kind: 'program', failed: ['npm test'] }, text) !== undefined;

export const fileKind = kindByName;
export const assistantFile = assistantFileKind;
export const isRecord = isFiledAsRecord;
export const ownHeadings = (text) => hasOwnHeadings('crew', parseDocument(text));
export const readme = (name) =>
  survey({
    folder: 'shop',
    names: [name],
    folders: [],
    list: () => [],
    read: (path) => (path === name ? '# Shop\n\nIt sells tickets.' : undefined),
  }).description;
export const mainFolder = (name) =>
  survey({ folder: 'shop', names: [], folders: [name], read: () => undefined }).folders.length > 0;
export const isDayAndMonth = (text) => new RegExp(`^(?:${DAY_AND_MONTH})$`, 'i').test(text);
export const date = (text) => dayOf((readDate(text) as { time: Date }).time);

/** In UTC, as read on a machine that is not. */
export function time(text) {
  const { TZ } = process.env;
  process.env.TZ = 'Asia/Tokyo';
  const read = (readDate(text) as { time: Date }).time;
  if (TZ === undefined) delete process.env.TZ;
  else process.env.TZ = TZ;
  return read.toISOString().slice(0, 16);
}

export const month = (name) => isDayAndMonth(`3 ${name}`) && Number(date(`3 ${name} 2026`).slice(5, 7));
export const stampField = (name) => readStamp(parseDocument(`---\n${name}: 2026-01-05\n---\n`))?.source;
export const forgets = (typed) => Object.entries(readTypedForget(typed)).flat().join(' ');

export function staysLast(line) {
  const text = `## Next\n\n${line}\n`;
  return applyEdits(text, appendItem(parseDocument(text), 'next', ['- Add tax'])).endsWith(`${line}\n`);
}
