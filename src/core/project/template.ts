import matter from 'gray-matter';
import { parse, stringify } from 'yaml';
import { HANDSHAKE_FORMAT } from '../document/frontmatter';
import { type HandshakeType, SECTION_TITLES, type SectionRole } from '../document/model';
import { toStamp } from '../document/stamp';

export interface Outline {
  readonly type: HandshakeType;
  readonly title: string;
  readonly updated: Date;
  readonly fields?: Record<string, unknown>;
  readonly intro?: string;
  /** The Markdown lines under each universal section. */
  readonly sections: Partial<Record<SectionRole, readonly string[]>>;
}

/** A new handshake of any type: frontmatter, a title and the six universal sections. */
export function writeHandshake({ type, title, updated, fields, intro, sections }: Outline): string {
  const body = Object.entries(SECTION_TITLES).flatMap(([role, heading]) => {
    const content = sections[role as SectionRole]?.join('\n').trim();
    return [`## ${heading}`, ...(content ? [content] : [])];
  });
  const data = { handshake: type, format: HANDSHAKE_FORMAT, updated: toStamp(updated), ...fields };
  return withFrontmatter(data, [`# ${title}`, ...(intro ? [intro] : []), ...body].join('\n\n'));
}

/** A new Markdown file with YAML frontmatter. */
export function withFrontmatter(data: object, body: string): string {
  const refuse = (): never => {
    throw new Error('Frontmatter is data, never code.');
  };
  const yaml = {
    parse: (text: string) => parse(text) as object,
    stringify: (value: object) => stringify(value, { lineWidth: 0 }),
  };
  // The leading line end keeps gray-matter from reading the body as frontmatter of its own.
  return matter.stringify(`\n${body}`, data, { engines: { yaml, javascript: refuse, js: refuse } });
}
