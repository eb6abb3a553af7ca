import { declaredKind, hasOwnHeadings, OWN_HEADINGS } from '../document/classify';
import { normalise } from '../document/headings';
import { insertParagraph, topLevel } from '../document/lists';
import { type Document, type HandshakeType, type Section, SECTION_TITLES, type SectionRole } from '../document/model';
import type { Span, TextEdit } from '../text/edits';
import { type Finding, finding, lineSpan } from './finding';

const ROLES = Object.keys(SECTION_TITLES) as SectionRole[];

/** The sections that a handshake lacks. A file is held to a shape only if it declares one, or mostly has it. */
export function sectionFindings(document: Document, type: HandshakeType): Finding[] {
  if (declaredKind(document) !== type && !hasOwnHeadings(type, document)) return [];
  return missingSections(document, type).map(({ role, title }) => {
    const universal = title === SECTION_TITLES[role] ? '' : ` (${SECTION_TITLES[role]})`;
    const fix = {
      title: `Add the section "${title}"`,
      safe: true,
      edits: () => [addSection(document, type, role, title)],
    };
    const message = `This ${type} handshake has no "${title}"${universal} section.`;
    return finding('missing-section', titleSpan(document), message, { fixes: [fix] });
  });
}

/** Each lacking section, titled in the file's own manner: by the universal names, or by its type's. */
export function missingSections(document: Document, type: HandshakeType): { role: SectionRole; title: string }[] {
  const universal = Object.values(SECTION_TITLES).map(normalise);
  const usesUniversal = type === 'crew' || document.sections.some(({ title }) => universal.includes(normalise(title)));
  return ROLES.flatMap((role, index) => {
    const [own] = OWN_HEADINGS[type][index] ?? [];
    if (own === undefined || sectionFor(document, type, role)) return [];
    return [{ role, title: usesUniversal ? SECTION_TITLES[role] : own }];
  });
}

/** Where a finding about the whole file is shown: on its title, or else its first line. */
export function titleSpan({ sections: [first], lines }: Document): Span {
  return lineSpan(lines, first?.level === 1 ? lines.indexOf(first.heading.start) : 0);
}

function sectionFor({ sections }: Document, type: HandshakeType, role: SectionRole): Section | undefined {
  return sections.find((section) => !section.parent?.historical && roleIn(type, section) === role);
}

/** A type's own heading outranks the general meaning: in a Captain's brief, Decisions stands for Rules. */
function roleIn(type: HandshakeType, { title, named, role }: Section): SectionRole | undefined {
  const words = `${normalise(title)} `;
  const own = OWN_HEADINGS[type].findIndex((titles) => titles.some((it) => words.startsWith(`${normalise(it)} `)));
  const isKnown = named.role !== undefined || named.list !== undefined;
  return own >= 0 && isKnown ? ROLES[own] : (named.role ?? (named.list && role === 'context' ? role : undefined));
}

/** Before the first section that should follow it; else at the end. */
function addSection(document: Document, type: HandshakeType, role: SectionRole, title: string): TextEdit {
  const main = document.sections.find(({ named, level }) => named.role && level < 7)?.level ?? topLevel(document);
  const later = document.sections.find((section) => {
    const theirs = section.level <= main ? roleIn(type, section) : undefined;
    return theirs !== undefined && ROLES.indexOf(theirs) > ROLES.indexOf(role);
  });
  return insertParagraph(document, later?.heading.start ?? document.text.length, [`${'#'.repeat(main)} ${title}`]);
}
