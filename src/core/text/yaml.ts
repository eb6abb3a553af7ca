import { Composer, type Document, isNode, Lexer, Parser, visit } from 'yaml';
import type { Span } from './edits';

export const YAML_LIMITS = { characters: 64 * 1024, depth: 64, aliases: 50 } as const;

export type ParsedYaml =
  | { readonly ok: true; readonly value: unknown; /** Its nodes have exact ranges. */ readonly tree: Document.Parsed }
  | { readonly ok: false; readonly message: string; readonly span: Span };

/** Reads YAML as data only, within fixed limits. Never throws. */
export function parseYaml(source: string): ParsedYaml {
  const typed = asTyped(source);
  if (source.length > YAML_LIMITS.characters || !/^ *\t/m.test(typed)) return parseStrictly(typed);
  // YAML forbids tabs in an indent, so they are read at the first usual width that makes sense of the file.
  const usual = parseWithTabs(typed, 4);
  return usual.ok ? usual : ([2, 8].map((width) => parseWithTabs(typed, width)).find(({ ok }) => ok) ?? usual);
}

/** Parses with each tab of an indent as spaces, and gives ranges in the text as it was. */
function parseWithTabs(source: string, width: number): ParsedYaml {
  const origins: number[] = [];
  let widened = '';
  let column: number | undefined = 0;
  for (let offset = 0; offset < source.length; offset++) {
    const character = source.charAt(offset);
    const text: string = character === '\t' && column !== undefined ? ' '.repeat(width - (column % width)) : character;
    column = character === '\n' ? 0 : column !== undefined && text.startsWith(' ') ? column + text.length : undefined;
    widened += text;
    while (origins.length < widened.length) origins.push(offset);
  }
  const back = (offset: number) => origins[offset] ?? source.length;
  const parsed = parseStrictly(widened);
  if (!parsed.ok) return { ...parsed, span: { start: back(parsed.span.start), end: back(parsed.span.end) } };
  visit(parsed.tree, (_, node) => {
    if (isNode(node) && node.range) node.range = [back(node.range[0]), back(node.range[1]), back(node.range[2])];
  });
  return parsed;
}

function parseStrictly(source: string): ParsedYaml {
  const refuse = (message: string, start = 0, end = start + 1): ParsedYaml => ({
    ok: false,
    message,
    span: { start: Math.min(start, source.length), end: Math.min(end, source.length) },
  });
  if (source.length > YAML_LIMITS.characters) return refuse(`it is over ${YAML_LIMITS.characters / 1024} KB`);

  const parser = new Parser();
  const tokens = [];
  for (const lexeme of new Lexer().lex(source)) {
    tokens.push(...parser.next(lexeme));
    // Composing recurses, and an overflow there can abort the process.
    if (parser.stack.length > YAML_LIMITS.depth) {
      return refuse(`it is nested more than ${YAML_LIMITS.depth} levels deep`, parser.offset);
    }
  }
  tokens.push(...parser.end());

  const [tree, second] = new Composer({ logLevel: 'silent' }).compose(tokens, true, source.length);
  if (!tree) return refuse('it is empty');
  const [error] = tree.errors;
  if (error)
    return refuse(
      error.message.replace(/^[A-Z](?=[a-z])/, (c) => c.toLowerCase()),
      ...error.pos,
    );
  if (
    second &&
    second
      .toString()
      .replace(/^(?:---|null|#.*)$/gm, '')
      .trim()
  ) {
    return refuse('it holds more than one document', second.range[0]);
  }
  try {
    const value: unknown = tree.toJS({ maxAliasCount: YAML_LIMITS.aliases });
    JSON.stringify(value);
    return { ok: true, value, tree };
  } catch {
    return refuse('its aliases expand too far, or refer to nothing or to themselves');
  }
}

/** Bare CR line ends, non-breaking spaces, and a code fence around it all. Offsets do not change. */
function asTyped(source: string): string {
  const plain = source.replace(/\r(?!\n)/g, '\n').replace(/[\u00A0\u202F\u2007]/g, ' ');
  return /^\s*```/.test(plain) ? plain.replace(/^```\w*/gm, (fence) => ' '.repeat(fence.length)) : plain;
}
