import type { Span } from '../text/edits';
import type { Lines } from '../text/lines';
import type { ParsedYaml } from '../text/yaml';

/** The six universal sections, in their order, with the titles that generated files use. */
export const SECTION_TITLES = {
  identity: 'Identity',
  state: 'Current State',
  tools: 'Tools & Vocabulary',
  rules: 'Rules & Boundaries',
  context: 'Context & Continuation',
  crew: 'Contacts & Crew',
} as const;
export type SectionRole = keyof typeof SECTION_TITLES;

/** The lists that notes go into, in their order. */
export const LIST_TITLES = {
  critical: 'Critical context',
  inflight: 'In flight',
  blocked: 'Blocked',
  next: 'Next',
  questions: 'Open questions',
  decisions: 'Decisions',
  parked: 'Parking lot',
  done: 'Done',
  history: 'Session log',
} as const;
export type ListRole = keyof typeof LIST_TITLES;

export const HANDSHAKE_TYPES = ['crew', 'captain', 'customer', 'dock', 'continuation'] as const;
export type HandshakeType = (typeof HANDSHAKE_TYPES)[number];
export type DocumentKind = HandshakeType | 'convention' | 'context' | 'other';

export interface Document {
  readonly text: string;
  readonly lines: Lines;
  readonly frontmatter: Frontmatter | undefined;
  /** In document order. A section's `span` holds its subsections. */
  readonly sections: readonly Section[];
  /** Every list item, nested ones included, in document order. */
  readonly items: readonly Item[];
  /** Top-level content in document order; a list gives one block for each of its items. */
  readonly blocks: readonly Block[];
  /** Every fenced or indented code block, nested ones included. */
  readonly code: readonly CodeBlock[];
  readonly generated: readonly GeneratedBlock[];
  readonly problems: readonly Problem[];
}

export interface Frontmatter {
  /** With both fence lines. */
  readonly span: Span;
  /** The YAML alone; ranges in `yaml` count from its start. */
  readonly body: Span;
  readonly yaml: ParsedYaml;
  /** Top-level entries, with lower-case keys. Empty when the YAML is broken. */
  readonly fields: ReadonlyMap<string, { readonly value: unknown; readonly span: Span }>;
}

export interface Section {
  readonly title: string;
  /** 1 to 6; a bold line that serves as a heading has 7. */
  readonly level: number;
  readonly heading: Span;
  readonly span: Span;
  readonly parent: Section | undefined;
  /** What the title itself says. */
  readonly named: { readonly role?: SectionRole; readonly list?: ListRole; readonly weak?: boolean };
  /** What applies here, from the title or from an enclosing section. */
  readonly role: SectionRole | undefined;
  readonly list: ListRole | undefined;
  /** It records the past, so an "In flight" inside it is not today's. */
  readonly historical: boolean;
}

export interface Item {
  /** Whole lines, children included, without trailing blank lines. */
  readonly span: Span;
  /** The bullet or number. */
  readonly marker: Span;
  /** `[ ]`, `[x]` or a symbol that stands for one. */
  readonly checkbox: { readonly span: Span; readonly checked: boolean } | undefined;
  /** The first paragraph, after the marker and the checkbox. */
  readonly content: Span;
  /** That paragraph on one line, without the note of who finished it. */
  readonly text: string;
  readonly parent: Item | undefined;
  readonly section: Section | undefined;
  /** Inside a block quote, where it can be read but not moved. */
  readonly quoted: boolean;
}

export interface Block {
  readonly kind: 'item' | 'paragraph' | 'code' | 'table' | 'quote' | 'html' | 'rule';
  readonly span: Span;
  readonly section: Section | undefined;
  readonly item?: Item;
}

export interface CodeBlock {
  readonly span: Span;
  /** Without the fence lines. */
  readonly body: Span;
  readonly language: string;
}

export interface GeneratedBlock {
  readonly name: string;
  /** With both marker lines. */
  readonly span: Span;
  readonly body: Span;
}

/** A fault in the file's structure. While there is one, the file is read but never edited. */
export interface Problem {
  readonly code: 'frontmatter' | 'merge-conflict' | 'marker' | 'wrapped' | 'unclosed' | 'too-deep' | 'newer-format';
  /** Continues the file's name: "has conflict markers on line 3". */
  readonly message: string;
  readonly remedy: string;
  readonly span: Span;
}

/** The files of instructions that assistants load by themselves. */
export const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];
