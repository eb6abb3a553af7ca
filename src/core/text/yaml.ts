import { Composer, type Document, Lexer, Parser } from 'yaml';
import type { Span } from './edits';

export const YAML_LIMITS = { characters: 64 * 1024, depth: 64, aliases: 50 } as const;

export type ParsedYaml =
  | { readonly ok: true; readonly value: unknown; /** Its nodes have exact ranges. */ readonly tree: Document.Parsed }
  | { readonly ok: false; readonly message: string; readonly span: Span };

/** Reads YAML as data only, within fixed limits. Never throws. */
export function parseYaml(source: string): ParsedYaml {
  const refuse = (message: string, start = 0, end = start + 1): ParsedYaml => ({
    ok: false,
    message,
    span: { start: Math.min(start, source.length), end: Math.min(end, source.length) },
  });
  if (source.length > YAML_LIMITS.characters) return refuse(`it is over ${YAML_LIMITS.characters / 1024} KB`);

  const parser = new Parser();
  const tokens = [];
  for (const lexeme of new Lexer().lex(asTyped(source))) {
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

/** Tabs and non-breaking spaces where YAML wants spaces, and bare CR line ends. Offsets do not change. */
function asTyped(source: string): string {
  return source
    .replace(/\r(?!\n)/g, '\n')
    .replace(/[\u00A0\u202F\u2007]/g, ' ')
    .replace(/^[ \t]+/gm, (indent) => ' '.repeat(indent.length));
}
