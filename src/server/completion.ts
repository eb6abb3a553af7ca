import { posix } from 'node:path';
import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionList,
  type CompletionParams,
  MarkupKind,
} from 'vscode-languageserver/node';
import { CODES } from '../core/check/codes';
import { missingSections } from '../core/check/sections';
import { classify, OWN_HEADINGS } from '../core/document/classify';
import { inCode } from '../core/document/markers';
import {
  type Document,
  HANDSHAKE_TYPES,
  type HandshakeType,
  LIST_TITLES,
  SECTION_TITLES,
} from '../core/document/model';
import { toRange } from './diagnostics';
import { vocabularyAt } from './frontmatter';
import type { View } from './view';

export const TRIGGERS = ['`', '/', '(', '[', '{', ' ', '#'];

/** What may be typed at the cursor: frontmatter words, section titles, paths, or the codes of an ignore comment. */
export async function completions(view: View, { position }: CompletionParams): Promise<CompletionList> {
  const offset = view.buffer.offsetAt(position);
  const { typed = '', items = [] } = (await offerAt(view, offset)) ?? {};
  // The editor's idea of a word stops at a hyphen or a space, so each item says what it replaces.
  const range = toRange(view.buffer, { start: offset - typed.length, end: offset });
  return {
    isIncomplete: items.length > MOST_ITEMS,
    items: items
      .slice(0, MOST_ITEMS)
      .map(({ insertText, ...item }) => ({ ...item, textEdit: { range, newText: insertText ?? item.label } })),
  };
}

const MOST_ITEMS = 500;

interface Offer {
  /** The text before the cursor that an item replaces. */
  readonly typed: string;
  readonly items: readonly CompletionItem[];
}

async function offerAt(view: View, offset: number): Promise<Offer | undefined> {
  const { document, path } = view;
  const kind = classify(path, document);
  const before = document.text.slice(
    Math.max(document.lines.start(document.lines.indexOf(offset)), offset - 500),
    offset,
  );
  const word = /[\w.-]*$/.exec(before)?.[0] ?? '';
  const inFrontmatter = frontmatterOffer(view, offset, word);
  if (inFrontmatter || kind === 'other' || kind === 'convention') return inFrontmatter;
  if (/<!--\s*handshake-ignore(?:-file)? [\w, -]*$/.test(before)) return { typed: word, items: codeItems() };
  if (inCode(document.code, offset)) return undefined;
  const type = HANDSHAKE_TYPES.find((known) => known === kind);
  const heading = /^(#{1,6})(\s*)([^`]*)$/.exec(before);
  if (heading && type) return sectionOffer(document, type, heading);
  return pathOffer(view, before);
}

function frontmatterOffer(view: View, offset: number, typed: string): Offer | undefined {
  const vocabulary = vocabularyAt(view, offset - typed.length);
  if (!vocabulary) return undefined;
  const isKey = vocabulary.expects === 'key';
  const { text } = view.document;
  const lead = text.charAt(offset - typed.length - 1) === ':' ? ' ' : '';
  const colon = isKey && !/^[\w-]*\s?:/.test(text.slice(offset, offset + 40)) ? ': ' : '';
  const items = [...vocabulary.words].map(([label, value], index) => ({
    label,
    kind: isKey ? CompletionItemKind.Property : CompletionItemKind.EnumMember,
    documentation: { kind: MarkupKind.Markdown, value },
    insertText: lead + label + colon,
    sortText: inOrder(index),
  }));
  return { typed, items };
}

function codeItems(): CompletionItem[] {
  return Object.entries(CODES).map(([label, { summary }]) => ({
    label,
    detail: summary,
    kind: CompletionItemKind.Constant,
  }));
}

/** The sections that the file lacks come first; one that it has is not offered again. */
function sectionOffer(document: Document, type: HandshakeType, [, , gap, typed = '']: RegExpExecArray): Offer {
  const missing = missingSections(document, type).map(({ title }) => title);
  const own = type === 'crew' ? Object.values(LIST_TITLES) : OWN_HEADINGS[type].flat();
  const present = document.sections.map(({ title }) => title.toLowerCase());
  const titles = [...new Set([...missing, ...own, ...Object.values(SECTION_TITLES)])];
  const items = titles
    .filter((title) => !present.includes(title.toLowerCase()))
    .map((label, index) => ({
      label,
      kind: CompletionItemKind.Module,
      detail: missing.includes(label) ? `Missing from this ${type} handshake` : undefined,
      insertText: gap ? label : ` ${label}`,
      sortText: inOrder(index),
    }));
  return { typed, items };
}

/** In a code span a path starts at the project's root, and in a link at the file's own folder. */
async function pathOffer({ checker, path }: View, before: string): Promise<Offer | undefined> {
  const inSpan = before.split('`').length % 2 === 0;
  const written = (inSpan ? /(?<=`)[^`\s]*$|(?<=\s)[^`\s]*\/[^`\s]*$/ : /(?<=\]\()[^)\s#:]*$/).exec(before)?.[0];
  if (written === undefined) return undefined;
  const typed = written.slice(written.lastIndexOf('/') + 1);
  const isFromFile = inSpan ? written.startsWith('.') && written.includes('./') : !written.startsWith('/');
  const folder = posix
    .join('/', isFromFile ? posix.dirname(path) : '', written.slice(0, written.length - typed.length), '/')
    .slice(1);
  const entries = new Set<string>();
  for (const file of await checker.facts.files()) {
    if (!file.startsWith(folder)) continue;
    const slash = file.indexOf('/', folder.length);
    entries.add(file.slice(folder.length, slash < 0 ? undefined : slash + 1));
  }
  const fits = (name: string) => entries.size <= MOST_ITEMS || name.toLowerCase().includes(typed.toLowerCase());
  const items = [...entries].filter(fits).map((label) => ({
    label,
    kind: label.endsWith('/') ? CompletionItemKind.Folder : CompletionItemKind.File,
    insertText: inSpan ? label : label.replace(/[ ()]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`),
  }));
  return { typed, items };
}

function inOrder(index: number): string {
  return String(index).padStart(3, '0');
}
